; Which palette each block of the window has.
;
; A stage has six rows of attributes for each nametable. If any stage is wider than the two, there
; follow six rows of eight for the columns that share their places: the first four, and the four
; beyond the second nametable. Those are never in view together, and change as the camera passes
; half-way between them.

ATTRIBUTES  = NAMETABLE + $3C0
ATTRIBUTE_ROWS = 6
ATTRIBUTE_BYTES = 8 * ATTRIBUTE_ROWS
HALF_WAY    = 192

        section vars
shared_attributes: ds ATTRIBUTE_BYTES * HAS_WIDE_STAGES

; load_attributes: take them from where they have been unpacked.
; In:       map
; Clobbers: A, X, Y
        section cold
load_attributes:
        rept 2, table
        aim_ppu ATTRIBUTES + table * $400
        point source, map + table * ATTRIBUTE_BYTES
        ldx  #ATTRIBUTE_BYTES / 16
        jsr  upload_tiles
        endr
        if   HAS_WIDE_STAGES
        ldx  #ATTRIBUTE_BYTES
.keep:  lda  map + 2 * ATTRIBUTE_BYTES - 1,x
        sta  shared_attributes - 1,x
        dex
        bne  .keep
        endif
        rts

; clear_attributes: give the whole window the first palette.
; In:       A = the high byte of a nametable
; Clobbers: A, X
        section cold
clear_attributes:
        ora  #>(ATTRIBUTES - NAMETABLE)
        sta  PPU_ADDRESS
        lda  #<ATTRIBUTES
        sta  PPU_ADDRESS
        lda  #0
        ldx  #ATTRIBUTE_BYTES
.byte:  cpx  #8
        bne  .write
        lda  #$F0                   ; the panel starts half-way down the last row
.write: sta  PPU_DATA
        dex
        bne  .byte
        rts

; write_shared_attributes: write all four columns. The PPU must be going down.
; Clobbers: A, Y
        routine write_shared_attributes
        lda  #3
.column:
        pha
        jsr  write_attribute_column
        pla
        sec
        sbc  #1
        bpl  .column
        rts

; stream_attributes: write one of them. The camera moves by 2, so each has its turn.
; Clobbers: A, Y
        routine stream_attributes
        lda  shown_camera
        lsr
        and  #3
; write_attribute_column: write one. Going down, the PPU steps by four rows of attributes.
; In:       A = the column
; Clobbers: A, Y
write_attribute_column:
        ldy  shown_camera+1
        bne  .beyond
        ldy  shown_camera
        cpy  #HALF_WAY
        bcc  .chosen
.beyond:
        ora  #4
.chosen:
        tay
        rept 4, row
        lda  #>ATTRIBUTES
        sta  PPU_ADDRESS
        tya
        and  #3
        ora  #lo(ATTRIBUTES + 8 * row)
        sta  PPU_ADDRESS
        lda  shared_attributes + 8 * row,y
        sta  PPU_DATA
        if   row + 4 < ATTRIBUTE_ROWS
        lda  shared_attributes + 8 * (row + 4),y
        sta  PPU_DATA
        endif
        endr
        rts

; The coarse picture of a warp or of flight. A tile is four of its pixels, and the 256 that there
; can be take the sprites' pattern table. One nametable is shown while the other is written.

VISTA_PAIRS = VISTA_WIDTH / 2
VISTA_ROWS  = VISTA_HEIGHT / 2
VISTA_ROW   = (WINDOW_TOP + VISTA_TOP) / 8
; What a vista changes in PPU_MASK: it has no sprites, and shows the first 8 pixels.
VISTA_MASK  = $12

        section zero_page
; VISTA_MASK, or 0 on a stage.
vista_mask:     ds 1
pair_routine:   ds 2
first_pair:     ds 1
next_pair:      ds 1
end_pair:       ds 1
; The columns that are waiting for vblank, and the high byte of their nametable.
next_upload:    ds 1
end_upload:     ds 1
hidden_table:   ds 1
        section vars
; The shades of a pair of scans.
scans:          ds 2 * VISTA_HEIGHT
; No stage is open meanwhile.
vista_tiles = map + PATCH_BYTES * !KEEPS_MAP
        assert VISTA_ROWS * VISTA_PAIRS <= MAP_COLUMNS * MAP_ROWS

; open_vista: see machine.og.
; Clobbers: A, X, Y
        section cold
open_vista:
        signal BEACON_STAGE
        lda  #7
        sta  deadline
        jsr  blank_screen
        jsr  forget_doors
        if   !KEEPS_MAP
        assert VISTA_ROWS * VISTA_PAIRS <= 512
        lda  #>OAM_PAGES + 2        ; the other two are `vista_tiles`
        sta  making_page
        lda  #HIDDEN
.hide:  sta  OAM_PAGES + 512,x      ; X is 0
        sta  OAM_PAGES + 768,x
        inx
        bne  .hide
        endif
        lda  #CONTROL
        sta  PPU_CONTROL
        lda  #bank(art_vista)
        jsr  page_in
        aim_ppu $1000
        point source, art_vista
        ldx  #0
        jsr  upload_tiles
        jsr  page_home
        lda  #>NAMETABLE
        jsr  .clear
        lda  #>NAMETABLE + 4
        sta  hidden_table
        jsr  .clear
        ldx  #VISTA_MASK
        stx  vista_mask
        stx  has_picture
        rts
.clear: pha
        jsr  clear_attributes
        pla
        sta  PPU_ADDRESS
        lda  #WINDOW_TOP / 8 * 32
        sta  PPU_ADDRESS
        lda  #0
        ldx  #MAP_ROWS * 8
.four:  rept 4
        sta  PPU_DATA
        endr
        dex
        bne  .four
        rts

; begin_vista: choose this part's pairs, and in part 0 exchange the nametables.
; Clobbers: A, X
        routine begin_vista
        ldx  begin_vista_part
        lda  .parts,x
        sta  first_pair
        sta  next_pair
        lda  .parts+1,x
        sta  end_pair
        lda  first_pair
        bne  .kept
        sta  next_camera
        sta  half_camera
        lda  hidden_table
        lsr
        lsr
        and  #1
        sta  next_camera+1
        sta  half_camera+1
.kept:  rts
.parts: db   0, 11, 21, VISTA_PAIRS, VISTA_PAIRS
        if   HAS_LAND && HAS_BRAINS
        db   0, 8, 16, 24, VISTA_PAIRS, VISTA_PAIRS
        endif

; draw_vista: draw this part.
; Clobbers: A, X, Y
        section scanning
draw_vista:
        lda  next_pair
        cmp  end_pair
        bne  .pair
        jmp  page_home
.draw:  jmp  (pair_routine)
.pair:  jsr  .draw
        ldx  next_pair
        rept VISTA_ROWS, row
        lda  scans + 2 * row
        asl
        asl
        ora  scans + VISTA_HEIGHT + 2 * row
        asl
        asl
        ora  scans + 2 * row + 1
        asl
        asl
        ora  scans + VISTA_HEIGHT + 2 * row + 1
        sta  vista_tiles + row * VISTA_PAIRS,x
        endr
        inc  next_pair
        jmp  draw_vista

; finish_vista: there is nothing left to draw.
        routine finish_vista
        rts

; take_vista_part: in a picture's first vblank, take over its columns and write a few.
; Clobbers: A, X, Y
        section fixed
take_vista_part:
        lda  half_camera+1
        eor  #1
        asl
        asl
        ora  #>NAMETABLE
        sta  hidden_table
        lda  first_pair
        sta  next_upload
        lda  end_pair
        sta  end_upload
        ldy  #3
; upload_vista: write some of the columns that are waiting.
; In:       Y = the most
; Clobbers: A, X, Y
upload_vista:
        lda  #CONTROL | GO_DOWN
        sta  PPU_CONTROL
        ldx  next_upload
.column:
        cpx  end_upload
        beq  .done
        lda  hidden_table
        sta  PPU_ADDRESS
        txa
        ora  #VISTA_ROW * 32
        sta  PPU_ADDRESS
        rept VISTA_ROWS, row
        lda  vista_tiles + row * VISTA_PAIRS,x
        sta  PPU_DATA
        endr
        inx
        dey
        bne  .column
.done:  stx  next_upload
        rts

; put_marker: see machine.og. Only what is in this part is drawn. A marker is its width, its height,
; and then for each pixel, by columns, its shade four times over or CLEAR_SHADE.
; Clobbers: A, X, Y
        if   HAS_LAND
        section scanning
put_marker:
        lda  put_marker_image
        asl
        tax
        lda  marker_images,x
        sta  source
        lda  marker_images+1,x
        sta  source+1
        ldy  #0
        lda  (source),y
        sta  count
        iny
        lda  (source),y
        sta  marker_rows
        iny
.column:
        lda  put_marker_left
        lsr
        cmp  first_pair
        bcc  .outside
        cmp  end_pair
        bcs  .outside
        sta  marker_pair
        lda  put_marker_top
        sta  marker_row
        lda  marker_rows
        sta  rows_left
.pixel: lda  (source),y
        cmp  #CLEAR_SHADE
        beq  .clear
        pha
        ldx  marker_row
        lda  .lows,x
        clc
        adc  marker_pair
        sta  target
        lda  .highs,x
        adc  #0
        sta  target+1
        lda  put_marker_left
        lsr
        txa
        rol
        and  #3
        tax
        lda  .masks,x
        sta  marker_mask
        pla
        ldx  #0
        eor  (target,x)
        and  marker_mask
        eor  (target,x)
        sta  (target,x)
.clear: iny
        inc  marker_row
        dec  rows_left
        bne  .pixel
        beq  .next
.outside:
        tya
        clc
        adc  marker_rows
        tay
.next:  inc  put_marker_left
        dec  count
        bne  .column
        rts
.masks: db   $C0, $30, $0C, $03
.lows:  rept VISTA_HEIGHT, row
        db   <(vista_tiles + row / 2 * VISTA_PAIRS)
        endr
.highs: rept VISTA_HEIGHT, row
        db   >(vista_tiles + row / 2 * VISTA_PAIRS)
        endr

        section zero_page
marker_rows:    ds 1
marker_row:     ds 1
marker_pair:    ds 1
marker_mask:    ds 1
        endif

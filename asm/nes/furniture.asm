; The furniture that the rules choose for a chamber, which is stamped on its stage.
;
; Each kind has the address of a stamp for each block of a wall. A stamp is the bank and the address
; of its picture, and then its attributes: each one's place in `map`, the bits to keep and those to
; set. A picture is a count of tiles and one of cells, each cell's address in `map` for the wall's
; first block and which tile it has, and the tiles. Those take numbers from 255 down.

        if   HAS_FURNITURE
STAMP_HEADER = 3
NO_MORE_ATTRIBUTES = $FF

        section zero_page
; How many are waiting for the next stage.
furniture:      ds 1
        section pinned_vars
furniture_kinds: ds MOST_FURNITURE
; Twice the block.
furniture_columns: ds MOST_FURNITURE
furniture_tile: ds 1

; put_furniture: see machine.og.
; Clobbers: A, X
        section pinned_cold
put_furniture:
        ldx  furniture
        inc  furniture
        lda  put_furniture_kind
        sta  furniture_kinds,x
        lda  put_furniture_block
        asl
        sta  furniture_columns,x
        rts

; find_stamp: page in that of a piece.
; In:       Y = which, from 1
; Writes:   source
; Clobbers: A, X, Y
        section cold
find_stamp:
        ldx  furniture_kinds-1,y
        lda  furniture_columns-1,y
        tay
        lda  stamps_low,x
        sta  source
        lda  stamps_high,x
        sta  source+1
        lda  stamps_bank,x
        jsr  page_in
        lda  (source),y
        tax
        iny
        lda  (source),y
        sta  source+1
        stx  source
        rts

; colour_furniture: change the attributes that have been unpacked, and go back to the stage's bank.
; Writes:   map
; Clobbers: A, X, Y
        section cold
colour_furniture:
        lda  furniture
        sta  count
        beq  .done
.piece: ldy  count
        jsr  find_stamp
        ldy  #STAMP_HEADER
.attribute:
        lda  (source),y
        cmp  #NO_MORE_ATTRIBUTES
        beq  .next
        tax
        iny
        lda  map,x
        and  (source),y
        iny
        ora  (source),y
        sta  map,x
        iny
        bne  .attribute
.next:  dec  count
        bne  .piece
.done:  lda  patches_bank
        jmp  page_in

; paint_furniture: load the tiles of all that is waiting, and put them in the map.
; Writes:   stage_at, map
; Clobbers: A, X, Y
        section cold
paint_furniture:
        lda  #0
        sta  furniture_tile
.piece: ldy  furniture
        bne  .stamp
        rts
.stamp: jsr  find_stamp
        ldy  #STAMP_HEADER - 1
.header:
        lda  (source),y
        sta  stage_at-1,y
        dey
        bne  .header
        lda  (source),y
        jsr  page_in
        jsr  next_stage_byte
        pha
        eor  #$FF
        sec
        adc  furniture_tile
        sta  furniture_tile
        rept 4
        lsr
        endr
        sta  PPU_ADDRESS
        lda  furniture_tile
        rept 4
        asl
        endr
        sta  PPU_ADDRESS
        jsr  next_stage_byte
        sta  count
        ldx  furniture
        clc
.cell:  jsr  next_stage_byte
        adc  furniture_columns-1,x
        sta  target
        jsr  next_stage_byte
        adc  #0
        sta  target+1
        jsr  next_stage_byte
        adc  furniture_tile
        sta  (target),y
        dec  count
        bne  .cell
        lda  stage_at
        sta  source
        lda  stage_at+1
        sta  source+1
        pla
        tax
        jsr  upload_tiles
        dec  furniture
        jmp  .piece
        endif

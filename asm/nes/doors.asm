; Door objects that are painted into the background, where they use none of a line's 8 sprites.
;
; After a stage's map come its patches, one for each pose of each such door: the object, the pose
; (two bytes), the door's number, the first column, the columns, the offset of the top left cell
; in the map (two bytes), the rows, the patch's whole length, and its tiles a column at a time.

PATCH_HEADER = 10
NO_MORE_PATCHES = $FF

        section vars
patches:        ds 2
patches_bank:   ds 1
; By slot.
is_painted:     ds ACTORS
; The patch that each door should have, and the one that it has.
wanted_low:     ds PAINTED_DOORS
wanted_high:    ds PAINTED_DOORS
painted_low:    ds PAINTED_DOORS
painted_high:   ds PAINTED_DOORS
        section zero_page
; The columns that are waiting for a picture's second frame.
stale_column:   ds 1
stale_columns:  ds 1
patch_rows:     ds 1
rows_left:      ds 1

; forget_doors: begin a stage with bare doorways.
; In:       stage_at = its patches
; Clobbers: A, X
        section cold
forget_doors:
        lda  stage_at
        sta  patches
        lda  stage_at+1
        sta  patches+1
        lda  #0
        sta  stale_columns
        ldx  #ACTORS + 4 * PAINTED_DOORS
        assert ACTORS + 4 * PAINTED_DOORS < 256
.clear: sta  is_painted-1,x
        dex
        bne  .clear
        rts

; dress_door: see machine.og.
; Clobbers: A, X, Y
        section cold
dress_door:
        lda  patches_bank
        jsr  page_in
        lda  patches
        ldx  patches+1
.patch: sta  source
        stx  source+1
        ldy  #0
        lda  (source),y
        cmp  #NO_MORE_PATCHES
        beq  .done
        cmp  dress_door_object
        bne  .next
        iny
        lda  (source),y
        cmp  dress_door_pose
        bne  .next
        iny
        lda  (source),y
        cmp  dress_door_pose+1
        beq  .found
.next:  ldy  #PATCH_HEADER - 1
        lda  (source),y
        clc
        adc  source
        bcc  .patch
        inx
        bcs  .patch
.found: iny
        lda  (source),y
        tay
        txa
        sta  wanted_high,y
        lda  source
        sta  wanted_low,y
        ldy  dress_door_slot
        txa                         ; which is not 0
        sta  is_painted,y
.done:  jmp  page_home

; paint_doors: bring one door up to date, or all of them if the screen is off.
; Clobbers: A, X, Y
        routine paint_doors
        ldx  #$FF
.door:  inx
        cpx  #PAINTED_DOORS
        bne  .compare
        rts
.compare:
        lda  wanted_low,x
        sta  source
        ldy  wanted_high,x
        cmp  painted_low,x
        bne  .paint
        tya
        cmp  painted_high,x
        beq  .door
.paint: sty  source+1
        tya
        sta  painted_high,x
        lda  source
        sta  painted_low,x
        lda  is_screen_on
        beq  .free
.wait:  lda  is_second_due          ; the last picture may still need the map as it is
        bne  .wait
.free:  jsr  paint_patch
        lda  is_screen_on
        bne  .done
        jsr  write_stale_columns
        jmp  paint_doors
.done:  rts

        if   KEEPS_MAP
; paint_patch: copy a patch into the map.
; In:       source
; Clobbers: A, X, Y
        section cold
paint_patch:
        lda  patches_bank
        jsr  page_in
        ldy  #4
        lda  (source),y
        sta  stale_column
        iny
        lda  (source),y
        sta  count
        pha
        iny
        lda  (source),y
        clc
        adc  #<map
        sta  stage_at
        iny
        lda  (source),y
        adc  #>map
        sta  stage_at+1
        iny
        lda  (source),y
        sta  patch_rows
        ldy  #PATCH_HEADER
.column:
        lda  stage_at
        sta  target
        lda  stage_at+1
        sta  target+1
        lda  patch_rows
        sta  rows_left
        ldx  #0
.row:   lda  (source),y
        iny
        sta  (target,x)
        lda  target
        clc
        adc  #MAP_COLUMNS
        sta  target
        bcc  .below
        inc  target+1
.below: dec  rows_left
        bne  .row
        inc  stage_at
        bne  .beside
        inc  stage_at+1
.beside:
        dec  count
        bne  .column
        pla
        sta  stale_columns
        jmp  page_home

; write_stale_columns: write those that are among the columns kept ready.
; Clobbers: A, X, Y
        routine write_stale_columns
        jsr  leftmost_column
        eor  #$FF
        sec
        adc  stale_column
        tay
        ldx  stale_column
.column:
        cpy  #WINDOW_WIDTH / 8 + 2 * AHEAD + 1
        bcs  .beyond
        jsr  write_column
.beyond:
        inx
        iny
        dec  stale_columns
        bne  .column
        rts
        else
; paint_patch: copy a patch to where the interrupt can read it.
; In:       source
; Clobbers: A, X, Y
        section cold
paint_patch:
        lda  patches_bank
        jsr  page_in
        ldy  #PATCH_HEADER - 1
        lda  (source),y
        tay
.byte:  dey
        lda  (source),y
        sta  map,y
        tya
        bne  .byte
        lda  map + 6                ; its first row, from its offset in the map
        ldx  map + 7
        ldy  #WINDOW_TOP / 8 - 1
        sec
.above: iny
        sbc  #MAP_COLUMNS
        bcs  .above
        sec
        dex
        bpl  .above
        tya
        rept 3
        lsr
        endr
        ora  #>NAMETABLE
        sta  map + 7
        tya
        rept 5
        asl
        endr
        sta  map + 6
        lda  map + 4
        sta  stale_column
        lda  map + 5
        sta  stale_columns
        jmp  page_home

; write_stale_columns: write that patch. In place of its offset, it has its first row's address.
; Clobbers: A, X, Y
        routine write_stale_columns
        lda  #CONTROL | GO_DOWN
        sta  PPU_CONTROL
        ldx  #PATCH_HEADER
.column:
        lda  stale_column
        and  #32
        rept 3
        lsr
        endr
        ora  map + 7
        sta  PPU_ADDRESS
        lda  stale_column
        and  #31
        ora  map + 6
        sta  PPU_ADDRESS
        ldy  map + 8
.row:   lda  map,x
        sta  PPU_DATA
        inx
        dey
        bne  .row
        inc  stale_column
        dec  stale_columns
        bne  .column
        rts
        endif

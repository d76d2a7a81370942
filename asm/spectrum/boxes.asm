; Boxes: the lines of each of the window's columns that are made afresh in the buffer. BOXES has
; a strip for each column. WIPES has the lines of two, for scenery that has moved away.

WIPES       = BOXES + COLUMNS * BOX_BYTES

        section pinned_fast
; The first line of any box.
highest_box:    ds 1
; Their stream, which is in the buffer, has so many.
box_bytes:      ds 2
; The buffer is blank from here on.
buffer_used:    ds 2
        section pinned_vars
; Some boxes have to wait for the rest to be shown. Each keeps its bottom line for an address.
has_overflowed: ds 1

; forget_boxes: empty every column's box.
; Clobbers: AF, B, DE, HL
        section pinned_code
forget_boxes:
        ld   a,WINDOW_HEIGHT
        ld   (highest_box),a
        ld   hl,WIPES
        ld   b,COLUMNS * BOX_BYTES / 16
; empty_strips: do so in a table.
; In:       HL = its end; B = its size, in 16s of bytes
; Clobbers: AF, B, DE, HL
empty_strips:
        ld   (saved_sp),sp
        ld   de,NO_LINES
        ld   sp,hl
        db   $3E                    ; `ld a,n`, to skip the next
.turn:  rept 8
        push de
        endr
        djnz .turn
        ld   hl,-2                  ; the first, by hand, as an interrupt spoils the word below SP
        add  hl,sp
        ld   sp,(saved_sp)
        ld   (hl),e
        inc  l
        ld   (hl),d
        ret

; box_columns: widen some columns' boxes.
; In:       L = the first's place in BOXES; B = how many; E = the first line; D = the one after the
;           last
; Clobbers: AF, B, HL
        section pinned_quick
box_columns:
        ld   h,hi(BOXES)
        ld   a,(highest_box)
        cp   e
        jr   c,.column
        ld   a,e
        ld   (highest_box),a
.column:
        widen_strip
        rept BOX_BYTES - 1
        inc  l
        endr
        djnz .column
        ret

; soil_buffer: note that all of it may have been used for something else.
; Clobbers: HL
        section cold
soil_buffer:
        ld   hl,BOXES
        ld   (buffer_used),hl
        ret

; lay_out_boxes: give each box its part of the buffer, with the scenery that is behind it.
; Out:      IY, with the time added
; Clobbers: AF, BC, DE, HL, IX
        section pinned_quick
lay_out_boxes:
        ld   bc,(buffer_used)
        res  7,b
        assert BUFFER == $8000
        ld   hl,BUFFER
        call clear_bytes
        charge 2300
        xor  a
        ld   (has_overflowed),a
        ld   a,(picture_camera)
        and  -8 & 255
        sub  2
        ld   (.index+1),a           ; self-modifying, here and below
        ld   a,(first_column)
        sub  $40
        ld   (.stage+1),a
        ld   a,(view_page)
        ld   (.page+1),a
        ld   de,BUFFER
        ld   (box_bytes),de
        ld   hl,BOXES
        jr   .column

; No box crosses from one page of the buffer into the next.
.crosses:
        ld   a,d
        cp   hi(BOXES) - 1
        jr   z,.full
        push hl
        ld   hl,(box_bytes)
        ld   c,e
        ld   b,-1 & 255
        add  hl,bc
        ld   c,LINK_BYTES
        inc  b
        add  hl,bc
        ld   (box_bytes),hl
        ex   de,hl
        ld   d,h
        inc  d
        ld   e,0
        call write_link
        pop  hl
        jr   .fits
.full:  ld   (has_overflowed),a
        dec  l
        ld   a,(hl)
        ld   (hl),0
        inc  l
        inc  l
        ld   (hl),a
        inc  l
        ld   (hl),0
        jr   .last

.box:   inc  l
        sub  (hl)
        ld   ixl,a
        add  a,RECORD_HEADER + LINK_BYTES
        add  a,e
        jr   c,.crosses
.fits:  charge 480
        ld   a,l
        rrca
        rrca
.stage: add  a,0
        ld   ixh,a
        call head_strip
        address_strip
        ld   a,ixl
        add  a,e
        ld   e,a
        ld   a,(hl)
        cp   FLOOR_LINE
        ld   a,ixh
        call c,horizons_to_strip
        ld   a,l
        add  a,a
.index: add  a,0
        ld   c,a
.page:  ld   b,0
        ld   a,(bc)
        cp   (hl)
        call nc,run_to_box
        set  2,c
        ld   a,(bc)
        cp   (hl)
        call nc,run_to_box
        db   $FE                    ; `cp n`, to skip the next
.empty: inc  l
        inc  l
        inc  l
.last:  inc  l
        jp   m,.done
.column:
        ld   a,(hl)
        or   a
        jp   z,.empty
        jr   .box

.done:  ld   hl,(box_bytes)
        add  hl,de
        assert 2 * BUFFER == $10000
        ld   (box_bytes),hl
        ex   de,hl
        ld   d,0
        call write_link
        ld   (buffer_used),hl
        if   MOST_VIEWS > 2
        ld   (passes),hl
        endif
        ret

; run_to_box: copy whatever of a run is in a box.
; In:       BC = the run; A = its bottom line; HL = the box, at its first line
; Out:      IY, with the time added
; Clobbers: AF
        section pinned_quick
run_to_box:
        push bc
        push de
        push hl
        dec  l
        cp   (hl)
        jr   c,.bottom
        ld   a,(hl)
.bottom:
        ld   d,a
        inc  l
        inc  c
        ld   a,(bc)
        cp   (hl)
        jr   nc,.top
        ld   a,(hl)
.top:   ld   e,a
        cp   d
        jr   nc,.done
        find_line
        push hl
        ld   h,b
        ld   l,c
        ld   a,e
        find_line
        jr   nc,.source
        inc  h
.source:
        ld   a,d
        sub  e
        ld   c,a
        ld   b,0
        rra
        add  a,320 / TIME_UNIT
        ld   e,a
        ld   d,b
        add  iy,de
        pop  de
        ldir
.done:  pop  hl
        pop  de
        pop  bc
        ret

; recall_boxes: forget those that have been shown, and bring back those that had to wait.
; Clobbers: AF, HL
        routine recall_boxes
        ld   hl,WIPES
.box:   dec  l
        ret  m
        ld   a,(hl)
        dec  l
        sub  1
        sbc  a,a
        and  (hl)
        inc  l
        ld   (hl),h
        rept BOX_BYTES - 1
        dec  l
        endr
        ld   (hl),a
        jr   .box

; Boxes: the lines of each of the window's columns that are made afresh in the buffer. BOXES has
; a strip for each column, and the low byte of the address of its address is the column's *place*.
; WIPES has the lines of two strips, for scenery that has moved away.

WIPES       = BOXES + COLUMNS * BOX_BYTES
FIRST_PLACE = 2
END_PLACE   = FIRST_PLACE + COLUMNS * BOX_BYTES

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
; In:       L = the first's place; B = how many; E = the first line; D = the one after the
;           last
; Clobbers: AF, B, HL
        section pinned_quick
box_columns:
        ld   h,hi(BOXES)
        rept FIRST_PLACE
        dec  l
        endr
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
        charge 2100
        xor  a
        ld   (has_overflowed),a
        ld   a,(first_column)
        sub  $C0
        ld   (.stage+1),a           ; self-modifying, here and below
        ld   a,(view_page)
        ld   (.page+1),a
        if   IS_HURRIED
        ld   a,(pattern_offset)
        add  a,FLOOR_HORIZON
        ld   (.pattern+1),a
        ld   a,(last_column)
        sub  2 * WALL_COLUMNS
        jr   nc,.walled
        xor  a
.walled:
        ld   (.wall+1),a
        endif
        ld   de,BUFFER
        ld   (box_bytes),de
        ld   hl,BOXES
        jr   .column

.full:  ld   (has_overflowed),a
        dec  l
        xor  a
        ld   (hl),a
        inc  l
        inc  l
        ld   (hl),c
        inc  l
        ld   (hl),a
        jr   .last
; No box crosses from one page of the buffer into the next.
.crosses:
        ld   a,d
        cp   hi(BOXES) - 1
        jr   z,.full
        push hl
        if   IS_HURRIED
        push de
        ld   hl,(box_bytes)
        ld   d,-1 & 255
        add  hl,de
        ld   (box_bytes),hl
        pop  de
        endif
        ex   de,hl
        ld   d,h
        inc  d
        ld   e,0
        call link_boxes
        pop  hl
        ld   a,c
        jr   .lines

.box:   ld   c,a
        inc  l
        ld   b,(hl)
.lines: sub  b
        add  a,BOX_HEADER + BOX_LINK
        add  a,e
        jr   c,.crosses
        sub  BOX_LINK
        sub  c
        ld   ixl,a
        inc  l
        ld   (hl),a
        inc  l
        ld   (hl),d
        push hl
        ld   a,l
        rrca
        rrca
.stage: add  a,0
        ld   ixh,a
        push bc
        if   !IS_HURRIED
        call begin_box
        else
        head_box
        endif
        pop  bc
        ld   a,b
        cp   FLOOR_LINE
        jr   c,.high
.low:   ld   a,FRONT_LINE
        cp   c
        ld   l,FRONT_HORIZON
        call c,.horizon
        scf
        call .run
        ld   a,ixl
        add  a,c
        ld   e,a
        charge 448
        pop  hl
.last:  inc  l
        jp   m,.done
.column:
        ld   a,(hl)
        or   a
        jr   nz,.box
        rept BOX_BYTES
        inc  l
        endr
        jp   p,.column

.done:  ld   hl,(box_bytes)
        add  hl,de
        assert 2 * BUFFER == $10000
        ld   (box_bytes),hl
        ex   de,hl
        ld   d,0
        call link_boxes
        if   MOST_VIEWS <= 2
        ld   a,h                    ; the next column is drawn here
        cp   hi(drawn_column)
        jr   nz,.used
        ld   l,254
.used:
        endif
        ld   (buffer_used),hl
        ret

.high:  ld   a,FLOOR_LINE - 2
        cp   c
        jr   nc,.above
        add  a,ixl
        ld   e,a
        if   IS_HURRIED
        ld   a,ixh
        sub  WALL_COLUMNS
.wall:  cp   0
        jr   nc,.edge
        and  3
.pattern:
        add  a,0
        ld   l,a
        ld   h,hi(horizons)
        add  a,HORIZON_BYTES
        ldi
        inc  bc
        ld   l,a
        ld   a,(hl)
        ld   (de),a
        ld   a,b
        cp   BAND_LINE
        jr   nc,.low
        jr   .above
        endif
.edge:  call put_floor_horizon
.above: ld   a,CEILING_LINE
        cp   b
        jr   c,.under
        cp   c
        ld   l,CEILING_HORIZON
        call c,.horizon
.under: or   a
        call .run
        jr   .low

.horizon:
        add  a,ixl
        ld   e,a
        jq   put_horizon

; Copies whatever of a run is in the box: the lower with carry, and the upper without.
.run:   ld   a,ixh
        rla
        add  a,a
        add  a,a
        ld   l,a
.page:  ld   h,0
        ld   a,b
        cp   (hl)
        ret  nc
        ld   a,(hl)
        cp   c
        jr   c,.bottom
        ld   a,c
.bottom:
        ld   e,a
        inc  l
        ld   a,(hl)
        cp   b
        jr   nc,.top
        ld   a,b
.top:   cp   e
        ret  nc
        push bc
        ld   b,a
        find_line
        jr   nc,.found
        inc  h
.found: ld   a,e
        sub  b
        ld   c,a
        ld   a,b
        add  a,ixl
        ld   e,a
        ld   b,0
        push bc
        ld   a,c
        rra
        and  127
        add  a,256 / TIME_UNIT
        ld   c,a
        add  iy,bc
        pop  bc
        ldir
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

; The inner loops. Each is unrolled, entered part-way, and modifies its own code where marked.
; All run with interrupts off.

; clear_box: clear a rectangle of the buffer, and note its top in `highest`.
; In:       B = first column; C = columns; D, E = top and bottom line pairs
; Clobbers: AF, BC, DE, HL
        section quick
clear_box:
        ld   a,b
        add  a,lo(highest)
        ld   l,a
        ld   h,hi(highest)
        push bc
        ld   a,d
        cp   CEILING_LINE / 2 + 1
        jr   nc,.mark
        ld   a,h
        ld   (is_ceiling_boxed),a
        ld   a,d
.mark:  cp   (hl)
        jr   nc,.lower
        ld   (hl),a
.lower: inc  l
        dec  c
        jr   nz,.mark
        pop  bc
        sub  e
        add  a,WINDOW_HEIGHT / 2
        ld   (.entry+1),a           ; self-modifying: the pushes to skip
        ld   a,b
        add  a,hi(BUFFER)
        ld   h,a
        ld   l,e
        sla  l
        ld   de,0
        ld   b,c
        ld   (saved_sp),sp
.column:
        ld   sp,hl
.entry: jr   $
        rept WINDOW_HEIGHT / 2
        push de
        endr
        inc  h
        djnz .column
        ld   sp,(saved_sp)
        ret

; plain_to_buffer: copy a piece of scenery.
; In:       HL = its bytes; DE = its top left in the buffer; C = columns; image_height
; Clobbers: AF, C, DE, HL
        section quick
plain_to_buffer:
        ld   (saved_sp),sp
        ld   sp,hl
        ld   a,(image_height)
        cpl
        add  a,TALLEST_PLAIN + 1
        ld   l,a
        add  a,a
        srl  l
        add  a,l
        add  a,lo(.pairs)
        ld   (.enter+1),a           ; self-modifying, as is the next
        ld   a,0
        adc  a,hi(.pairs)
        ld   (.enter+2),a
        ld   a,e
        ld   h,d
.column:
        ld   l,a
.enter: jp   0
.pairs: rept TALLEST_PLAIN / 2
        pop  de
        ld   (hl),e
        inc  l
        ld   (hl),d
        inc  l
        endr
        inc  h
        dec  c
        jp   nz,.column
        ld   sp,(saved_sp)
        ret

; find_strip: find the window's part of a horizon, in the shift that suits the camera.
; In:       D = the first of its four pages
; Out:      HL
; Clobbers: AF
        routine find_strip
        ld   a,(picture_camera)
        rrca
        and  3
        add  a,d
        ld   h,a
        ld   a,(first_column)
        add  a,STRIP + WIDEST_PIECE
        ld   l,a
        ret

; horizon_to_buffer: draw one line of a horizon.
; In:       D = the first of its four pages; E = its line
; Clobbers: AF, B, D, HL
        routine horizon_to_buffer
        call find_strip
        ld   d,hi(BUFFER)
        ld   b,COLUMNS / 8
.eight: rept 8
        ld   a,(hl)
        ld   (de),a
        inc  l
        inc  d
        endr
        djnz .eight
        ret

; horizon_to_screen: show one line of a horizon.
; In:       D = the first of its four pages; BC = its address on the screen
; Clobbers: AF, BC, DE, HL
        routine horizon_to_screen
        call find_strip
        ld   d,b
        ld   e,c
        rept COLUMNS
        ldi
        endr
        ret

UNROLLED = 16

        section fast
job_cursor:       ds 2

; draw_sprites: carry out the sprite jobs. Each is the bytes' address, the columns, a shift
; table's page or 0, the place in the buffer, whether it is at rest, and the height. One at rest
; is drawn only if a box may overlap it, as nothing else of the buffer will be shown.
; Clobbers: AF, BC, DE, HL, BC'
        section quick
draw_sprites:
        ld   (saved_sp),sp
        ld   sp,sprite_jobs
.job:   pop  hl
        inc  h
        dec  h
        jr   nz,.draw
        ld   sp,(saved_sp)
        ret
.at_rest:
        ld   (job_cursor),hl          ; only to free HL
        push bc
        push af
        add  a,e
        dec  a
        rra
        ld   b,a                    ; its last line pair
        ld   a,d
        add  a,lo(highest) - hi(BUFFER) & 255
        ld   l,a
        ld   h,hi(highest)
        ld   a,b
.column:
        cp   (hl)
        jr   nc,.overlapped
        inc  l
        dec  c
        jr   nz,.column
        pop  af
        pop  bc
        jr   .job
.overlapped:
        pop  af
        pop  bc
        push af
        push bc
        ld   b,c
        rra                         ; each line takes well over half a unit of time
        and  $3F
        ld   c,a
        ld   a,b
        ld   b,0
        ld   hl,(elapsed)
.time:  add  hl,bc
        dec  a
        jr   nz,.time
        ld   (elapsed),hl
        pop  bc
        pop  af
        ld   hl,(job_cursor)
        jr   .needed
.draw:  pop  bc
        pop  de
        pop  af
        jr   c,.at_rest
.needed:
        ld   (job_cursor),sp
        ld   sp,hl
        add  a,UNROLLED - 1
        ld   l,a
        rept 4
        rrca
        endr
        and  15
        ld   h,a                    ; turns of the loop
        ld   a,l
        cpl
        and  UNROLLED - 1           ; lines to skip in the first
        add  a,a
        ld   l,a
        add  a,a
        inc  b
        dec  b
        jp   nz,.shift

        add  a,l
        ld   (.entry+1),a           ; self-modifying, as are the next two
        ld   a,h
        ld   (.turns+1),a
        ld   a,e
        ld   (.top+1),a
        ld   h,d
.top:   ld   l,0
.turns: ld   b,0
.entry: jr   $
.lines: rept UNROLLED
        pop  de
        ld   a,(hl)
        or   e
        xor  d
        ld   (hl),a
        inc  l
        endr
        assert $ - .lines == 6 * UNROLLED
        djnz .lines
        inc  h
        dec  c
        jp   nz,.top
.done:  ld   sp,(job_cursor)
        jp   .job

.shift: add  a,a
        ld   (.shift_entry+1),a     ; self-modifying, as are the next two
        ld   a,h
        ld   (.shift_turns+1),a
        ld   a,e
        ld   (.shift_top+1),a
        ld   h,b
        ld   a,c
        exx
        ld   c,a
.shift_turns:
        ld   b,0
        exx
.shift_top:
        ld   e,0
.shift_entry:
        jr   $
.shift_lines:
        rept UNROLLED
        pop  bc
        ld   a,(de)
        ld   l,c
        or   (hl)
        ld   l,b
        xor  (hl)
        ld   (de),a
        inc  e
        endr
        assert $ - .shift_lines == 8 * UNROLLED
        exx
        dec  b
        exx
        jp   nz,.shift_lines
        inc  d
        exx
        dec  c
        jp   nz,.shift_turns
        exx
        jp   .done

; For each pair of lines, in four pages: the two bytes of its address on the screen, and the two
; of its code's.
PAIRS = WINDOW_HEIGHT / 2 + 1
PAIR_TABLES = BUFFER + STRIP_PAGES * 256 + 256 - PAIRS
        rept 4, page
        section gaps, at PAIR_TABLES + page * 256, keep
        rept PAIRS, pair
        if   page < 2
        db   (SCREEN + (pair & $60) * 64 + (pair & 3) * 512 + (pair & $1C) * 8) >> page * 8 & 255
        else
        db   (copy_rectangles.pairs + 5 * pair + pair / 32) >> (page - 2) * 8 & 255
        endif
        endr
        endr

; copy_rectangles: carry out copy jobs. Each is the bytes' address, the distance from one column's
; to the next's, the first column, the columns, and the bottom and top line pairs.
; In:       HL = the first
; Clobbers: AF, BC, DE, HL, BC', DE', HL'
        section quick
copy_rectangles:
        push ix
        ld   ix,.next
        ld   (saved_sp),sp
        ld   sp,hl
.job:   pop  hl
        inc  h
        dec  h
        jr   nz,.copy
        ld   sp,(saved_sp)
        pop  ix
        ret
.copy:  pop  de
        pop  bc
        exx
        pop  hl
        ld   (job_cursor),sp
        ld   bc,lo(PAIR_TABLES) * 257
        add  hl,bc
        ld   c,l
        ld   l,h
        ld   h,hi(PAIR_TABLES)
        ld   b,(hl)
        inc  h
        ld   a,(hl)
        ld   (.high+1),a            ; self-modifying, here and below
        inc  h
        ld   e,(hl)
        inc  h
        ld   d,(hl)
        ld   (.enter+1),de
        ld   l,c
        ld   d,(hl)
        dec  h
        ld   e,(hl)
        ex   de,hl
        ld   (.mend+1),hl
        ld   e,(hl)                 ; `jp (ix)` goes after the last pair, for a while
        ld   (hl),$DD
        inc  hl
        ld   d,(hl)
        ld   (hl),$E9
        ld   (.code+1),de
        ld   a,b
        ld   bc,32 - 7 * 256        ; from a cell's last line to the cell below
        exx
        or   c
        ld   c,a
.column:
        ld   sp,hl
        add  hl,de
        ld   a,c
        exx
        ld   l,a
        and  COLUMNS - 1
.high:  ld   h,0
.enter: jp   0
.next:  exx
        inc  c
        djnz .column
.code:  ld   hl,0
.mend:  ld   (0),hl
        ld   sp,(job_cursor)
        jp   .job

.pairs: rept WINDOW_HEIGHT / 2, pair
        pop  de
        ld   (hl),e
        inc  h
        ld   (hl),d
        if   pair % 32 == 31
        inc  h                      ; into the next third of the screen
        ld   l,a
        elif pair % 4 == 3
        add  hl,bc
        else
        inc  h
        endif
        endr
        ds   2, 0

; The inner loops. Each is unrolled, entered part-way, and modifies its own code where marked.
; All run with interrupts off.

; The end of queue_sprite. It widens the box to cover the last one, queues it, and clears it in the
; buffer. B, C are its left and right columns, D, E its top and bottom line pairs, and its slot's
; address is on the stack.
        section quick
box_sprite:
        pop  hl
        macro widen edge, keep_if
        ld   a,(hl)
        ld   (hl),edge
        inc  l
        cp   edge
        jr   keep_if,.kept
        ld   edge,a
.kept:
        endm
        widen b, nc
        widen c, c
        widen d, nc
        widen e, c
        ld   a,c
        sub  b
        ret  c
        ld   c,a
        ld   hl,(copy_jobs_end)
        put  d
        put  e
        put  b
        put  c
        put  0
        put  1
        ld   a,d
        add  a,a
        put  a
        ld   a,b
        add  a,hi(BUFFER)
        put  a
        ld   (copy_jobs_end),hl
        ld   (.page+1),a            ; self-modifying, as is the next

        add  a,lo(highest) - hi(BUFFER) & 255
        ld   l,a
        ld   h,hi(highest)
        ld   b,c
        ld   a,d
        cp   CEILING_LINE / 2 + 1
        jr   nc,.mark
        ld   (is_ceiling_boxed),hl     ; H is not 0
.mark:  cp   (hl)
        jr   nc,.lower
        ld   (hl),a
.lower: inc  l
        djnz .mark
        ld   b,c
        ld   a,e
        sub  d
        ld   c,a
        ld   a,WINDOW_HEIGHT / 2
        sub  c
        ld   (.entry+1),a           ; the pushes to skip
.page:  ld   h,0
        ld   l,e
        sla  l
        xor  a
        ld   d,a
        ld   e,a
        ld   (.back+1),sp
.column:
        ld   sp,hl
.entry: jr   $
        rept WINDOW_HEIGHT / 2
        push de
        endr
        add  a,c
        inc  h
        djnz .column
.back:  ld   sp,0
        ld   hl,boxed_pairs
        add  a,(hl)
        ld   (hl),a
        ret  nc
        inc  hl
        inc  (hl)
        ret

; plain_to_buffer: copy each column of a piece of scenery, from its foot up to the highest box.
; In:       HL = its bytes; B = first column; C = columns; image_top, image_height
; Out:      IY, with its time added
; Clobbers: AF, BC, DE, HL
        routine plain_to_buffer
        dec  hl
.column:
        push bc
        ld   de,(image_top)
        ld   c,d
        ld   a,b
        ld   b,0
        add  hl,bc                  ; the column's last byte
        push hl
        push af
        add  a,lo(highest)
        ld   l,a
        ld   h,hi(highest)
        ld   a,e
        add  a,d
        ld   e,a
        rra
        sub  (hl)
        pop  hl
        ld   d,h
        pop  hl
        jr   c,.next
        jr   z,.next
        add  a,a
        cp   c
        jr   nc,.lines
        ld   c,a
.lines: assert BUFFER == $8000
        set  7,d
        dec  e
        push hl
        lddr
        pop  hl
.next:  ld   c,240 / 64
        add  iy,bc
        pop  bc
        inc  b
        dec  c
        jr   nz,.column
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
END_OF_JOBS = 255

; draw_sprites: carry out the sprite jobs. Each is the bytes' address, the top line, the columns,
; the first one's page and the height. A long job has 128 added to that, and then
; whether it is at rest, and a shift table's page or 0. One at rest is drawn only if a box may
; overlap it, as nothing else of the buffer will be shown.
; Out:      HL = how many bytes of images were read
; Clobbers: AF, BC, DE, IY, AF', BC'
        section quick
draw_sprites:
        push ix
        ld   (saved_sp),sp
        ld   ix,0                   ; the sums of where SP starts, and of where it ends
        ld   iy,0
        ld   sp,sprite_jobs
        jp   .job

        rept TALLEST_SPRITE, line
        pop  bc
        ld   a,(hl)
        or   c
        xor  b
        ld   (hl),a
        if   line != TALLEST_SPRITE - 1
        inc  l
        endif
        endr
.turn:  dec  d
        jr   z,.done
        ld   l,e
        inc  h
.enter: jp   0
.done:  add  iy,sp
.next:  ld   sp,0
.job:   pop  hl
        pop  de
        pop  bc
        ld   a,b
        add  a,a
        jr   c,.long
.ready: ld   (.next+1),sp           ; self-modifying, here and below
        ld   sp,hl
        add  ix,sp
        add  a,b                    ; go back 6 bytes for each line
        add  a,a
        cpl
        ld   l,a
        sbc  a,a
        ld   h,a
        ld   a,c
        ld   bc,.turn + 2 - 256
        add  hl,bc
        ld   (.enter+1),hl
        ld   h,a
        ld   l,e
        jp   .enter

.long:  rrca
        ld   b,a
        cp   END_OF_JOBS & $7F
        jr   nz,.more
        ld   sp,(saved_sp)
        push iy
        pop  hl
        push ix
        pop  de
        sbc  hl,de
        pop  ix
        ret
.more:  pop  af
        jr   nc,.needed
        ex   af,af'
        push hl
        push de
        ld   a,c
        add  a,lo(highest) - hi(BUFFER) & 255
        ld   l,a
        ld   h,hi(highest)
        ld   a,e
        add  a,b
        dec  a
        rra                         ; its last line pair
.column:
        cp   (hl)
        jr   nc,.overlapped
        inc  l
        dec  d
        jr   nz,.column
        pop  de
        pop  hl
        jr   .job
.overlapped:
        pop  de
        pop  hl
        ex   af,af'
.needed:
        or   a
        jr   nz,.shift
        ld   a,b
        add  a,a
        jr   .ready

.shift: ld   (.next+1),sp
        ld   sp,hl
        add  ix,sp
        ld   h,a
        ld   a,b
        add  a,UNROLLED - 1
        ld   l,a
        rept 4
        rrca
        endr
        and  15
        ld   (.shift_turns+1),a
        ld   a,l
        cpl
        and  UNROLLED - 1           ; lines to skip in the first turn
        rept 3
        add  a,a
        endr
        ld   (.shift_entry+1),a
        ld   a,e
        ld   (.shift_top+1),a
        ld   a,d
        ld   d,c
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
        db   (copy_rectangles.pairs + 5 * pair + pair / 32 * 3) >> (page - 2) * 8 & 255
        endif
        endr
        endr

; copy_rectangles: carry out copy jobs. Each is the top and bottom line pairs, the first column,
; the columns, the distance from one column's bytes to the next's, and their address.
; In:       HL = the first
; Clobbers: AF, BC, DE, HL, IY, BC', DE', HL'
        section quick
copy_rectangles:
        ld   iy,.turn
        exx
        ld   bc,32 - 7 * 256        ; from a cell's last line to the cell below
        exx
        ld   (saved_sp),sp
        ld   sp,hl
        jr   .job
.column:
        ld   sp,hl
        add  hl,de
        exx
        ld   l,a
.high:  ld   h,0
.enter: jp   0
.turn:  exx
        inc  a
        djnz .column
        ld   hl,$73D1               ; `pop de` and `ld (hl),e`, as every pair starts
.mend:  ld   (0),hl
.next:  ld   sp,0
.job:   pop  bc
        ld   a,b
        or   a
        jr   z,.end
        add  a,lo(PAIR_TABLES)
        ld   l,a
        ld   h,hi(PAIR_TABLES) + 2
        ld   e,(hl)
        inc  h
        ld   d,(hl)
        ex   de,hl
        ld   (.mend+1),hl           ; self-modifying, here and below
        ld   (hl),$FD               ; `jp (iy)` goes after the last pair, for a while
        inc  hl
        ld   (hl),$E9
        ex   de,hl
        ld   a,c
        add  a,lo(PAIR_TABLES)
        ld   l,a
        ld   d,(hl)
        dec  h
        ld   e,(hl)
        ld   (.enter+1),de
        dec  h
        ld   a,(hl)
        ld   (.high+1),a
        dec  h
        pop  bc
        ld   a,(hl)
        or   c
        pop  de
        pop  hl
        ld   (.next+1),sp
        jp   .column
.end:   ld   sp,(saved_sp)
        ret

.pairs: rept WINDOW_HEIGHT / 2, pair
        pop  de
        ld   (hl),e
        inc  h
        ld   (hl),d
        if   pair % 32 == 31
        ld   de,32                  ; into the next third of the screen
        add  hl,de
        elif pair % 4 == 3
        add  hl,bc
        else
        inc  h
        endif
        endr
        ds   2, 0

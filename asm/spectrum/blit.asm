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
        ld   a,e
        sub  d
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
        ld   b,c
        srl  a                      ; 11 T-states a pair
        ld   c,a
        srl  a
        srl  a
        add  a,c
        add  a,4
        ld   c,1000 / 16            ; with queue_sprite's share
        jp   spend

; plain_to_buffer: copy a piece of scenery.
; In:       HL = its bytes; DE = its top left in the buffer; C = columns; image_height
; Clobbers: AF, BC, DE, HL
        routine plain_to_buffer
        push bc
        ld   a,c
.column:
        push de
        ld   bc,(image_height)
        ld   b,0
        ldir
        pop  de
        inc  d
        dec  a
        jr   nz,.column
        pop  bc
        ld   b,c
        ld   a,(image_height)       ; 21 T-states a byte
        ld   c,a
        srl  a
        srl  a
        add  a,c
        add  a,4
        ld   c,700 / 16
        jp   spend

; horizon_to_buffer: draw one line of a horizon.
; In:       D = the first of its four strips; E = its line
; Clobbers: AF, BC, DE, HL
        routine horizon_to_buffer
        ld   hl,(picture_camera)
        ld   a,l
        rrca
        and  3
        add  a,d
        add  a,hi(BUFFER)
        ld   d,a
        ld   a,l
        srl  h                      ; the camera is under 512
        rra
        rrca
        rrca
        and  $3F
        add  a,STRIP
        ld   l,e
        ld   e,a
        ld   h,hi(BUFFER)
        ld   b,COLUMNS / 8
.eight: rept 8
        ld   a,(de)
        ld   (hl),a
        inc  e
        inc  h
        endr
        djnz .eight
        spend_fixed COLUMNS * 22 + 230
        ret

; line_to_screen: copy one line of the buffer.
; In:       L = the line; DE = its address on the screen
; Clobbers: AF, BC, E, HL
        routine line_to_screen
        ld   h,hi(BUFFER)
        ld   b,COLUMNS / 8
.eight: rept 8
        ld   a,(hl)
        ld   (de),a
        inc  e
        inc  h
        endr
        djnz .eight
        spend_fixed COLUMNS * 22 + 150
        ret

UNROLLED = 16

; draw_sprites: carry out the sprite jobs.
; Clobbers: AF, BC, DE, HL, IY, BC'
        section quick
draw_sprites:
        ld   iy,sprite_jobs
.job:   ld   a,(sprite_jobs_end)
        sub  iyl
        ld   b,a
        ld   a,(sprite_jobs_end+1)
        sbc  a,iyh
        or   b
        ret  z
        ld   (saved_sp),sp
        ld   l,(iy+0)
        ld   h,(iy+1)
        ld   sp,hl
        ld   a,(iy+6)
        add  a,UNROLLED - 1
        ld   e,a
        rept 4
        rrca
        endr
        and  15
        ld   d,a                    ; turns of the loop
        ld   a,e
        cpl
        and  UNROLLED - 1           ; lines to skip in the first
        add  a,a
        ld   e,a
        add  a,a
        ld   b,(iy+4)
        inc  b
        djnz .shifting

        add  a,e
        ld   (.entry+1),a           ; self-modifying, as are the next two
        ld   a,d
        ld   (.turns+1),a
        ld   a,(iy+5)
        ld   (.top+1),a
        ld   c,(iy+2)
        ld   a,(iy+3)
        add  a,hi(BUFFER)
        ld   h,a
        jr   .top
.shifting:
        jp   .shift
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
        ld   a,(iy+6)               ; 36 T-states a byte
        ld   c,a
        srl  a
        srl  a
.done:  add  a,c
        add  a,c
        add  a,3
        ld   sp,(saved_sp)
        ld   b,(iy+2)
        ld   c,850 / 16             ; with queue_pass's share
        call spend
        ld   de,SPRITE_JOB_BYTES
        add  iy,de
        jp   .job

.shift: add  a,a
        ld   (.shift_entry+1),a     ; self-modifying, as are the next two
        ld   a,d
        ld   (.shift_turns+1),a
        ld   a,(iy+5)
        ld   (.shift_top+1),a
        ld   h,b
        ld   a,(iy+3)
        add  a,hi(BUFFER)
        ld   d,a
        exx
        ld   c,(iy+2)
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
        ld   a,(iy+6)               ; 50 T-states a byte
        ld   c,a
        jp   .done

; For each pair of lines: where its code is, its address on the screen, and when the beam has
; passed the lines above it.
        section tables
line_pairs:
        rept WINDOW_HEIGHT / 2 + 1, pair
        dw   copy_rectangles.pairs + 5 * pair + pair / 32
        dw   SCREEN + (pair & $60) * 64 + (pair & 3) * 512 + (pair & $1C) * 8
        dw   TOP_BORDER + (2 * pair * LINE_T_STATES + 15) / 16
        endr

; find_pair: look a pair of lines up.
; In:       A = the pair
; Out:      DE = its code; HL = the rest of its entry
; Clobbers: AF
        routine find_pair
        ld   l,a
        add  a,a
        add  a,l
        ld   l,a
        ld   h,0
        add  hl,hl
        ld   de,line_pairs
        add  hl,de
        ld   e,(hl)
        inc  hl
        ld   d,(hl)
        inc  hl
        ret

; copy_rectangles: carry out copy jobs, each behind the beam.
; In:       HL = the first; DE = the end
; Clobbers: AF, BC, DE, HL, IY, BC', DE', HL'
        section quick
copy_rectangles:
        push ix
        ld   ix,.next
        push de
        push hl
        pop  iy
.job:   pop  hl
        push iy
        pop  de
        or   a
        sbc  hl,de
        jr   nz,.copy
        pop  ix
        ret
.copy:  add  hl,de
        push hl
        ld   a,(iy+6)
        call find_pair
        push de
        inc  hl
        inc  hl
        ld   e,(hl)
        inc  hl
        ld   d,(hl)
        call wait_until
        pop  hl
        ld   e,(hl)                 ; self-modifying: `jp (ix)` goes after the last pair
        ld   (hl),$DD
        inc  hl
        ld   d,(hl)
        ld   (hl),$E9
        push hl
        push de
        ld   a,(iy+5)
        call find_pair
        ld   (.enter+1),de          ; self-modifying, as are the next two
        ld   a,(hl)
        ld   (.low+1),a
        inc  hl
        ld   a,(hl)
        ld   (.high+1),a
        ld   bc,32 - 7 * 256        ; from a cell's last line to the cell below
        exx
        ld   l,(iy+0)
        ld   h,(iy+1)
        ld   a,(iy+2)
        ld   e,a
        cp   1
        ld   a,0
        rla
        ld   d,a
        ld   b,(iy+4)
        ld   c,(iy+3)
        ld   (saved_sp),sp
.column:
        ld   sp,hl
        add  hl,de
        ld   a,c
        exx
.low:   or   0
        ld   l,a
        and  COLUMNS - 1
.high:  ld   h,0
.enter: jp   0
.next:  exx
        inc  c
        djnz .column
        exx
        ld   sp,(saved_sp)
        pop  de
        pop  hl
        ld   (hl),d
        dec  hl
        ld   (hl),e
        ld   a,(iy+6)               ; over 32 T-states a pair
        sub  (iy+5)
        add  a,a
        add  a,5
        ld   b,(iy+4)
        ld   c,900 / 16
        call spend
        ld   de,COPY_JOB_BYTES
        add  iy,de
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

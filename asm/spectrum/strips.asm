; A *strip* is some lines of one column, 8 pixels wide. In a table it is the line after its last, its
; first line, and the address of its bytes. Both lines are even, and an empty one has NO_LINES.

; Where creatures think, time is short enough to be worth some longer code.
IS_HURRIED  = HAS_BRAINS && !IS_LEAN

BOX_BYTES   = 4
NO_LINES    = $FF00

        macro put register
        ld   (hl),register
        inc  hl
        endm

; Mirrors A, by swapping neighbours and then pairs.
        macro mirror_but_for_a_turn spare
        irp  kept, $AA, $66
        ld   spare,a
        rept 2 + 2 * (kept == $66)
        rrca
        endr
        xor  spare
        and  kept
        xor  spare
        endr
        endm

; Makes HL the address of line A of a strip, from HL at that strip's first line in its table.
        macro find_line
        sub  (hl)
        inc  l
        add  a,(hl)
        inc  l
        ld   h,(hl)
        ld   l,a
        endm

; The same for a box, from HL at its address. That is where line 0 would be, in the same page.
        macro find_box_line
        add  a,(hl)
        inc  l
        ld   h,(hl)
        ld   l,a
        endm

; Makes the strip at HL take in the lines from E to before D, and leaves HL at its first line.
        macro widen_strip
        ld   a,d
        cp   (hl)
        jr   c,.lower
        ld   (hl),a
.lower: inc  l
        ld   a,e
        cp   (hl)
        jr   nc,.higher
        ld   (hl),a
.higher:
        endm

; Begins a box's record at DE, and leaves DE at its bytes. B is its first line, C the one after its
; last, and A the stage's column. It changes A, C and HL.
        macro head_box
        if   IS_LEAN
        push af
        ld   a,c
        call put_line_code
        ld   a,b
        call find_line_address
        pop  af
        add  a,l
        ld   (de),a
        inc  de
        ld   a,h
        ld   (de),a
        inc  de
        ld   a,b
        call put_line_code
        else
        ld   h,hi(line_codes)
        ld   l,c
        ld   c,h
        ldi
        ldi
        dec  h
        ld   l,b
        add  a,(hl)
        ld   (de),a
        inc  de
        inc  l
        ldi
        inc  h
        ld   l,b
        ldi
        ldi
        endif
        endm

CLEARED_PAIRS = 32

; clear_bytes: clear some.
; In:       HL = the first; BC = how many, which is even and not 0
; Out:      IY, with the time added
; Clobbers: AF, BC, DE, HL
        section pinned_quick
clear_bytes:
        ld   de,0
        ld   (hl),e                 ; the first pair by hand, as an interrupt spoils the word below SP
        inc  hl
        ld   (hl),e
        dec  bc
        add  hl,bc
        ld   (saved_sp),sp
        ld   sp,hl
        ld   a,c
        cpl
        rra
        and  CLEARED_PAIRS - 1
        add  a,.pairs + 1 - .turn
        ld   (.entry+1),a           ; self-modifying
        ld   h,b
        ld   l,c
        add  hl,hl
        add  hl,hl
        assert CLEARED_PAIRS == 32
        inc  h
        ld   bc,11 * CLEARED_PAIRS / TIME_UNIT
.entry: jr   $
.turn:  add  iy,bc
.pairs: rept CLEARED_PAIRS
        push de
        endr
        dec  h
        jp   nz,.turn
        ld   sp,(saved_sp)
        ret

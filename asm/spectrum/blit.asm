; Drawing sprites in their boxes. The inner loops are unrolled, entered part-way, and modify their own
; code where marked. While SP reads an image, DE is always the word below it, for the interrupt.

; Draws the next line at BC, through the shift table in page H.
        macro shift_line
        pop  de
        ld   a,(bc)
        ld   l,e
        or   (hl)
        ld   l,d
        xor  (hl)
        ld   (bc),a
        inc  c
        endm

; draw_sprites: carry out the sprite jobs. Unless some boxes are waiting for the buffer, an interrupt
; may spoil those that have been done.
; Out:      IY, with the time added
; Clobbers: AF, BC, DE, HL, IX, BC', DE', HL'
        section quick
draw_sprites:
        ld   hl,(sprite_jobs_end)
        ld   (hl),1 << IS_LAST_JOB | CLIPPED
        ld   hl,sprite_jobs
        if   !IS_LEAN
        ld   (.stack+1),sp          ; self-modifying, here and below
        ld   a,(has_overflowed)
        or   a
        jq   z,.go_on
        endif
.again: bit  IS_LAST_JOB,(hl)
        ret  nz
        call draw_clipped
        jr   .again

        if   !IS_LEAN
        rept TALLEST_SPRITE, line
        pop  de
        ld   a,(hl)
        or   e
        xor  d
        ld   (hl),a
        if   line != TALLEST_SPRITE - 1
        inc  l
        endif
        endr
.turn:  ld   a,c
        add  a,BOX_BYTES
.end:   cp   0
        jr   z,.next
        ld   c,a
        pop  de
        macro enter_column
        ld   h,hi(BOXES)
        ld   l,c
        ld   a,b
        find_box_line
        jp   (ix)
        endm
        enter_column

.clipped:
        ld   hl,0
        add  hl,sp
.stack: ld   sp,0
        ret  m
        call draw_clipped
.go_on: ld   (.next+1),hl
; The flags are the processor's.
.next:  ld   sp,0
        pop  af
        assert IS_AWKWARD == 0 && IS_CLIPPED == 6 && IS_LAST_JOB == 7
        jr   c,.awkward
        ld   (.end+1),a
        pop  bc
        pop  de
        assert TALLEST_SPRITE <= 255 / 3
        if   IS_TIGHT
        xor  a
        ld   h,a
        ld   l,d
        rept 3
        sub  e
        endr
        ex   de,hl
        add  iy,de
        ld   e,a
        dec  d
        ld   ix,.turn + 2           ; go back 6 bytes for each line
        add  ix,de
        add  ix,de
        pop  hl
        else
        ld   e,d
        ld   d,0
        add  iy,de
        pop  hl
        pop  ix
        endif
        ld   (.next+1),sp
        read_from_hl
        enter_column

; A sprite with no copy goes through its shift tables twice: for what stays in each column, and for
; what spills into the next.
.UNROLLED = 8 << IS_HURRIED
.awkward:
        push af
        jr   z,.clipped
        ld   (.spill_end+1),a
        sub  BOX_BYTES
        ld   (.last+1),a
        pop  bc
        ld   a,c
        and  6
        add  a,hi(shift_tables) - 2
        ld   (.page+1),a
        charge 448
        pop  bc
        ld   a,b
        ld   (.line+1),a
        ld   a,c
        add  a,BOX_BYTES
        ld   (.spill+1),a
        pop  de
        ld   a,e
        rra
        add  a,e
        add  a,128 / TIME_UNIT
        ld   (.time+1),a
        ld   hl,$7CDD               ; `ld a,ixh`
        ld   a,.UNROLLED
        sub  e
        jp   c,.tall
.short: ld   (.drawn),hl
        rept 3
        add  a,a                    ; the lines to skip in the first turn
        endr
        inc  a
        ld   (.entry+1),a
        pop  hl
        ld   (.bytes+1),hl
        if   !IS_TIGHT
        pop  af
        endif
        ld   (.next+1),sp
        ld   a,c
.sweep: di
        ld   sp,hl
        ei
.column:
        pop  de
        ld   ixh,a
.time:  ld   bc,0
        add  iy,bc
        ld   l,a
        ld   h,hi(BOXES)
.line:  ld   a,0
        add  a,(hl)
        ld   c,a
        inc  l
        ld   b,(hl)
.page:  ld   h,0
.entry: jr   $
.lines: rept .UNROLLED
        shift_line
        endr
        assert $ - .lines == 8 * .UNROLLED
.drawn: ld   a,ixh
.onward:
        add  a,BOX_BYTES
.last:  cp   0
        jp   nz,.column
.spill_end:
        cp   0
        jp   z,.next
        add  a,BOX_BYTES
        ld   (.last+1),a
        ld   hl,.page+1
        inc  (hl)
.bytes: ld   hl,0
.spill: ld   a,0
        jp   .sweep

; One that is taller than that goes round again.
.again_or_on:
        dec  ixl
        jp   nz,.lines
.turns: ld   ixl,0
        ld   a,ixh
        jp   .onward
.tall:  ld   l,1
.turn_more:
        inc  l
        add  a,.UNROLLED
        jr   nc,.turn_more
        ld   b,l
        ld   ixl,b
        ld   hl,.turns+2
        ld   (hl),b
        ld   hl,(.again_or_on - .onward) * 256 + $18    ; `jr`
        jp   .short
        endif

; draw_clipped: carry out a job only within the boxes. So a sprite at rest is drawn only where
; something has changed.
; In:       HL = the job
; Out:      HL = the next; IY, with the time added
; Clobbers: AF, BC, DE, IX
        section quick
draw_clipped:
        charge 320
        ld   a,(hl)
        inc  hl
        and  6
        push af
        ld   b,(hl)
        inc  hl
        ld   c,(hl)
        inc  hl
        ld   a,(hl)
        inc  hl
        ld   (.top+1),a             ; self-modifying, here and below
        add  a,(hl)
        ld   (.bottom+1),a
        ld   a,(hl)
        add  a,a
        ld   (.stride+1),a
        rept 2 - IS_LEAN
        inc  hl
        endr
        ld   e,(hl)
        inc  hl
        ld   d,(hl)
        rept 3 - 2 * IS_TIGHT
        inc  hl
        endr
        pop  af
        push hl
        ex   de,hl
        jr   z,.last
        push bc
        push hl
        push af
        rept BOX_BYTES
        dec  b
        endr
        call .sweep
        pop  af
        pop  hl
        pop  bc
        sub  8
        rept BOX_BYTES
        inc  c
        endr
.last:  call .sweep
        pop  hl
        ret

; A is how far to the right the bytes at HL go, in the columns from place C to before B.
.sweep: ld   (.shift+1),a
.column:
        ld   e,c
        dec  e
        dec  e
        jp   m,.stride
        ld   d,hi(BOXES)
        ld   a,(de)
.top:   cp   0
        call nc,.clip
.stride:
        ld   de,0
        add  hl,de
        ld   e,96 / TIME_UNIT
        add  iy,de
        ld   a,c
        add  a,BOX_BYTES
        ld   c,a
        cp   b
        jr   nz,.column
        ret

.clip:  push bc
        push hl
.bottom:
        ld   b,0
        cp   b
        jr   nc,.ended
        ld   b,a
.ended: ex   de,hl
        inc  l
        ld   a,(.top+1)
        ld   c,a
        ld   a,(hl)
        sub  c
        jr   c,.begun
        ld   c,(hl)
        add  a,a
        add  a,e
        ld   e,a
        jr   nc,.begun
        inc  d
.begun: ld   a,c
        sub  b
        jr   nc,.drawn
        neg
        ld   b,a                    ; the lines
        ld   a,c
        inc  l
        find_box_line
        push de
        ld   a,b
        srl  a
        add  a,b
        add  a,320 / TIME_UNIT
        ld   e,a
        ld   d,0
        add  iy,de
.shift: ld   c,0
        ld   a,c
        and  6
        jr   nz,.shifted

; Reads the bytes that are on the stack, and runs on into a loop that begins by reading more.
        macro begin_lines
        ld   (.target+1),hl
        pop  hl
        ld   (saved_sp),sp
        read_from_hl
.target:
        ld   hl,0
        db   $3E                    ; `ld a,n`, to skip the next
        endm
        begin_lines
.plain: pop  de
        ld   a,(hl)
        or   e
        xor  d
        ld   (hl),a
        inc  l
        djnz .plain
.done:  ld   sp,(saved_sp)
.drawn: pop  hl
        pop  bc
        ret

.shifted:
        if   IS_LEAN
; What is in the box is turned to meet the sprite, and then back.
        ld   e,b
        add  iy,de
        push af
        call find_mask
        pop  af
        cp   4
        jr   z,.by_four
        push hl
        ld   hl,$0707               ; `rlca`, twice
        ld   de,$0F0F               ; `rrca`
        jr   c,.turns
        ex   de,hl
.turns: ld   (.there),hl
        ld   (.back),de
        pop  hl
        macro end_line label
        xor  (hl)
        and  c
        xor  (hl)
        ld   (hl),a
        inc  l
        djnz label
        jr   draw_clipped.done
        endm
        begin_lines
.two:   pop  de
        ld   a,(hl)
.there: rlca
        rlca
        or   e
        xor  d
.back:  rrca
        rrca
        end_line .two
.by_four:
        begin_lines
.four:  pop  de
        ld   a,(hl)
        rept 4
        rlca
        endr
        or   e
        xor  d
        rept 4
        rrca
        endr
        end_line .four
        else
        ld   e,b
        srl  e
        add  iy,de
        find_table
        ld   ixl,b
        ld   b,h
        ld   c,l
        pop  hl
        ld   (saved_sp),sp
        read_from_hl
        ld   h,a
        db   $3E                    ; `ld a,n`, to skip the next
.line:  shift_line
        dec  ixl
        jp   nz,.line
        jr   .done
        endif

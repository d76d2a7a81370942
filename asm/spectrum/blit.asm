; Drawing sprites in their boxes. The inner loops are unrolled, entered part-way, and modify their own
; code where marked. While SP reads an image, DE is always the word below it, for the interrupt.

; draw_sprites: carry out the sprite jobs. Unless some boxes are waiting for the buffer, an interrupt
; may spoil those that have been done.
; Out:      IY, with the time added
; Clobbers: AF, BC, DE, HL, IX, BC', DE', HL'
        section quick
draw_sprites:
        ld   hl,(sprite_jobs_end)
        ld   (hl),1 << IS_LAST_JOB | 1 << IS_AWKWARD
        ld   (.stack+1),sp          ; self-modifying, here and below
        ld   hl,sprite_jobs
        ld   a,(has_overflowed)
        or   a
        jq   z,.go_on
.again: bit  IS_LAST_JOB,(hl)
        ret  nz
        set  IS_AT_REST,(hl)
        call draw_awkward
        jr   .again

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
        macro draw_column
        ld   h,hi(BOXES)
        ld   l,c
        ld   a,b
        find_line
        jp   (ix)
        endm
        draw_column

.awkward:
        push af
        ld   hl,0
        add  hl,sp
.stack: ld   sp,0
        bit  IS_LAST_JOB,(hl)
        ret  nz
        call draw_awkward
.go_on: ld   (.next+1),hl
.next:  ld   sp,0
        pop  af
        jr   c,.awkward
        ld   (.end+1),a
        pop  ix
        pop  de
        ld   d,0
        add  iy,de
        pop  bc
        pop  hl
        ld   (.next+1),sp
        read_from_hl
        draw_column

; draw_awkward: carry out a job that has still to be shifted, or that may not be all within the
; boxes. So a sprite at rest is drawn only where something has changed.
; In:       HL = the job
; Out:      HL = the next; IY, with the time added
; Clobbers: AF, BC, DE, IX
        section quick
draw_awkward:
        charge 448
        ld   a,(hl)
        ld   (.flags+1),a           ; self-modifying, here and below
        inc  hl
        ld   a,(hl)
        dec  a
        ld   (.end+1),a
        ld   c,JOB_HEIGHT - 1
        add  hl,bc
        ld   b,(hl)
        ld   a,b
        add  a,a
        ld   (shift_part.stride+1),a
        inc  hl
        ld   c,(hl)
        dec  c
        inc  hl
        ld   a,(hl)
        inc  hl
        ld   e,(hl)
        inc  hl
        ld   d,(hl)
        inc  hl
        push hl
        ld   hl,.flags+1
        bit  IS_AT_REST,(hl)
        jr   nz,.clipped
        ld   h,(hl)
        ld   (shift_columns.line+1),a
        ld   a,(.end+1)
        ld   l,a
        call shift_part
        pop  hl
        ret

.clipped:
        ld   (.top+1),a
        add  a,b
        ld   (.clip+1),a
        ld   a,c
        ex   de,hl
; A is the column's place in BOXES, and HL its bytes.
.column:
        push af
        ld   e,a
        ld   d,hi(BOXES)
        ld   a,(de)
.top:   ld   c,0
        cp   c
        push hl
        call nc,.clip
        ld   hl,.flags+1
        set  IS_CUT_LEFT,(hl)       ; from now on there is a column before
        pop  hl
        ld   bc,(shift_part.stride+1)
        add  hl,bc
        ld   c,160 / TIME_UNIT
        add  iy,bc
        pop  af
        add  a,BOX_BYTES
.end:   cp   0
        jr   nz,.column
        pop  hl
        ret

.clip:  ld   b,0
        cp   b
        jr   nc,.ended
        ld   b,a
.ended: ex   de,hl
        inc  l
        ld   a,(hl)
        cp   b
        ret  nc
        sub  c
        jr   c,.begun
        ld   c,(hl)
        add  a,a
        add  a,e
        ld   e,a
        jr   nc,.begun
        inc  d
.begun: ld   a,b
        sub  c
        ret  z
        ld   b,a                    ; the lines
.flags: ld   a,0
        and  6
        ld   a,c
        jr   nz,.shifted
        find_line
        push bc
        ld   a,b
        srl  a
        add  a,b
        ld   c,a
        ld   b,0
        add  iy,bc
        pop  bc
        ld   (.target+1),hl
        ld   (saved_sp),sp
        ex   de,hl
        read_from_hl
.target:
        ld   hl,0
        db   $3E                    ; `ld a,n`, to skip the next
.line:  pop  de
        ld   a,(hl)
        or   e
        xor  d
        ld   (hl),a
        inc  l
        djnz .line
        ld   sp,(saved_sp)
        ret

.shifted:
        ld   (shift_columns.line+1),a
        ld   c,l
        dec  c
        ld   a,(.flags+1)
        ld   h,a
        ld   a,c
        add  a,BOX_BYTES
        ld   l,a
        ld   a,(.end+1)
        cp   l
        jr   z,shift_part
        set  IS_CUT_RIGHT,h

UNROLLED = 8

; shift_part: draw some columns of a sprite through its shift tables, in two passes: what spills from
; the column before each, and what stays of its own. `shift_columns` has the first line.
; In:       DE = the bytes; B = the lines; C = the first column's place in BOXES; L = the place after
;           the last; H = the job's flags, as they are for this part
; Out:      IY, with the time added
; Clobbers: AF, BC, DE, HL, IX
shift_part:
        ld   a,b
        srl  a
        add  a,b
        add  a,224 / TIME_UNIT
        ld   (shift_columns.time+1),a   ; self-modifying, here and below
        dec  b
        ld   a,b
        rept 3
        rrca
        endr
        and  31
        inc  a
        ld   (shift_columns.turns+2),a
        ld   a,b
        cpl
        and  UNROLLED - 1           ; lines to skip in the first turn
        rept 3
        add  a,a
        endr
        inc  a
        ld   (shift_columns.entry+1),a
        ld   b,l
        push bc
        push de
        push hl
        ld   a,h
        bit  IS_CUT_LEFT,h
        ex   de,hl
        jr   nz,.stride
        rept BOX_BYTES
        inc  c
        endr
        jr   .spills
.stride:
        ld   de,0
        or   a
        sbc  hl,de
.spills:
        scf
        call shift_columns
        pop  af
        pop  hl
        pop  bc
        bit  IS_CUT_RIGHT,a
        jr   nz,.stays
        rept BOX_BYTES
        dec  b
        endr
.stays: or   a
; shift_columns: make one of those passes.
; In:       HL = the bytes; C, B = the places in BOXES of the first column and the one after the last;
;           A = the flags, with carry for what spills
; Out:      IY, with the time added
; Clobbers: AF, BC, DE, HL, IX
shift_columns:
        ld   e,a
        ld   a,hi(shift_tables) - 2
        adc  a,0
        ld   d,a
        ld   a,e
        and  6
        add  a,d
        ld   (.page+1),a            ; self-modifying, as is the next
        ld   a,b
        ld   (.end+1),a
        cp   c
        ret  z
        ld   a,c
        ld   (saved_sp),sp
        read_from_hl
        db   $06                    ; `ld b,n`, to skip the next
.column:
        pop  de
        ld   ixh,a
.time:  ld   bc,0
        add  iy,bc
        inc  a
        ld   l,a
        ld   h,hi(BOXES)
.line:  ld   a,0
        sub  (hl)
        inc  l
        add  a,(hl)
        ld   c,a
        inc  l
        ld   b,(hl)
.page:  ld   h,0
.turns: ld   ixl,0
.entry: jr   $
.lines: rept UNROLLED
        pop  de
        ld   a,(bc)
        ld   l,e
        or   (hl)
        ld   l,d
        xor  (hl)
        ld   (bc),a
        inc  c
        endr
        assert $ - .lines == 8 * UNROLLED
        dec  ixl
        jp   nz,.lines
        ld   a,ixh
        add  a,BOX_BYTES
.end:   cp   0
        jp   nz,.column
        ld   sp,(saved_sp)
        ret

; The horizons. They repeat every four columns, so nothing is kept of them but their patterns.
;
; `horizons` has each of their four lines, from the top down: its number, its end on the screen,
; the columns that it leaves blank at either end of the stage, and for each shift 7 bytes of its
; pattern. A stepped view has only the first shift.

HORIZON_BYTES = 4 + 7 * (4 - 3 * IS_STEPPED)

        section pinned_fast
; The stage's last column, or 0 if it has no horizons.
last_column:    ds 1
; Of the x that they are aimed at: its column, where its patterns are, and the bits of each byte that
; come from a column and not from the next.
first_column:   ds 1
pattern_offset: ds 1
column_bits:    ds 1

; choose_horizons: give them a theme's patterns. `theme_horizons` has the number of each theme's
; four in `horizon_patterns`, which has only the first 4 bytes of each.
; In:       A = the theme
; Clobbers: AF, BC, DE, HL
        section cold
choose_horizons:
        ld   e,a
        ld   d,0
        ld   hl,theme_horizons
        add  hl,de
        ld   b,(hl)
        inc  b
        ld   e,4 * 4
        ld   hl,horizon_patterns - 4 * 4
.skip:  add  hl,de
        djnz .skip
        ld   de,horizons
.line:  ld   a,e
        add  a,4
        ld   e,a
        push de
        ld   c,4
        ldir
        ex   (sp),hl
        if   IS_STEPPED
        ld   c,7 - 4
        ldir
        else
.shift: push hl
        ld   c,7 - 4
        ldir
        pop  hl
        ld   a,e
        sub  lo(horizons)
        assert HORIZON_BYTES == 32
        rept 3
        add  a,a
        endr
        jr   z,.ended
        push de
        ld   b,4
.byte:  ld   a,(hl)
        inc  l
        ld   c,(hl)
        rept 2
        sla  c
        rla
        endr
        ld   (de),a
        inc  e
        djnz .byte
        pop  hl
        jr   .shift
        endif
.ended: pop  hl
        ld   a,e
        cp   lo(horizons + 4 * HORIZON_BYTES)
        jr   nz,.line
        ret

; column_of: find the stage's column that an x is in.
; In:       DE = x
; Out:      A, which may be negative
; Clobbers: F, DE
        section pinned_code
column_of:
        ld   a,e
        rept 3
        srl  d
        rra
        endr
        ret

; aim_horizons: choose the x that columns are counted from.
; In:       DE = the x
; Clobbers: AF, B, DE
        section pinned_code
aim_horizons:
        call column_of
        ld   (first_column),a
        if   IS_STEPPED
        ld   a,1
        ld   (pattern_offset),a
        ld   a,255
        else
        ld   a,e
        and  6
        ld   b,a
        rrca
        cpl
        add  a,b
        add  a,b
        add  a,b
        add  a,b
        add  a,2
        ld   (pattern_offset),a
        ld   a,255
        inc  b
        db   $FE                    ; `cp n`, to skip the next
.shift: add  a,a
        djnz .shift
        endif
        ld   (column_bits),a
        ret

; Where each line's blank columns are in `horizons`.
CEILING_HORIZON = lo(horizons) + 3
FLOOR_HORIZON   = CEILING_HORIZON + HORIZON_BYTES
FRONT_HORIZON   = CEILING_HORIZON + 3 * HORIZON_BYTES
; Those of all but the last.
WALL_COLUMNS = ROOM_LEFT / 8

; put_floor_horizon: as put_horizon, for both of its lines.
; Clobbers: AF, E, HL
        section pinned_quick
put_floor_horizon:
        ld   l,FLOOR_HORIZON
        call put_horizon
        inc  e
        ld   l,FLOOR_HORIZON + HORIZON_BYTES
; put_horizon: put one line's byte where it is blank.
; In:       L = where its blank columns are; IXH = the stage's column; DE = where
; Clobbers: AF, HL
put_horizon:
        ld   h,hi(horizons)
        ld   a,ixh
        inc  a
        sub  (hl)
        ret  c
        ld   a,(column_bits)
        cpl
        jr   z,.masked
        ld   a,(last_column)
        sub  ixh
        ret  c
        sub  (hl)
        ret  c
        ld   a,(column_bits)
        jr   z,.masked
        ld   a,255
.masked:
        ld   (de),a
        ld   a,ixh
        and  3
        add  a,l
        ld   l,a
        ld   a,(pattern_offset)
        add  a,l
        ld   l,a
        ld   a,(de)
        and  (hl)
        ld   (de),a
        ret

; show_horizons: put some of their lines on the screen.
; In:       HL = the first; IXL = the last line that they can be on
; Out:      HL = the next
; Clobbers: AF, BC, DE
        section pinned_quick
show_horizons:
        ld   a,(last_column)
        or   a
        ret  z
.line:  ld   a,ixl
        cp   (hl)
        ret  c
        inc  l
        ld   e,(hl)
        inc  l
        ld   d,(hl)
        inc  l
        push hl
        ld   bc,(first_column)
        assert pattern_offset == first_column + 1
        ld   a,c
        and  3
        add  a,b
        add  a,l
        ld   l,a
        ld   (saved_sp),sp
        di
        ld   sp,hl
        ex   de,hl
        pop  bc
        pop  de
        ld   sp,hl
        ei
        rept COLUMNS / 4 - 1
        push de
        push bc
        endr
        di
        push de
        push bc
        ld   sp,(saved_sp)
        ei
        pop  de
        ld   bc,(last_column)
        assert first_column == last_column + 1
        ld   a,(de)
        add  a,b
        add  a,COLUMNS - 1
        sub  c
        jr   nc,.right
.left:  ld   a,(de)
        sub  b
        jr   c,.next
        jr   z,.next
        ld   bc,-COLUMNS
        add  hl,bc
        ld   b,a
        jr   .inset
.before:
        ld   (hl),0
        inc  l
.inset: djnz .before
        ld   a,(column_bits)
        cpl
        and  (hl)
        ld   (hl),a
.next:  ld   hl,HORIZON_BYTES - 3
        add  hl,de
        jr   .line

.right: push hl
        inc  a
        jr   .edge
.beyond:
        ld   (hl),0
.edge:  dec  hl
        dec  a
        jr   nz,.beyond
        ld   a,(column_bits)
        and  (hl)
        ld   (hl),a
        pop  hl
        jr   .left

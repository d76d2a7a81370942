; The colours of a stage's sky, floor and features.
;
; `stage_tints` has the number of each stage's list in `tints`. A list is a count, and for each tint
; its first cell (with its height times 4 in the high byte), its width and its attribute.

; paint_tints: paint those of the stage that is being opened.
; Clobbers: AF, BC, DE, HL
        section cold
paint_tints:
        find_for_stage stage_tints, TINTS_ARE_RUNS
        ld   b,(hl)
        inc  b
        ld   hl,tints
        ld   de,0
.skip:  rept 4
        add  hl,de
        endr
        ld   e,(hl)
        inc  hl
        djnz .skip
        ld   b,e
        inc  b
        jr   .count
.tint:  push bc
        ld   e,(hl)
        inc  hl
        ld   a,(hl)
        ld   c,a
        and  3
        or   hi(ATTRIBUTES)
        ld   d,a
        inc  hl
        ld   b,(hl)
        inc  hl
.row:   push bc
        push de
        ld   a,(hl)
.cell:  ld   (de),a
        inc  de
        djnz .cell
        ex   (sp),hl
        ld   de,COLUMNS
        add  hl,de
        ex   de,hl
        pop  hl
        pop  bc
        ld   a,c
        sub  4
        ld   c,a
        cp   4
        jr   nc,.row
        inc  hl
        pop  bc
.count: djnz .tint
        ret

; A split game's lists of scenery. They are far, and not packed.
;
; A piece is its line plus LINE_BIAS, the low byte of its art's number among the scenery's, and a
; quarter of its x. In place of a line, a byte from LIST_PREFIX up has what else the pieces after it
; need: in bit 5 half of what is left of the x, in bit 4 whether that is from the right, and then the
; art's high byte. 255 ends the list.

        if   IS_SPLIT
        section vars
listed_piece:   ds PLACEMENT_BYTES

; add_list: put a list's placements among the stage's pieces.
; In:       HL = the first list; A = which
; Clobbers: AF, BC, DE, HL
        section cold
add_list:
        ld   e,a
        ld   d,0
        add  hl,de
        call read_index
        call allow_for_entry
        ld   a,(index_entry)
        ld   hl,(index_entry + 1)
        ld   de,SCRATCH
        push de
        ld   bc,LONGEST_LIST
        call copy_far
        pop  hl
        xor  a
.prefix:
        ld   c,a
        inc  a
        ret  z
.next:  ld   a,(hl)
        inc  hl
        cp   LIST_PREFIX
        jr   nc,.prefix
        sub  LINE_BIAS
        ld   (listed_piece + 4),a
        ld   e,(hl)
        inc  hl
        ld   a,(hl)
        inc  hl
        push hl
        push bc
        ld   l,a
        ld   h,0
        ld   a,c
        rept 3
        add  a,a
        endr
        adc  hl,hl
        add  hl,hl
        rrca
        assert IS_FROM_RIGHT == 6
        and  1 << IS_FROM_RIGHT
        or   h
        ld   h,a
        ld   (listed_piece + 2),hl
        ld   a,c
        and  15
        ld   d,a
        ld   hl,FIRST_SCENERY
        add  hl,de
        call fetch_once
        ld   (listed_piece),hl
        ld   hl,listed_piece
        call add_piece
        pop  bc
        pop  hl
        jr   .next
        endif

; Doorways that are left out of a small build's lists of scenery, as the rules have a list of them.
;
; `doorway_kinds` has a placement for each wall of each theme, as it would be with 0 for `along`.

        if   FINDS_DOORWAYS
; add_doorways: put those with no object in them among the stage's pieces.
; In:       A = the theme
; Clobbers: AF, BC, DE, HL
        section cold
add_doorways:
        if   THEMES > 1
        add  a,a
        add  a,a
        ld   (.theme+1),a           ; self-modifying
        endif
        ld   a,(open_stage_stage)
        cp   BANNER_STAGE
        ret  z
        ld   bc,0
.next:  ld   a,(doorways)
        cp   c
        ret  z
        push bc
        ld   hl,doorway_object
        add  hl,bc
        ld   a,(hl)
        inc  a
        call z,.add
        pop  bc
        inc  c
        jr   .next

.add:   ld   hl,doorway_along
        add  hl,bc
        add  hl,bc
        ld   e,(hl)
        inc  hl
        ld   d,(hl)
        push de
        ld   hl,doorway_wall
        add  hl,bc
        ld   a,(hl)
        if   THEMES > 1
.theme: add  a,0
        endif
        ld   l,a
        ld   h,b
        ld   de,doorway_kinds
        call add_list.kind
        pop  de
        and  3
        cp   2                      ; the side walls come first, and slope
        jr   nc,.across
        ld   c,a
        ld   hl,placement + 4
        ld   a,(hl)
        add  a,e
        ld   (hl),a
        dec  c
        jr   z,.across
        xor  a
        sub  e
        ld   e,a
        sbc  a,a
        ld   d,a
.across:
        jp   add_list.across
        endif

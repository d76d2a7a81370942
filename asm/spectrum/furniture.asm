; The furniture that the rules choose for a chamber.
;
; `furniture_kinds` has each kind's placement, as it would be in the first block of a wall. If any
; has colours, a tint follows each, with a width of 0 for none.

        if   HAS_FURNITURE
KIND_BYTES  = PLACEMENT_BYTES + 4 * HAS_FURNITURE_TINTS

        section pinned_cold
; How many are waiting for the next stage, and then the kind and the block of each.
furniture:      ds 1 + 2 * MOST_FURNITURE,0
        section vars
furniture_kind: ds KIND_BYTES
tinted_pieces:  ds HAS_FURNITURE_TINTS

; put_furniture: see machine.og.
; Clobbers: AF, DE, HL
        section pinned_cold
put_furniture:
        ld   hl,furniture
        inc  (hl)
        ld   e,(hl)
        ld   d,0
        add  hl,de
        add  hl,de
        ld   a,(put_furniture_block)
        ld   (hl),a
        dec  hl
        ld   a,(put_furniture_kind)
        ld   (hl),a
        ret

; find_furniture: copy a piece's kind to `furniture_kind`.
; In:       B = which, from 1
; Out:      A = how many columns further on it is
; Clobbers: F, BC, DE, HL
        section cold
find_furniture:
        ld   l,b
        ld   h,0
        add  hl,hl
        ld   de,furniture - 1
        add  hl,de
        ld   b,(hl)
        inc  b
        inc  hl
        ld   a,(hl)
        add  a,a
        ld   hl,furniture_kinds - KIND_BYTES
        ld   de,KIND_BYTES
.skip:  add  hl,de
        djnz .skip
        ld   c,e
        ld   de,furniture_kind
        ldir
        ret

; add_furniture: put all that is waiting among the stage's pieces.
; Clobbers: AF, BC, DE, HL
        section cold
add_furniture:
        ld   hl,furniture
        ld   a,(hl)
        ld   (hl),0
        if   HAS_FURNITURE_TINTS
        ld   (tinted_pieces),a
        endif
.piece: or   a
        ret  z
        push af
        ld   b,a
        call find_furniture
        ld   l,a
        ld   h,b
        rept 3
        add  hl,hl
        endr
        ld   de,(furniture_kind + 2)
        add  hl,de
        ld   (furniture_kind + 2),hl
        if   IS_128K
        ld   hl,(furniture_kind)
        call fetch_once
        ld   (furniture_kind),hl
        endif
        ld   hl,furniture_kind
        call add_piece
        pop  af
        dec  a
        jr   .piece

        if   HAS_FURNITURE_TINTS
; tint_furniture: give it its colours, in a stage that is no wider than the window.
; Clobbers: AF, BC, DE, HL
        section cold
tint_furniture:
        ld   a,(last_column)
        cp   COLUMNS
        ret  nc
        ld   a,(tinted_pieces)
.piece: or   a
        ret  z
        push af
        ld   b,a
        call find_furniture
        ld   hl,furniture_kind + PLACEMENT_BYTES
        add  a,(hl)
        ld   (hl),a
        inc  b
        ld   a,(furniture_kind + PLACEMENT_BYTES + 2)
        or   a
        call nz,paint_tints.tint
        pop  af
        dec  a
        jr   .piece
        endif
        endif

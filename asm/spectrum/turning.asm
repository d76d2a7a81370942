; Short of memory, two of the player's images that mirror each other are kept as one, which is turned
; round when the other is wanted.
;
; They are in `turning_images`, at even addresses. Bit 0 of a pose's address says which way round it
; is, and bit 0 of the byte before an image says which way round that is now.

        if   TURNING_BYTES > 0
; turn_image: make an image the right way round, if it is one of those. No picture may be in hand.
; In:       DE = the pose's address; HL = its slot
; Out:      DE = the image
; Clobbers: AF, BC
        section code
turn_image:
        push hl
        ld   hl,-turning_images & $FFFF
        add  hl,de
        ld   bc,-TURNING_BYTES
        add  hl,bc
        pop  hl
        ret  c
        ld   c,e
        res  0,e
        dec  de
        ld   a,(de)
        xor  c
        rra
        ld   a,c
        ld   (de),a
        inc  de
        ret  nc
        push hl
        push de
        set  2,l
        ld   (hl),NOT_AT_REST
        ex   de,hl
        ld   a,(hl)
        inc  hl
        ld   b,(hl)
        sla  b
        inc  hl
        ld   d,h
        ld   e,l
; Every byte is mirrored, and then the columns are swapped from the outside in.
.column:
        push af
        push bc
.byte:  ld   a,(hl)
        mirror_but_for_a_turn c
        rrca
        put  a
        djnz .byte
        pop  bc
        pop  af
        sub  8
        jr   nz,.column
        ld   c,b
        ld   b,a
.pair:  or   a
        sbc  hl,bc
        push hl
        sbc  hl,de
        pop  hl
        jr   z,.done
        jr   c,.done
        push hl
        push bc
.swap:  ld   a,(de)
        ldi
        dec  hl
        put  a
        jp   pe,.swap
        pop  bc
        pop  hl
        jr   .pair
.done:  pop  de
        pop  hl
        ret
        endif

; Finding a split game's far pictures. They are in order, a few to a *shelf*, and `far_shelves` has
; the bank and the address of each of those.
;
; An entry starts with the length of its rest, which is 0 for what is always at hand. After 255 it is
; two bytes. Then one byte has 64 times its kind, plus the shares of a frame that it takes to unpack.
; From MOST_EXACT up, those are counted in eights.

        if   IS_SPLIT
; read_index: fill in `index_entry`: a bank plus 32 times a kind, an address, and the shares. The
; address's high byte is 0 for what is always at hand.
; In:       HL = the number
; Clobbers: AF, BC, DE, HL
        section cold
read_index:
        ld   a,l
        and  ENTRIES_ON_A_SHELF - 1
        inc  a
        assert ENTRIES_ON_A_SHELF == 8
        halve 3
        ld   d,h
        ld   e,l
        add  hl,hl
        add  hl,de
        ld   de,far_shelves
        add  hl,de
        ld   e,a
        ld   a,(hl)
        inc  hl
        ld   c,(hl)
        inc  hl
        ld   h,(hl)
        ld   l,c
        push af
        call search_shelf
        inc  hl
        dec  e
        jr   nz,.found
        ld   h,e
.found: ld   (index_entry + 1),hl
        pop  bc
        ld   a,d
        and  $C0
        rrca
        or   b
        ld   (index_entry),a
        ld   a,d
        and  $3F
        cp   MOST_EXACT
        jr   c,.timed
        sub  MOST_EXACT - MOST_EXACT / 8
        rept 3
        add  a,a
        endr
.timed: ld   (index_entry + 3),a
        ret

; search_shelf: go along one to an entry.
; In:       A = its bank; HL = its address; E = which entry, from 1
; Out:      HL = where the byte after its length is; D = that byte; E = 1 more than its first byte
; Clobbers: AF, BC
        section unpaged
search_shelf:
        page_in_a
        db   $3E                    ; `ld a,n`, to skip the next
.entry: add  hl,bc
        ld   c,(hl)
        inc  hl
        ld   b,0
        ld   a,c
        inc  a
        jr   nz,.sized
        ld   c,(hl)
        inc  hl
        ld   b,(hl)
        inc  hl
.sized: dec  e
        jr   nz,.entry
        ld   d,(hl)
        ld   e,a
        xor  a
        jp   page
        endif

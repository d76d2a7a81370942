; The packed pictures of a game that is split. Each is too short for ZX0 to gain much.
;
; A look of the first kind has lost its masks: see `masks.asm`. Lists are not packed: see `lists.asm`.
;
; `stream_kinds` has 32 bytes for each kind: its 16 commonest bytes, and its stride, negated.
;
; A stream is pairs of bits, with whole bytes among them as they come to be needed:
;
; 0  the byte that is a stride back
; 1  a common byte, chosen by two more pairs
; 2  a whole byte
; 3  a copy. A pair says whether it is mirrored, and has the ninth bit of its offset, which is
;    negative. A byte has the other eight. A pair is its length less SHORTEST_COPY, or else is 3,
;    and a byte has the length.
;
; If those eight are 0, it is not a copy but the end of a part, which always fits in `bounce`. Its
; pair is then 0 after the last part, 3 after an icon, and otherwise 2.

        if   IS_SPLIT
        assert LONGEST_PART <= BOUNCE_BYTES && LONGEST_PART % 4 == 0
; `ret nz`, and `or a`.
STOP_AFTER_ICON  = $C0
GO_ON_AFTER_ICON = $B7

; read_part: copy a part to `bounce`.
; In:       A = its bank; HL = its address
; Clobbers: AF, BC, DE, HL
        section unpaged
read_part:
        page_in_a
        ld   de,bounce
        ld   bc,LONGEST_PART
.some:  rept 4
        ldi
        endr
        jp   pe,.some
        xor  a
        jp   page

; unpack_stream: unpack what `index_entry` points to.
; In:       DE = where to; A = what to do after an icon
; Out:      DE = the end
; Clobbers: AF, BC, HL
        section quick
unpack_stream:
        ld   (.after_icon),a        ; self-modifying
        push iy
        ex   af,af'
        push af
        ld   a,(index_entry)
        and  $E0
        ld   l,a
        rept 4
        rrca
        endr
        ld   (.common + 1),a        ; self-modifying
        ld   h,hi(stream_kinds)
        set  4,l
        ld   a,(hl)
        ld   (.behind + 1),a        ; self-modifying
        call .part
        pop  af
        ex   af,af'
        pop  iy
        ret

.ended: ld   a,b
        or   a
        ret  z
        and  1
.after_icon:
        ret  nz
        push iy
        pop  hl
        ld   bc,(index_entry + 1)
        add  hl,bc
        ld   bc,-bounce
        add  hl,bc
        ld   (index_entry + 1),hl
.part:  push de
        ld   a,(index_entry)
        and  7
        ld   hl,(index_entry + 1)
        call read_part
        pop  de
        ld   iy,bounce
        ld   a,$80                  ; the unread bits, with a 1 after them
.behind:
        ld   hl,-1
        add  hl,de
        jr   .next

.same:  ldi
.next:  add  a,a
        jr   z,.empty
.read:  jr   c,.whole_or_copy
        add  a,a
        jr   nc,.same
.common:
        ld   bc,stream_kinds & $FF00
        rept 2
        add  a,a
        call z,.refill
        rl   c
        add  a,a
        rl   c
        endr
        ex   af,af'
        ld   a,(bc)
.put:   ld   (de),a
        inc  de
        inc  hl
        ex   af,af'
        jp   .next

.empty: ld   a,(iy)
        inc  iy
        rla
        jp   .read

.whole_or_copy:
        add  a,a
        jr   c,.copy
        ex   af,af'
        ld   a,(iy)
        inc  iy
        jp   .put

.copy:  call .pair
        ld   b,c
        ld   l,(iy)
        inc  iy
        ex   af,af'
        ld   a,l
        or   a
        jr   z,.ended
        ld   a,b
        or   $FE
        ld   h,a
        add  hl,de
        ex   af,af'
        call .pair
        ex   af,af'
        ld   a,c
        add  a,SHORTEST_COPY
        cp   SHORTEST_COPY + 3
        jr   c,.counted
        ld   a,(iy)
        inc  iy
.counted:
        bit  1,b
        jr   nz,.mirror
        ld   c,a
        ld   b,0
        ldir
        ex   af,af'
        jr   .behind

.mirror:
        ld   b,a
.turn:  ld   a,(hl)
        rlca
        rlca
        xor  (hl)
        and  $AA
        xor  (hl)
        ld   c,a
        rept 3
        rlca
        endr
        rrc  c
        xor  c
        and  $66
        xor  c
        ld   (de),a
        inc  hl
        inc  de
        djnz .turn
        ex   af,af'
        jp   .behind

.pair:  ld   c,0
        add  a,a
        call z,.refill
        rl   c
        add  a,a
        rl   c
        ret

.refill:
        ld   a,(iy)
        inc  iy
        rla
        ret
        endif

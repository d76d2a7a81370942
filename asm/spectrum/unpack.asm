; ZX0's format. It alternates runs of literal bytes with copies of earlier output. Numbers are
; Elias gamma codes, with a 0 before each further bit and a 1 at the end.

; unpack: unpack one block.
; In:       HL = the block; DE = where to
; Out:      HL and DE = the end of each
; Clobbers: AF, BC, IX, AF'
        section unpaged
unpack:
        ld   ix,-1                  ; the last offset, negated
        ld   a,$80                  ; the unread bits, with a 1 after them

literals:
        call number
        ldir
        call next_bit
        jr   c,new_offset
        call number
copy:   push hl
        push ix
        pop  hl
        add  hl,de
        ldir
        pop  hl
        call next_bit
        jr   nc,literals

; The offset less 1 is (high - 1) * 128 + low, with the bits of both inverted.
new_offset:
        ld   bc,1
.high:  call next_bit
        jr   c,.low
        call next_bit
        ccf
        rl   c
        jr   c,next_bit             ; 256 marks the end, and its last bit may be in a new byte
        jr   .high
.low:   ex   af,af'
        xor  a
        sub  c
        scf
        rra
        ld   ixh,a
        ld   a,(hl)
        inc  hl
        rra                         ; its last bit is the first of the length
        ld   ixl,a
        ld   c,1
        jr   c,.shortest
        ex   af,af'
        call number.more
        jr   .length
.shortest:
        ex   af,af'
.length:
        inc  bc
        jr   copy

; number: read a gamma code.
; Out:      BC; A, HL moved on
; Clobbers: F
number: ld   bc,1
.test:  call next_bit
        ret  c
.more:  call next_bit
        rl   c
        rl   b
        jr   .test

; next_bit: read a bit.
; Out:      the carry; A, HL moved on
; Clobbers: F
next_bit:
        add  a,a
        ret  nz
        ld   a,(hl)
        inc  hl
        rla
        ret

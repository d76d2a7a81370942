; A warp's scans.
;
; A portrait has a byte for each row of each pair of columns, with the left one's shade in its high
; half. A 48K keeps them packed, and unpacks a warp's two over the first view of the scenery. A
; split game unpacks them into the cache.
PORTRAIT_BYTES = VISTA_PAIRS * VISTA_HEIGHT
        if   IS_SPLIT
CACHED_PORTRAITS = (cache + VISTA_HEIGHT - 1) & -VISTA_HEIGHT
        endif

; Each row of the buffer has, after its pixels, the portrait's row that it shows.
ROW_SOURCE  = VISTA_PAIRS
; After the first of those: how far from the middle each column is fetched from, and then each row.
; `packed_stretches` has each stage's as bits: a 0 for a pixel further, and a 1 for the next.
STRETCHES   = BUFFER + VISTA_ROW_BYTES

        section pinned_vars
portrait:       ds 3
middle_column:  ds 1

; stretched: find where a column or a row is fetched from.
; In:       A = it; B = the last; C = the middle; DE = the table
; Out:      A
; Clobbers: F, HL
        section unpaged
stretched:
        sub  c
        jr   c,.before
        call .look
        add  a,c
        cp   b
        ret  c
        ld   a,b
        ret
.before:
        neg
        call .look
        ld   l,a
        ld   a,c
        sub  l
        ret  nc
        xor  a
        ret
.look:  ld   l,a
        ld   h,0
        add  hl,de
        ld   a,(hl)
        ret

; find_portrait: find one's address, and then its bank.
; In:       A = its number, which is under 128
; Out:      HL
; Clobbers: AF, BC
        if   !IS_SPLIT
        routine find_portrait
        ld   c,a
        ld   b,0
        ld   hl,portraits
        rept 3
        add  hl,bc
        endr
        ret
        endif

; open_warp: see machine.og.
; Clobbers: AF, BC, DE, HL, AF'
        section cold
open_warp:
        if   IS_SPLIT
        call empty_cache
        ld   hl,CACHED_PORTRAITS
        ld   (cache_end),hl
        ld   a,(open_warp_portrait)
        and  -2 & 255
        call .fetch
        ld   a,(open_warp_portrait)
        or   1
.fetch: ld   e,a
        ld   d,0
        ld   hl,FIRST_PORTRAIT
        add  hl,de
        call fetch
        endif
        if   !IS_128K
        ld   hl,deadline
        inc  (hl)
        ld   a,(open_warp_portrait)
        and  -2 & 255
        call find_portrait
        ld   de,view_of_scenery_0
        call .next
.next:  ld   a,(hl)
        inc  hl
        push hl
        ld   h,(hl)
        ld   l,a
        push ix
        call unpack
        pop  ix
        pop  hl
        inc  hl
        inc  hl
        endif
        ret

; view_portrait: see machine.og.
; Clobbers: AF, BC, DE, HL
        routine view_portrait
        ld   a,(128 * VISTA_HEIGHT + 60 * (VISTA_WIDTH + VISTA_HEIGHT)) / 1024
        ld   (time_spent),a
        ld   hl,warp_pair
        ld   (pair_routine),hl
        ld   a,(view_portrait_number)
        if   IS_SPLIT
        rra
        ld   hl,CACHED_PORTRAITS
        jr   nc,.first
        ld   hl,CACHED_PORTRAITS + PORTRAIT_BYTES
.first: ld   (portrait),hl
        endif
        if   IS_128K
        if   !IS_SPLIT
        call find_portrait
        ld   de,portrait
        ld   c,3
        ldir
        endif
        else
        rra
        sbc  a,a
        and  hi(PORTRAIT_BYTES)
        add  a,hi(view_of_scenery_0)
        ld   h,a
        ld   l,0
        ld   (portrait),hl
        endif
        ld   a,(view_portrait_column)
        ld   (middle_column),a
        ld   hl,packed_stretches - STRETCH_BYTES
        ld   bc,STRETCH_BYTES
        ld   a,(view_portrait_stage)
.stage: add  hl,bc
        sub  1
        jr   nc,.stage
        ld   de,STRETCHES
        ld   bc,VISTA_WIDTH * 256 + $80
        call .unpack
        push de
        ld   b,VISTA_HEIGHT
        call .unpack
        pop  de
        ld   a,(view_portrait_row)
        ld   c,a
        ld   b,VISTA_HEIGHT - 1
        ld   hl,BUFFER + ROW_SOURCE
.row:   ld   a,h
        sub  hi(BUFFER)
        push hl
        call stretched
        pop  hl
        ld   (hl),a
        inc  h
        ld   a,h
        cp   VISTA_FOOT
        jr   nz,.row
        ret
; B distances. C has the bits that are left of the last byte, and then a 1.
.unpack:
        ld   a,-1 & 255
.further:
        inc  a
.bit:   sla  c
        jr   nz,.read
        ld   c,(hl)
        inc  hl
        rl   c
.read:  jr   nc,.further
        ld   (de),a
        inc  de
        djnz .bit
        ret

; warp_pair: draw two scans.
; In:       A = the pair
; Clobbers: AF, BC, DE, HL, AF'
        section unpaged
warp_pair:
        add  a,a
        push af
        call .scan
        pop  af
        inc  a
.scan:  push af
        ld   bc,(middle_column)
        ld   b,VISTA_WIDTH - 1
        ld   de,STRETCHES
        call stretched
        ld   l,a
        rra
        ex   af,af'                 ; the carry says which half
        res  0,l
        ld   h,0
        rept 4
        add  hl,hl
        endr
        assert VISTA_HEIGHT == 32
        ld   de,(portrait)
        add  hl,de
        if   IS_128K && !IS_SPLIT
        ld   a,(portrait+2)
        page_in_a
        endif
        ld   d,h
        ld   c,l
        pop  af
        srl  a
        ld   b,a
        ld   h,hi(BUFFER)
        macro copy_column turns
.row:   ld   l,ROW_SOURCE
        ld   a,(hl)
        or   c
        ld   e,a
        ld   a,(de)
        rept turns
        rrca
        endr
        ld   l,b
        rld
        inc  h
        bit  5,h
        jp   z,.row
        endm
        assert VISTA_FOOT == $A0
        ex   af,af'
        jr   c,.odd
        copy_column 4
        jr   .done
.odd:   copy_column 0
.done:
        if   IS_128K && !IS_SPLIT
        xor  a
        page_in_a
        endif
        ret

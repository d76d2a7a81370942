; Whatever is too bulky to be at hand. On the 128K it is in the other banks, and a room's share is
; copied into `cache` as the room is entered.
;
; `far_index` has a bank, an address and a length for each look, piece of scenery and list of them. A look
; is its images, and then, backwards, the number of its poses and each one's offset. One of length 0 is always at hand.
; A game that is split packs them, as `streams.asm` describes, and finds them as `shelves.asm` does.

; text_symbol: see machine.og. `text_pages` has each page's address, and on the 128K its bank.
; Out:      A
; Clobbers: F, BC, DE, HL
        section unpaged
text_symbol:
        ld   de,(text_symbol_at)
        ld   a,d
        assert TEXT_PAGE == 1024
        and  $FC
        ld   c,a
        xor  d
        ld   d,a
        if   !IS_128K
        srl  c
        endif
        ld   b,0
        ld   hl,text_pages
        add  hl,bc
        ld   c,(hl)
        inc  hl
        ld   b,(hl)
        ex   de,hl
        add  hl,bc
        if   IS_128K
        inc  de
        ld   a,(de)
        page_in_a
        ld   d,HOME
        ld   a,(hl)
        out  (c),d
        else
        ld   a,(hl)
        endif
        ret

; page_annex_in, page_minds_in, page_minds_out: see machine.og.
; Clobbers: AF, BC
        section unpaged
page_annex_in:
        if   IS_SPLIT
        ld   a,ANNEX_BANK
        jr   page
        endif
page_minds_in:
        if   IS_128K
        ld   a,MINDS_BANK
        jr   page
page_minds_out:
        if   IS_SPLIT
        ld   a,RULES_BANK
        else
        xor  a
        endif
page:   page_in_a
        else
page_minds_out:
        endif
        ret

        if   IS_SPLIT
        macro far_entrance label, routine
        section rules_code
label:  ld   iy,routine
        jp   call_home
        endm

; call_home: call a routine with the usual bank in place.
; In:       IY = the routine
; Clobbers: AF, BC, DE, HL, IY, AF', BC', DE', HL'
        section unpaged
call_home:
        ld   bc,PAGING
        ld   d,HOME
        out  (c),d
        call .routine
        ld   bc,PAGING
        ld   de,(bank_ports + RULES_BANK - 1)
        out  (c),d
        ret
.routine:
        jp   (iy)

; Start-up ends here, as it cannot page the rules in from the bank that they hide.
        section unpaged
enter_rules:
        call page_minds_out
        jp   main
        endif

        if   IS_128K
        section unpaged, page
; What pages in each bank.
bank_ports:
        rept 8, number
        db   HOME | number
        endr

; sort_banks: on a +2A or +3, where banks 4 and 6 are contended and 1 and 3 are not, exchange them.
; Clobbers: AF, BC, DE, HL, IX
        section start_up
sort_banks:
        ld   a,1
        call .count
        push de
        ld   a,4
        call .count
        pop  hl
        ld   bc,-.NOTICEABLE
        add  hl,bc
        or   a
        sbc  hl,de
        ld   hl,bank_ports + 1
        call nc,.both
        xor  a
        jp   page

; Counts the reads from a bank that fit in a frame. Contention costs about 100.
.NOTICEABLE = 32
.count: page_in_a
        ld   hl,frames
        ld   de,0
        halt
        ld   a,(hl)
.read:  ld   bc,($C000)
        inc  de
        cp   (hl)
        jr   z,.read
        ret

.both:  call .pair
        ld   hl,bank_ports + 3
.pair:  ld   d,(hl)
        ld   a,d
        xor  1 ^ 4
        ld   (hl),a
        rept 4 - 1
        inc  l
        endr
        ld   (hl),d
        ld   bc,PAGING
        ld   hl,$C000
        out  (c),a
        ld   ixl,a
.byte:  ld   e,(hl)
        out  (c),d
        ld   a,(hl)
        ld   (hl),e
        ld   e,ixl
        out  (c),e
        ld   (hl),a
        inc  l
        jp   nz,.byte
        inc  h
        jr   nz,.byte
        ret

BOUNCE_BYTES = 96 - 32 * IS_SPLIT
INDEX_BYTES = 5 - IS_SPLIT

        section unpaged
bounce:         ds BOUNCE_BYTES
; Scenery is fetched first, and only that is read while a view is paged in. So the rest can be hidden.
        if   HAS_FAR_VIEWS && IS_SPLIT
; A flight has its steps there instead: see `make_steps`.
STEPS_BYTES = 1220 * HAS_LAND
NEAR_CACHE_BYTES = SCENERY_CACHE_BYTES + (STEPS_BYTES > SCENERY_CACHE_BYTES) * (STEPS_BYTES - SCENERY_CACHE_BYTES)
        section near, at $C000 - NEAR_CACHE_BYTES
cache:          ds NEAR_CACHE_BYTES
        section high, at $C000, keep
cache_of_looks: ds (CACHE_BYTES > NEAR_CACHE_BYTES) * (CACHE_BYTES - NEAR_CACHE_BYTES)
        else
        section room_cache
cache:          ds CACHE_BYTES
        endif
        section vars
cache_end:      ds 2
index_entry:    ds INDEX_BYTES
; How much of the last frame before the `deadline` is spoken for.
frame_shares:   ds IS_SPLIT

; `cached` says where each look and feature is in the cache, or has 0. It is wanted only while a stage
; opens, when the buffer is not. A split game has it there if it fits, and after it a list or a look.
        if   IS_SPLIT
SCRATCH     = BUFFER + CACHED_IN_BUFFER
OWNS_CACHED = CACHED_IN_BUFFER == 0
        else
OWNS_CACHED = 1
        endif
        if   OWNS_CACHED
        section vars
cached:         ds 2 * shells
        else
cached      = BUFFER
        endif

; copy_far: copy from another bank to anywhere.
; In:       A = the bank; HL = from; DE = to; BC = the length, which is not 0
; Out:      DE = the end
; Clobbers: AF, BC, HL
        section unpaged
copy_far:
        push af
        push hl
        ld   hl,-BOUNCE_BYTES
        add  hl,bc
        jr   nc,.last
        ld   bc,BOUNCE_BYTES
        jr   .part
.last:  ld   hl,0
.part:  ex   (sp),hl                ; what will be left
        push de
        push bc
        page_in_a
        pop  bc
        push bc
        ld   de,bounce
        ldir
        xor  a
        page_in_a
        pop  bc
        pop  de
        push hl
        ld   hl,bounce
        ldir
        pop  hl
        pop  bc
        ld   a,b
        or   c
        jr   z,.done
        pop  af
        jr   copy_far
.done:  pop  af
        ret

; empty_cache: do so.
; Clobbers: AF, BC, DE, HL
        section cold
empty_cache:
        if   IS_SPLIT
        ld   a,FIRST_SHARES
        ld   (frame_shares),a
        endif
        ld   hl,cache
        ld   (cache_end),hl
        ld   hl,cached
        ld   bc,2 * shells
        xor  a
        jp   fill

; read_index: copy an entry to `index_entry`.
; In:       HL = its number
; Clobbers: AF, BC, DE, HL
        if   !IS_SPLIT
        section cold
read_index:
        ld   d,h
        ld   e,l
        add  hl,hl
        add  hl,hl
        add  hl,de
        ld   de,far_index
        add  hl,de
        ld   de,index_entry
        ld   bc,INDEX_BYTES
        ld   a,bank(far_index)
        jp   copy_far
        endif

; allow_for_entry: put the stage's deadline off, by the time that `index_entry` has.
; Clobbers: AF, HL
        if   IS_SPLIT
        section cold
allow_for_entry:
        ld   a,(index_entry + 3)
        ld   hl,frame_shares
        add  a,(hl)
.frame: ld   (frame_shares),a
        sub  SHARES_IN_A_FRAME
        ret  c
        ld   hl,deadline
        inc  (hl)
        jr   .frame
        endif

; fetch: add something to the cache. The build has made sure of the space.
; In:       HL = its number
; Out:      HL = where it is, or Z if it is always at hand
; Clobbers: AF, BC, DE
        section cold
fetch:  call read_index
        if   IS_SPLIT
        ld   a,(index_entry + 2)
        else
        ld   bc,(index_entry + 3)
        ld   a,b
        or   c
        endif
        or   a
        ret  z
        ld   de,(cache_end)
        push de
        if   IS_SPLIT
        call allow_for_entry
        ld   a,(index_entry)
        cp   32                     ; the first kind has no masks
        ld   a,GO_ON_AFTER_ICON
        jr   nc,.whole
        ld   de,SCRATCH
        call unpack_stream
        ld   hl,(cache_end)
        call add_masks
        scf
.whole: call nc,unpack_stream
        else
        ld   a,(index_entry)
        ld   hl,(index_entry + 1)
        call copy_far
        endif
        ld   (cache_end),de
        pop  hl
        or   h
        ret

; fetch_once: the same, unless it is there already.
; In:       HL = its number
; Out:      HL; carry if it has just been fetched
; Clobbers: AF, BC, DE
        section cold
fetch_once:
        ex   de,hl
        ld   hl,cached + 1
        add  hl,de
        add  hl,de
        ld   a,(hl)
        or   a
        jr   z,.fetch
        dec  hl
        ld   l,(hl)
        ld   h,a
        ret
.fetch: push hl
        ex   de,hl
        call fetch
        ex   de,hl
        pop  hl
        ret  z
        ld   (hl),d
        dec  hl
        ld   (hl),e
        ex   de,hl
        scf
        ret

; load_look: see machine.og.
; Clobbers: AF, BC, DE, HL
        section cold
load_look:
        ld   hl,(load_look_look)
        call fetch_once
        ret  nc
        ld   b,h
        ld   c,l
        ld   hl,(load_look_first_pose)
        add  hl,hl
        ld   de,poses
        add  hl,de
        ex   de,hl
        ld   hl,(cache_end)
        dec  hl
        ld   a,(hl)
.pose:  push af
        dec  hl
        ld   a,(hl)
        add  a,c
        ld   (de),a
        inc  de
        dec  hl
        ld   a,(hl)
        adc  a,b
        ld   (de),a
        inc  de
        pop  af
        dec  a
        jr   nz,.pose
        ret

        else
; Every image is always in memory, so there is nothing to do.
        section cold
load_look:
        ret
        endif

; put_picture: see machine.og. A picture is an address and a packed block for each of its pieces, and
; then an address of 0. What goes to the buffer is the window's next columns.
; Clobbers: AF, BC, DE, HL, AF'
        section unpaged
put_picture:
        xor  a
        call colour_window
        if   PICTURES > 2
        ld   a,(put_picture_which)
        ld   e,a
        add  a,a
        add  a,e
        ld   e,a
        ld   d,0
        ld   hl,pictures
        add  hl,de
        ld   a,(hl)
        inc  hl
        ld   e,(hl)
        inc  hl
        ld   h,(hl)
        ld   l,e
        ld   d,a
        else
        ld   hl,picture_0
        ld   d,bank(picture_0)
        ld   a,(put_picture_which)
        or   a
        jr   z,.chosen
        ld   hl,picture_1
        ld   d,bank(picture_1)
.chosen:
        endif
        if   IS_128K
        ld   a,d
        page_in_a
        endif
        push ix
        xor  a
        ld   (.column+1),a          ; self-modifying, here and below
.block: ld   e,(hl)
        inc  hl
        ld   d,(hl)
        inc  hl
        inc  d
        dec  d
        jr   z,.done
        call unpack
        bit  7,d
        assert BUFFER == $8000
        jr   z,.block
        push hl
        ld   c,e
        ld   hl,BUFFER
.column:
        ld   de,SCREEN
        ld   a,e
        inc  a
        ld   (.column+1),a
        ld   b,WINDOW_HEIGHT
.line:  ld   a,(hl)
        inc  hl
        ld   (de),a
        inc  d
        ld   a,d
        and  7
        jr   nz,.below
        ld   a,e
        add  a,COLUMNS
        ld   e,a
        jr   c,.below
        ld   a,d
        sub  8
        ld   d,a
.below: djnz .line
        ld   a,l                    ; no two columns end at the same place in a page
        cp   c
        jr   nz,.column
        pop  hl
        jr   .block
.done:  pop  ix
        if   IS_128K
        xor  a
        page_in_a
        endif
        ret

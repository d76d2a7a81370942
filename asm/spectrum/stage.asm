; Opening a stage: its colour and its list of scenery.
;
; `stages` has a list for each stage, and `shells` one for each theme. A list is its length and then
; the numbers of its placements. A placement is an image, an x with flags in its high byte, and a
; line. A small build packs its lists: see `add_list`. On the 128K a list is far, and is its count and
; the placements themselves; there an image under $4000 is the number of a far one, as `stages` and
; `shells` are.

PLACEMENT_BYTES = 5

        section fast
wall_width:     ds 2
is_stage_new:   ds 1

; Points HL at the stage's byte in a table, by way of A and DE.
        macro find_for_stage table, is_runs
        if   is_runs
        ld   hl,table
        call find_in_runs
        else
        ld   hl,(open_stage_stage)
        ld   h,0
        ld   de,table
        add  hl,de
        endif
        endm

; find_in_runs: do that for a table of runs, each of which is a count of stages and their byte.
; In:       HL = the table
; Out:      HL
; Clobbers: AF
        section cold
find_in_runs:
        ld   a,(open_stage_stage)
.run:   sub  (hl)
        inc  hl
        ret  c
        inc  hl
        jr   .run

; open_stage: see machine.og.
; Clobbers: AF, BC, DE, HL, IY, BC', DE', HL'
        section cold
open_stage:
        signal BEACON_STAGE
        ld   (is_stage_new),a
        if   IS_128K
        call empty_cache
        endif
        ld   a,(open_stage_style)
        push af
        and  $0F
        inc  a
        add  a,a
        add  a,a
        ld   l,a
        ld   h,0
        add  a,2 * ROOM_LEFT / 8 - 1
        ld   (last_column),a
        rept 3
        add  hl,hl
        endr
        ld   (wall_width),hl
        ld   hl,pieces
        ld   (pieces_end),hl
        if   THEMES > 1
        find_for_stage stage_themes, THEMES_ARE_RUNS
        ld   a,(hl)
        push af
        call choose_horizons
        pop  af
        else
        xor  a
        endif
        if   FINDS_DOORWAYS
        push af
        endif
        ld   hl,shells
        call add_list
        if   FINDS_DOORWAYS
        pop  af
        call add_doorways
        endif
        ld   a,(open_stage_stage)
        ld   hl,stages
        call add_list
        if   HAS_FURNITURE
        call add_furniture
        endif
        ld   hl,(open_stage_camera)
        ld   (picture_camera),hl
        xor  a
        ld   (next_step+1),a
        ld   (picture_age),a
        ld   (has_lost_sprite),a
        if   HAS_DARKNESS || HAS_TUNNELS
        ld   (new_light),a
        ld   (new_phase),a
        endif
        call forget_boxes
        call soil_buffer
        if   MOST_VIEWS > 1
        call plan_views
        endif
        call make_views
        ld   hl,slots
        ld   (hl),255               ; no image, and a box that starts after it ends
        inc  hl
        ld   (hl),0
        dec  hl
        ld   de,slots + 2
        ld   bc,ACTORS * SLOT_BYTES - 2
        ldir

        ld   b,2                    ; the last picture has had its two frames
        call wait_for_frames
        xor  a
        call colour_window
        call clear_window
        pop  af
        rept 4
        rrca
        endr
        and  7
        or   BRIGHT
        if   HAS_TINTS
        call colour_window
        if   HAS_FURNITURE_TINTS
        call paint_tints
        jp   tint_furniture
        else
        jp   paint_tints
        endif
        endif
; colour_window: set the window's attributes.
; In:       A = the attribute
; Clobbers: F, BC, DE, HL
colour_window:
        ld   hl,ATTRIBUTES
        ld   bc,WINDOW_HEIGHT / 8 * COLUMNS
        jp   fill

; clear_window: clear the window's pixels, which are two thirds of the screen and a little more.
; An interrupt may spoil the word below SP, so the start of each page is cleared afterwards.
; Clobbers: AF, B, DE, HL
        routine clear_window
.LEFT   = 4
.TURN   = 12
.LOWER  = (WINDOW_HEIGHT - 128) / 8 * COLUMNS
        assert (256 - .LEFT) % .TURN == 0 && (.LOWER - .LEFT) % .TURN == 0
        ld   (saved_sp),sp
        ld   de,0
        ld   a,hi(SCREEN)
.page:  ld   h,a
        ld   l,.LOWER
        ld   b,(.LOWER - .LEFT) / .TURN
        cp   hi(SCREEN) + $10
        jr   nc,.chosen
        inc  h
        ld   l,e
        ld   b,(256 - .LEFT) / .TURN
.chosen:
        ld   sp,hl
.turn:  rept .TURN / 2
        push de
        endr
        djnz .turn
        ld   sp,(saved_sp)
        ld   h,a
        ld   l,.LEFT
.first: dec  l
        ld   (hl),e
        jr   nz,.first
        inc  a
        cp   hi(ATTRIBUTES)
        jr   nz,.page
        ret

; add_list: put a list's placements among the stage's pieces.
; In:       HL = the first list; A = which
; Clobbers: AF, BC, DE, HL, BC', DE', HL'
        section cold
        if   !IS_128K
add_list:
        if   LIST_GROUP > 1
        ld   c,a
        assert LIST_GROUP == 4
        srl  a
        srl  a
        endif
        ld   b,a
        inc  b
        ld   de,0
.skip:  add  hl,de
        if   IS_SMALL
        rept LIST_UNIT - 1
        add  hl,de
        endr
        endif
        ld   e,(hl)
        inc  hl
        djnz .skip
        if   IS_SMALL
; A list's length is then in LIST_UNITs, and the rest is bits. For each piece it has a *number* of
; families to go on by, a number of steps across from the last piece or from the family's start, and
; which of the family's kinds it is. It ends by going on to FAMILIES.
;
; A number is one more than itself, after a 0 for each bit but the first. `families` has, for each: how
; many more bits there are to a number of steps, the bits for a kind, one more than the power of 2 that
; a step is, and the address of its kinds. A kind is a placement, less its steps.
        ld   e,$80
        if   LIST_GROUP > 1
; A length is that of a group of lists, and those before the one that is wanted are read and dropped.
        ld   a,c
        exx
        and  LIST_GROUP - 1
.drop:  jr   z,.list
        ld   hl,(pieces_end)
        push hl
        push af
        call .list
        pop  af
        pop  hl
        ld   (pieces_end),hl
        dec  a
        jr   .drop
        else
        exx
        endif
.list:  xor  a
        call .begin
.piece: call .number
        ld   a,h
        or   l
        ld   a,(family)
        jr   z,.same
        add  a,l
        cp   FAMILIES
        ret  z
        call .begin
.same:  ld   l,a
        ld   de,families
        call .entry
        push hl
        ld   c,(hl)
        call .number
        ld   b,c
        call .more
        ld   de,(steps_across)
        add  hl,de
        ld   (steps_across),hl
        ex   (sp),hl
        inc  hl
        ld   b,(hl)
        inc  hl
        ld   a,(hl)
        inc  hl
        ld   e,(hl)
        inc  hl
        ld   d,(hl)
        ld   hl,0
        call .more
        call .kind
        pop  hl
        db   $06                    ; `ld b,n`, to skip the next
.shift: add  hl,hl
        dec  a
        jr   nz,.shift
        ex   de,hl
        call .across
        jr   .piece

; Makes entry HL of the kinds at DE the placement.
.kind:  call .entry
        ld   de,placement
        ld   bc,PLACEMENT_BYTES
        ldir
        ret

; Moves that by DE, to an even x, and adds it.
.across:
        ld   hl,(placement + 2)
        add  hl,de
        res  0,l
        ld   (placement + 2),hl
        ld   hl,placement
        jp   add_piece

.begin: ld   (family),a
        ld   hl,0
        ld   (steps_across),hl
        ret

; Finds entry HL in the table at DE.
.entry: ld   b,h
        ld   c,l
        add  hl,hl
        add  hl,hl
        add  hl,bc
        assert PLACEMENT_BYTES == 5
        add  hl,de
        ret

.number:
        ld   b,-1 & 255
.zero:  inc  b
        call .bit
        jr   nc,.zero
        ld   hl,1
        call .more
        dec  hl
        ret

; Shifts B more bits into HL.
.more:  inc  b
        jr   .count
.next:  call .bit
        adc  hl,hl
.count: djnz .next
        ret

; The other HL is the list, and E has the bits that are left of its last byte, and then a 1.
.bit:   exx
        sla  e
        jr   nz,.got
        ld   e,(hl)
        inc  hl
        rl   e
.got:   exx
        ret

        section vars
placement:      ds PLACEMENT_BYTES
family:         ds 1
steps_across:   ds 2
        section cold
        else
        ld   c,e
        inc  e
        dec  e
        ret  z
; A number from LONG_NUMBER up has a second byte.
.piece:
        ld   d,0
        ld   a,(hl)
        inc  hl
        ld   e,a
        sub  LONG_NUMBER
        jr   c,.short
        ld   d,a
        ld   e,(hl)
        inc  hl
        dec  c
.short: push hl
        push bc
        ld   h,d
        ld   l,e
        add  hl,hl
        add  hl,hl
        add  hl,de
        assert PLACEMENT_BYTES == 5
        ld   de,placements
        add  hl,de
        call add_piece
        pop  bc
        pop  hl
        dec  c
        jr   nz,.piece
        ret
        endif
        elif !IS_SPLIT
add_list:
        ld   e,a
        ld   d,0
        add  hl,de
        call fetch
        ld   a,(hl)
        inc  hl
        or   a
        ret  z
        ld   c,a
.piece:
        push bc
        push hl
        ld   a,(hl)
        inc  hl
        ld   h,(hl)
        ld   l,a
        ld   a,h
        cp   hi(SCREEN)
        call c,fetch_once
        ex   de,hl
        pop  hl
        push hl
        ld   (hl),e
        inc  hl
        ld   (hl),d
        dec  hl
        call add_piece
        pop  hl
        ld   bc,PLACEMENT_BYTES
        add  hl,bc
        pop  bc
        dec  c
        jr   nz,.piece
        ret
        endif

; add_piece: put one placement on the list.
; In:       HL = the placement
; Clobbers: AF, BC, DE, HL
add_piece:
        ld   de,(pieces_end)
        push de
        inc  de
        ldi
        ldi
        ld   c,(hl)
        inc  hl
        ld   a,(hl)
        inc  hl
        push de
        ldi
        inc  de
        ld   (pieces_end),de
        inc  bc
        ld   e,a
        and  3
        ld   b,a
        ld   hl,-X_BIAS
        add  hl,bc
        bit  IS_FROM_RIGHT,e
        jr   z,.placed
        ld   de,(wall_width)
        add  hl,de
.placed:
        ex   de,hl
        pop  hl
        inc  hl
        ld   (hl),e
        pop  hl
        call column_of
        ld   (hl),a
; dress_door: a door is a sprite like any other.
dress_door:
        ret

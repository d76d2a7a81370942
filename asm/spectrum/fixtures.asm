; A *fixture* is a place where the build expects a thing to lie still, and has left space for it in
; the runs. While a sprite stays there it is *fixed*: it is drawn into the views, and scrolls as
; scenery does, with no box. Whenever it is taken or changes, each view has those columns drawn again.
;
; `fixture_places` has each one's stage, x, top line and height, and then its width if any is larger
; than FIXTURE_SIZE. Only such a one can reach the upper runs. The last has NO_STAGE.

; Views in banks are no sign that there is main memory for this, as a shifted copy is. A split game's
; build finds out for itself.
HAS_FIXTURES = MOST_FIXTURES > 0 && (IS_SPLIT || !(HAS_FAR_VIEWS && IS_TIGHT))

        if   HAS_FIXTURES
; Each is its x, top and height, its sprite's image or 0, a bit for each view that is out of date, and
; any width.
FIXTURE_IMAGE = 4
FIXTURE_STALE = 6
FIXTURE_WIDTH = 7
FIXTURE_BYTES = 8
; A fixed sprite's slot has an empty box, with this for its left. Its top is the fixture's offset, plus
; the next.
FIXED       = 254
FIRST_FIXED = 256 - 8 * FIXTURE_BYTES
        assert MOST_FIXTURES <= 8 && FIRST_FIXED >= WINDOW_HEIGHT
ALL_VIEWS   = %1111

        section pinned_vars, align FIXTURE_BYTES, page
fixtures:       ds MOST_FIXTURES * FIXTURE_BYTES
        section pinned_fast
; The low byte of its address.
fixtures_end:   ds 1
stale_views:    ds 1

; Goes back to `label` with HL at the next fixture, unless there is none. L is at least at this one.
        macro next_fixture label
        ld   a,l
        or   FIXTURE_BYTES - 1
        inc  a
        ld   l,a
        ld   a,(fixtures_end)
        cp   l
        jr   nz,label
        endm

; list_fixtures: find those of the stage that is being opened.
; Clobbers: AF, BC, DE, HL
        section pinned_cold
list_fixtures:
        ld   a,(open_stage_stage)
        ld   (.stage+1),a           ; self-modifying
        if   IS_128K
        ld   a,bank(fixture_places)
        page_in_a
        endif
        ld   hl,fixture_places
        ld   de,fixtures
.place: ld   a,(hl)
        inc  hl
        ld   bc,FIXTURE_IMAGE
        cp   NO_STAGE
        jr   z,.listed
.stage: cp   0
        jr   z,.own
        add  hl,bc
        rept HAS_LARGE_FIXTURES
        inc  hl
        endr
        jr   .place
.own:   ldir
        xor  a
        ld   b,FIXTURE_BYTES - FIXTURE_IMAGE - HAS_LARGE_FIXTURES
.clear: ld   (de),a
        inc  de
        djnz .clear
        rept HAS_LARGE_FIXTURES
        ldi
        endr
        jr   .place
.listed:
        ld   a,e
        ld   (fixtures_end),a
        sub  lo(fixtures)
        ld   (are_views_due),a
        xor  a
        ld   (stale_views),a
        if   IS_128K
        page_in_a
        endif
        ret

; try_to_fix: fix a sprite that was not to be seen, if it is at a fixture and still out of the window.
; In:       DE = its image; BC = its x; HL = its slot
; Out:      Z if it has been fixed
; Clobbers: A, F, IY
        routine try_to_fix
        ld   a,d
        cp   1
        ret  c
        if   !HAS_LARGE_FIXTURES
        ld   a,(de)
        and  ~(1 << HAS_COPIES) & 255
        dec  a
        and  -FIXTURE_SIZE & 255
        ret  nz
        endif
        push hl
        push de
        ld   a,(are_views_due)
        or   a
        jr   nz,.search
        ld   hl,(queue_image.camera+1)
        add  hl,bc
        if   HAS_LARGE_FIXTURES
        ld   a,(de)
        and  ~(1 << HAS_COPIES) & 255
        add  a,l
        ld   a,h
        assert WINDOW_WIDTH == 256
        adc  a,0
        jr   c,.none
        inc  h
        dec  h
        jr   z,.none
        else
        ld   de,FIXTURE_SIZE
        add  hl,de
        ld   de,-WINDOW_WIDTH - FIXTURE_SIZE
        add  hl,de
        jr   nc,.none
        endif
.search:
        ld   iy,fixtures - FIXTURE_BYTES
.next:  ld   de,FIXTURE_BYTES
        add  iy,de
        ld   a,(fixtures_end)
        cp   iyl
        jr   z,.none
        ld   a,c
        and  -2 & 255
        sub  (iy+0)
        jr   nz,.next
        ld   a,b
        sub  (iy+1)
        or   (iy+FIXTURE_IMAGE+1)
        jr   nz,.next
        ld   a,(put_sprite_top)
        cp   (iy+2)
        jr   nz,.next
        pop  de
        pop  hl
        inc  de
        ld   a,(de)
        dec  de
        cp   (iy+3)
        ret  nz
        if   HAS_LARGE_FIXTURES
        ld   a,(de)
        and  ~(1 << HAS_COPIES) & 255
        dec  a
        cp   (iy+FIXTURE_WIDTH)
        sbc  a,a
        inc  a
        ret  nz
        endif

        push hl
        push de
        put  FIXED
        inc  l
        ld   a,iyl
        sub  lo(fixtures - FIRST_FIXED)
        put  a
        inc  l
        ld   a,(put_sprite_top)
        put  a
        put  c
        put  e
        ld   (hl),d
        ld   (iy+FIXTURE_IMAGE),e
        ld   (iy+FIXTURE_IMAGE+1),d
        ld   a,(are_views_due)
        or   a
        call z,outdate_fixture
        xor  a
        db   $11                    ; `ld de,nn`, to skip the next
.none:  or   1
        pop  de
        pop  hl
        ret

; unfix: take a sprite out of its fixture.
; In:       HL = its slot
; Clobbers: AF, IY
        routine unfix
        set  1,l
        ld   a,(hl)
        res  1,l
        ld   iy,fixtures
        add  a,lo(fixtures - FIRST_FIXED)
        ld   iyl,a
        ld   (iy+FIXTURE_IMAGE+1),0
; outdate_fixture: have every view draw one again.
; In:       IY = the fixture
; Clobbers: A
outdate_fixture:
        ld   a,ALL_VIEWS
        ld   (iy+FIXTURE_STALE),a
        ld   (stale_views),a
        ret

; restack_unfixed: restack every sprite that is not fixed, in place of one that is.
; Clobbers: AF, B, HL
        routine restack_unfixed
        ld   hl,slots
        ld   b,ACTORS
.slot:  ld   a,(hl)
        set  2,l
        cp   FIXED
        jr   z,.next
        ld   (hl),NOT_AT_REST
.next:  assert SLOT_BYTES == 8
        rept 4
        inc  hl
        endr
        djnz .slot
        ret

; draw_fixtures: draw what is fixed in `drawn_column`, and widen its runs to take in any fixture.
; In:       DE = 8 more than its x; HL = its lower run
; Out:      IY, with the time added
; Clobbers: AF, BC, HL, IX
        section pinned_quick
draw_fixtures:
        ld   (.run+1),hl            ; self-modifying, here and below
        ld   hl,fixtures - 1 & 255 | fixtures & $FF00
        jr   .next
.fixture:
        ld   a,e
        sub  (hl)
        ld   c,a
        inc  l
        ld   a,d
        sbc  a,(hl)
        jr   nz,.next
        ld   a,c
        if   HAS_LARGE_FIXTURES
        cp   8 + WIDEST_FIXTURE + 2
        jr   nc,.next
        push hl
        ld   a,l
        or   FIXTURE_WIDTH
        ld   l,a
        ld   a,(hl)
        pop  hl
        add  a,8 + 1
        cp   c
        call nc,.near
        else
        cp   8 + FIXTURE_SIZE + 2
        call c,.near
        endif
.next:  next_fixture .fixture
        ret

.near:  push de
        push hl
        inc  l
        ld   e,(hl)
        inc  l
        ld   a,(hl)
        add  a,e
        ld   d,a
        push hl
.run:   ld   hl,0
        widen_strip
        if   HAS_LARGE_FIXTURES
        ld   a,e
        cp   BAND_LINE
        jr   nc,.widened
        ld   a,l
        xor  5
        ld   l,a
        widen_strip
.widened:
        endif
        pop  hl
        ld   a,d
        ld   (.end+1),a
        inc  l
        ld   a,(hl)
        inc  l
        ld   h,(hl)
        ld   l,a
        inc  h
        dec  h
        jr   z,.done
        ld   a,8
        sub  c
        if   HAS_FAR_VIEWS
        push af                     ; the view may hide the image
        xor  a
        call call_with_view.page
        pop  af
        endif
        ld   c,a                    ; how far to the right its first column goes
        ld   b,(hl)
        inc  hl
        ld   a,(hl)
        inc  hl
        add  a,a
        ld   d,a
        if   HAS_LARGE_FIXTURES
        res  HAS_COPIES,b
        rept 3
        srl  b
        endr
.columns:
        call .column
        djnz .columns
        else
        call .column
        bit  4,b
        assert FIXTURE_SIZE == 1 << 4
        call nz,.column
        endif
        if   HAS_FAR_VIEWS
        ld   a,(view_bank)
        call call_with_view.page
        endif
.done:  pop  hl
        pop  de
        ret

; Draws the D bytes at HL from line E, if they show, and goes on to the next column.
.column:
        push bc
        push de
        push hl
        ld   a,c
        add  a,7
        cp   15
        jr   nc,.drawn
        ld   a,c
        and  6
        push hl
        ld   hl,$B6AE               ; `or (hl)`, `xor (hl)`
        jr   nz,.chosen
        ld   hl,$B3AA               ; `or e`, `xor d`
.chosen:
        find_table
        ld   b,a
        ld   a,h
        ld   (.light),a
        ld   a,l
        ld   (.black),a
        pop  hl
        ld   c,e
        ld   a,d
        add  a,352 / TIME_UNIT
        ld   e,a
        ld   d,0
        add  iy,de
        ld   (saved_sp),sp
        read_from_hl
        ld   h,b
        ld   b,hi(drawn_column)
        db   $3E                    ; `ld a,n`, to skip the next
.line:  pop  de
        ld   a,(bc)
        ld   l,e
.light: or   (hl)
        ld   l,d
.black: xor  (hl)
        ld   (bc),a
        inc  c
        ld   a,c
.end:   cp   0
        jp   nz,.line
        ld   sp,(saved_sp)
.drawn: pop  hl
        pop  de
        ld   c,d
        ld   b,0
        add  hl,bc
        pop  bc
        ld   a,c
        add  a,8
        ld   c,a
        ret

; renew_fixtures: draw again, and box, the picture's columns of any that are out of date in its view.
; Out:      IY, with the time added
; Clobbers: AF, BC, DE, HL, IX
        section pinned_code
renew_fixtures:
        charge 320
        ld   a,(picture_camera)
        rrca
        and  3
        ld   b,a
        inc  b
        ld   a,$80
.bit:   rlca
        djnz .bit
        ld   b,a
        cpl
        ld   hl,stale_views
        and  (hl)
        ld   (hl),a
        ld   hl,fixtures
.fixture:
        ld   e,(hl)
        inc  l
        ld   d,(hl)
        rept FIXTURE_STALE - 1
        inc  l
        endr
        ld   a,(hl)
        and  b
        jr   z,.next
        xor  (hl)
        ld   (hl),a
        push bc
        push hl
        if   HAS_LARGE_FIXTURES
        inc  l
        ld   a,(hl)
        rept 3
        rrca
        endr
        inc  a
        ld   b,a
        ld   a,l
        sub  FIXTURE_WIDTH - 2
        ld   l,a
        ld   a,(hl)
        and  -2 & 255
        ld   (.top+1),a             ; self-modifying
        else
        ld   b,FIXTURE_SIZE / 8 + 1
        endif
        ld   hl,(picture_camera)
        ex   de,hl
        sbc  hl,de
.column:
        push bc
        push hl
        inc  h
        dec  h
        call z,.renew
        pop  hl
        ld   bc,8
        add  hl,bc
        pop  bc
        djnz .column
        pop  hl
        pop  bc
.next:  next_fixture .fixture
        ret

; L is any x in the window's column. Its runs keep their lines, which drawing would widen.
.renew: charge 768
        ld   a,l
        and  -8 & 255
        ld   l,a
        rrca
        add  a,FIRST_PLACE
        push af
        ld   de,(picture_camera)
        add  hl,de
        ex   de,hl
        ld   a,e
        and  -8 & 255
        ld   hl,(view_page - 1)
        ld   l,a
        rept 2
        ld   c,(hl)
        inc  l
        ld   b,(hl)
        push bc
        ld   a,l
        xor  5
        ld   l,a
        endr
        call draw_column
        pop  de
        pop  bc
        put  c
        ld   (hl),b
        if   HAS_LARGE_FIXTURES
        ld   a,c
        or   a
        jr   z,.lower
        push de
        push hl
        sub  b
        ld   c,a
        inc  l
        ld   e,(hl)
        inc  l
        ld   d,(hl)
        ld   l,b
        ld   h,hi(drawn_column)
        ld   b,0
        ldir
        pop  hl
        pop  de
.lower:
        endif
        ld   a,l
        xor  5
        ld   l,a
        put  e
        put  d
        ld   a,e
        sub  d
        ld   c,a
        ld   b,0
        ld   a,(hl)
        inc  l
        ld   h,(hl)
        ld   l,a
        push de
        ld   e,d
        ld   d,hi(drawn_column)
        ex   de,hl
        ldir
        pop  bc
        ld   d,c
        ld   e,b
        if   HAS_LARGE_FIXTURES
.top:   ld   a,0
        cp   e
        jr   nc,.boxed
        ld   e,a
.boxed:
        endif
        pop  hl
        ld   l,h
        ld   b,1
        jp   box_columns
        endif

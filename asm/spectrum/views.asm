; Choosing among a stage's views of its scenery, and wiping what has moved away.
;
; The camera moves by 2 pixels, so a stage that scrolls has a view for each of four shifts, if there
; is the memory. Each move then makes one new column in one of them. With two views, every other
; picture is left out while it scrolls. If IS_STEPPED, there is one, and the picture's camera moves by
; whole columns. Otherwise, with one, each move makes all 32 columns.
;
; `views` has each one's page, its bank, and where its lower ring ends.

FOUR_VIEWS  = 6
TWO_VIEWS   = 4

; Calls a routine that uses the chosen view.
        macro with_view routine
        if   HAS_FAR_VIEWS
        ld   hl,routine
        call call_with_view
        else
        call routine
        endif
        endm

        section pinned_fast
; The bits of the camera that choose a view.
view_bits:      ds 1
        if   HAS_FAR_VIEWS
picture_bank:   ds 1
        endif
; The time to show each band's WIPES, in bytes.
wipe_bytes:     ds 4
last_camera_x:  ds 2
; With four views: 2 in the way that the camera has moved, and how far ahead of it they have been slid.
camera_step:    ds 1
camera_lead:    ds 1
; Views can wait for the stage's first picture. That says what is fixed, and if they take longer than
; was allowed, only pictures are late.
DEFERS_VIEWS = HAS_FIXTURES || IS_SPLIT
        if   DEFERS_VIEWS
are_views_due:  ds 1
        endif
        section pinned_vars
; 1 from when a view is left to be made later, until the camera first jumps.
is_owing:       ds 1

        if   HAS_FAR_VIEWS
; call_with_view: call a routine with the view's bank in place.
; In:       HL = the routine; DE, which is passed on
; Clobbers: AF, BC, DE, HL, IX, IY, BC', DE', HL'
        section unpaged
call_with_view:
        ld   a,(view_bank)
        call .page
        call .routine
        xor  a
.page:  ld   (picture_bank),a
        page_in_a
        ret
.routine:
        jp   (hl)
        endif

        if   MOST_VIEWS > 1
; plan_views: `view_plans` has a byte for each stage. Its top four bits are the frames for making its
; views. The next two are half of how far past the camera the last is that there is time for, and the
; lowest two are half its `view_bits`. In a lean build with two, one byte serves them all.
; `upper_rings` has the size of each stage's, in RING_UNITs.
; Clobbers: AF, BC, DE, HL
        section cold
plan_views:
        if   HAS_SPLITS
        ld   hl,(open_stage_stage)
        ld   h,0
        ld   de,upper_rings
        add  hl,de
        ld   l,(hl)
        ld   h,0
        assert RING_UNIT == 16
        rept 4
        add  hl,hl
        endr
        ld   de,256 + VIEW_HEADER - LINK_BYTES
        add  hl,de
        ld   (upper_end),hl
        endif
        if   IS_LEAN && MOST_VIEWS == 2
        ld   hl,view_plans
        else
        ld   hl,(open_stage_stage)
        ld   h,0
        ld   de,view_plans
        add  hl,de
        endif
        ld   a,(hl)
        add  a,a
        and  FOUR_VIEWS
        ld   (view_bits),a
        if   MOST_VIEWS > 2
        ld   de,OWN_REACH
        cp   FOUR_VIEWS
        jr   nz,.reach
        ld   de,WIDE_REACH
.reach: ld   (draw_column.reach+1),de   ; self-modifying
        endif
        ld   a,(hl)
        rrca
        and  FOUR_VIEWS
        ld   (camera_lead),a
        ld   a,(hl)
        rept 4
        rrca
        endr
        and  15
        ld   hl,deadline
        add  a,(hl)
        ld   (hl),a
        if   MOST_VIEWS > 2
        ld   a,2
        ld   (camera_step),a
        ld   (last_slide + 1),a
        endif
        if   HAS_FIXTURES
        jp   list_fixtures
        else
        ret
        endif
        endif

; make_views: begin each of them afresh, from the pieces that have been listed.
; Clobbers: AF, BC, DE, HL, IY, BC', DE', HL'
        section cold
make_views:
        ld   hl,(pieces_end)
        inc  hl
        inc  hl
        ld   (hl),0
        if   IS_SPLIT
        ld   a,1
        ld   (are_views_due),a
        ret
        else
        if   HAS_FIXTURES
        ld   a,(are_views_due)
        or   a
        ret  nz
        endif
        push ix
        call .make
        pop  ix
        ret
.make:  ld   (rules_sp),sp
        ld   sp,picture_stack_top
        call make_each_view
        jp   leave_picture
        endif

; make_each_view: do that, on the picture's stack. The picture's own is left chosen.
; Clobbers: AF, BC, DE, HL, IX, IY
make_each_view:
        if   MOST_VIEWS > 1
        ld   a,(view_bits)
.view:  push af
        ld   hl,camera_lead
        cp   (hl)
        ld   hl,remake_view
        jr   c,.chosen
        jr   z,.chosen
        ld   hl,owe_view
.chosen:
        call in_view
        pop  af
        ld   hl,view_bits
        sub  1
        ret  c
        and  (hl)
        jr   .view
        else
        ld   hl,remake_view
        jq   in_view
        endif

; in_view: choose the view for a camera, and call a routine.
; In:       HL = the routine, which is given the camera in DE; A = how far that is from the picture's
; Clobbers: AF, BC, DE, HL, IX, IY, BC', DE', HL'
        routine in_view
        push hl
        if   MOST_VIEWS > 1
        ld   c,a
        add  a,a
        sbc  a,a
        ld   b,a
        ld   hl,(picture_camera)
        add  hl,bc
        ld   b,0
        push hl
        ld   a,(view_bits)
        and  l
        ld   c,a
        ld   hl,views
        add  hl,bc
        add  hl,bc
        ld   c,4
        ld   de,view_page
        ldir
        pop  de
        else
        ld   hl,views
        ld   bc,4
        ld   de,view_page
        ldir
        ld   de,(picture_camera)
        endif
        pop  hl
        if   HAS_FAR_VIEWS
        jp   call_with_view
        else
        jp   (hl)
        endif

; pan_scenery: bring the scenery to the picture's camera, and see that its trail is wiped. With four
; views, each run is tall enough to do that itself after a move of 2 pixels.
; Out:      IY, with the time added
; Clobbers: AF, BC, DE, HL, IX, BC', DE', HL'
        routine pan_scenery
        if   MOST_VIEWS > 2
        ld   a,(view_bits)
        cp   FOUR_VIEWS
        jr   nz,.far
        ld   de,(last_camera_x)
        ld   hl,(picture_camera)
        sbc  hl,de
        sbc  a,a
        add  a,a
        inc  a
        add  a,a
        ld   c,a
        ld   b,0
        inc  hl
        inc  hl
        res  2,l
        ld   a,h
        or   l
        ld   hl,(camera_step)
        ld   (camera_step),bc
        assert camera_lead == camera_step + 1
        jr   nz,.far
        ld   a,l
        cp   c
        jr   nz,.follow
        ld   a,h
        or   a
        jr   z,.follow
        sub  c
        ld   (camera_lead),a
        jr   .follow
        endif
.far:   with_view note_trails
        if   MOST_VIEWS > 2
        ld   hl,is_owing
        srl  (hl)
        call c,give_up_owed_views
        endif
        call .follow
        with_view trim_trails
        ret
.follow:
        xor  a
        ld   hl,follow_camera
        jq   in_view

; give_up_owed_views: have any that is unfinished made afresh. A camera that jumps can pass the place
; that it was sliding to, and it would then lack its last columns.
; Out:      IY, with the time added
; Clobbers: AF, BC, DE, HL, IX, BC', DE', HL'
        section pinned_code
give_up_owed_views:
        charge 2000
        ld   a,FOUR_VIEWS
.view:  push af
        ld   hl,give_up_view
        call in_view
        pop  af
        sub  2
        jr   nc,.view
        ret

        if   MOST_VIEWS > 2
; A column seldom takes the first of these longer to make than the last did. Even the slowest must end
; within the second after the interrupt, as a large picture does.
USUAL_SURPRISE  = 12000
MOST_OVERRUN    = 24000
BEYOND_USUAL    = SLOWEST_COLUMN + 3000 - MOST_OVERRUN - USUAL_SURPRISE
SLIDE_MARGIN    = (USUAL_SURPRISE + BEYOND_USUAL * (BEYOND_USUAL > 0)) / TIME_UNIT

        section pinned_fast
last_slide:     ds 2

; has_spare_time: say whether the picture has to wait for the beam, and is likely to be in time even
; if a column is made first. That evens out the dear columns and the cheap.
; In:       DE, BC, as read_clock leaves them
; Out:      carry if so
; Clobbers: A, F, DE, HL
        routine has_spare_time
        ld   hl,(earliest_start)
        ex   de,hl
        or   a
        sbc  hl,de
        ret  nc
        add  hl,de
        add  hl,bc
        ld   de,(last_slide)
        add  hl,de
        ld   de,SLIDE_MARGIN - INTERRUPT_PASSED
        add  hl,de
        ccf
        ret  nc
        ld   de,INTERRUPT_PASSED
        add  hl,de
        ld   de,(latest_start)
        sbc  hl,de
        ld   a,h
        rla
        ret

; work_ahead: while a picture waits, slide another view towards where the camera is going.
; Out:      no carry if there is none to slide; IY, with the time added
; Clobbers: AF, BC, DE, HL, IX, BC', DE', HL'
        routine work_ahead
        ld   a,(view_bits)
        sub  FOUR_VIEWS
        jr   nz,.none
        ld   hl,(camera_step)
        assert camera_lead == camera_step + 1
        ld   a,h
        add  a,l
        and  FOUR_VIEWS
        ret  z
        charge 1500
        ld   a,h
        add  a,l
        ld   hl,lead_view
        call in_view
        xor  a
        ld   hl,aim_horizons
        call in_view
        scf
        ret
.none:  xor  a
        ret

; lead_view: slide the chosen view, or else go on to the next.
; In:       DE = the camera
; Out:      IY, with the time added
; Clobbers: AF, BC, DE, HL, IX, BC', DE', HL'
        section pinned_code
lead_view:
        call slide_view
        jr   c,.next
        ret  nz
.next:  ld   hl,camera_step
        ld   a,(hl)
        inc  hl
        add  a,(hl)
        ld   (hl),a
        ret
        endif

; note_trails: keep in WIPES the lines of both of each column's runs, as they are on the screen.
; Out:      IY, with the time added
; Clobbers: AF, BC, DE, HL
        section pinned_code
note_trails:
        charge 100 * COLUMNS
        ld   hl,(view_page - 1)
        ld   a,(last_camera_x)
        and  -8 & 255
        ld   de,WIPES
        ld   bc,2 * COLUMNS * 256 + 255
.run:   ld   l,a
        ldi
        ldi
        add  a,4
        djnz .run
        ret

; trim_trails: leave of those only what the new runs do not cover.
; Out:      IY, with the time added
; Clobbers: AF, BC, DE, HL, IX
        section pinned_code
trim_trails:
        ld   hl,WIPES
        call .band
        ld   (wipe_bytes),ix
        ld   l,lo(WIPES) + 2
        call .band
        ld   (wipe_bytes + 2),ix
        ret

.band:  charge 56 * COLUMNS
        ld   ix,3 * COLUMNS         ; to look through them
        ld   bc,(view_page - 1)
        ld   a,(picture_camera)
        and  -8 & 255
        add  a,l
        add  a,l
        ld   c,a
.trail: ld   a,(hl)
        or   a
        jr   nz,.trim
.next:  ld   a,c
        add  a,8
        ld   c,a
        ld   a,l
        add  a,BOX_BYTES
        ld   l,a
        jr   nc,.trail
        ret

.trim:  ld   de,96 / TIME_UNIT
        add  iy,de
        ld   d,a
        inc  l
        ld   e,(hl)
        inc  c
        ld   a,(bc)
        dec  c
        cp   e
        jr   z,.below
        jr   c,.below
        cp   d
        jr   nc,.left               ; the new run is all below it, or there is none
        ld   e,a
        ld   a,(bc)
        cp   d
        ld   a,e
        ld   e,(hl)
        jr   c,.left                ; it sticks out at both ends
        ld   d,a
.left:  ld   (hl),e
        dec  l
        ld   (hl),d
        ld   a,d
        sub  e
        ld   e,a
        rra
        add  a,e
        add  a,WIPE_HEADER
        ld   e,a
        ld   d,0
        add  ix,de
        ld   e,96 / TIME_UNIT
        add  iy,de
        jr   .next
.below: ld   a,(bc)
        cp   e
        jr   c,.left
        ld   e,a
        cp   d
        jr   c,.left
        dec  l
        ld   (hl),0
        jr   .next

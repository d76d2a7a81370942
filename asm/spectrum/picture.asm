; Making a picture, in whatever time the rules leave. asm/README.md explains the method.
;
; A tick begins in one frame, and its picture is shown behind the beam of the next, the *beam
; frame*. A picture has a stack of its own. If it is not ready by then, the interrupt puts it aside.
; It is carried on with in the next tick, which begins none of its own.

; After so many ticks a picture is shown even if the beam's place is in doubt.
MOST_WAIT       = 4
NEVER           = 255
CONTEXT_BYTES   = 16
; Work that runs on into the beam frame leaves about this. A 128K has the views for pictures so large
; that they could not then be shown, and those wait idly for the interrupt.
DOUBT_AFTER_SLIDE = 10000 / TIME_UNIT
HOLDS_BACK      = IS_128K && MOST_VIEWS > 2

        section pinned_fast
picture_camera: ds 2
; All the scenery has to be shown: the camera has moved, or the stage is new.
is_scrolling:   ds 1
saved_sp:       ds 2
rules_sp:       ds 2
; The interrupt that ends this frame puts the picture aside.
last_frame:     ds 1
; Where the picture in hand goes on from. The second byte is 0 if there is none.
next_step:      ds 2

        section fast
        if   HAS_TWO_VIEWS
; The low byte of the camera, in the last tick.
previous_camera: ds 1
        endif
is_panning:     ds 1
; This tick's sprites are being ignored, as an earlier picture is in hand.
is_skipping:    ds 1
; How many ticks ago the picture in hand was begun, and the one on the screen.
picture_wait:   ds 1
picture_age:    ds 1
; A bit for each column that a picture which HOLDS_BACK may still make ahead of time, early in a tick that skips.
early_slides:   ds HOLDS_BACK

; allow_for_objects: put a new stage's deadline off, by the time that its objects may have taken.
; Clobbers: AF, HL
        section cold
allow_for_objects:
        ld   hl,deadline
        ld   a,(begin_picture_actors)
        sub  2 + OBJECTS_A_FRAME    ; the wizard and his shadow are in every room
.more:  ret  c
        inc  (hl)
        sub  OBJECTS_A_FRAME
        jr   .more

; begin_picture: choose the beam frame, and unless a picture is in hand, begin one.
; Clobbers: AF, BC, DE, HL, IY
        routine begin_picture
        ld   hl,is_stage_new
        ld   a,(hl)
        ld   (hl),0
        ld   c,a
        or   a
        jr   z,.timed
        call allow_for_objects
        signal BEACON_WAIT
        signal BEACON_WAKE
        ld   a,(deadline)
.timed: ld   b,a
        ; A tick that is late already starts afresh. So does one that would leave the window frozen.
        ld   d,3
        ld   a,(picture_age)
        cp   d
        jr   c,.patience
        dec  d
        cp   2 * MOST_WAIT
        jr   c,.patience
        dec  d
.patience:
        ld   a,(frames)
        ld   e,a
        cp   d
        jr   c,.due
        cp   b
        jr   nc,.chosen
.due:   ld   a,b
.chosen:
        cp   e
        inc  a
        ld   (beam_frame),a
        sbc  a,a
        ld   (is_clock_lost),a
        ld   de,(begin_picture_camera)
        if   IS_STEPPED
        res  1,e
        res  2,e
        endif
        ld   a,(next_step+1)
        if   HAS_TWO_VIEWS
        ; Two views have only every other camera. One that has just come between them gets no picture,
        ; and one that stays there gets the picture of the camera to its left.
        ld   b,a
        ld   a,(view_bits)
        cp   TWO_VIEWS
        ld   a,b
        jr   nz,.aimed
        ld   hl,previous_camera
        ld   a,(hl)
        ld   (hl),e
        cpl
        and  e
        and  FOUR_VIEWS - TWO_VIEWS
        or   b
        res  1,e
.aimed:
        endif
        ld   (is_skipping),a
        or   a
        ret  nz

        ld   (picture_wait),a
        ld   hl,make_picture
        ld   (next_step),hl
        if   HAS_DARKNESS || HAS_TUNNELS
        ld   hl,(new_light)
        ld   (due_light),hl
        ld   h,a
        ld   l,a
        ld   (new_light),hl
        endif
        ld   hl,(picture_camera)
        ld   (last_camera_x),hl
        ld   (picture_camera),de
        sbc  hl,de
        ld   a,h
        or   l
        ld   (is_panning),a
        or   c
        ld   (is_scrolling),a
        sbc  hl,hl
        sbc  hl,de
        ld   (queue_image.camera+1),hl  ; self-modifying
        ld   hl,sprite_jobs
        ld   (sprite_jobs_end),hl
        ld   a,USUAL_PIECE
        ld   (longest_piece),a
        ld   a,(has_lost_sprite)
        or   a
        jp   nz,queue_lost_sprites
        ret

; draw_stage: go on with the picture in hand, until it has been shown or the next tick is due.
; Clobbers: AF, BC, DE, HL, IY, BC', DE', HL'
        routine draw_stage
        if   HAS_TWO_VIEWS
        ld   a,(next_step+1)
        or   a
        jr   z,.skipped
        endif
        push ix
        call start_clock
        call .go_on
        pop  ix
        ld   hl,picture_wait
        ld   a,(next_step+1)
        or   a
        ld   a,(hl)
        jr   z,.shown
        inc  (hl)
        if   HOLDS_BACK
        sub  1
        sbc  a,a
        and  %11
        ld   (early_slides),a
        endif
.skipped:
        ld   a,(beam_frame)
        inc  a
        call idle_until_frame
        ld   a,(picture_age)
        inc  a
.shown: ld   (picture_age),a
        ret
; Each step sets SP and lets interrupts in again. None may put it aside before that.
.go_on: ld   (rules_sp),sp
        ld   de,(next_step)
        ld   a,(beam_frame)
        ld   hl,frames
        cp   (hl)
        ret  c
        ex   de,hl
        jr   nz,.armed
        di
.armed: ld   (last_frame),a
        jp   (hl)

; The interrupt ends here instead, with all as it found it.
        section unpaged
put_aside:
        ld   (take_up.stack+1),sp   ; self-modifying, here and below
        ld   sp,context + CONTEXT_BYTES
        push af
        push bc
        push de
        push hl
        push ix
        exx
        push bc
        push de
        push hl
        ld   hl,(interrupt.back+1)
        ld   (take_up.back+1),hl
        ld   hl,take_up
        ld   (next_step),hl
        if   HAS_FAR_VIEWS
        xor  a
        page_in_a
        endif
leave_picture:
        ld   a,NEVER
        ld   (last_frame),a
        ld   sp,(rules_sp)
        ei
        ret

take_up:
        if   HAS_FAR_VIEWS
        ld   a,(picture_bank)
        page_in_a
        endif
        ld   sp,context
        pop  hl
        pop  de
        pop  bc
        exx
        pop  ix
        pop  hl
        pop  de
        pop  bc
        pop  af
.stack: ld   sp,0
        ei
.back:  jp   0

        section code
make_picture:
        ld   sp,picture_stack_top
        ei
        ld   hl,0
        ld   (wipe_bytes),hl
        ld   (wipe_bytes + 2),hl
        if   DEFERS_VIEWS
        ld   hl,are_views_due
        xor  a
        cp   (hl)
        ld   (hl),a
        call nz,make_each_view
        endif
        ld   a,(is_panning)
        or   a
        call nz,pan_scenery
        if   HAS_FIXTURES
        ld   a,(stale_views)
        or   a
        jr   z,.fresh
        with_view renew_fixtures
.fresh:
        endif
        ld   de,(picture_camera)
        call aim_horizons
        with_view lay_out_boxes
        call draw_sprites
        with_view plan_showing
        if   HAS_VEIL
        call plan_veil
        endif
when_ready:
        ld   sp,picture_stack_top
        ld   a,NEVER
        ld   (last_frame),a
        ei
        ld   hl,when_ready
        ld   (next_step),hl
        ld   a,(beam_frame)
        ld   hl,frames
        cp   (hl)
        jr   z,.begun
        jq   c,leave_picture
        if   MOST_VIEWS > 2
        if   HOLDS_BACK
        ld   hl,(earliest_start)
        ld   de,DOUBT_AFTER_SLIDE
        add  hl,de
        ld   de,(latest_start)
        sbc  hl,de
        add  hl,hl
        jr   c,.ahead
        ld   hl,early_slides
        srl  (hl)
.ahead: call c,work_ahead
        else
        call work_ahead
        endif
        jr   c,when_ready
        ld   a,(beam_frame)
        ld   hl,frames
        cp   (hl)
        jr   z,.begun
        endif
        call idle_until_frame
        ld   de,0
        jq   show_picture
.begun: call read_clock
        if   MOST_VIEWS > 2
        push de
        call has_spare_time
        pop  de
        jr   nc,.read
        call work_ahead
        jq   c,when_ready
        call read_clock
.read:
        endif
        ld   hl,(earliest_start)
        or   a
        sbc  hl,de
        jr   nc,.early
        sbc  hl,hl
        inc  hl
        jr   .start
.early: ld   a,(picture_wait)
        cp   MOST_WAIT
        jr   nc,.fits
.start: add  hl,de
        add  hl,bc
        ld   bc,(latest_start)
        or   a
        sbc  hl,bc
        jp   p,leave_picture
.fits:  ld   a,(beam_frame)         ; the next interrupt would have spoilt what was measured
        ld   hl,frames
        cp   (hl)
        jq   c,leave_picture
        jq   show_picture

; finish_picture: show any picture that is in hand, as the buffer is wanted or no tick will follow.
; Clobbers: AF, BC, DE, HL, IY, BC', DE', HL'
        section cold
finish_picture:
        ld   a,(next_step+1)
        or   a
        ret  z
        ld   a,(frames)
        inc  a
        ld   (beam_frame),a
        call draw_stage
        jr   finish_picture

; end_picture: there is nothing more to do.
        routine end_picture
        ret

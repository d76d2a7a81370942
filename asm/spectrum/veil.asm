; When the camera flips, the whole window changes, and that can take longer than the beam leaves.
; Such a picture is shown in three ticks: the window goes black and is cleared, then it gets its
; scenery, and then its boxes and its colours.
; A stage that is wider than the window has one attribute for each row.

        if   HAS_VEIL
VEIL_STEPS  = 3
; A camera flips by a multiple of this.
FLIP_STEP   = 32
; How much later than it could a step may begin, and still be done in time.
VEIL_SLACK  = 10000 / TIME_UNIT

        section vars
; How many steps are left, and then the attribute that each row is to have next.
veil:           ds 1 + WINDOW_ROWS

; plan_veil: use one if the picture is a flip's, and it could tear.
; Out:      IY, with the time added
; Clobbers: AF, BC, DE, HL, IX, BC', DE', HL'
        section code
plan_veil:
        ld   hl,veil
        ld   (hl),0
        ld   a,(is_panning)
        or   a
        ret  z
        ld   a,(last_camera_x)
        ld   b,a
        ld   a,(picture_camera)
        sub  b
        and  FLIP_STEP - 1
        ret  nz
        ld   bc,1 + WINDOW_ROWS
        call fill
        ld   a,(has_overflowed)
        or   a
        jr   nz,.veiled
        ld   a,(picture_wait)
        cp   MOST_WAIT              ; it would be shown wherever the beam was
        jr   nc,.veiled
        ld   hl,(latest_start)
        ld   de,(earliest_start)
        or   a
        sbc  hl,de
        ret  p
.veiled:
        ld   a,VEIL_STEPS
        ld   (veil),a
        ld   hl,0
        ld   (wipe_bytes),hl
        ld   (wipe_bytes + 2),hl
        with_view plan_showing
        ld   hl,(picture_bytes)
        ld   de,(box_bytes)
        or   a
        sbc  hl,de
        ld   (picture_bytes),hl
        ld   hl,BAND_PASSED
        ld   (earliest_start),hl
        ld   hl,BAND_PASSED + VEIL_SLACK
        ld   (latest_start),hl
        ret

; This goes on from `show_picture`, with A the steps that are left.
show_veiled:
        dec  a
        jr   z,.boxes
        ld   (veil),a
        dec  a
        jr   z,.scenery
        call swap_veil
        call clear_window
        jr   .rest
.scenery:
        with_view show_scenery
        jp   show_picture.count
.boxes: call show_boxes
        ld   hl,.more
        ld   (next_step),hl
        ld   a,(has_overflowed)
        or   a
        jr   nz,.rest
        ld   hl,veil
        ld   (hl),a
        if   HAS_DARKNESS
        inc  hl
        ld   bc,WINDOW_ROWS
        ld   a,(due_light)
        or   a
        call nz,fill
        endif
        call swap_veil
        call forget_boxes
.rest:  jp   show_picture.rest
; Boxes that did not fit the buffer have a tick of their own.
.more:  ld   sp,picture_stack_top
        ei
        call recall_boxes
        with_view lay_out_boxes
        ld   hl,sprite_jobs
        call draw_sprites.again
        jp   when_ready

; swap_veil: exchange the window's attributes with those that are kept. This is slow enough to stay
; behind the beam, which has left the upper band, and quick enough to be done before it is back.
; Clobbers: AF, BC, DE, HL
        section code
swap_veil:
        ld   hl,veil
        ld   de,ATTRIBUTES
        ld   b,WINDOW_ROWS
.row:   push bc
        inc  hl
        ld   c,(hl)
        ld   a,(de)
        ld   (hl),a
        ld   b,COLUMNS
.cell:  ld   a,c
        ld   (de),a
        inc  de
        nop
        djnz .cell
        pop  bc
        djnz .row
        ret
        endif

; Putting a finished picture on the screen, behind the beam: for each band the horizons and the runs,
; and then the boxes.

; Showing a byte of a stream takes from 16 to 20 T-states. A wipe counts as half as many again as its
; lines, and so many more. So does what else it takes to show each band.
WIPE_HEADER = 6 + 4 * IS_LEAN
UPPER_BYTES     = 100
LOWER_BYTES     = 170
; An icon that has to be unpacked is caught by the beam, unless the showing has ended by this line.
PANEL_LEAD      = 64

        section pinned_fast
; When the showing can begin, so that the beam catches none of it.
earliest_start: ds 2
latest_start:   ds 2
; Those of all its streams.
picture_bytes:  ds 2

; meet_deadline: see that the showing begins early enough for some more of it to be ahead of the beam.
; In:       HL = the bytes before; DE = so many more; A = the first line of those
; Out:      HL = the two together
; Clobbers: AF, BC, DE
        section pinned_code
meet_deadline:
        add  hl,de
        push hl
        ld   d,h
        ld   e,l
        halve 2
        add  hl,de
        halve 1
        ex   de,hl
        ld   c,a
        ld   b,0
        ld   h,b
        ld   l,c
        assert LINE_TIME == 7
        rept 3
        add  hl,hl
        endr
        sbc  hl,bc
        ld   bc,BEAM_BACK
        add  hl,bc
        sbc  hl,de
        ld   de,(latest_start)
        sbc  hl,de
        jp   p,.met
        add  hl,de
        ld   (latest_start),hl
.met:   pop  hl
        ret

DISCOUNTS_RUNS = IS_SPLIT && HAS_FAR_VIEWS
        if   DISCOUNTS_RUNS
; discount_runs: take an eighth off a ring's bytes, if its view is uncontended. Runs are long, and
; when there are enough of them to matter, much of their showing is while the beam is in the border.
; In:       BC = its bytes; DE = a sum that they are in
; Out:      DE
; Clobbers: AF, BC
        section pinned_code
discount_runs:
        ld   a,(view_bank)
        cp   VIEWS_BANK
        ret  nz
        ld   a,c
        rept 3
        srl  b
        rra
        endr
        ld   c,a
        ex   de,hl
        or   a
        sbc  hl,bc
        ex   de,hl
        ret
        endif

; plan_showing: work out when the picture can be shown. The upper band is shown first, so the beam
; need not have left the lower.
; Out:      IY, with the time added
; Clobbers: AF, BC, DE, HL, IX
        section pinned_code
plan_showing:
        charge 1200
        ld   hl,WINDOW_PASSED
        ld   (earliest_start),hl
        ld   hl,BEAM_BACK
        ld   (latest_start),hl
        ld   hl,0
        ld   a,(is_scrolling)
        or   a
        jr   z,.still
        call find_ring
        get_field d, e, RING_BYTES
        if   DISCOUNTS_RUNS
        push de
        endif
        ld   hl,(wipe_bytes)
        add  hl,de
        ex   de,hl
        ld   hl,2 * (WINDOW_PASSED - BAND_PASSED) - UPPER_BYTES / 2
        or   a
        sbc  hl,de
        ld   bc,BAND_PASSED
        jr   c,.early
        halve 1
        add  hl,bc
        ld   b,h
        ld   c,l
.early: ld   (earliest_start),bc
        ld   hl,UPPER_BYTES
        if   DISCOUNTS_RUNS
        pop  bc
        call discount_runs
        endif
        xor  a
        call meet_deadline
        ld   bc,LOWER_BYTES
        add  hl,bc
        ld   bc,(wipe_bytes + 2)
        add  hl,bc
        get_field d, e, RING_FIELDS + RING_BYTES
        if   DISCOUNTS_RUNS
        ld   b,d
        ld   c,e
        call discount_runs
        endif
        ld   a,BAND_LINE
        call meet_deadline
.still: ld   de,(box_bytes)
        ld   a,(highest_box)
        if   IS_SPLIT || IS_PACKED
        cp   PANEL_LEAD
        jr   c,.led
        ld   a,PANEL_LEAD
.led:
        endif
        if   HAS_TUNNELS
        ld   bc,(due_phase)
        inc  c
        dec  c
        jr   z,.untunnelled
        xor  a                      ; the walls are coloured afterwards, from the top
.untunnelled:
        endif
        call meet_deadline
        ld   (picture_bytes),hl
        if   HAS_DARKNESS
        ld   a,(due_light)
        or   a
        ret  z
        ld   hl,WINDOW_PASSED
        ld   (earliest_start),hl
        ld   hl,(latest_start)
        ld   de,-LIGHT_TIME
        add  hl,de
        ld   (latest_start),hl
        endif
        ret

; This ends a picture, with DE the least time since the interrupt.
        section code
show_picture:
        ld   (elapsed),de
        ld   a,255
        ld   (frames),a
        ld   de,(earliest_start)
        call wait_until
        if   HAS_VEIL
        ld   a,(veil)
        or   a
        jp   nz,show_veiled
        endif
        if   HAS_DARKNESS
        call change_light
        endif
        ld   a,(is_scrolling)
        or   a
        jr   z,.boxes
        with_view show_scenery
.boxes: call show_boxes
        ld   a,(has_overflowed)
        or   a
        jr   z,.shown
        call recall_boxes
        with_view lay_out_boxes
        ld   hl,sprite_jobs
        call draw_sprites.again
        jr   .boxes
.shown: call forget_boxes
        if   HAS_TUNNELS
        call colour_tunnel
        endif

        ; The rules begin in the next frame. If its interrupt was missed, only the sum can say so.
.count: ld   hl,(picture_bytes)
        halve 1
        ld   de,(elapsed)
        add  hl,de
        ld   (elapsed),hl
.rest:  ld   de,INTERRUPT_PASSED
        call wait_until
        ld   a,(beam_frame)
        inc  a
        ld   (frames),a
        if   HAS_VEIL
        ld   a,(veil)
        or   a
        jp   nz,leave_picture
        else
        xor  a
        endif
        ld   (next_step+1),a
        jp   leave_picture

; show_scenery: show all of it.
; Clobbers: AF, BC, DE, HL, IX, IY, BC', DE', HL'
        section pinned_code
show_scenery:
        ld   hl,horizons
        ld   de,(UPPER_RING + RING_HEAD) * 256 + BAND_LINE - 1
        ld   bc,upper_link - 1
        ld   a,lo(WIPES)
        call .band
        ld   de,(LOWER_RING + RING_HEAD) * 256 + WINDOW_HEIGHT - 1
        ld   bc,lower_link - 1
        ld   a,lo(WIPES) + 2
.band:  push bc
        push de
        push hl
        ld   c,a
        ld   hl,(wipe_bytes)
        ld   a,h
        or   l
        ld   l,c
        call nz,show_wipes
        pop  hl
        pop  ix
        call show_horizons
        ld   a,ixh
        pop  de
        ld   ixh,d
        push hl
        ld   hl,(view_page - 1)
        inc  h
        ld   l,a
        ld   a,(hl)
        inc  l
        ld   h,(hl)
        ld   l,a
        ld   iy,next_run
        call show_stream
        pop  hl
        ret

; show_wipes: clear each of a band's.
; In:       L = the first one's place in WIPES
; Clobbers: AF, BC, DE, HL
        section pinned_quick
show_wipes:
        ld   h,hi(WIPES)
        ld   c,0                    ; the column
.wipe:  ld   a,(hl)
        or   a
        jr   nz,.clear
.next:  inc  c
        ld   a,l
        add  a,BOX_BYTES
        ld   l,a
        jr   nc,.wipe
        ret
.clear: inc  l
        sub  (hl)
        rra
        ld   b,a
        ld   e,(hl)
        dec  l
        push hl
        if   IS_LEAN
        ld   a,e
        call find_line_address
        add  a,c
        ld   l,a
        else
        ld   d,hi(line_addresses)
        ld   a,(de)
        add  a,c
        ld   l,a
        inc  e
        ld   a,(de)
        ld   h,a
        endif
        ld   de,7 * 256
.pair:  ld   (hl),e
        inc  h
        ld   (hl),e
        inc  h
        ld   a,h
        and  d
        jr   z,.cell
.below: djnz .pair
        pop  hl
        jr   .next
.cell:  ld   a,l
        add  a,COLUMNS
        ld   l,a
        jr   c,.below
        ld   a,h
        sub  8
        ld   h,a
        jr   .below

; Drawing a picture. docs/architecture.md explains the method.
;
; Interrupts are off throughout, as SP reads the images. There is no clock either, so the least
; time that the work can have taken is added up, and nothing is written to the screen until the
; beam must have left the window. All times here are in units of 64 T-states.

; The 128K's timing is the slower, so it is the one to wait for.
WINDOW_PASSED   = (14364 + WINDOW_HEIGHT * 228 + 63) / 64
INTERRUPT_PASSED = (70908 + 36 + 63) / 64
; What every picture takes before it first waits.
LEAST_PREPARATION = 4000 / 64

JOB_BYTES       = 8
; A piece is looked at from this many columns left of the window, to 2 right of it. So a sprite
; is seen to have gone before it is ignored.
WIDEST_PIECE    = 7

        section fast
elapsed:        ds 2
; For copying the sprites to the screen, and the plain pieces.
sprite_work:    ds 2
plain_work:     ds 2
picture_camera: ds 2
minus_camera:   ds 2
first_column:   ds 1
; All the scenery has to be drawn: the camera has moved, or the stage is new.
is_scrolling:   ds 1
is_panning:     ds 1
is_first_picture: ds 1
; 1 while queueing a sprite that is on the screen already, and otherwise 0.
is_at_rest:     ds 1
is_ceiling_boxed: ds 1
saved_sp:       ds 2
image_top:      ds 1
image_height:   ds 1
sprite_jobs_end: ds 2
copy_jobs_end:  ds 2
        section vars
; For each slot, its last sprite's image, x (the low byte) and top, and then that sprite's box:
; left and right columns, top and bottom line pairs.
slots:          ds SLOTS * SLOT_BYTES
; Each list ends with an address of 0. A sprite that is shifted as it is drawn takes two jobs.
        section lists
sprite_jobs:    ds 2 * SLOTS * JOB_BYTES + 2
        section lists
plain_jobs:     ds MOST_PLAIN_PIECES * JOB_BYTES + 2
box_jobs:       ds SLOTS * JOB_BYTES + 2
        section fast, align 32
; For each column, the highest line pair that is in any box.
highest:        ds COLUMNS

; Adds A to a total.
        macro add_time total
        ld   hl,total
        add  a,(hl)
        ld   (hl),a
        jr   nc,.added
        inc  hl
        inc  (hl)
.added:
        endm

; Adds the time for copying `columns` columns of `image_height` lines, and `more`.
        macro add_work total, columns, more
        ld   a,(image_height)
        rrca
        rrca
        and  $3F
        ld   l,a
        ld   h,columns
        ld   a,more
.column:
        add  a,l
        dec  h
        jr   nz,.column
        add_time total
        endm

; wait_until: return when this much time has certainly passed since the interrupt.
; In:       DE = the time
; Clobbers: AF, BC, DE, HL, IY
        routine wait_until
        ld   hl,(elapsed)
        or   a
        sbc  hl,de
        ret  nc
        ld   (elapsed),de
        if   HAS_SOUND
        jp   beep_for
        else
        ld   de,1
.delay: rept 3                      ; 64 T-states a turn
        ld   a,i
        endr
        ld   a,0
        ld   a,0
        add  hl,de
        jr   nc,.delay
        ret
        endif

; begin_picture: wait for the interrupt, and queue the scenery that needs a mask.
; Clobbers: AF, BC, DE, HL, IY
        routine begin_picture
        ld   de,(begin_picture_camera)
        ld   a,(picture_camera)
        sub  e
        ld   c,a
        ld   hl,is_stage_new
        or   (hl)
        ld   (is_scrolling),a
        ld   a,(hl)
        ld   (hl),0
        or   a
        ld   b,a
        jr   z,.noted
        ld   c,0
.noted: ld   (is_panning),bc
        assert is_first_picture == is_panning + 1
        signal BEACON_WAIT
        ld   a,(deadline)
        ld   b,a
        call nz,wait_for_frames
        wait_for_interrupt
        di
        signal BEACON_WAKE
        if   HAS_SOUND
        ld   de,(begin_picture_camera)
        endif
        ld   (picture_camera),de
        ld   hl,(begin_picture_actors)
        ld   h,0
        ld   b,h
        ld   c,l
        add  hl,hl                  ; the engine takes at least 320 T-states over each
        add  hl,hl
        add  hl,bc
        ld   (elapsed),hl
        ld   hl,0
        ld   (sprite_work),hl
        ld   (plain_work),hl
        or   a
        sbc  hl,de
        ld   (minus_camera),hl
        call column_of
        sub  WIDEST_PIECE
        ld   (first_column),a
        ld   hl,sprite_jobs
        ld   (sprite_jobs_end),hl
        ld   hl,box_jobs
        ld   (copy_jobs_end),hl
        ld   (saved_sp),sp
        ld   sp,highest + COLUMNS
        ld   hl,$FFFF
        rept COLUMNS / 2
        push hl
        endr
        ld   sp,(saved_sp)

        ld   hl,sprite_pieces
.piece: call next_piece
        ret  z
        push hl
        ld   h,b
        ld   l,c
        call queue_sprite
        pop  hl
        jr   .piece

        macro end_jobs pointer
        ld   hl,(pointer)
        inc  hl
        ld   (hl),0
        endm

        macro horizon where, strip, line
        ld   d,hi(BUFFER) + (strip) * 4
        if   where == TO_BUFFER
        ld   e,line
        call horizon_to_buffer
        else
        ld   bc,SCREEN + ((line) & $C0) * 32 + ((line) & 7) * 256 + ((line) & $38) * 4
        call horizon_to_screen
        endif
        endm
TO_BUFFER = 0
TO_SCREEN = 1

; draw_stage: finish the buffer, and put what has changed on the screen.
; Clobbers: AF, BC, DE, HL, IY, BC', DE', HL'
        routine draw_stage
        end_jobs sprite_jobs_end
        end_jobs copy_jobs_end
        ld   hl,plain_jobs
        ld   (copy_jobs_end),hl
        ld   hl,plain_pieces
.piece: call next_piece
        jr   z,.listed
        push hl
        ld   h,b
        ld   l,c
        call place_image
        jr   nc,.next
        call queue_plain
        ld   a,750 / 64
        add_time elapsed
.next:  pop  hl
        jr   .piece
.listed:
        end_jobs copy_jobs_end
        ld   a,(is_ceiling_boxed)
        or   a
        jr   z,.floor
        xor  a
        ld   (is_ceiling_boxed),a
        horizon TO_BUFFER, CEILING_STRIP, CEILING_LINE
.floor: horizon TO_BUFFER, FLOOR_STRIP, FLOOR_LINE - 2
        horizon TO_BUFFER, FLOOR_STRIP + 1, FLOOR_LINE - 1
        call draw_sprites

        ld   hl,(sprite_work)       ; clearing and drawing take 2.5 times as long as copying
        ld   d,h
        ld   e,l
        srl  d
        rr   e
        add  hl,hl
        add  hl,de
        ld   de,(elapsed)
        add  hl,de
        ld   de,LEAST_PREPARATION
        add  hl,de
        ld   (elapsed),hl
        ld   de,WINDOW_PASSED
        call wait_until
        if   HAS_DARKNESS
        call change_light
        endif
        ld   a,(is_scrolling)
        or   a
        jr   z,.copy
        ld   a,4 * 600 / 64
        add_time elapsed
        horizon TO_SCREEN, CEILING_STRIP, CEILING_LINE
        horizon TO_SCREEN, FLOOR_STRIP, FLOOR_LINE - 2
        horizon TO_SCREEN, FLOOR_STRIP + 1, FLOOR_LINE - 1
        horizon TO_SCREEN, FRONT_STRIP, FRONT_LINE
.copy:  ld   hl,plain_jobs
        call copy_rectangles
        ld   hl,box_jobs
        call copy_rectangles
        if   HAS_TUNNELS
        call colour_tunnel
        endif

        ; Interrupts must stay off until the next has been missed for certain. By then the beam
        ; has passed the panel too.
        ld   hl,(elapsed)
        ld   de,(sprite_work)
        add  hl,de
        ld   de,(plain_work)
        add  hl,de
        ld   (elapsed),hl
        ld   de,INTERRUPT_PASSED
        jp   wait_until

; end_picture: let interrupts in again. A stage's first picture is its heaviest, so the next tick
; gets a frame of its own to start in.
; Clobbers: AF
        routine end_picture
        ei
        ld   a,(is_first_picture)
        or   a
        ret  z
        halt
        ret

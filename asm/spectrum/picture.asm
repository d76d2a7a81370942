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
; The area of all the boxes, in pairs of bytes, and the time for copying the plain pieces.
boxed_pairs:    ds 2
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
; Its second byte says so.
is_ceiling_boxed: ds 2
saved_sp:       ds 2
image_top:      ds 1
image_height:   ds 1
sprite_jobs_end: ds 2
copy_jobs_end:  ds 2
; No sprite has this for its top.
NOT_AT_REST     = 255
        section vars, align SLOT_BYTES
; For each slot, its last sprite's box: left and right columns, top and bottom line pairs. Then
; that sprite's top, x (the low byte) and image.
slots:          ds SLOTS * SLOT_BYTES
; A sprite that is shifted as it is drawn takes two jobs.
        section lists
sprite_jobs:    ds 2 * SLOTS * JOB_BYTES + 6
        section lists
plain_jobs:     ds MOST_PLAIN_PIECES * JOB_BYTES + 2
box_jobs:       ds SLOTS * JOB_BYTES + 2
        section fast, align 32
; For each column, the highest line pair that is in any box.
highest:        ds COLUMNS

; wait_until: return when this much time has certainly passed since the interrupt, or at the next.
; In:       DE = the time; frames = 255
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
.delay: inc  hl                     ; 64 T-states a turn
        rept 3
        inc  bc
        endr
        ld   b,0
        ld   a,(frames)
        and  h
        rla
        jr   c,.delay
        ret
        endif

; allow_for_objects: put a new stage's deadline off, by the time that its objects may have taken.
; Out:      NZ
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
        call allow_for_objects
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
        ld   (boxed_pairs),hl
        ld   (plain_work),hl
        ld   (is_ceiling_boxed),hl
        xor  a
        ld   (is_at_rest),a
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
        call queue_sprite
        pop  hl
        jr   .piece

; Shifts HL right.
        macro halve times
        ld   a,l
        rept times
        srl  h
        rra
        endr
        ld   l,a
        endm

; add_time: add to the time that has certainly passed.
; In:       HL = the time
; Clobbers: F, DE, HL
        routine add_time
        ld   de,(elapsed)
        add  hl,de
        ld   (elapsed),hl
        ret

        macro end_copy_jobs
        ld   hl,(copy_jobs_end)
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
; Clobbers: AF, BC, DE, HL, IY, AF', BC', DE', HL'
        section quick
draw_stage:
        ld   hl,frames
        ld   a,(hl)
        push af
        ld   (hl),255
        end_copy_jobs
        ld   de,-box_jobs - 1
        add  hl,de
        push hl                     ; each byte of a job stands for at least 2 units so far
        ld   de,(sprite_jobs_end)
        add  hl,de
        ld   de,LEAST_PREPARATION / 2 - sprite_jobs
        add  hl,de
        add  hl,hl
        call add_time
        ld   hl,(sprite_jobs_end)
        ld   de,5
        add  hl,de
        ld   (hl),END_OF_JOBS
        ld   hl,plain_jobs
        ld   (copy_jobs_end),hl
        ld   iy,0                   ; the time that the plain pieces take
        ld   hl,plain_pieces
.piece: call next_piece
        jr   z,.listed
        push hl
        call queue_plain
        pop  hl
        ld   de,680 / 64
        add  iy,de
        jp   .piece
.listed:
        end_copy_jobs
        ld   de,-plain_jobs - 1
        add  hl,de
        push hl
        push iy
        pop  de
        add  hl,de
        call add_time
        ld   a,(is_ceiling_boxed+1)
        or   a
        jr   z,.floor
        horizon TO_BUFFER, CEILING_STRIP, CEILING_LINE
.floor: horizon TO_BUFFER, FLOOR_STRIP, FLOOR_LINE - 2
        horizon TO_BUFFER, FLOOR_STRIP + 1, FLOOR_LINE - 1
        call draw_sprites           ; a byte of an image takes 18 T-states, and clearing a pair 11
        halve 2
        ld   d,h
        ld   e,l
        ld   hl,(boxed_pairs)
        add  hl,de
        halve 3
        add  hl,de
        call add_time
        ld   de,WINDOW_PASSED
        call wait_until
        if   HAS_DARKNESS
        call change_light
        endif
        ld   a,(is_scrolling)
        or   a
        jr   z,.copy
        ld   hl,4 * 600 / 64
        call add_time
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

        ; The rules begin in the second frame, when the beam has passed the panel too. If its
        ; interrupt has been missed, only the sum can say so.
        pop  hl
        pop  de
        add  hl,de                  ; a byte of a copy job stands for half a unit, as does a pair
        ld   de,(boxed_pairs)
        add  hl,de
        halve 1
        ld   de,(plain_work)
        add  hl,de
        call add_time
        ld   de,INTERRUPT_PASSED
        ei
        call wait_until
        pop  af
        ld   (frames),a
        ret

; end_picture: a stage's first picture is its heaviest, so give the next tick a frame of its own to
; start in.
; Clobbers: AF
        routine end_picture
        ld   a,(is_first_picture)
        or   a
        ret  z
        halt
        ret

; Drawing a picture. docs/architecture.md explains the method.
;
; Interrupts are off throughout, as SP reads the images. There is no clock either, so each piece
; of work adds the least that it can have taken to `elapsed`, and nothing is written to the screen
; until the beam must have passed. All times here are in units of 16 T-states.

; The 128K's timing is the slower, so it is the one to wait for.
TOP_BORDER      = (14364 + 15) / 16
LINE_T_STATES   = 228
FRAME_TIME      = (70908 + 36 + 15) / 16

SPRITE_JOB_BYTES = 7
COPY_JOB_BYTES  = 7

        section fast
elapsed:        ds 2
picture_camera:   ds 2
minus_camera:   ds 2
saved_sp:       ds 2
image_top:      ds 1
image_height:   ds 1
sprite_jobs_end: ds 2
copy_jobs_end:  ds 2
        section vars
; For each slot, where its sprite last was: left and right columns, top and bottom line pairs.
boxes:          ds SLOTS * BOX_BYTES
; A sprite that is shifted as it is drawn takes two.
sprite_jobs:    ds 2 * SLOTS * SPRITE_JOB_BYTES
; The plain pieces' come first, as they are higher on the screen.
copy_jobs:      ds MOST_PLAIN_PIECES * COPY_JOB_BYTES
box_jobs:       ds SLOTS * COPY_JOB_BYTES
        section fast, align 32
; For each column, the highest line pair that is in any box.
highest:        ds COLUMNS

        macro spend_fixed t_states
        ld   hl,(elapsed)
        ld   bc,(t_states) / 16
        add  hl,bc
        ld   (elapsed),hl
        endm

; spend: note the time taken by some columns.
; In:       A = for each column; B = columns; C = once
; Clobbers: F, B, DE, HL
        routine spend
        ld   hl,(elapsed)
        ld   d,0
        ld   e,c
        add  hl,de
        ld   e,a
.column:
        add  hl,de
        djnz .column
        ld   (elapsed),hl
        ret

; wait_until: return when this much time has certainly passed since the interrupt.
; In:       DE = the time
; Clobbers: AF, DE, HL
        routine wait_until
        ld   hl,(elapsed)
        or   a
        sbc  hl,de
        ret  nc
        ld   (elapsed),de
        ld   de,2
.delay: add  hl,de                  ; 32 T-states a turn
        ld   a,i
        jr   nc,.delay
        ret

        macro wait_for_line line
        ld   de,TOP_BORDER + ((line) * LINE_T_STATES + 15) / 16
        call wait_until
        endm

; begin_picture: wait for the interrupt, and queue the scenery that needs a mask.
; Clobbers: AF, BC, DE, HL, IY
        routine begin_picture
        signal BEACON_WAIT
        ld   hl,is_stage_new
        ld   a,(hl)
        ld   (hl),0
        or   a
        ld   a,(deadline)
        ld   b,a
        call nz,wait_for_frames
        halt
        di
        signal BEACON_WAKE
        ld   de,(begin_picture_camera)
        ld   (picture_camera),de
        ld   hl,0
        ld   (elapsed),hl
        or   a
        sbc  hl,de
        ld   (minus_camera),hl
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
        ld   a,ACTORS
.piece: ld   b,a
        call read_piece
        ret  z
        push bc
        push hl
        push iy
        pop  hl
        ld   a,b
        call queue_sprite
        pop  hl
        pop  af
        inc  a
        jr   .piece

; read_piece: take the next entry from a list of scenery.
; In:       HL = the entry
; Out:      Z at the end; or IY = image, DE = x, HL = the next entry
; Writes:   image_top
; Clobbers: AF
        routine read_piece
        ld   a,(hl)
        ld   iyl,a
        inc  hl
        ld   a,(hl)
        or   a
        ret  z
        ld   iyh,a
        inc  hl
        ld   e,(hl)
        inc  hl
        ld   d,(hl)
        inc  hl
        ld   a,(hl)
        inc  hl
        ld   (image_top),a
        ret

; place_image: find which columns an image covers, and the copy that is shifted to suit.
; In:       HL = image; DE = x
; Out:      carry if any is in view; then B = first column, perhaps negative, E = columns,
;           HL = bytes, C = 0 or else the shift that those still need
; Writes:   image_height
; Clobbers: AF, D
        routine place_image
        ex   de,hl
        ld   bc,(minus_camera)
        add  hl,bc
        ld   a,l
        and  6
        ld   c,a
        ld   a,l
        rept 3
        sra  h
        rra
        endr
        ld   b,a
        ex   de,hl
        ld   a,(hl)
        add  a,c
        add  a,7
        rept 3
        rrca
        endr
        and  31
        ld   e,a
        add  a,COLUMNS - 1
        ld   d,a
        ld   a,b
        add  a,e
        dec  a
        cp   d
        ret  nc
        inc  hl
        ld   a,(hl)
        ld   (image_height),a
        ld   a,c
        or   a
        jr   z,.own
        push hl
        add  a,l
        ld   l,a
        adc  a,h
        sub  l
        ld   h,a
        ld   a,(hl)
        or   a
        jr   z,.no_copy
        dec  hl
        ld   l,(hl)
        ld   h,a
        pop  af
        ld   c,0
        scf
        ret
.no_copy:
        pop  hl
.own:   ld   a,l
        add  a,IMAGE_BYTES - 1
        ld   l,a
        adc  a,h
        sub  l
        ld   h,a
        scf
        ret

; clip: drop the columns that are outside the window.
; In:       B = first column, up to COLUMNS; E = columns; HL = bytes; D = bytes in a column
; Out:      B, E, HL; Z if none is left
; Clobbers: AF
        routine clip
.left:  bit  7,b
        jr   z,.right
        ld   a,l
        add  a,d
        ld   l,a
        adc  a,h
        sub  l
        ld   h,a
        inc  b
        dec  e
        jr   nz,.left
        ret
.right: ld   a,COLUMNS
        sub  b
        ret  z
        cp   e
        jr   nc,.whole
        ld   e,a
.whole: or   a
        ret

; put_sprite: see machine.og.
; Clobbers: AF, BC, DE, HL
        routine put_sprite
        spend_fixed 600             ; the engine's share of the work, at its least
        ld   a,(put_sprite_top)
        ld   (image_top),a
        ld   hl,(put_sprite_pose)
        add  hl,hl
        ld   de,poses
        add  hl,de
        ld   a,(hl)
        inc  hl
        ld   h,(hl)
        ld   l,a
        ld   de,(put_sprite_left)
        ld   a,(put_sprite_slot)
; queue_sprite: note how to draw a sprite, and clear the box round its old and new places.
; In:       HL = image, or 0; DE = x; A = slot; image_top
; Clobbers: AF, BC, DE, HL
queue_sprite:
        push af
        ld   a,h
        or   a
        call nz,place_image
        jr   c,.in_view
        ld   bc,$FF00
        ld   d,b
        ld   e,c
        jr   .box
.in_view:
        ld   a,(image_height)
        add  a,a
        ld   d,a
        ld   a,c
        or   a
        jr   z,.ready
        push bc
        push de
        dec  e
        add  a,hi(shift_tables) - 2
        ld   c,a
        push bc
        push de
        push hl
        call queue_pass
        pop  hl
        pop  de
        pop  bc
        inc  b
        inc  c
        call queue_pass
        pop  de
        pop  bc
        call clip
        jr   .clipped
.ready: call queue_pass
.clipped:
        ld   a,b
        add  a,e
        ld   c,a
        ld   a,(image_top)
        ld   e,a
        rra                         ; the sum above left no carry
        srl  d
        ld   l,d
        ld   d,a
        ld   a,e
        add  a,l
        inc  a
        rra
        ld   e,a
.box:   pop  af
        add  a,a
        ld   l,a
        ld   h,0
        add  hl,hl
        ld   a,l
        add  a,lo(boxes)
        ld   l,a
        ld   a,h
        adc  a,hi(boxes)
        ld   h,a

        macro widen edge, keep_if
        ld   a,(hl)
        ld   (hl),edge
        inc  hl
        cp   edge
        jr   keep_if,.kept
        ld   edge,a
.kept:
        endm
        widen b, nc
        widen c, c
        widen d, nc
        widen e, c
        ld   a,c
        sub  b
        ret  c
        ld   c,a
        ld   a,b
        add  a,hi(BUFFER)
        ld   h,a
        ld   a,d
        add  a,a
        ld   l,a
        xor  a
        call queue_copy
        jp   clear_box

; queue_pass: clip some columns of a sprite, and queue what is left.
; In:       as for clip; C = the page of a shift table, or 0
; Out:      B, E
; Clobbers: AF, HL
        routine queue_pass
        call clip
        ret  z
        push de
        ld   a,e
        ex   de,hl
        ld   hl,(sprite_jobs_end)
        ld   (hl),e
        inc  hl
        ld   (hl),d
        inc  hl
        ld   (hl),a
        inc  hl
        ld   (hl),b
        inc  hl
        ld   (hl),c
        inc  hl
        ld   de,(image_top)
        assert image_height == image_top + 1
        ld   (hl),e
        inc  hl
        ld   (hl),d
        inc  hl
        ld   (sprite_jobs_end),hl
        pop  de
        ret

; queue_copy: note a rectangle that is to go to the screen.
; In:       HL = its bytes; A = from one column to the next, with 0 for 256; B = first column;
;           C = columns; D, E = top and bottom line pairs
; Clobbers: HL
        routine queue_copy
        push de
        ex   de,hl
        ld   hl,(copy_jobs_end)
        ld   (hl),e
        inc  hl
        ld   (hl),d
        inc  hl
        pop  de
        ld   (hl),a
        inc  hl
        ld   (hl),b
        inc  hl
        ld   (hl),c
        inc  hl
        ld   (hl),d
        inc  hl
        ld   (hl),e
        inc  hl
        ld   (copy_jobs_end),hl
        ret

; draw_stage: finish the buffer, and put what has changed on the screen.
; Clobbers: AF, BC, DE, HL, IY, BC', DE', HL'
        routine draw_stage
        ld   hl,(copy_jobs_end)
        push hl
        ld   hl,copy_jobs
        ld   (copy_jobs_end),hl
        ld   hl,plain_pieces
.piece: call read_piece
        jr   z,.horizons
        push hl
        spend_fixed 400
        push iy
        pop  hl
        call place_image
        call c,queue_plain
        pop  hl
        jr   .piece
.horizons:
        ld   de,CEILING_STRIP * 4 * 256 + CEILING_LINE
        call horizon_to_buffer
        ld   de,FLOOR_STRIP * 4 * 256 + FLOOR_LINE - 2
        call horizon_to_buffer
        ld   de,(FLOOR_STRIP + 1) * 4 * 256 + FLOOR_LINE - 1
        call horizon_to_buffer
        ld   de,FRONT_STRIP * 4 * 256 + FRONT_LINE
        call horizon_to_buffer
        call draw_sprites

        ld   hl,copy_jobs
        ld   de,(copy_jobs_end)
        call copy_rectangles
        macro show_horizon line
        ld   de,SCREEN + ((line) & $C0) * 32 + ((line) & 7) * 256 + ((line) & $38) * 4
        ld   l,line
        call line_to_screen
        endm
        wait_for_line FLOOR_LINE
        show_horizon CEILING_LINE
        show_horizon FLOOR_LINE - 2
        show_horizon FLOOR_LINE - 1
        ld   hl,box_jobs
        pop  de
        call copy_rectangles
        wait_for_line FRONT_LINE + 1
        show_horizon FRONT_LINE
        wait_for_line 192
        ret

; queue_plain: send a piece of scenery straight to the screen, unless a box may overlap it. Then
; it goes by way of the buffer, so that the screen never shows it without the sprite.
; In:       as place_image leaves them
; Clobbers: AF, BC, DE, HL
        routine queue_plain
        ld   a,(image_height)
        ld   d,a
        call clip
        ld   c,e
        ld   a,(image_top)
        rra                         ; clip left no carry
        ld   e,d
        ld   d,a
        srl  e
        add  a,e
        ld   e,a
        push hl
        push bc
        ld   a,b
        add  a,lo(highest)
        ld   l,a
        ld   h,hi(highest)
        ld   a,e
        dec  a
.column:
        cp   (hl)
        jr   nc,.overlapped
        inc  l
        dec  c
        jr   nz,.column
        pop  bc
        pop  hl
        ld   a,(image_height)
        jp   queue_copy
.overlapped:
        pop  bc
        ld   a,b
        add  a,hi(BUFFER)
        ld   h,a
        ld   a,(image_top)
        ld   l,a
        push hl
        xor  a
        call queue_copy
        pop  de
        pop  hl
        jp   plain_to_buffer

; end_picture: let interrupts in again, but only once the next has been missed for certain.
; Clobbers: AF, DE, HL
        routine end_picture
        ld   de,FRAME_TIME
        call wait_until
        ei
        ret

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
is_scrolling:   ds 1
is_ceiling_boxed: ds 1
saved_sp:       ds 2
image_top:      ds 1
image_height:   ds 1
sprite_jobs_end: ds 2
copy_jobs_end:  ds 2
        section vars
; For each slot, where its sprite last was: left and right columns, top and bottom line pairs.
boxes:          ds SLOTS * BOX_BYTES
; Each list ends with an address of 0. A sprite that is shifted as it is drawn takes two jobs.
        section vars
sprite_jobs:    ds 2 * SLOTS * JOB_BYTES + 2
        section vars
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
; Clobbers: AF, DE, HL
        routine wait_until
        ld   hl,(elapsed)
        or   a
        sbc  hl,de
        ret  nc
        ld   (elapsed),de
        ld   de,1
.delay: rept 3                      ; 64 T-states a turn
        ld   a,i
        endr
        ld   a,0
        ld   a,0
        add  hl,de
        jr   nc,.delay
        ret

; begin_picture: wait for the interrupt, and queue the scenery that needs a mask.
; Clobbers: AF, BC, DE, HL
        routine begin_picture
        ld   de,(begin_picture_camera)
        ld   a,(picture_camera)
        sub  e
        ld   hl,is_stage_new
        or   (hl)
        ld   (is_scrolling),a
        ld   a,(hl)
        ld   (hl),0
        or   a
        signal BEACON_WAIT
        ld   a,(deadline)
        ld   b,a
        call nz,wait_for_frames
        halt
        di
        signal BEACON_WAKE
        ld   (picture_camera),de
        ld   hl,(begin_picture_slots)
        ld   h,0
        ld   b,h
        ld   c,l
        add  hl,hl                  ; the engine takes at least 384 T-states over each
        add  hl,bc
        add  hl,hl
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

; column_of: find the stage's column that an x is in.
; In:       DE = x
; Out:      A, which may be negative
; Clobbers: F, DE
        routine column_of
        ld   a,e
        rept 3
        srl  d
        rra
        endr
        ret

; next_piece: find the next entry in a list of scenery that is in or near the window.
; In:       HL = where to look from
; Out:      Z at the end; or A = slot, BC = image, DE = x, HL = the next entry
; Writes:   image_top
; Clobbers: F
        routine next_piece
        ld   a,(first_column)
        ld   c,a
        ld   de,PIECE_BYTES
.look:  ld   a,(hl)
        cp   END_OF_PIECES
        ret  z
        sub  c
        cp   WIDEST_PIECE + COLUMNS + 2
        jr   c,.near
        add  hl,de
        jr   .look
.near:  inc  hl
        ld   c,(hl)
        inc  hl
        ld   b,(hl)
        inc  hl
        ld   e,(hl)
        inc  hl
        ld   d,(hl)
        inc  hl
        ld   a,(hl)
        ld   (image_top),a
        inc  hl
        ld   a,(hl)
        inc  hl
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
        and  15
        ld   e,a
        add  a,COLUMNS - 1
        ld   d,a
        ld   a,b
        add  a,e
        dec  a
        cp   d
        ret  nc
        ld   d,(hl)
        inc  hl
        ld   a,(hl)
        ld   (image_height),a
        inc  hl
        ld   a,c
        or   a
        scf
        ret  z
        bit  HAS_COPIES,d
        ret  z
        cpl                         ; back past the header, to the copy's address
        dec  a
        add  a,l
        ld   l,a
        jr   c,.same_page
        dec  h
.same_page:
        ld   a,(hl)
        inc  hl
        ld   h,(hl)
        ld   l,a
        ld   c,0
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
        ld   a,800 / 64             ; with the engine's share
        add_time elapsed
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
        ld   a,e                    ; the second pass takes time too
        sub  2
        jr   c,.clipped
        jr   z,.clipped
        add  a,a
        add  a,a
        ld   c,a
        add_work elapsed, c, 8
        jr   .clipped
.ready: call queue_pass
.clipped:
        add_work sprite_work, e, 11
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
        ld   l,a
        ld   h,0
        add  hl,hl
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
        ex   de,hl
        ld   a,l
        ld   hl,(sprite_jobs_end)
        macro put register
        ld   (hl),register
        inc  hl
        endm
        put  e
        put  d
        put  a
        put  c
        ld   de,(image_top)
        assert image_height == image_top + 1
        put  e
        ld   a,b
        add  a,hi(BUFFER)
        put  a
        inc  hl
        put  d
        ld   (sprite_jobs_end),hl
        pop  de
        ret

; queue_copy: note a rectangle that is to go to the screen.
; In:       HL = its bytes; A = from one column to the next, with 0 for 256; B = first column;
;           C = columns; D, E = top and bottom line pairs
; Clobbers: AF, HL
        routine queue_copy
        push de
        ex   de,hl
        ld   hl,(copy_jobs_end)
        put  e
        put  d
        pop  de
        put  a
        cp   1
        sbc  a,a
        and  1
        put  a
        put  b
        put  c
        put  e
        put  d
        ld   (copy_jobs_end),hl
        ret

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
; Clobbers: AF, BC, DE, HL, BC', DE', HL'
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
        ld   a,(is_scrolling)
        or   a
        jr   z,.unchanged
        add_work plain_work, c, 8
        pop  hl
        ld   a,(image_height)
        jp   queue_copy
.unchanged:
        pop  hl
        ret
.overlapped:
        pop  bc
        add_work elapsed, c, 9
        add_work plain_work, c, 8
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

; end_picture: let interrupts in again.
        routine end_picture
        ei
        ret

; Clips each sprite and piece of scenery, and lists the work of drawing it.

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

; restack: see machine.og. No image is in page 0, so the sprite will not be taken to be at rest.
; Clobbers: F, BC, HL
        routine restack
        ld   hl,(restack_slot)
        ld   h,0
        rept 3
        add  hl,hl
        endr
        ld   bc,slots + 1
        add  hl,bc
        ld   (hl),0
        ret

; put_sprite: see machine.og.
; Clobbers: AF, BC, DE, HL
        routine put_sprite
        ld   a,600 / 64             ; with the engine's share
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
; queue_sprite: note how to draw a sprite. Unless it is at rest, clear the box round its old and
; new places.
; In:       HL = image, or 0; DE = x; A = slot; image_top
; Clobbers: AF, BC, DE, HL
queue_sprite:
        push de
        ex   de,hl
        ld   l,a
        ld   h,0
        assert SLOT_BYTES == 8
        rept 3
        add  hl,hl
        endr
        ld   bc,slots
        add  hl,bc
        ld   a,(is_panning)
        or   a
        jr   z,.still
        xor  a                      ; it has moved, and is taken to have on the next tick too
        rept 2
        ld   (hl),a
        inc  hl
        endr
        inc  hl
        inc  hl
        jr   .compared
.still:
        macro compare_and_keep value
        ld   b,a
        ld   a,(hl)
        ld   (hl),value
        inc  hl
        xor  value
        or   b
        endm
        compare_and_keep e
        compare_and_keep d
        pop  bc
        push bc
        compare_and_keep c
        ld   bc,(image_top)
        compare_and_keep c
        sub  1
        sbc  a,a
        and  1
.compared:
        ld   (is_at_rest),a
        ex   (sp),hl
        ex   de,hl
        ld   a,h
        or   a
        call nz,place_image
        jr   c,.in_view
        ld   bc,$FF00
        ld   d,b
        ld   e,c
        jq   .box
.in_view:
        push hl
        ld   a,1000 / 64            ; from here to drawing it, even at rest
        add_time elapsed
        pop  hl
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
        ld   a,(is_at_rest)
        or   a
        jr   nz,.clipped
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
        ld   a,(is_at_rest)
        or   a
        jr   z,.moved
        pop  hl
        ret
.moved:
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
.box:   pop  hl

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
        ld   a,(is_at_rest)
        put  a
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
        add_work elapsed, c, 7
        ld   a,b
        add  a,hi(BUFFER)
        ld   h,a
        ld   a,(image_top)
        ld   l,a
        push hl
        ld   a,(is_scrolling)
        or   a
        jr   z,.draw                ; the boxes cover all that has changed
        xor  a
        call queue_copy
        add_work plain_work, c, 8
.draw:  pop  de
        pop  hl
        jp   plain_to_buffer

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
; Out:      Z at the end; or A = slot, DE = image, BC = x, HL = the next entry
; Writes:   image_top
; Clobbers: F
        routine next_piece
        ld   a,(first_column)
        ld   c,a
        ld   de,PIECE_BYTES
        db   $FE                    ; `cp n`, to skip the next
.far:   add  hl,de
        ld   a,(hl)
        sub  c
        cp   WIDEST_PIECE + COLUMNS + 2
        jr   c,.near
        ld   a,(hl)
        cp   END_OF_PIECES
        jp   nz,.far
        ret
.near:  inc  hl
        ld   e,(hl)
        inc  hl
        ld   d,(hl)
        inc  hl
        ld   c,(hl)
        inc  hl
        ld   b,(hl)
        inc  hl
        ld   a,(hl)
        ld   (image_top),a
        inc  hl
        ld   a,(hl)
        inc  hl
        ret
        assert END_OF_PIECES >= WIDEST_STAGE / 8 + 2

; place_image: find which columns an image covers, and the copy that is shifted to suit.
; In:       DE = image; BC = x
; Out:      B = first column, perhaps negative; C = columns; HL = bytes; A = the shift that those
;           still need, with Z if it is 0
; Writes:   image_height
; Clobbers: F, DE
        routine place_image
        ld   hl,(minus_camera)
        add  hl,bc
        ld   a,l
        xor  h
        and  $F8
        xor  h
        rept 3
        rrca
        endr
        ld   b,a
        ld   a,l
        and  6
        ex   de,hl
        ld   e,a
        ld   d,(hl)
        add  a,d
        add  a,7
        rept 3
        rrca
        endr
        and  15
        ld   c,a
        inc  hl
        ld   a,(hl)
        ld   (image_height),a
        inc  hl
        ld   a,e
        or   a
        ret  z
        assert HAS_COPIES == 7
        rl   d
        jr   nc,.lacking
        cpl                         ; back past the header, to the copy's address
        dec  a
        ld   e,a
        ld   d,-1
        add  hl,de
        ld   a,(hl)
        inc  hl
        ld   h,(hl)
        ld   l,a
        xor  a
.lacking:
        or   a
        ret

; Sets the carry unless all of C columns from B are in the window.
        macro test_edges
        ld   a,COLUMNS
        sub  c
        cp   b
        endm

; clip_sprite: as clip, for a sprite.
; Out:      B, C, HL; Z if none is left
; Clobbers: AF, D
        routine clip_sprite
        ld   a,(image_height)
        add  a,a
; clip: drop the columns that are outside the window.
; In:       B = first column; C = columns; HL = bytes; A = bytes in a column
; Out:      B, C, HL; Z if none is left
; Clobbers: AF, D
clip:   ld   d,a
.left:  bit  7,b
        jr   z,.right
        ld   a,l
        add  a,d
        ld   l,a
        adc  a,h
        sub  l
        ld   h,a
        inc  b
        dec  c
        jr   nz,.left
        ret
.right: ld   a,COLUMNS
        sub  b
        jr   nc,.starts
        xor  a
.starts:
        cp   c
        jr   nc,.whole
        ld   c,a
.whole: or   a
        ret

; Puts the address of slot A in HL.
        macro find_slot
        assert SLOT_BYTES == 8
        add  a,lo(slots / 8)
        ld   l,a
        adc  a,hi(slots / 8)
        sub  l
        ld   h,a
        rept 3
        add  hl,hl
        endr
        endm

; restack: see machine.og.
; Clobbers: AF, HL
        routine restack
        ld   a,(restack_slot)
        find_slot
        set  2,l
        ld   (hl),NOT_AT_REST
        ret

        macro put register
        ld   (hl),register
        inc  hl
        endm

; put_sprite: see machine.og.
; Clobbers: AF, BC, DE, HL
        section quick
put_sprite:
        ld   a,(put_sprite_top)
        ld   (image_top),a
        ld   hl,(put_sprite_pose)
        add  hl,hl
        ld   de,poses
        add  hl,de
        ld   e,(hl)
        inc  hl
        ld   d,(hl)
        ld   bc,(put_sprite_left)
        ld   a,(put_sprite_slot)
; queue_sprite: note how to draw a sprite. Unless it is at rest, clear the box round its old and
; new places.
; In:       DE = image, or 0; BC = x; A = slot; image_top
; Clobbers: AF, BC, DE, HL
queue_sprite:
        find_slot
        push hl
        set  2,l
        ld   a,(is_panning)
        or   a
        jr   z,.still
        ld   (hl),NOT_AT_REST
.moved: inc  d
        dec  d
        jr   z,.gone
        call place_image
        jr   nz,.unshifted
        test_edges
        jr   c,.at_edge
.whole: ex   de,hl
        ld   hl,(sprite_jobs_end)
        put  e
        put  d
        ld   de,(image_top)
        assert image_height == image_top + 1
        put  e
        put  c
        ld   a,b
        add  a,hi(BUFFER)
        put  a
        put  d
        ld   (sprite_jobs_end),hl
.placed:
        ld   a,b
        add  a,c
        ld   c,a
        ld   a,e
        add  a,d
        inc  a
        rra
        ld   d,e
        srl  d
        ld   e,a
        jp   box_sprite

.at_edge:
        call clip_sprite
        jr   nz,.whole
.gone:  ld   bc,$FF00
        ld   d,b
        ld   e,c
        jp   box_sprite
.unshifted:
        call queue_slowly
        jr   z,.gone
        ld   a,(image_height)       ; two passes take longer than their bytes alone would say
        rrca
        rrca
        and  $3F
        ld   hl,elapsed
        dec  c
        call nz,add_columns
        inc  c
        ld   de,(image_top)
        jr   .placed

.still: ld   a,(image_top)
        push bc
        ld   b,a
        xor  (hl)
        ld   (hl),b
        macro compare_and_keep value
        inc  l
        ld   b,a
        ld   a,(hl)
        ld   (hl),value
        xor  value
        or   b
        endm
        compare_and_keep c
        compare_and_keep e
        compare_and_keep d
        pop  bc
        jr   nz,.moved
        pop  hl
        or   d
        ret  z
        ld   hl,is_at_rest
        inc  (hl)
        call place_image
        call queue_slowly
        ld   hl,is_at_rest
        dec  (hl)
        ret

; queue_slowly: queue a sprite that is at rest, or has to be shifted as it is drawn.
; In:       as place_image leaves them; is_at_rest
; Out:      B, C, as clip leaves them, and its Z
; Clobbers: AF, DE, HL
        routine queue_slowly
        ld   e,a
        or   a
        jq   z,queue_pass
        push bc
        dec  c
        add  a,hi(shift_tables) - 2
        ld   e,a
        push bc
        push de
        push hl
        call queue_pass
        pop  hl
        pop  de
        pop  bc
        inc  b
        inc  e
        call queue_pass
        pop  bc
        jq   clip_sprite

; queue_pass: clip some columns of a sprite, and queue what is left as a long job.
; In:       as for clip_sprite; E = the page of a shift table, or 0
; Out:      B, C, and clip's Z
; Clobbers: AF, DE, HL
        routine queue_pass
        call clip_sprite
        ret  z
        ld   a,e
        ex   de,hl
        ld   hl,(sprite_jobs_end)
        put  e
        put  d
        ld   de,(image_top)
        put  e
        put  c
        ld   (hl),b
        assert BUFFER == $8000
        set  7,(hl)
        inc  hl
        set  7,d
        put  d
        ld   de,(is_at_rest)
        put  e
        put  a
        ld   (sprite_jobs_end),hl
        ret

; add_columns: add to a total of time.
; In:       HL = the total; A = the time for each column; C = columns
; Clobbers: AF, D, HL
        routine add_columns
        push bc
        ld   b,c
        ld   d,a
        xor  a
.column:
        add  a,d
        djnz .column
        pop  bc
        add  a,(hl)
        ld   (hl),a
        ret  nc
        inc  hl
        inc  (hl)
        ret

; queue_plain: send a piece of scenery to the screen, if it has moved. Whatever of it a box may
; overlap goes to the buffer too.
; In:       DE = image; BC = x; image_top
; Out:      IY, as plain_to_buffer leaves it
; Clobbers: AF, BC, DE, HL
        routine queue_plain
        call place_image
        test_edges
        jr   nc,.whole
        ld   a,(image_height)
        call clip
        ret  z
.whole: push hl
        ld   de,(image_top)
        ld   a,(is_scrolling)
        or   a
        jr   z,.unmoved
        ld   hl,(copy_jobs_end)
        ld   a,e
        rra
        put  a
        ld   a,e
        add  a,d
        rra
        put  a
        put  b
        put  c
        put  d
        put  0
        ld   a,d
        pop  de
        push de
        put  e
        put  d
        ld   (copy_jobs_end),hl
        rrca
        rrca
        and  $3F
        inc  a
        ld   hl,plain_work
        call add_columns
        ld   de,(image_top)
.unmoved:
        ld   a,b
        add  a,lo(highest)
        ld   l,a
        ld   h,hi(highest)
        ld   a,e
        add  a,d
        rra
        dec  a                      ; its last pair of lines
        ld   e,c
.column:
        cp   (hl)
        jr   nc,.overlapped
        inc  l
        dec  e
        jr   nz,.column
        pop  hl
        ret
.overlapped:
        pop  hl
        jp   plain_to_buffer

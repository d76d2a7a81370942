; Clips each sprite, boxes it, and lists the work of drawing it.
;
; A job is its flags, the place in BOXES after its last column, the way into `draw_sprites` for its
; height, its time, its height, its first column's place in BOXES, its top line, and its bytes.
; Both places are those of a first line.
JOB_BYTES   = 10
JOB_HEIGHT  = 5
; Bits of the flags. The next two are any shift that it still needs.
IS_AWKWARD  = 0
IS_LAST_JOB = 3
IS_AT_REST  = 4
IS_CUT_RIGHT = 6
IS_CUT_LEFT = 7

SLOT_BYTES  = 8
; No sprite has this for its top, or for the high byte of its image.
NOT_AT_REST = 255
LOST        = 1

        section fast
sprite_jobs_end: ds 2
        section vars
has_lost_sprite: ds 1
        section vars, align SLOT_BYTES
; For each slot, its last sprite's box: left and right columns, top and bottom lines. Then that
; sprite's top, x (the low byte) and image.
slots:          ds ACTORS * SLOT_BYTES
        section lists
                ds 2
sprite_jobs:    ds ACTORS * JOB_BYTES + 2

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

; put_sprite: see machine.og. Unless the sprite is at rest, this boxes its old and new places.
; Clobbers: AF, BC, DE, HL
        section quick
put_sprite:
        ld   a,(put_sprite_slot)
        find_slot
        ex   de,hl
        ld   hl,(put_sprite_pose)
        ld   a,(is_skipping)
        or   a
        jq   nz,note_lost_sprite
        push de
        add  hl,hl
        ld   bc,poses
        add  hl,bc
        ld   a,(hl)
        inc  hl
        ld   h,(hl)
        ld   l,a
        ex   de,hl
        set  2,l
        ld   bc,(put_sprite_left)
        ld   a,(is_panning)
        or   a
        jr   z,.still
        ld   (hl),NOT_AT_REST
.moved: xor  a
        cp   d
        call nz,queue_image
        jr   z,box_slot
        ld   a,e
        add  a,d
        inc  a
        and  -2 & 255
        ld   d,a
        res  0,e
        jp   box_slot.placed

.still: ld   a,(put_sprite_top)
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
        ld   a,1 << IS_AT_REST | 1 << IS_AWKWARD
        jq   queue_image

; The slot is on the stack, and its sprite has gone.
box_slot:
        ld   bc,$FF00
        ld   d,c
        ld   e,b
.placed:
        pop  hl
        macro widen edge, keep_if
        ld   a,(hl)
        ld   (hl),edge
        inc  l
        cp   edge
        jr   keep_if,.kept
        ld   edge,a
.kept:
        endm
        widen b, nc
        widen c, c
        widen e, nc
        widen d, c
        ld   a,c
        sub  b
        ret  c
        ld   l,b
        rrca
        rrca
        ld   b,a
        jp   box_columns

; queue_image: add the job that draws what is in the window of an image, using the copy that is
; shifted to suit if there is one.
; In:       DE = image; BC = x; A = the job's flags
; Out:      Z if nothing is; or B, C = the places in BOXES of its first column and the one after,
;           E = its top line and D = its height
; Clobbers: A, F, HL
        section quick
queue_image:
        ld   (.flags+1),a           ; self-modifying
        ld   hl,(minus_camera)
        add  hl,bc
        ld   a,l
        xor  h
        and  $F8
        xor  h
        rept 3
        rrca
        endr
        ld   b,a                    ; the first column, perhaps negative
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
        ld   c,a                    ; how many
        assert HAS_COPIES == 7 && IS_AWKWARD == 0
        inc  hl
        ld   a,e
        rl   d
        ld   d,(hl)
        inc  hl
        inc  e
        dec  e
        jr   z,.placed
        inc  e
        jr   nc,.placed
        cpl                         ; back past the header, to the copy's address
        dec  a
        add  a,l
        ld   l,a
        jr   c,.copied
        dec  h
.copied:
        ld   a,(hl)
        inc  hl
        ld   h,(hl)
        ld   l,a
        ld   e,0
.placed:
        ld   a,COLUMNS
        sub  c
        cp   b
        jr   c,.left
.whole: push hl
        ld   hl,queueing
        inc  (hl)
        ld   a,d
        rept 3
        rrca
        endr
        and  15
        add  a,d
        add  a,2
        ld   l,a                    ; a column's time
        ld   h,c
        xor  a
.time:  add  a,l
        jr   c,.long
        dec  h
        jr   nz,.time
        ld   hl,longest_piece
        cp   (hl)
        jr   c,.timed
        ld   (hl),a
.timed: push af
        ld   hl,(sprite_jobs_end)
        ld   a,e
.flags: or   0
        put  a
        ld   a,b
        add  a,a
        add  a,a
        ld   b,a
        ld   a,c
        add  a,a
        add  a,a
        add  a,b
        ld   c,a
        inc  a
        put  a
        ld   a,d                    ; go back 6 bytes for each line
        add  a,a
        add  a,d
        assert TALLEST_SPRITE <= 255 / 3
        add  a,a
        ld   e,a
        if   TALLEST_SPRITE > 255 / 6
        sbc  a,a
        add  a,hi(draw_sprites.turn + 2)
        ld   (.page+1),a
        endif
        ld   a,lo(draw_sprites.turn + 2)
        sub  e
        put  a
.page:  ld   a,hi(draw_sprites.turn + 2)
        sbc  a,0
        put  a
        pop  af
        put  a
        put  d
        inc  b
        put  b
        dec  b
        ld   a,(put_sprite_top)
        put  a
        ld   a,d
        pop  de
        put  e
        put  d
        ld   (sprite_jobs_end),hl
        ld   de,(put_sprite_top)
        ld   d,a
        or   a
        ret

; It would leave the clock in too much doubt, so it is drawn a column at a time.
.long:  bit  IS_AWKWARD,e
        jr   nz,.timed
        set  IS_AWKWARD,e
        set  IS_AT_REST,e
        jr   .timed

.left:  bit  7,b
        jr   z,.right
        set  IS_CUT_LEFT,e
        ld   a,d
        add  a,a
        add  a,l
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
        ret  z
        jr   c,.beyond
        cp   c
        jq   nc,.whole
        ld   c,a
        set  IS_CUT_RIGHT,e
        jq   .whole
.beyond:
        xor  a
        ret

; note_lost_sprite: while sprites are being ignored, remember any that has been taken away.
; In:       HL = its pose; DE = its slot
; Clobbers: AF, DE, HL
        routine note_lost_sprite
        ld   a,h
        or   l
        ret  nz
        ld   hl,SLOT_BYTES - 1
        add  hl,de
        inc  a
        assert LOST == 1
        ld   (hl),a
        ld   (has_lost_sprite),a
        ret

; queue_lost_sprites: box where those were.
; Clobbers: AF, BC, DE, HL
        routine queue_lost_sprites
        xor  a
        ld   (has_lost_sprite),a
        ld   hl,slots
        ld   b,ACTORS
.slot:  ld   d,h
        ld   e,l
        ld   a,l
        or   SLOT_BYTES - 1
        ld   l,a
        push bc
        push hl
        dec  (hl)
        call z,.box
        pop  hl
        pop  bc
        inc  (hl)
        inc  hl
        djnz .slot
        ret
.box:   dec  (hl)
        push de
        jp   box_slot

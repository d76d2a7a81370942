; Clips each sprite, boxes it, and lists the work of drawing it.
;
; A job is its flags, the place after its last column, its first column's place, its top line and its
; height. Then come its time, unless the build is lean, and its bytes. Last is the way into `draw_sprites`
; for its height, if there are shifted copies. Without them, few jobs have any use for that.
JOB_BYTES   = 8 - IS_LEAN + 2 * !IS_TIGHT
; Bits of the flags. The two after the first are any shift that it still needs.
IS_AWKWARD  = 0
; It may not be all within the boxes, or even the window.
IS_CLIPPED  = 6
IS_LAST_JOB = 7
CLIPPED     = 1 << IS_CLIPPED | 1 << IS_AWKWARD

SLOT_BYTES  = 8
; No sprite has this for its top, or for the high byte of its image.
NOT_AT_REST = 255
LOST        = 1

        section fast
sprite_jobs_end: ds 2
        section vars
has_lost_sprite: ds 1

; For each slot, its last sprite's box: left and right places, top and bottom lines. Then that
; sprite's top, x (the low byte) and image.
SLOTS_BYTES = ACTORS * SLOT_BYTES
; The jobs have a word to spare at each end.
JOBS_BYTES  = ACTORS * JOB_BYTES + 4
        if   BORROWED_BYTES == 0
        section vars, align SLOT_BYTES
slots:          ds SLOTS_BYTES
        section lists
jobs:           ds JOBS_BYTES
        endif
sprite_jobs = jobs + 2

; A vista has no use for those either, so they make up some of what it borrows.
        macro lists_after_view
        align SLOT_BYTES
slots:          ds SLOTS_BYTES
jobs:           ds JOBS_BYTES
LACKING_BYTES = BORROWED_BYTES - (jobs + JOBS_BYTES - view_of_scenery_0)
                ds LACKING_BYTES * (LACKING_BYTES > 0)
        endm

; Puts the address of slot A in HL. It is quicker to double a byte, for as long as that holds it.
EARLY_DOUBLINGS = (SLOT_COUNT <= 128) + (SLOT_COUNT <= 64) + (SLOT_COUNT <= 32)
        macro find_slot
        assert SLOT_BYTES == 8 && SLOT_COUNT == ACTORS
        rept EARLY_DOUBLINGS
        add  a,a
        endr
        add  a,lo(slots >> 3 - EARLY_DOUBLINGS)
        ld   l,a
        adc  a,hi(slots >> 3 - EARLY_DOUBLINGS)
        sub  l
        ld   h,a
        rept 3 - EARLY_DOUBLINGS
        add  hl,hl
        endr
        endm

; restack: see machine.og.
; Clobbers: AF, B, HL
        routine restack
        ld   a,(restack_slot)
        find_slot
        if   HAS_FIXTURES
        ld   a,(hl)
        cp   FIXED
        jq   z,restack_unfixed
        endif
        set  2,l
        ld   (hl),NOT_AT_REST
        ret

; put_sprite: see machine.og. Unless the sprite is at rest, this boxes its old and new places.
; Clobbers: AF, BC, DE, HL, IY
        section quick
put_sprite:
        ld   hl,(put_sprite_pose)
        add  hl,hl
        ld   bc,poses
        add  hl,bc
        ld   e,(hl)
        inc  hl
        ld   d,(hl)
        ld   a,(put_sprite_slot)
        find_slot
        ld   a,(is_skipping)
        or   a
        jq   nz,note_lost_sprite
        if   TURNING_BYTES > 0
        ld   a,(put_sprite_slot)
        or   a
        call z,turn_image
        endif
        push hl
        ld   bc,(put_sprite_left)
        if   HAS_FIXTURES
        ld   a,(hl)
        cp   FIXED
        jr   nc,.unboxed
.free:
        endif
        set  2,l
        ld   a,(is_panning)
        or   a
        jr   z,.still
        ld   (hl),NOT_AT_REST
.moved: xor  a
        cp   d
        call c,queue_image
        jr   nc,box_slot
        add  a,d
        inc  a
        and  -2 & 255
        ld   d,a
        res  0,e
        jp   box_slot.placed

        if   HAS_FIXTURES
.unboxed:
        call nz,try_to_fix
        jr   nz,.free
        set  2,l
        endif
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
        ld   a,CLIPPED
        if   !HAS_FIXTURES
        jq   queue_image
        else
        call queue_image
        ret  nc
        ; If the camera has moved, this is fixed. The views have it, unless it hides another sprite.
        ld   hl,(is_panning)
        inc  l
        dec  l
        ret  z
        add  a,d
        ld   d,a
        ld   h,hi(BOXES)
.box:   ld   l,b
        dec  l
        ld   a,(hl)
        cp   d
        jr   nc,.apart
        dec  l
        ld   a,e
        cp   (hl)
        ret  c
.apart: ld   a,b
        add  a,BOX_BYTES
        ld   b,a
        cp   c
        jr   nz,.box
        ld   hl,(sprite_jobs_end)
        ld   de,-JOB_BYTES
        add  hl,de
        ld   (sprite_jobs_end),hl
        ret
        endif

; The slot is on the stack, and its sprite has gone.
box_slot:
        ld   bc,$FF00
        ld   d,c
        ld   e,b
.placed:
        pop  hl
        if   HAS_FIXTURES
        ld   a,(hl)
        cp   FIXED
        call z,unfix
        endif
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
; Out:      no carry if nothing is; or B, C = the places of its first column and the one after,
;           A and E = its top line and D = its height
; Clobbers: F, HL
        section quick
queue_image:
        if   !IS_LEAN
        ld   (.flags+1),a           ; self-modifying
        endif
.camera:
        ld   hl,0
        add  hl,bc
        ld   a,l
        rr   h
        rra
        or   BOX_BYTES - 1
        dec  a
        assert FIRST_PLACE == BOX_BYTES - 2
        ld   b,a
        ld   a,l
        ex   de,hl
        and  6
        ld   e,a
        ld   a,(hl)
        inc  hl
        ld   d,(hl)
        inc  hl
        jr   z,.placed
        add  a,8
        if   !IS_LEAN
        assert HAS_COPIES == 7 && IS_AWKWARD == 0
        ld   c,a
        set  IS_AWKWARD,e
        jp   p,.placed
        ld   a,e
        cpl                         ; back past the header, to the copy's address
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
        ld   a,c
        endif
.placed:
        rrca
        and  15 * BOX_BYTES
        add  a,b
        ld   c,a
        sub  BOX_BYTES
        or   b
        jp   m,.cut
.whole: push hl
        ld   hl,queueing
        inc  (hl)
        ld   hl,(sprite_jobs_end)
        if   !IS_LEAN
        ld   a,e
.flags: or   0
        ld   e,a
        endif
        put  e
        put  c
        put  b
        ld   a,(put_sprite_top)
        put  a
        put  d
        if   !IS_LEAN
        rr   e
        jr   c,.timed
        ld   a,c
        sub  b
        rrca
        ld   e,a
        add  a,4
.time:  add  a,d
        jr   c,.long
        dec  e
        dec  e
        jr   nz,.time
        cp   USUAL_PIECE
        jr   nc,.longest
.timed: put  a
        endif
        ld   a,d
        pop  de
        put  e
        put  d
        ld   d,a
        if   !IS_TIGHT
        add  a,a                    ; go back 6 bytes for each line
        add  a,d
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
        endif
        ld   (sprite_jobs_end),hl
        ld   a,(put_sprite_top)
        ld   e,a
        scf
        ret

        if   !IS_LEAN
.longest:
        push hl
        ld   hl,longest_piece
        cp   (hl)
        jr   c,.kept
        ld   (hl),a
.kept:  pop  hl
        jr   .timed
; It would leave the clock in too much doubt, so it is drawn a column at a time.
.long:  push hl
        ld   hl,(sprite_jobs_end)
        ld   (hl),CLIPPED
        jr   .kept
        endif

; Places from this on are to the left of the window.
.LEFT   = 192
.cut:   push bc
        ld   a,c
        cp   .LEFT
        jr   nc,.outside
        cp   END_PLACE
        jr   c,.ended
        ld   c,END_PLACE
.ended: ld   a,b
        cp   .LEFT
        jr   c,.begun
        ld   b,FIRST_PLACE
.begun: ld   a,b
        cp   c
        jr   nc,.outside
        if   !IS_LEAN
        bit  IS_AWKWARD,e
        jr   z,.trimmed
        set  IS_CLIPPED,e
        endif
        ex   (sp),hl                ; the job has all its columns
        push bc
        ld   b,h
        ld   c,l
        pop  hl
        ex   (sp),hl
        call .whole
.outside:
        pop  bc
        ret

        if   !IS_LEAN
.trimmed:
        pop  af
        push bc
        ld   c,d
        sla  c
        ld   b,0
        jr   .trim
.skip:  add  hl,bc
        add  a,BOX_BYTES
.trim:  or   a
        jp   m,.skip
        pop  bc
        jq   .whole
        endif

; note_lost_sprite: while sprites are being ignored, remember any that has been taken away.
; In:       DE = its image; HL = its slot
; Clobbers: AF, L
        routine note_lost_sprite
        ld   a,d
        or   a
        ret  nz
        ld   a,l
        or   SLOT_BYTES - 1
        ld   l,a
        ld   a,LOST
        ld   (hl),a
        ld   (has_lost_sprite),a
        ret

; queue_lost_sprites: box where those were.
; Clobbers: AF, BC, DE, HL, IY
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

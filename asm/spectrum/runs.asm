; The runs of a view, and the rings that they are kept in.
;
; The window has two *bands*, above and below BAND_LINE. A *run* is the strip that has one band's
; scenery, for any 8 pixels across the stage. A *view* is a page with the two runs of each of 32
; columns, at the low byte of the column's x. Then comes the camera that it is for, and these for
; each band, whose runs are a stream (see stream.asm) in a ring, in order of x.
RING_HEAD   = 0
RING_TAIL   = 2
RING_START  = 4
RING_BYTES  = 6
; A link can begin here at the latest.
RING_END    = 8
RING_FIELDS = 10
UPPER_RING  = 2
LOWER_RING  = UPPER_RING + RING_FIELDS
        assert VIEW_HEADER == LOWER_RING + RING_FIELDS
; In RING_BYTES, a run counts for its lines and so many more, as that is how long it takes to show.
RUN_OVERHEAD = 6

        section pinned_fast
; The chosen view's entry in `views`.
view_page:      ds 1
view_bank:      ds 1
view_end:       ds 2
        if   HAS_SPLITS
; Where the stage's upper rings end, from the start of a view. Otherwise it is always UPPER_END.
upper_end:      ds 2
        endif
        section pinned_vars
is_leftward:    ds 1

        macro get_field high, low, field
        ld   low,(ix+field)
        ld   high,(ix+field+1)
        endm
        macro set_field field, high, low
        ld   (ix+field),low
        ld   (ix+field+1),high
        endm

; find_ring: find the fields of the chosen view's upper band.
; Out:      IX
; Clobbers: AF
        section pinned_code
find_ring:
        ld   a,(view_page)
        inc  a
        ld   ixh,a
        ld   ixl,UPPER_RING
        ret

SLIDES = MOST_VIEWS > 1 || IS_STEPPED

        if   SLIDES
; slide_view: bring the chosen view a column nearer to a camera, if it is near.
; In:       DE = the camera
; Out:      Z if it is now there; or carry if it is not near; IY, with the time added
; Clobbers: AF, BC, DE, HL, IX
        section pinned_code
slide_view:
        charge 448
        call find_ring
        get_field b, c, -2
        ld   a,d
        add  a,a
        ret  c
        ld   h,d
        ld   l,e
        sbc  hl,bc
        ret  z
        sbc  a,a
        ld   (is_leftward),a
        if   !IS_STEPPED
        ld   a,(view_bits)          ; the rings of a lone view have no space to slide in
        cp   1
        ret  c
        ld   a,l
        and  7
        scf
        ret  nz
        ld   a,(is_leftward)
        endif
        cp   h
        scf
        ret  nz
        ld   hl,-8
        or   a
        jr   nz,.moved
        ld   hl,8
.moved: add  hl,bc
        set_field -2, h, l
        ld   b,a
        ld   a,l
        xor  e
        push af
        ld   a,b
        or   a
        jr   nz,.new
        ld   c,(COLUMNS - 1) * 8
        add  hl,bc
.new:   push hl
        ld   a,l
        and  -8 & 255
        ld   hl,(view_page - 1)
        ld   l,a
        call drop_run
        ld   ixl,LOWER_RING
        set  2,l
        call drop_run
        pop  de
        if   MOST_VIEWS > 2
        push iy
        call make_runs
        pop  de
        push iy
        pop  hl
        sbc  hl,de
        jr   c,.timed               ; the picture was put aside, and the clock began again
        ld   (last_slide),hl
.timed:
        else
        call make_runs
        endif
        pop  af
        ret
        endif

; follow_camera: bring the chosen view to a camera.
; In:       DE = the camera
; Out:      IY, with the time added
; Clobbers: AF, BC, DE, HL, IX
        section pinned_code
follow_camera:
        if   SLIDES
        push de
        call slide_view
        pop  de
        ret  z
        jr   nc,follow_camera
        endif

; remake_view: make all of the chosen view.
; In:       DE = the camera
; Out:      IY, with the time added
; Clobbers: AF, BC, DE, HL, IX
remake_view:
        push de
        call empty_view
        pop  de
        if   MOST_VIEWS > 1
        xor  a
        ld   (is_leftward),a
        endif
        ld   b,COLUMNS
.column:
        push bc
        push de
        call make_runs
        pop  de
        pop  bc
        ld   hl,8
        add  hl,de
        ex   de,hl
        djnz .column
        ret

; give_up_view: have the chosen view made afresh, if it has not slid as far as the last camera's.
; Clobbers: AF, DE, HL
        section pinned_code
give_up_view:
        ld   hl,(last_camera_x)
        ld   de,FOUR_VIEWS
        add  hl,de
        ex   de,hl
        ld   hl,(view_page - 1)
        inc  h
        ld   l,0
        ld   a,e
        sub  (hl)
        inc  l
        ld   a,d
        sbc  a,(hl)
        ret  nc
        ld   (hl),hi(SCREEN)        ; a camera that is near to none
        ret

; owe_view: leave the chosen view to be made as it slides to a camera, from just out of its sight. One
; of two is made all at once, when it is wanted.
; In:       DE = the camera
; Clobbers: AF, BC, DE, HL
        section pinned_code
owe_view:
        if   MOST_VIEWS > 2
        ld   a,1
        ld   (is_owing),a
        inc  d
        else
        ld   d,hi(SCREEN)
        endif
; empty_view: take all the runs out of the chosen view.
; In:       DE = its camera
; Clobbers: AF, BC, DE, HL
empty_view:
        ld   hl,(view_page - 1)
        inc  h
        ld   l,0
        push hl
        ld   (hl),e
        inc  l
        ld   (hl),d
        ld   d,h
        ld   e,VIEW_HEADER
        if   HAS_SPLITS
        ld   bc,(upper_end)
        else
        ld   bc,UPPER_END
        endif
        ld   a,(view_page)
        add  a,b
        ld   b,a
        call .ring
        ld   bc,(view_end)
        call .ring
        pop  hl
        ld   b,256 / 16
        jp   empty_strips

.ring:  call .word
        call .word
        call .word
        ld   de,0
        call .word
        ld   d,b
        ld   e,c
        call .word
        ex   de,hl
        ld   bc,LINK_BYTES
        add  hl,bc
        ex   de,hl
        ret
.word:  inc  l
        ld   (hl),e
        inc  l
        ld   (hl),d
        ret

; drop_run: take a run off the end of its ring that the view is leaving. A stepped view has no space
; to spare, so its records are in any order, and those after this one's are moved down over it.
; In:       HL = the run; IX = the ring
; Out:      IY, with the time added
; Clobbers: AF, BC, DE
        section pinned_code
drop_run:
        ld   a,(hl)
        or   a
        ret  z
        push hl
        ld   (hl),lo(NO_LINES)
        inc  l
        sub  (hl)
        ld   (hl),hi(NO_LINES)
        ld   c,a
        ld   b,0
        inc  l
        ld   e,(hl)
        inc  l
        ld   d,(hl)
        get_field h, l, RING_BYTES
        sbc  hl,bc
        push bc
        ld   c,RUN_OVERHEAD
        sbc  hl,bc
        set_field RING_BYTES, h, l
        if   IS_STEPPED
        charge 70 * COLUMNS
        pop  bc
        ld   a,c
        add  a,RUN_HEADER
        ld   c,a
        pop  hl
        push hl
        inc  l
        inc  l
        ld   b,COLUMNS
.run:   ld   a,e
        sub  (hl)
        inc  l
        ld   a,d
        sbc  a,(hl)
        dec  l
        jr   nc,.kept
        ld   a,(hl)
        sub  c
        ld   (hl),a
        inc  hl
        ld   a,(hl)
        sbc  a,0
        ld   (hl),a
        dec  hl
.kept:  ld   a,l
        add  a,2 * BOX_BYTES
        ld   l,a
        djnz .run
        ld   hl,-RUN_HEADER
        add  hl,de
        ex   de,hl
        get_field h, l, RING_TAIL
        or   a
        sbc  hl,bc
        set_field RING_TAIL, h, l
        inc  hl                     ; so that there is something to move
        sbc  hl,de
        push hl
        ld   h,d
        ld   l,e
        add  hl,bc
        pop  bc
.byte:  inc  iy
        ldi
        jp   pe,.byte
        else
        ex   de,hl
        ld   a,(is_leftward)
        or   a
        jr   nz,.left
        pop  bc
        add  hl,bc
        set_field RING_HEAD, h, l
        pop  hl
        ret
.left:  ld   c,RUN_HEADER
        sbc  hl,bc
        set_field RING_TAIL, h, l
        pop  bc
        endif
        pop  hl
        ret

; make_runs: make a column's runs, which are empty.
; In:       DE = its x
; Out:      IY, with the time added
; Clobbers: AF, BC, DE, HL, IX
        section pinned_code
make_runs:
        call draw_column
        call find_ring
        ld   de,BAND_LINE * 256
        call .band
        ld   ixl,LOWER_RING
        set  2,l
        ld   de,WINDOW_HEIGHT * 256 + BAND_LINE
.band:  push hl
        ld   a,(hl)
        or   a
        call nz,place_run
        get_field h, l, RING_TAIL
        ld   d,0
        call link_runs
        pop  hl
        ret

; place_run: copy a run from `drawn_column` to one end of its ring. The build has made sure of the space.
; In:       HL = the run, whose lines may be odd or outside its band; A = its bottom line; DE = the
;           band's lines; IX = the ring
; Out:      IY, with the time added
; Clobbers: AF, BC, DE, HL
        section pinned_code
place_run:
        cp   d
        jr   c,.bottom
        ld   a,d
.bottom:
        inc  a
        and  -2 & 255
        ld   (hl),a
        ld   d,a
        inc  l
        ld   a,(hl)
        cp   e
        jr   c,.top
        and  -2 & 255
        ld   e,a
.top:   ld   (hl),e
        push de
        push hl
        ld   a,d
        sub  e
        ld   e,a
        rra
        add  a,704 / TIME_UNIT
        ld   c,a
        ld   b,0
        add  iy,bc
        ld   a,e
        add  a,RUN_HEADER
        ld   c,a
        get_field h, l, RING_BYTES
        add  hl,bc
        rept RUN_OVERHEAD - RUN_HEADER
        inc  hl
        endr
        set_field RING_BYTES, h, l
        if   MOST_VIEWS > 1
        ld   a,(is_leftward)
        or   a
        jr   z,.right
        get_field h, l, RING_HEAD
        get_field d, e, RING_START
        sbc  hl,de
        sbc  hl,bc
        get_field h, l, RING_HEAD
        jr   nc,.before
        ex   de,hl
        get_field h, l, RING_END
        push hl
        call link_runs
        pop  hl
.before:
        or   a
        sbc  hl,bc
        set_field RING_HEAD, h, l
        ex   de,hl
        jr   .placed
.right: get_field d, e, RING_TAIL
        get_field h, l, RING_END
        sbc  hl,de
        sbc  hl,bc
        jr   nc,.after
        ex   de,hl
        get_field d, e, RING_START
        call link_runs
        else
        get_field d, e, RING_TAIL
        endif
.after: ld   h,d
        ld   l,e
        add  hl,bc
        set_field RING_TAIL, h, l
.placed:
        pop  hl
        pop  bc
        push hl
        if   IS_LEAN
        push bc
        ld   a,b
        ld   b,c
        ld   c,a
        ld   a,(first_column)
        call begin_box              ; which is then cut down
        pop  bc
        dec  de
        dec  de
        ld   hl,-3
        add  hl,de
        ld   a,(de)
        ld   (hl),a
        dec  hl
        dec  (hl)
        else
        ld   h,hi(line_codes)
        ld   l,b
        ld   a,(hl)
        dec  a
        ld   (de),a
        inc  de
        ld   l,c
        ld   a,(hl)
        ld   (de),a
        inc  de
        dec  h
        ld   a,(first_column)
        add  a,(hl)
        ld   (de),a
        inc  de
        inc  l
        ld   a,(hl)
        ld   (de),a
        inc  de
        endif
        pop  hl
        inc  l
        put  e
        ld   (hl),d
        ld   l,c
        ld   h,hi(drawn_column)
        ld   a,b
        sub  c
        ld   c,a
        ld   b,0
        ldir
        ret

; Drawing a stage's pieces into the runs of some columns, side by side.
;
; A piece's art is its width in columns, its *slices*, and a 0. A slice is its column plus 1, the
; size of the rest of it, its first line, and some bytes. With LIGHTS in its line, it lights those.
; Without, it puts out some that it has just lit, so that the piece hides what is behind it.
;
; The buffer first lists the *passes* that draw them. Each is its run's place in the view, the page
; of a shift table, its first line, the one after its last, and its bytes. The last ends at line 0.

PIECE_BYTES = 5
; In columns.
WIDEST_PIECE = 6
; A pass's page has LIGHTS too. This one stands for no shift.
UNSHIFTED   = 1 << LIGHTS
NO_PASS     = 255

        section pinned_vars
; A piece is its first column, its art, its line and the low byte of its x. The last has no art.
pieces:         ds MOST_PIECES * PIECE_BYTES + 3
        section pinned_fast
pieces_end:     ds 2
        if   MOST_VIEWS > 2
; They come after any boxes that are waiting to be shown.
passes:         ds 2
        endif
; The runs that are being made: the first one's place in the view, and how many columns.
runs_x:         ds 1
runs_columns:   ds 1

        macro find_passes pair
        if   MOST_VIEWS > 2
        ld   pair,(passes)
        else
        ld   pair,BUFFER
        endif
        endm

; list_slices: list the passes for some empty runs, and give those their lines.
; In:       DE = the first one's x; A = how many columns
; Out:      IY, with the time added
; Clobbers: AF, BC, DE, HL, IX, BC', DE', HL'
        section pinned_quick
list_slices:
        ld   (runs_columns),a
        ld   (.columns+1),a         ; self-modifying, here and below
        ld   (list_passes.columns+1),a
        ld   c,a
        ld   a,e
        and  6
        ld   (.shift+1),a
        ld   a,e
        and  -8 & 255
        ld   (runs_x),a
        call aim_horizons
        ld   a,(first_column)
        add  a,c
        ld   hl,(pieces_end)
        ld   (hl),a                 ; so that the search ends there
        ld   de,1000 / TIME_UNIT
        add  iy,de
        ld   b,c
        ld   c,a
        ld   a,b
        add  a,WIDEST_PIECE + 1
        ld   b,a
        exx
        find_passes hl
        exx
        ld   hl,pieces - PIECE_BYTES
.next:  ld   e,PIECE_BYTES
.far:   add  hl,de
        ld   a,c
        sub  (hl)
        cp   b
        jp   nc,.far
        push hl
        push bc
        ld   c,a
        inc  hl
        ld   e,(hl)
        inc  hl
        ld   a,(hl)
        or   a
        jr   z,.listed
        ld   d,a
        inc  hl
        ld   b,(hl)
        inc  hl
        ld   a,(hl)
        and  6
.shift: sub  0
        ld   l,a
.columns:
        ld   a,0
        sbc  a,c
        ld   c,a                    ; its first column, among the runs'
        ex   de,hl
        add  a,(hl)
        ld   d,0
        jp   m,.passed
        ld   ixl,b
        ld   a,e
        and  6
        ld   e,2                    ; only a piece with no shift can be wanted from the column after
        jr   z,.paged
        dec  e
        add  a,hi(shift_tables) - 2 - UNSHIFTED
.paged: add  a,UNSHIFTED
        ld   ixh,a
        ld   a,(runs_columns)
        add  a,e
        ld   (.limit+1),a
        ld   e,450 / TIME_UNIT
        add  iy,de
        ld   e,1
.slice: add  hl,de
        ld   a,(hl)
        or   a
        jr   z,.passed
        inc  hl
        ld   e,(hl)
        add  a,c
.limit: cp   0
        jr   c,.near
        jp   m,.slice
.passed:
        pop  bc
        pop  hl
        jr   .next
.near:  call list_passes
        jr   .slice

.listed:
        pop  bc
        pop  hl
        exx
        rept 3
        inc  hl
        endr
        put  a
        ld   de,(buffer_used)
        ex   de,hl
        sbc  hl,de
        ret  nc
        ld   (buffer_used),de
        ret

; list_passes: list those of a slice, in each band, and make their runs take in its lines.
; In:       HL = the slice, at its size; E = that; A = 1 more than its column among the runs';
;           IXL = its piece's line; IXH = the page for what stays of it in a column; HL' = the list
; Out:      HL'; IY, with the time added
; Clobbers: AF, BC', DE'
        section pinned_quick
list_passes:
        push bc
        push de
        push hl
        charge 560
        ld   c,a
        inc  hl
        ld   a,(hl)
        or   ~(1 << LIGHTS) & 255
        and  ixh
        ld   b,a
        ld   a,(hl)
        inc  hl
        and  ~(1 << LIGHTS) & 255
        add  a,ixl
        ld   d,e
        ld   e,a
        add  a,d
        sub  2
        ld   d,a
        cp   BAND_LINE + 1
        ld   a,0
        jr   c,.last
        ld   a,BAND_LINE - 1
        sub  e
        jr   c,.lower
        push bc
        push de
        push hl
        push af
        ld   d,BAND_LINE
        xor  a
        call .band
        pop  af
        pop  hl
        ld   e,a
        ld   d,0
        add  hl,de
        inc  hl
        pop  de
        pop  bc
        ld   e,BAND_LINE
.lower: ld   a,4
.last:  call .band
        pop  hl
        pop  de
        pop  bc
        ret

; A is the band's place in a column, B the page, C as A was, DE the lines and HL the bytes.
.band:  push hl
        push de
        exx
        pop  de
        pop  bc
        exx
        ld   hl,runs_x
        add  a,(hl)
        ld   (.place+1),a           ; self-modifying
        ld   hl,(view_page - 1)
        res  0,e
        inc  d
        res  0,d
        ld   a,b
        add  a,a
        jr   z,.whole
        inc  b
        call .pass
        dec  b
        jr   .stays
.whole:
        if   MOST_VIEWS > 2
        ld   a,(view_bits)          ; 2 pixels on, it is in the runs on either side
        cp   FOUR_VIEWS
        jr   nz,.stays
        push bc
        ld   b,NO_PASS
        call .pass
        dec  c
        call .stays
        pop  bc
        endif
.stays: dec  c
.pass:  ld   a,c
.columns:
        cp   0
        ret  nc
        rept 3
        add  a,a
        endr
.place: add  a,0
        ld   l,a
        widen_strip
        ld   a,b
        inc  a
        ret  z
        ld   a,l
        exx
        put  a
        exx
        ld   a,b
        exx
        put  a
        put  e
        put  d
        put  c
        put  b
        exx
        ret

; draw_slices: carry out the passes. An interrupt may spoil those that have been done.
; Out:      IY, with the time added
; Clobbers: AF, BC, DE, HL, IX
        section pinned_quick
draw_slices:
        ld   (saved_sp),sp
        find_passes sp
.next:  pop  bc
        pop  de
        ld   a,d
        or   a
        jr   z,.done
        ld   hl,(view_page - 1)
        ld   l,c
        ld   a,e
        find_line
        jr   nc,.found
        inc  h
.found: ld   a,d
        sub  e
        ld   ixl,a
        ld   c,a
        rra
        srl  a
        add  a,c
        add  a,288 / TIME_UNIT
        ld   e,a
        ld   d,0
        add  iy,de
        pop  de
        srl  c
        jr   c,.slowly
        ld   a,UNSHIFTED
        cp   b
        jr   nc,.slowly
        ld   (.back+1),sp           ; self-modifying, here and below
        ld   a,c
        inc  a
        srl  a
        ld   ixl,a
        ex   de,hl
        ld   (.target+1),de
        read_from_hl
.target:
        ld   hl,0
        jr   nc,.second
        db   $3E                    ; `ld a,n`, to skip the next
        macro light_pair
        irp  part, e, d
        ld   c,part
        ld   a,(bc)
        or   (hl)
        ld   (hl),a
        inc  hl
        endr
        endm
.pairs: pop  de
        light_pair
        pop  de
.second:
        light_pair
        dec  ixl
        jp   nz,.pairs
.back:  ld   sp,0
        jr   .next

.done:  ld   sp,(saved_sp)
        ret

.slowly:
        ld   a,b
        add  a,a
        ld   a,$0A                  ; `ld a,(bc)`
        jr   nz,.shifts
        ld   a,$79                  ; `ld a,c`
.shifts:
        ld   (.shift),a
        ld   a,$B6                  ; `or (hl)`
        jr   c,.lights
        ld   a,$AE                  ; `xor (hl)`
.lights:
        ld   (.merge),a
        set  LIGHTS,b
.byte:  ld   a,(de)
        inc  de
        ld   c,a
.shift: ld   a,(bc)
.merge: or   (hl)
        ld   (hl),a
        inc  hl
        dec  ixl
        jp   nz,.byte
        jp   .next

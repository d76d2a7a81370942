; Drawing one column of the stage, 8 pixels wide and at any even x, from its pieces.
;
; A piece's art is 10 more than the x that its pixels end at, and then its *slices*. A slice is some
; lines of one of its columns:
;   - 16, plus twice the x of its first pair of pixels, plus the number of further pairs;
;   - the size of the rest, with IS_LAST_SLICE;
;   - its first line, with LIGHTS if it lights pixels, and without if it puts them out;
;   - its bytes. With HAS_REFLECTIONS, the line may have IS_REFLECTION too. Then there are only a count,
;     and the address of another slice's line, whose bytes it mirrors.

PIECE_BYTES = 5
; In columns.
WIDEST_PIECE = 6
; What is added to twice a column's x in a piece, and what the difference from a slice's first byte
; is then under if the two meet. With four views, a run takes in what is 2 pixels to either side too.
OWN_REACH   = 28 * 256 + 31
WIDE_REACH  = 36 * 256 + 35

        section pinned_vars
; A piece is its first column, its art, its line and the low byte of its x. The last has no art.
pieces:         ds MOST_PIECES * PIECE_BYTES + 3
        section pinned_fast
pieces_end:     ds 2

; A slice can end with a blank line that is under the window.
COLUMN_BYTES = WINDOW_HEIGHT + 2
        if   MOST_VIEWS > 2
        section pinned_vars, align 256
; Columns are also drawn while the buffer holds a picture.
drawn_column:   ds COLUMN_BYTES
        else
drawn_column = BUFFER
        endif

; draw_column: draw one in `drawn_column`, and widen its runs, which are empty, to take in its slices.
; In:       DE = its x
; Out:      HL = its upper run; IY, with the time added
; Clobbers: AF, BC, DE, IX
        section pinned_quick
draw_column:
        ld   a,e
        inc  a
        ld   (.x+1),a               ; self-modifying, here and below
        and  -8 & 255
        ld   hl,(view_page - 1)
        ld   l,a
        ld   (draw_slice.runs+1),hl
        push hl
        if   HAS_FIXTURES
        push de
        endif
        call aim_horizons
        ld   hl,drawn_column
        ld   bc,WINDOW_HEIGHT
        call clear_bytes
        call draw_horizons
        ld   a,ixh
        inc  a
        ld   c,a
        ld   hl,(pieces_end)
        ld   (hl),a                 ; so that the search ends there
        ld   de,(1700 + 200 * HAS_FIXTURES) / TIME_UNIT
        add  iy,de
        ld   hl,pieces - PIECE_BYTES
.next:  ld   de,PIECE_BYTES
        ld   b,WIDEST_PIECE + 2
.far:   add  hl,de
        ld   a,c
        sub  (hl)
        cp   b
        jp   nc,.far
        push hl
        inc  hl
        ld   e,(hl)
        inc  hl
        ld   a,(hl)
        or   a
        jr   z,.drawn
        ld   d,a
        inc  hl
        ld   b,(hl)
        inc  hl
.x:     ld   a,0
        sub  (hl)
        and  -2 & 255
        add  a,8
        ex   de,hl
        ld   de,192 / TIME_UNIT
        add  iy,de
        cp   (hl)
        jr   c,.near
.passed:
        pop  hl
        jr   .next
.near:  push bc
        ld   ixl,b
        add  a,a
        ld   ixh,a
.reach: ld   bc,OWN_REACH
        add  a,c
        sub  16
        ld   c,a
        ld   e,1
.slice: add  hl,de
        ld   a,c
        sub  (hl)
        inc  hl
        cp   b
        call c,draw_slice
        ld   e,(hl)
        bit  IS_LAST_SLICE,e
        jr   z,.slice
        pop  bc
        jr   .passed
.drawn: pop  hl
        if   HAS_FIXTURES
        pop  hl
        ld   de,8
        add  hl,de
        ex   de,hl
        ld   hl,(draw_slice.runs+1)
        set  2,l
        call draw_fixtures
        endif
        pop  hl
        ret

; draw_horizons: put those of the column that they are aimed at in `drawn_column`.
; Out:      IX, whose high byte is the stage's column
; Clobbers: AF, DE, HL
        section pinned_quick
draw_horizons:
        ld   hl,(last_column)
        assert first_column == last_column + 1
        ld   a,h
        ld   ixh,a
        if   IS_HURRIED
        add  a,WALL_COLUMNS
        cp   l
        jr   nc,.edge
        sub  2 * WALL_COLUMNS
        jr   c,.edge
        and  3
        ld   hl,pattern_offset
        add  a,(hl)
        add  a,CEILING_HORIZON
        ld   l,a
        ld   h,hi(horizons)
        ld   de,HORIZON_BYTES
        irp  line, CEILING_LINE, FLOOR_LINE - 2, FLOOR_LINE - 1, FRONT_LINE
        ld   a,(hl)
        ld   (drawn_column + line),a
        add  hl,de
        endr
        ret
        endif
.edge:  ld   de,drawn_column + CEILING_LINE
        ld   l,CEILING_HORIZON
        call put_horizon
        ld   e,FRONT_LINE
        ld   l,FRONT_HORIZON
        call put_horizon
        ld   e,FLOOR_LINE - 2
        jq   put_floor_horizon

; draw_slice: draw one, unless its pixels end too far to the left.
; In:       HL = the slice, at its size; A = the difference, which is under B; D = 0; IXL = its piece's
;           line; IXH = 16 more than twice the column's x in that
; Out:      IY, with the time added
; Clobbers: AF, E
        section pinned_quick
draw_slice:
        ld   e,a
        and  3
        ld   d,a
        add  a,a
        add  a,d
        add  a,e
        ld   d,0
        cp   b
        ret  nc
        push bc
        push hl
        dec  hl
        ld   a,(hl)
        inc  hl
        and  $70
        sub  ixh
        rra
        ld   c,a                    ; how far to the right it goes, from -8 to 8
        ld   a,(hl)
        inc  hl
        and  ~(1 << IS_LAST_SLICE) & 255
        sub  2
        ld   b,a
        if   HAS_REFLECTIONS
        ld   e,(hl)
        bit  IS_REFLECTION,e
        ld   a,$DA                  ; `jp c`
        jr   z,.own
        inc  hl
        ld   b,(hl)
        inc  hl
        ld   a,(hl)
        inc  hl
        ld   h,(hl)
        ld   l,a
        ld   a,$C3                  ; `jp`
.own:   ld   (.reflect),a
        ld   a,b
        endif
        srl  a
        srl  a
        add  a,b
        add  a,544 / TIME_UNIT
        ld   (.time+1),a            ; self-modifying, here and below
        if   HAS_REFLECTIONS
        ld   a,e
        ld   (.lights+1),a
        else
        ld   a,(hl)
        endif
        push hl
        and  ~(1 << LIGHTS | HAS_REFLECTIONS << IS_REFLECTION) & 255
        add  a,ixl
        ld   e,a
        add  a,b
        ld   d,a
.runs:  ld   hl,0
        ld   a,e
        cp   BAND_LINE
        jr   nc,.lower
        widen_strip
        dec  l
        ld   a,BAND_LINE
        cp   d
        jr   nc,.widened
.lower: set  2,l
        widen_strip
.widened:
        pop  hl
        ld   a,c
        add  a,7
        cp   15
        jr   nc,.done
        ld   a,e
.time:  ld   de,0
        add  iy,de
        ld   e,a
        ld   d,hi(drawn_column)
        if   HAS_REFLECTIONS
.lights:
        ld   a,0
        and  1 << LIGHTS
        else
        bit  LIGHTS,(hl)
        endif
        inc  hl
        if   !IS_LEAN
        jr   z,.puts_out
        ld   a,c
        and  6
        jr   nz,.shifted
        ex   de,hl
.light: ld   a,(de)
        inc  de
        or   (hl)
        ld   (hl),a
        inc  l
        djnz .light
.done:  pop  hl
        pop  bc
        ld   d,0
        ret

.puts_out:
        push de
        ld   d,0
        ld   e,b
        add  iy,de                  ; each of its lines takes so much longer
        pop  de
        ld   a,b
        add  a,e
        ld   (.end+1),a
        ld   a,c
        and  6
        ld   b,$79                  ; `ld a,c`
        jr   z,.chosen
        ld   b,$0A                  ; `ld a,(bc)`
.chosen:
        find_table
        ld   c,a
        ld   a,b
        ld   (.shift),a
        ld   b,c
        ex   de,hl
.black: ld   a,(de)
        inc  de
        ld   c,a
.shift: ld   a,(bc)
        cpl
        and  (hl)
        ld   (hl),a
        inc  l
        ld   a,l
.end:   cp   0
        jr   nz,.black
        jr   .done

.shifted:
        find_table
        ld   c,a
        ld   a,b
        add  a,e
        ld   (.last+1),a
        bit  1,b
        ld   b,c
        ld   a,e
        ld   (saved_sp),sp
        read_from_hl
        ld   l,a
        ld   h,hi(drawn_column)
        jr   nz,.second
        db   $3E                    ; `ld a,n`, to skip the next
        macro light_pair
        irp  part, e, d
        ld   c,part
        ld   a,(bc)
        or   (hl)
        ld   (hl),a
        inc  l
        endr
        endm
.pairs: pop  de
        light_pair
        pop  de
.second:
        light_pair
        ld   a,l
.last:  cp   0
        jp   nz,.pairs
        ld   sp,(saved_sp)
        jr   .done
        else
        push de
        ld   de,$B600               ; `nop`, `or (hl)`
        jr   nz,.chosen
        ld   de,$A62F               ; `cpl`, `and (hl)`
.chosen:
        ld   (.merge),de
        ld   a,c
        cpl
        and  6
        ld   (.turns+1),a
        call find_mask
        ex   de,hl
        pop  hl
.byte:  ld   a,(de)
        inc  de
        if   HAS_REFLECTIONS
.reflect:
        jp   c,.mirror              ; there is never a carry here
        endif
.turns: jr   $
        rept 6
        rrca
        endr
        and  c
.merge: nop
        or   (hl)
        ld   (hl),a
        inc  l
        djnz .byte
.done:  pop  hl
        pop  bc
        ld   d,0
        ret

        if   HAS_REFLECTIONS
.mirror:
        push bc
        ld   bc,96 / TIME_UNIT
        add  iy,bc
        mirror_but_for_a_turn c
        rrca
        pop  bc
        jr   .turns
        endif
        endif

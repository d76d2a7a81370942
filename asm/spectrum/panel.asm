; The panel under the window, and the lettering of the title and the ending.

; The panel is all in the screen's last third.
PANEL_PAGE  = hi(SCREEN) + $10
PANEL_START = (WINDOW_HEIGHT - 128) / 8 * COLUMNS
BRIGHT      = $40
PAPER       = $38

; panel_cell: find a cell's top line.
; In:       A = row; E = column
; Out:      DE
; Clobbers: AF
        routine panel_cell
        rept 3
        rrca
        endr
        add  a,e
        add  a,PANEL_START
        ld   e,a
        ld   d,PANEL_PAGE
        ret

; find_glyph: find a glyph's eight bytes.
; In:       A = its number
; Out:      HL
; Clobbers: F, BC
        routine find_glyph
        ld   l,a
        ld   h,0
        rept 3
        add  hl,hl
        endr
        ld   bc,glyphs
        add  hl,bc
        ret

; put_glyph: see machine.og.
; Clobbers: AF, BC, DE, HL
        routine put_glyph
        ld   a,(put_glyph_column)
        ld   e,a
        ld   a,(put_glyph_row)
        call panel_cell
        ld   a,(put_glyph_glyph)
draw_glyph:
        call find_glyph
        ld   b,8
.line:  ld   a,(hl)
        ld   (de),a
        inc  hl
        inc  d
        djnz .line
        ret

; clear_scroll_row: see machine.og.
; Clobbers: AF, BC, DE, HL
        routine clear_scroll_row
        ld   e,SCROLL_COLUMN
        ld   a,(clear_scroll_row_row)
        call panel_cell
        ex   de,hl
        ld   e,l
        xor  a
.line:  ld   l,e
        if   IS_SMALL
        ld   b,SCROLL_COLUMNS
.byte:  ld   (hl),a
        inc  l
        djnz .byte
        else
        rept SCROLL_COLUMNS
        ld   (hl),a
        inc  l
        endr
        endif
        inc  h
        bit  3,h
        jr   z,.line
        ret

; clear_panel: draw the empty panel, from runs of a count, an attribute and a glyph.
; Clobbers: AF, BC, DE, HL
        section cold
clear_panel:
        ld   hl,panel_runs
        ld   e,PANEL_START
.run:   ld   b,(hl)
        inc  hl
.cell:  push bc
        push hl
        ld   d,hi(ATTRIBUTES) + 2
        ld   a,(hl)
        ld   (de),a
        inc  hl
        ld   d,PANEL_PAGE
        ld   a,(hl)
        call draw_glyph
        pop  hl
        pop  bc
        inc  e
        ret  z
        djnz .cell
        inc  hl
        inc  hl
        jr   .run

ICON_BYTES  = 2 + 32
        section vars
; On the 128K and where sprites are packed, a copy of the one being drawn.
icon:           ds ICON_BYTES

; put_icon: draw a sprite of up to 16x16, centred from top to bottom, in two cells by two.
; Clobbers: AF, BC, DE, HL, AF'
        routine put_icon
        ld   hl,(put_icon_cell)
        ld   h,0
        ld   de,icon_cells
        add  hl,de
        ld   a,(hl)
        add  a,PANEL_START
        ld   hl,(put_icon_icon)
        add  hl,hl
        ld   de,icons
        add  hl,de
        ld   e,a
        ld   a,(hl)
        inc  hl
        ld   h,(hl)
        ld   l,a
        if   IS_128K
        if   IS_SPLIT
        ld   a,h                    ; under that, it is the number of a far one
        cp   hi(SCREEN)
        jr   nc,.at_hand
        endif
        push de
        if   IS_SPLIT
        call read_index
        ld   de,icon
        ld   a,STOP_AFTER_ICON
        call unpack_stream
        else
        ld   de,icon
        ld   bc,ICON_BYTES
        ld   a,bank(far_icons)
        call copy_far
        endif
        pop  de
        ld   hl,icon
.at_hand:
        endif
        if   IS_PACKED
        push de
        call unpack_icon
        pop  de
        ld   hl,icon
        endif
        ld   a,(hl)
        if   !IS_PACKED
        ld   bc,$23AE               ; `xor (hl)`, `inc hl`
        bit  IS_ONLY_ICON,a
        jr   z,.planes
        ld   bc,0                   ; it has only its ink
.planes:
        ld   (.black),bc            ; self-modifying
        endif
        and  ~(1 << HAS_COPIES | 1 << IS_ONLY_ICON)
        push af
        inc  hl
        ld   c,(hl)
        inc  hl
        call .column
        pop  af
        cp   9
        jr   nc,.second
        ld   c,0
.second:
        inc  e
.column:
        push de
        push bc
        ld   d,PANEL_PAGE
        ld   a,16
        sub  c
        srl  a
        neg
        ld   b,a                    ; the image's line, which starts above it
.line:  ld   a,b
        cp   c
        ld   a,0
        jr   nc,.store
        ld   a,(hl)
        inc  hl
        if   !IS_PACKED
.black: xor  (hl)
        inc  hl
        endif
.store: ld   (de),a
        inc  b
        inc  d
        bit  3,d
        jr   z,.line
        ld   d,PANEL_PAGE
        ld   a,e
        add  a,COLUMNS
        ld   e,a
        ld   a,b
        add  a,a
        sub  c
        cp   8                      ; about 0 half-way down, and about 16 at the foot
        jp   m,.line
        pop  bc
        pop  de
        ret

; put_banner: see machine.og. A banner is its letters' width and height in cells, and then a
; cell's number (low byte, high byte) and a glyph for each letter.
; Clobbers: AF, BC, DE, HL, IY
        section cold
put_banner:
        ld   iy,banner_0
        ld   a,(put_banner_which)
        or   a
        jr   z,.chosen
        ld   iy,banner_1
.chosen:
        push iy
        pop  hl
        inc  hl
        inc  hl
.letter:
        ld   e,(hl)
        inc  hl
        ld   d,(hl)
        inc  hl
        bit  7,d
        ret  nz
        ld   a,(hl)
        inc  hl
        push hl
        call find_glyph
        ld   a,d
        rept 3
        add  a,a
        endr
        add  a,hi(SCREEN)
        ld   d,a
        ld   b,8
.line:  push bc
        ld   b,(iy+1)
.again: push bc
        call banner_line
        pop  bc
        djnz .again
        inc  hl
        pop  bc
        djnz .line
        pop  hl
        jr   .letter

; banner_line: draw one line of a letter in yellow, and move down.
; In:       HL = the glyph's byte; DE = the screen; IY = the banner
; Out:      DE
; Clobbers: AF, BC
banner_line:
        push de
        ld   c,(hl)
        ld   a,(iy+0)
.cell:  push af
        ld   b,8
.bit:   rlc  c
        rla
        bit  1,(iy+0)
        jr   z,.narrow
        rrc  c                      ; the same bit again
        rlc  c
        rla
        dec  b
.narrow:
        djnz .bit
        ld   (de),a
        ld   b,d
        ld   a,d
        rept 3
        rrca
        endr
        and  3
        or   hi(ATTRIBUTES)
        ld   d,a
        ld   a,(de)
        and  PAPER
        or   BRIGHT | 6
        ld   (de),a
        ld   d,b
        inc  e
        pop  af
        dec  a
        jr   nz,.cell
        pop  de
        inc  d
        ld   a,d
        and  7
        ret  nz
        ld   a,e
        add  a,COLUMNS
        ld   e,a
        ret  c
        ld   a,d
        sub  8
        ld   d,a
        ret

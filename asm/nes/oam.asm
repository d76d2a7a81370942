; Breaks the listed sprites into hardware sprites, for each of a picture's two frames. It changes
; no bank and no interrupt uses it, so it can lie with the tables, where there is more space.

OAM_SPRITES = 64
LINE_LIMIT  = 8
PIECE_HEIGHT = 16
; How far the crowded pieces turn in each frame. At 8 or less, every piece gets its turn.
TURN_STEP   = 5

        section zero_page
half:       ds 1
piece_count: ds 1
origin_y:   ds 1
first_tile: ds 1
crowd_count: ds 1
span_count: ds 1
        section zero_page
; What turns a sprite's colour scheme into its palette.
recolour:   ds 1
; Pieces are counted in steps of this, as a lent slot has only every other byte.
PIECE_STEP  = 1 + LENDS_PIECES
        if   LENDS_PIECES
piece_y     = battery
        else
        section cold_vars
piece_y:        ds 6 * MOST_PIECES
        endif
; From the front to the back.
ALL_PIECES  = PIECE_STEP * MOST_PIECES
piece_tile  = piece_y + ALL_PIECES
piece_flags = piece_tile + ALL_PIECES
piece_x     = piece_flags + ALL_PIECES
; The piece for each place in OAM, and the places of those that are on a crowded line.
order       = piece_x + ALL_PIECES
crowd       = order + ALL_PIECES

        macro next_piece counter
        rept PIECE_STEP
        inc  counter
        endr
        endm

        section cold_vars
; How many more pieces are on each line than on the one above, from the window's top to two pieces
; below its foot. It is all 0 between frames.
CHANGING_LINES = WINDOW_HEIGHT + 2 * PIECE_HEIGHT + 1
first_change:   ds CHANGING_LINES
line_changes = first_change - (WINDOW_TOP - 1)
; The first line of each crowded span, and the line after its last. Any more spans join the last.
MOST_EDGES  = 32
span_edges:     ds MOST_EDGES

; draw_stage: fill the two pages of OAM that are not on show.
; Clobbers: A, X, Y
        section tables
draw_stage:
        lda  making_page
        eor  #2
        and  #2
        ora  #>OAM_PAGES
        sta  making_page
        lda  #0
        jsr  .frame
        lda  #ACTORS
.frame: sta  half
        jsr  list_pieces
        jsr  find_crowded_spans
        jsr  order_pieces
        jmp  write_oam

; list_pieces: break the sprites into the pieces that are in view.
; Clobbers: A, X, Y
        section tables
list_pieces:
        lda  #0
        sta  piece_count
        lda  sprite_count
        sta  count
.sprite:
        dec  count
        bpl  .more
        rts
.more:  lda  count
        clc
        adc  half
        tax
        lda  sprite_x_high,x
        sta  origin_x+1
        beq  .near
        cmp  #$FF
        bne  .sprite
.near:  lda  sprite_x_low,x
        sta  origin_x
        lda  sprite_y,x
        clc
        adc  #WINDOW_TOP - 1
        sta  origin_y
        ldy  count
        lda  sprite_pose_low,y
        ldx  sprite_pose_high,y
        jsr  point_at_pose
        ldy  #0
        lda  (target),y
        sta  first_tile
        lda  (source),y             ; four times the count, as the pieces are read backwards
        tay
        beq  .sprite
        if   SCHEMES
        dey
        lda  (source),y
        iny
        and  #$3F
        tax
        eor  scheme_palettes,x
        sta  recolour
        endif
.piece: ldx  piece_count
        cpx  #ALL_PIECES
        jeq  .sprite
        lda  (source),y
        clc
        adc  origin_x
        sta  piece_x,x
        lda  origin_x+1
        adc  #0
        bne  .outside
        dey
        lda  (source),y
        if   SCHEMES
        eor  recolour
        endif
        sta  piece_flags,x
        dey
        lda  (source),y
        clc
        adc  first_tile
        sta  piece_tile,x
        dey
        lda  (source),y
        clc
        adc  origin_y
        sta  piece_y,x
        tax
        inc  line_changes,x
        dec  line_changes+PIECE_HEIGHT,x
        next_piece piece_count
        dey
        bne  .piece
        jmp  .sprite
.outside:
        rept 4
        dey
        endr
        bne  .piece
        jmp  .sprite

; find_crowded_spans: find the lines with too many pieces, and clear `line_changes`.
; Clobbers: A, X, Y
        section tables
find_crowded_spans:
LAST_LINE = WINDOW_TOP + WINDOW_HEIGHT + PIECE_HEIGHT
        lda  #0
        sta  span_count
        sta  count
        ldx  #WINDOW_TOP - 1 + 256 - LAST_LINE
.line:  lda  line_changes + LAST_LINE - 256,x
        bne  .change
.next:  inx
        bne  .line
        rts
.change:
        clc
        adc  count
        sta  count
        cmp  #LINE_LIMIT + 1
        lda  #0
        sta  line_changes + LAST_LINE - 256,x
        rol
        eor  span_count             ; which is odd inside a span
        lsr
        bcc  .next
        txa
        clc
        adc  #LAST_LINE
        ldy  span_count
        cpy  #MOST_EDGES
        bcc  .note
        dec  span_count
        bne  .next
.note:  sta  span_edges,y
        inc  span_count
        bne  .next

; order_pieces: keep the pieces in order of depth, except that those on a crowded line take turns
; at each other's places. If there are too many for OAM, all do.
; Clobbers: A, X, Y
        section tables
order_pieces:
        lda  turn
        clc
        adc  #TURN_STEP
        sta  turn
        ldx  #0
        stx  crowd_count
        beq  .more
.piece: txa
        sta  order,x
        lda  piece_count
        cmp  #PIECE_STEP * OAM_SPRITES + 1
        bcs  .crowded
        ldy  span_count
        beq  .next
.span:  lda  piece_y,x
        cmp  span_edges-1,y
        bcs  .next                  ; it is below this span, and so below those above
        adc  #PIECE_HEIGHT - 1
        cmp  span_edges-2,y
        bcs  .crowded
        dey
        dey
        bne  .span
        beq  .next
.crowded:
        ldy  crowd_count
        txa
        sta  crowd,y
        next_piece crowd_count
.next:  rept PIECE_STEP
        inx
        endr
.more:  cpx  piece_count
        bne  .piece

        lda  crowd_count
        beq  .done
        rept LENDS_PIECES
        lsr  crowd_count
        endr
        lda  turn
        sec
.reduce:
        sbc  crowd_count
        bcs  .reduce
        adc  crowd_count
        rept LENDS_PIECES
        asl  crowd_count
        asl
        endr
        tay
        lda  #0
        sta  count
.turn:  ldx  count
        lda  crowd,x
        tax
        lda  crowd,y
        sta  order,x
        rept PIECE_STEP
        iny
        endr
        cpy  crowd_count
        bne  .within
        ldy  #0
.within:
        next_piece count
        lda  count
        cmp  crowd_count
        bne  .turn
.done:  rts

; write_oam: fill one page.
; Clobbers: A, X, Y
        section tables
write_oam:
        lda  half
        cmp  #1
        lda  making_page
        adc  #0
        sta  target+1
        ldy  #0
        sty  target
        sty  count
.piece: ldx  count
        cpx  piece_count
        beq  .hide
        next_piece count
        lda  order,x
        tax
        macro store array
        lda  array,x
        sta  (target),y
        iny
        endm
        store piece_y
        store piece_tile
        store piece_flags
        store piece_x
        bne  .piece
        rts
.hide:  lda  #HIDDEN
.rest:  sta  (target),y
        rept 4
        iny
        endr
        bne  .rest
        rts

; Sprites. A pose is a list of 8x16 pieces, each a y, a tile, attributes and an x, after a count.
; Before a look's first pose come the bank, address and number of its tiles, and its poses.

OAM_SPRITES = 64
MOST_PIECES = 255
LINE_LIMIT  = 8
PIECE_HEIGHT = 16
; How far the crowded pieces turn in each frame. At 8 or less, every piece gets its turn.
TURN_STEP   = 5
; A sprite that has moved further than this has jumped, and is not shown half-way.
LONGEST_GLIDE = 8
HIDDEN      = $FF

        section zero_page
sprite_count: ds 1
next_tile:  ds 1
turn:       ds 1
half:       ds 1
piece_count: ds 1
origin_x:   ds 2
origin_y:   ds 1
first_tile: ds 1
crowd_count: ds 1
span_count: ds 1
        section vars
; From the back to the front. A place is on the screen, first for the half-way frame.
sprite_pose_low:  ds ACTORS
sprite_pose_high: ds ACTORS
sprite_x_low:   ds 2 * ACTORS
sprite_x_high:  ds 2 * ACTORS
sprite_y:       ds 2 * ACTORS
; By slot.
last_x_low:     ds ACTORS
last_x_high:    ds ACTORS
last_y:         ds ACTORS
        section cold_vars
; Where each pose's tiles start in the pattern table, or 0 if they are not loaded.
pose_tiles:     ds POSES
        section cold_vars
; From the front to the back.
piece_y:        ds MOST_PIECES
piece_tile:     ds MOST_PIECES
piece_flags:    ds MOST_PIECES
piece_x:        ds MOST_PIECES
; The piece for each place in OAM, and the places of those that are on a crowded line.
order:          ds MOST_PIECES
crowd:          ds MOST_PIECES
; How many more pieces are on each line than on the one above. It is all 0 between frames.
line_changes:   ds 256
; The first line of each crowded span, and the line after its last.
span_edges:     ds 256

; point_at_pose: find a pose's pieces and its entry in `pose_tiles`.
; In:       A, X = its number, low and high
; Writes:   source, target
; Clobbers: A, Y
        routine point_at_pose
        sta  target
        stx  target+1
        asl  target
        rol  target+1
        tay
        lda  target
        clc
        adc  #<poses
        sta  target
        lda  target+1
        adc  #>poses
        sta  target+1
        tya
        pha
        ldy  #0
        lda  (target),y
        sta  source
        iny
        lda  (target),y
        sta  source+1
        pla
        clc
        adc  #<pose_tiles
        sta  target
        txa
        adc  #>pose_tiles
        sta  target+1
        rts

; forget_sprites: begin a stage with no tiles loaded and no sprite anywhere.
; Clobbers: A, X, Y
        section cold
forget_sprites:
        ldx  #ACTORS
        lda  #HIDDEN
.slot:  sta  last_y-1,x
        dex
        bne  .slot
        stx  turn
        lda  #1                     ; an odd tile is in the second pattern table
        sta  next_tile
        point target, pose_tiles
        txa
        tay
        ldx  #>POSES
        beq  .rest
.page:  sta  (target),y
        iny
        bne  .page
        inc  target+1
        dex
        bne  .page
.rest:  cpy  #<POSES
        beq  .done
        sta  (target),y
        iny
        bne  .rest
.done:  rts

; load_look: see machine.og. The build has checked that there is room.
; Clobbers: A, X, Y
        section cold
load_look:
        lda  load_look_first_pose
        ldx  load_look_first_pose+1
        jsr  point_at_pose
        ldy  #0
        lda  (target),y
        bne  .done
        dec  source+1               ; to reach the five bytes before the pose
        ldy  #255
        lda  (source),y
        tay
        lda  next_tile
.pose:  dey
        sta  (target),y
        bne  .pose
        rept 4
        lsr
        endr
        ora  #$10
        sta  PPU_ADDRESS
        lda  next_tile
        and  #$0E
        rept 4
        asl
        endr
        sta  PPU_ADDRESS
        ldy  #254
        lda  (source),y
        beq  .done
        sta  count
        clc
        adc  next_tile
        sta  next_tile
        dey
        lda  (source),y
        pha
        dey
        lda  (source),y
        pha
        dey
        lda  (source),y
        jsr  page_in
        pla
        sta  source
        pla
        sta  source+1
        ldx  count
        jsr  upload_tiles
        jmp  page_home
.done:  rts

; begin_picture: see machine.og.
; Clobbers: A
        routine begin_picture
        lda  begin_picture_camera
        clc
        adc  next_camera
        sta  half_camera
        lda  begin_picture_camera+1
        adc  next_camera+1
        lsr
        sta  half_camera+1
        ror  half_camera
        lda  begin_picture_camera
        sta  next_camera
        lda  begin_picture_camera+1
        sta  next_camera+1
        lda  #0
        sta  sprite_count
        rts

; put_sprite: see machine.og.
; Clobbers: A, X, Y
        routine put_sprite
        ldy  put_sprite_slot
        ldx  sprite_count
        lda  put_sprite_pose
        sta  sprite_pose_low,x
        ora  put_sprite_pose+1
        bne  .shown
        lda  #HIDDEN
        sta  last_y,y
        rts
.shown: inc  sprite_count
        lda  put_sprite_pose+1
        sta  sprite_pose_high,x
        lda  put_sprite_left
        sec
        sbc  next_camera
        sta  origin_x
        sta  sprite_x_low,x
        sta  sprite_x_low+ACTORS,x
        lda  put_sprite_left+1
        sbc  next_camera+1
        sta  origin_x+1
        sta  sprite_x_high,x
        sta  sprite_x_high+ACTORS,x
        lda  put_sprite_top
        sta  sprite_y,x
        sta  sprite_y+ACTORS,x

        lda  last_y,y
        cmp  #HIDDEN
        beq  .remember
        sec
        sbc  put_sprite_top
        clc
        adc  #LONGEST_GLIDE
        cmp  #2 * LONGEST_GLIDE + 1
        bcs  .remember
        lda  last_x_low,y           ; nothing moves by 256, so the low bytes tell
        sec
        sbc  origin_x
        clc
        adc  #LONGEST_GLIDE
        cmp  #2 * LONGEST_GLIDE + 1
        bcs  .remember
        lda  last_y,y
        adc  put_sprite_top
        ror
        sta  sprite_y,x
        lda  last_x_low,y
        clc
        adc  origin_x
        sta  sprite_x_low,x
        lda  last_x_high,y
        adc  origin_x+1
        cmp  #$80
        ror
        sta  sprite_x_high,x
        ror  sprite_x_low,x
.remember:
        lda  origin_x
        sta  last_x_low,y
        lda  origin_x+1
        sta  last_x_high,y
        lda  put_sprite_top
        sta  last_y,y
        rts

; draw_stage: fill the two pages of OAM that are not on show.
; Clobbers: A, X, Y
        routine draw_stage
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
        routine list_pieces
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
.piece: ldx  piece_count
        cpx  #MOST_PIECES
        beq  .sprite
        lda  (source),y
        clc
        adc  origin_x
        sta  piece_x,x
        lda  origin_x+1
        adc  #0
        bne  .outside
        dey
        lda  (source),y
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
        inc  piece_count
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
        routine find_crowded_spans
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
        sta  span_edges,y
        inc  span_count
        bne  .next

; order_pieces: keep the pieces in order of depth, except that those on a crowded line take turns
; at each other's places. If there are too many for OAM, all do.
; Clobbers: A, X, Y
        routine order_pieces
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
        cmp  #OAM_SPRITES + 1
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
        inc  crowd_count
.next:  inx
.more:  cpx  piece_count
        bne  .piece

        lda  crowd_count
        beq  .done
        lda  turn
        sec
.reduce:
        sbc  crowd_count
        bcs  .reduce
        adc  crowd_count
        tay
        lda  #0
        sta  count
.turn:  ldx  count
        lda  crowd,x
        tax
        lda  crowd,y
        sta  order,x
        iny
        cpy  crowd_count
        bne  .within
        ldy  #0
.within:
        inc  count
        lda  count
        cmp  crowd_count
        bne  .turn
.done:  rts

; write_oam: fill one page.
; Clobbers: A, X, Y
        routine write_oam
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
        inc  count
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

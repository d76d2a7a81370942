; Loading looks, and listing the sprites.
;
; A pose is four times its number of 8x16 pieces, and then a y, a tile, attributes and an x for
; each. Before a look's first pose come the bank, address and number of its tiles, and the number
; of its poses.

; A sprite that has moved further than this has jumped, and is not shown half-way.
LONGEST_GLIDE = 8
HIDDEN      = $FF

        section zero_page
sprite_count: ds 1
next_tile:  ds 1
turn:       ds 1
origin_x:   ds 2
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
; Where each pose's tiles start in the pattern table, or 0 if they are not loaded.
POSE_STEP   = 1 + LENDS_POSES
        if   LENDS_POSES
pose_tiles  = battery + 2 * LENT_FOR_PIECES
        else
        section cold_vars
pose_tiles:     ds POSES
        endif

; point_at_pose: find a pose's pieces and its entry in `pose_tiles`.
; In:       A, X = its number, low and high
; Writes:   source, target
; Clobbers: A, Y
        routine point_at_pose
        sta  target
        stx  target+1
        asl  target
        rol  target+1
        if   LENDS_POSES
        lda  target
        ldx  target+1
        endif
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
        ldx  #>(POSE_STEP * POSES)
        beq  .rest
.page:  sta  (target),y
        rept POSE_STEP
        iny
        endr
        bne  .page
        inc  target+1
        dex
        bne  .page
.rest:  cpy  #<(POSE_STEP * POSES)
        beq  .done
        sta  (target),y
        rept POSE_STEP
        iny
        endr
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
        rept LENDS_POSES
        asl
        endr
        tay
        lda  next_tile
.pose:  rept POSE_STEP
        dey
        endr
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
        if   HAS_FLIPS
        lda  begin_picture_camera   ; a flip is never by a multiple of 256
        sec
        sbc  next_camera
        clc
        adc  #2
        cmp  #2 + 2 + 1
        ror  has_flipped
        bpl  .glides
        lda  begin_picture_camera
        sta  half_camera
        lda  begin_picture_camera+1
        sta  half_camera+1
.glides:
        endif
        lda  begin_picture_camera
        sta  next_camera
        lda  begin_picture_camera+1
        sta  next_camera+1
        lda  #0
        sta  sprite_count
        rts

; restack: see machine.og. Every sprite is listed afresh in any case.
        routine restack
        rts

; put_sprite: see machine.og.
; Clobbers: A, X, Y
        routine put_sprite
        ldy  put_sprite_slot
        ldx  sprite_count
        lda  is_painted,y
        bne  .hidden
        lda  put_sprite_pose
        sta  sprite_pose_low,x
        ora  put_sprite_pose+1
        bne  .shown
.hidden:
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

; Darkness and tunnels, which change the stage's colours, and pictures.

; The bytes of `palette` that are the stage's own, after the first.
STAGE_COLOURS = 11

        section zero_page
is_palette_stale: ds 1
; While it is not 0, the window's tiles come from the sprites' pattern table. It is 1 for a title
; or an ending.
has_picture:    ds 1
; How many of the stage's tiles are there, and stand in for the panel's while the window is drawn.
borrowed_tiles: ds 1

; The most of the background's patterns that the window and the panel can differ in, in K.
SWITCHED_PATTERNS = (HAS_PICTURES || HAS_VISTAS) * 3 + (HAS_PICTURES || HAS_VISTAS || BORROWS_TILES)

        section vars
lit_colours:    ds STAGE_COLOURS * HAS_DARKNESS

; light_stage: see machine.og. `stage_colours` starts with the three for darkness.
; Clobbers: A, X, Y
        section cold
light_stage:
        ldx  #STAGE_COLOURS
.colour:
        txa
        and  #3
        beq  .next
        tay
        lda  stage_colours-1,y
        ldy  light_stage_ink
        beq  .chosen
        lda  lit_colours-1,x
.chosen:
        sta  palette,x
.next:  dex
        bne  .colour
        inc  is_palette_stale
        rts

; colour_vista: see machine.og. `stage_colours` has three for each ink.
; Clobbers: A, X, Y
        section cold
colour_vista:
        lda  colour_vista_ink
        sta  count
        asl
        adc  count
        tax
        rept 3, colour
        lda  stage_colours + colour,x
        sta  palette + 1 + colour
        endr
        inc  is_palette_stale
        rts

; put_tunnel: see machine.og. Its stage comes after the two banners'.
; Clobbers: A, X, Y
        section cold
put_tunnel:
        ldy  #2
        jmp  load_special_stage

; turn_tunnel: see machine.og. `tunnel_colours` has each ink's three colours twice over.
; Clobbers: A, X
        routine turn_tunnel
        lda  turn_tunnel_ink
        asl
        adc  turn_tunnel_ink
        asl
        adc  turn_tunnel_phase
        tax
        rept TUNNEL_PHASES, colour
        lda  tunnel_colours - 2 * TUNNEL_PHASES + colour,x
        sta  palette + 1 + colour
        endr
        inc  is_palette_stale
        rts

; Chooses the first so many K of the background's patterns. It leaves the mapper as `page_in` wants it.
        macro use_patterns first, count
        rept count, register
        lda  #FINE_BACKGROUND | 2 + register
        sta  BANK_SELECT
        lda  #first + register
        sta  BANK_DATA
        endr
        lda  #FINE_BACKGROUND | 6
        if   IS_SPLIT
        ora  is_paging_high
        endif
        sta  BANK_SELECT
        endm

; put_picture: see machine.og. A picture is 256 tiles, the window's map, 48 bytes of attributes
; and its colours for the first three palettes.
; Clobbers: A, X, Y
        section cold
put_picture:
        ldy  put_picture_which
        lda  pictures_low,y
        sta  source
        lda  pictures_high,y
        sta  source+1
        lda  pictures_bank,y
        jsr  page_in
        aim_ppu $1000
        ldx  #0
        jsr  upload_tiles
        aim_ppu NAMETABLE + WINDOW_TOP / 8 * 32
        ldx  #MAP_ROWS * 2
        jsr  upload_tiles
        aim_ppu NAMETABLE + $3C0
.attribute:
        lda  (source),y
        sta  PPU_DATA
        iny
        inx
        cpx  #48
        bne  .attribute
        rept 9, colour
        lda  (source),y
        sta  palette + 1 + colour / 3 * 4 + colour % 3
        iny
        endr
        jsr  page_home
        lda  #0
        sta  sprite_count
        ldx  #3
.camera:
        sta  next_camera,x
        assert half_camera == next_camera + 2
        dex
        bpl  .camera
        jsr  draw_stage
        inc  has_picture
        jmp  end_picture

; The background. A stage can be wider than the two nametables, so it is kept in RAM, and the
; columns just out of view on each side are written again on every tick. The largest games do
; without that if they can: see KEEPS_MAP.
;
; A stage is the colours of its three palettes, those of the sprites (see `load_palettes`), a count of
; tiles and the address of each, the same for those that it borrows room for if any stage does, its
; attributes and its map. The last two are packed, as `unpack_map` says.

MAP_ROWS    = WINDOW_HEIGHT / 8
; How many columns beyond the window are kept ready.
AHEAD       = 4
HAS_WIDE_STAGES = MAP_COLUMNS > 64

        if   KEEPS_MAP
        section cold_vars
map:        ds MAP_COLUMNS * MAP_ROWS
        else
; Once a stage is in the nametables, only the start of this is left, for a door's patch.
map         = OAM_PAGES - PATCH_BYTES
        assert MAP_COLUMNS * MAP_ROWS <= PATCH_BYTES + 4 * 256
        endif
        section zero_page
stage_at:   ds 2
count:      ds 1
period:     ds 1

; open_stage: see machine.og.
; Clobbers: A, X, Y
        section cold
open_stage:
        signal BEACON_STAGE
        jsr  forget_sprites
        lda  open_stage_camera
        sta  next_camera
        lda  open_stage_camera+1
        sta  next_camera+1
        jsr  blank_screen
        ldy  open_stage_stage
        lda  stages_low,y
        ldx  stages_high,y
        sta  stage_at
        stx  stage_at+1
        lda  stages_bank,y
        jmp  load_stage

; put_banner: see machine.og. The build has lettered a stage for each.
; Clobbers: A, X, Y
        section cold
put_banner:
        ldy  put_banner_which
; load_special_stage: load one that is not a room.
; In:       Y = how far after BANNER_STAGE it is
; Clobbers: A, X, Y
load_special_stage:
        lda  stages_low+BANNER_STAGE,y
        ldx  stages_high+BANNER_STAGE,y
        sta  stage_at
        stx  stage_at+1
        lda  stages_bank+BANNER_STAGE,y
        jmp  load_stage

; next_stage_byte: read on through a stage.
; In:       Y = 0
; Out:      A
; Writes:   stage_at
        section cold
next_stage_byte:
        lda  (stage_at),y
        inc  stage_at
        bne  .same_page
        inc  stage_at+1
.same_page:
        rts

; load_stage: load its colours, tiles and map, and fill the nametables round `next_camera`.
; In:       stage_at; A = its bank
; Clobbers: A, X, Y
        section cold
load_stage:
        sta  patches_bank
        jsr  page_in
        ldx  #31
.fixed: lda  colours,x
        sta  palette,x
        dex
        bpl  .fixed
        ldy  #0
        ldx  #1
.own:   txa
        and  #3
        beq  .black
        jsr  next_stage_byte
        sta  palette,x
.black:
        if   HAS_DARKNESS
        lda  palette,x
        sta  lit_colours-1,x
        endif
        inx
        cpx  #STAGE_COLOURS + 1
        bne  .own
        if   SCHEMES
        jsr  load_palettes
        else
        rept 2, colour
        jsr  next_stage_byte
        sta  palette + 16 + STAGE_SPRITE_PALETTE * 4 + 2 + colour
        endr
        endif

        aim_ppu FIRST_STAGE_TILE * 16
        jsr  load_tiles
        if   BORROWS_TILES
        lda  (stage_at),y
        sta  borrowed_tiles
        beq  .borrowed
        ora  #1                     ; there is an even number, and an odd tile is a sprite's
        sta  next_tile
.borrowed:
        aim_ppu $1000
        jsr  load_tiles
        endif

        jsr  unpack_map
        if   HAS_FURNITURE
        jsr  colour_furniture
        endif
        jsr  load_attributes
        jsr  unpack_map
        jsr  forget_doors
        if   HAS_FURNITURE
        jsr  paint_furniture
        endif
        jsr  page_home

        lda  next_camera
        sta  shown_camera
        lda  next_camera+1
        sta  shown_camera+1
        if   KEEPS_MAP
        jmp  fill_columns
        else
        lda  #CONTROL | GO_DOWN
        sta  PPU_CONTROL
        ldx  #MAP_COLUMNS - 1
.column:
        jsr  write_column
        dex
        bpl  .column
        lda  #CONTROL
        sta  PPU_CONTROL
        ldx  #0
        lda  #HIDDEN                ; as a hidden sprite's tile still clocks the MMC3
.hide:  rept 4, page
        sta  OAM_PAGES + 256 * page,x
        endr
        inx
        bne  .hide
        rts
        endif

; unpack_map: read a period, and then runs. A byte under 128 is that many bytes as they are, one over
; is so many less 128 that repeat those a period back, and 0 is the end.
; Out:      Y = 0
; Writes:   stage_at, map
; Clobbers: A, X
        section cold
unpack_map:
        ldy  #0
        jsr  next_stage_byte
        sta  period
        point target, map
.run:   jsr  next_stage_byte
        tax
        beq  .done
        and  #$7F
        sta  count
        cpx  #$80
        lda  target
        ldx  target+1
        bcs  .repeat
        lda  stage_at
        sta  source
        ldx  stage_at+1
        stx  source+1
        adc  count
        sta  stage_at
        bcc  .copy
        inc  stage_at+1
        bcs  .copy
.repeat:
        sbc  period
        sta  source
        bcs  .same_page
        dex
.same_page:
        stx  source+1
.copy:  lda  (source),y
        sta  (target),y
        iny
        cpy  count
        bne  .copy
        tya
        clc
        adc  target
        sta  target
        ldy  #0
        bcc  .run
        inc  target+1
        bcs  .run
.done:  rts

; fill_columns: write every column that is kept ready, while the PPU is not drawing.
; Clobbers: A, X, Y
        routine fill_columns
        jsr  leftmost_column
        ldy  #WINDOW_WIDTH / 8 + 2 * AHEAD + 1
.column:
        jsr  write_column
        inx
        dey
        bne  .column
        if   HAS_WIDE_STAGES
        jsr  write_shared_attributes
        endif
        lda  #CONTROL
        sta  PPU_CONTROL
        rts

; load_tiles: read a count of tiles and the address of each, and copy them to the PPU.
; In:       Y = 0
; Writes:   stage_at
; Clobbers: A, X, Y
        section cold
load_tiles:
        jsr  next_stage_byte
        tax
        beq  .done
        sta  count
.tile:  jsr  next_stage_byte
        sta  source
        jsr  next_stage_byte
        sta  source+1
        ldx  #1
        jsr  upload_tiles
        ldy  #0
        dec  count
        bne  .tile
.done:  rts

        section vars
; The palette that stands in for each of the sprites' colour schemes.
scheme_palettes: ds SCHEMES

; load_palettes: read the last SCHEME_COLOURS colours of each sprite palette, and `scheme_palettes`.
; In:       Y = 0
; Writes:   stage_at
; Clobbers: A, X
        section cold
load_palettes:
        rept 4 * SCHEME_COLOURS, colour
        jsr  next_stage_byte
        sta  palette + 16 + colour / SCHEME_COLOURS * 4 + 4 - SCHEME_COLOURS + colour % SCHEME_COLOURS
        endr
        ldx  #0
.scheme:
        jsr  next_stage_byte
        sta  scheme_palettes,x
        inx
        cpx  #SCHEMES
        bne  .scheme
        rts

; leftmost_column: find the first column that is kept ready, and set the PPU to write columns.
; Out:      A and X, which may be negative
        routine leftmost_column
        lda  #CONTROL | GO_DOWN
        sta  PPU_CONTROL
        lda  shown_camera+1
        lsr
        lda  shown_camera
        ror
        lsr
        lsr
        sec
        sbc  #AHEAD
        tax
        rts

; stream_columns: write the column at each end of those that are kept ready.
; Clobbers: A, X, Y
        routine stream_columns
        jsr  leftmost_column
        if   HAS_WIDE_STAGES
        if   HAS_PICTURES || HAS_VISTAS
        lda  has_picture            ; which has its own
        bne  .coloured
        endif
        jsr  stream_attributes
.coloured:
        endif
        jsr  write_column
        txa
        clc
        adc  #WINDOW_WIDTH / 8 + 2 * AHEAD
        tax
; write_column: copy a column of the map to its nametable, if the map has such a column.
; In:       X = the column
; Clobbers: A
write_column:
        cpx  #MAP_COLUMNS
        bcs  .outside
        txa
        and  #32
        lsr
        lsr
        lsr
        ora  #>NAMETABLE
        sta  PPU_ADDRESS
        txa
        and  #31
        ora  #WINDOW_TOP / 8 * 32
        sta  PPU_ADDRESS
        rept MAP_ROWS, row
        lda  map + row * MAP_COLUMNS,x
        sta  PPU_DATA
        endr
.outside:
        rts

; The interrupts, and handing a picture over to them. A picture is two frames: things half-way
; from where they were, and then where they are.

; In the blank row between the window and the panel.
SPLIT_LINE = WINDOW_TOP + WINDOW_HEIGHT + 3

        section zero_page
; While this is 0 the main program owns the PPU.
is_screen_on:   ds 1
is_picture_ready: ds 1
is_second_due:  ds 1
; The first page of the picture being made, and the page on show.
making_page:    ds 1
shown_page:     ds 1
; The camera for the picture being made, for its first frame, and for the frame on show.
next_camera:    ds 2
half_camera:    ds 2
second_camera:  ds 2
shown_camera:   ds 2
; Bit 7 is set if the camera has jumped. The first frame is then black, while the columns are written.
has_flipped:    ds 1
        section vars
palette:        ds 32

        section fixed
nmi:    pha
        txa
        pha
        tya
        pha
        inc  frames
        lda  is_second_due
        beq  .not_second
        dec  is_second_due
        inc  shown_page
        lda  second_camera
        sta  shown_camera
        lda  second_camera+1
        sta  shown_camera+1
        if   HAS_VISTAS
        ldy  vista_mask             ; which is more than the columns of a part
        beq  .staged
        jsr  upload_vista
        jmp  .show
.staged:
        endif
        if   KEEPS_MAP
        jsr  stream_columns
        endif
        lda  stale_columns
        jeq  .show
        jsr  write_stale_columns
        jmp  .show
.not_second:
        lda  is_picture_ready
        jne  .first
        lda  is_screen_on
        jne  .show
        jmp  .leave

.first: jsr  flush_panel
        if   HAS_DARKNESS || HAS_PASSAGES
        lda  is_palette_stale
        beq  .lit
        aim_ppu $3F01
        rept 3 + (STAGE_COLOURS - 3) * HAS_DARKNESS, colour
        lda  palette + 1 + colour
        sta  PPU_DATA
        endr
.lit:
        endif
        ; Leaving the palette from anywhere but $3F00, or a mirror of it, can corrupt it.
        aim_ppu $3F00
        if   HAS_DARKNESS || HAS_PASSAGES
        sta  is_palette_stale
        endif
        ldx  is_screen_on
        bne  .coloured
.colour:
        lda  palette,x
        sta  PPU_DATA
        inx
        cpx  #32
        bne  .colour
.coloured:
        if   HAS_VISTAS
        lda  vista_mask
        beq  .taken
        jsr  take_vista_part
.taken:
        endif
        ldx  #1
        stx  is_second_due
        dec  is_picture_ready
.camera:
        lda  half_camera,x
        sta  shown_camera,x
        lda  next_camera,x
        sta  second_camera,x
        dex
        bpl  .camera
        lda  making_page
        sta  shown_page
        if   HAS_FLIPS
        bit  has_flipped
        bpl  .show
        lda  #0
        sta  has_flipped
        sta  PPU_MASK
        if   KEEPS_MAP
        jsr  fill_columns
        endif
        jmp  .leave
        endif

.show:
        if   BORROWS_TILES
        lda  borrowed_tiles
        beq  .own_tiles
        use_patterns 4, 1
.own_tiles:
        endif
        if   HAS_PICTURES || HAS_VISTAS
        lda  has_picture
        beq  .patterns_chosen
        use_patterns 4, 4
.patterns_chosen:
        endif
        ldx  #0
        if   HAS_VISTAS
        ; A vista has no time for sprites. But OAM decays while the screen is off, and what is in
        ; it would clock the MMC3 even though it is hidden.
        lda  vista_mask
        and  is_screen_on
        assert (VISTA_MASK & SHOW_ALL) != 0
        bne  .scroll
        endif
        stx  OAM_ADDRESS
        lda  shown_page
        sta  OAM_DMA
.scroll:
        lda  shown_camera
        sta  PPU_SCROLL
        stx  PPU_SCROLL
        lda  shown_camera+1
        ora  #CONTROL
        sta  PPU_CONTROL
        lda  #SHOW_ALL
        sta  is_screen_on
        if   HAS_PICTURES
        ldx  has_picture
        dex
        bne  .masked
        ora  #SHOW_LEFT_EDGE
.masked:
        endif
        if   HAS_VISTAS
        eor  vista_mask
        endif
        sta  PPU_MASK
        lda  #SPLIT_LINE
        sta  IRQ_LATCH
        sta  IRQ_RELOAD
        sta  IRQ_ENABLE
.leave: pla
        tay
        pla
        tax
        pla
        rti

irq:    pha
        sta  IRQ_DISABLE
        lda  #0
        sta  PPU_SCROLL
        sta  PPU_SCROLL
        lda  #CONTROL
        sta  PPU_CONTROL
        if   SWITCHED_PATTERNS
        use_patterns 0, SWITCHED_PATTERNS
        endif
        if   HAS_VISTAS
        lda  vista_mask
        and  #SHOW_ALL
        eor  #SHOW_ALL
        sta  PPU_MASK
        endif
        pla
        rti

; end_picture: hand the picture over, and return when its first frame is about to be shown.
; Clobbers: A, X, Y
        routine end_picture
        jsr  paint_doors
        signal BEACON_WAIT
        lda  is_screen_on
        bne  .ready
.stage: lda  frames
        cmp  deadline
        bcc  .stage
.ready: inc  is_picture_ready
.wait:  lda  is_picture_ready
        bne  .wait
        signal BEACON_WAKE
        rts

; blank_screen: let the last picture have its two frames, and then take the PPU.
; Clobbers: A
        section cold
blank_screen:
        lda  frames
        cmp  #2
        bcc  blank_screen
        lda  #0
        sta  is_screen_on
        sta  IRQ_DISABLE
        sta  PPU_MASK
        if   HAS_VISTAS
        sta  vista_mask
        endif
        if   HAS_PICTURES || HAS_VISTAS
        sta  has_picture
        endif
        if   BORROWS_TILES
        sta  borrowed_tiles
        endif
        if   SWITCHED_PATTERNS
        use_patterns 0, SWITCHED_PATTERNS
        endif
        rts

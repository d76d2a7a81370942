; Start-up, banks and the pad.

        section zero_page
; Written so that a test can follow the ticks. Nothing reads it.
beacon:     ds 1
; NMIs since the controls were last read.
frames:     ds 1
; How many of them a change of stage must take.
deadline:   ds 1
pad:        ds 1

        macro signal value
        lda  #value
        sta  beacon
        endm

        macro aim_ppu address
        lda  #>(address)
        sta  PPU_ADDRESS
        lda  #<(address)
        sta  PPU_ADDRESS
        endm

        macro point pointer, address
        lda  #<(address)
        sta  pointer
        lda  #>(address)
        sta  pointer+1
        endm

        section fixed, at $FFFA, keep
        dw   nmi, reset, irq

; Only the last 8K is certain to be there at first.
        section fixed, at $FFC0
reset:  sei
        cld
        ldx  #0
        stx  PPU_CONTROL
        stx  PPU_MASK
        stx  DMC_CONTROL
        stx  IRQ_DISABLE
        stx  MIRRORING
.bank:  stx  BANK_SELECT
        lda  .banks,x
        sta  BANK_DATA
        inx
        cpx  #8
        bne  .bank
        jmp  start
.banks: db   0, 2, 4, 5, 6, 7, HOME_BANK, HOME_BANK + 1

        section cold
start:  ldx  #$FF
        txs
        lda  #$40
        sta  APU_FRAME
        lda  #$80
        sta  RAM_CONTROL
        lda  #0
        tax
.clear: sta  0,x
        sta  line_changes,x
        inx
        bne  .clear
        sta  queue_length
        bit  PPU_STATUS             ; the PPU ignores most writes for two frames
        ldx  #2
.warm:  bit  PPU_STATUS
        bpl  .warm
        dex
        bne  .warm

        aim_ppu $3F00
        lda  #BLACK
        sta  PPU_DATA
        aim_ppu NAMETABLE
        txa
        ldy  #8
.blank: sta  PPU_DATA
        inx
        bne  .blank
        dey
        bne  .blank
        aim_ppu 0
        point source, panel_tiles
        ldx  #PANEL_TILES
        jsr  upload_tiles
        lda  #2                     ; there is no picture to wait for
        sta  frames
        lda  #CONTROL
        sta  PPU_CONTROL
        cli
        jmp  main

; upload_tiles: copy tiles to the PPU, while it is not drawing.
; In:       source; X = how many, at least 1
; Writes:   source
; Clobbers: A, X, Y
        section cold
upload_tiles:
        ldy  #0
.byte:  rept 4
        lda  (source),y
        sta  PPU_DATA
        iny
        endr
        tya
        bne  .same_page
        inc  source+1
.same_page:
        and  #15
        bne  .byte
        dex
        bne  .byte
        rts

; page_home: put back the bank that is usually at $8000.
; Clobbers: A, X
        section cold
page_home:
        lda  #HOME_BANK
; page_in: put a bank at $8000.
; In:       A = the bank
; Clobbers: X
page_in:
        ldx  #6
        stx  BANK_SELECT
        sta  BANK_DATA
        rts

; is_spectrum: say not.
; Out:      A
        section cold
is_spectrum:
        lda  #0
        rts

; read_controls: begin a tick.
; Out:      A = the controls that are held
; Clobbers: X
        routine read_controls
        signal BEACON_TICK
        lda  #STAGE_FRAMES
        sta  deadline
; scan_controls: read the pad, and restart the count of frames.
; Out:      A = the controls that are held
; Clobbers: X
scan_controls:
        ldx  #1
        stx  PAD
        dex
        stx  PAD
        stx  frames
        stx  pad
.button:
        lda  PAD
        lsr
        bcc  .up
        lda  pad
        ora  .meanings,x
        sta  pad
.up:    inx
        cpx  #8
        bne  .button
        lda  pad
        rts
.meanings:
        db   FIRE, SELECT, SELECT, START, UP, DOWN, LEFT, RIGHT

; wait_for_start: wait for a fresh press of start or fire.
; Clobbers: A, X, Y
        section cold
wait_for_start:
        signal BEACON_BANNER
        ldy  #0                     ; what has been seen released
        sty  frames
.poll:  lda  frames
        beq  .poll
        jsr  scan_controls
        tya
        and  pad
        and  #START | FIRE
        bne  .pressed
        lda  pad
        eor  #$FF
        tay
        jmp  .poll
.pressed:
        lda  #NEW_GAME_FRAMES
        sta  deadline
        rts

; Start-up and banks.

        section zero_page
; Written so that a test can follow the ticks. Nothing reads it.
beacon:     ds 1
; NMIs since the controls were last read.
frames:     ds 1
; How many of them a change of stage must take.
deadline:   ds 1
        if   IS_SPLIT
; 1 while the bank at $A000 is being changed, so that an interrupt can leave the mapper as it was.
is_paging_high: ds 1
        endif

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
.banks: db   4, 6, 0, 1, 2, 3, HOME_BANK, HOME_BANK + 1 + (TABLES_BANK - HOME_BANK) * HAS_ANNEX

        section cold
start:  ldx  #lo(stack + STACK_BYTES - 1)
        txs
        lda  #FINE_BACKGROUND | 6
        sta  BANK_SELECT
        lda  #$40
        sta  APU_FRAME
        lda  #$80
        sta  RAM_CONTROL
        lda  #0
        tax
.clear: sta  0,x
        cpx  #CHANGING_LINES
        bcs  .cleared
        sta  first_change,x
.cleared:
        inx
        bne  .clear
        sta  queue_length
        if   LENT_BYTES > 0
        jsr  write_tape
        endif
        if   HAS_SOUND
        jsr  start_sound
        endif
        bit  PPU_STATUS             ; the PPU ignores most writes for two frames
        ldx  #2
.warm:  bit  PPU_STATUS
        bpl  .warm
        dex
        bne  .warm

        aim_ppu $3F00
        lda  #BLACK
        ldy  #16                    ; so as to end on a mirror of $3F00: see `nmi`
.black: sta  PPU_DATA
        dey
        bne  .black
        aim_ppu NAMETABLE
        assert lo(NAMETABLE) == 0, "A is the blank tile"
        ldy  #8
.blank: sta  PPU_DATA
        inx
        bne  .blank
        dey
        bne  .blank
        sta  PPU_ADDRESS
        sta  PPU_ADDRESS
        if   IS_SPLIT
        lda  #bank(art_panel)
        jsr  page_in
        endif
        point source, art_panel
        ldx  #PANEL_TILES
        jsr  upload_tiles
        lda  #2                     ; there is no picture to wait for
        sta  frames
        lda  #CONTROL
        sta  PPU_CONTROL
        if   HAS_SOUND
        lda  frames
.frame: cmp  frames
        beq  .frame
        jsr  find_television
        endif
        cli
        if   HAS_ANNEX
        lda  #>(main - 1)           ; this is about to be hidden
        pha
        lda  #<(main - 1)
        pha
        jmp  page_minds_out
        else
        if   IS_SPLIT
        jsr  page_rules
        endif
        jmp  main
        endif

; upload_tiles: copy tiles to the PPU, while it is not drawing.
; In:       source; X = how many, with 0 for 256
; Out:      X = 0; Y = how far past `source` they ended
; Writes:   source
; Clobbers: A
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

; page_home: put the assembly's tables back at $8000.
; Clobbers: A, X
        section fixed
page_home:
        lda  #TABLES_BANK
; page_in: put a bank at $8000.
; In:       A = the bank
; Clobbers: X
page_in:
        ldx  #FINE_BACKGROUND | 6
        stx  BANK_SELECT
        sta  BANK_DATA
        rts

; page_annex_in, page_minds_in: see machine.og.
; Clobbers: A, X
        routine page_annex_in
        if   IS_SPLIT
        lda  #ANNEX_BANK
        bne  page_both
        endif
page_minds_in:
        lda  #MINDS_BANK
        if   IS_SPLIT
        bne  page_both
page_minds_out:
        lda  #HOME_BANK
page_both:
        inc  is_paging_high
        ldx  #FINE_BACKGROUND | 7
        stx  BANK_SELECT
        tax
        inx
        stx  BANK_DATA
        dec  is_paging_high
        else
page_minds_out = page_home
        endif
        jmp  page_in

        if   IS_SPLIT
        macro far_entrance label, routine
        section fixed
label:
        if   HAS_ANNEX
        lda  #TABLES_BANK
        jsr  page_both
        jsr  routine
        jmp  leave_assembly
        else
        jsr  page_home
        jsr  routine
        jmp  page_rules
        endif
        endm

; leave_assembly: put both banks of the rules back, and keep a routine's result.
; Clobbers: X, Y
        section fixed
leave_assembly:
        tay
        jsr  page_minds_out
        tya
        rts

; page_rules: put the rules back at $8000.
; Clobbers: X
        section fixed
page_rules:
        ldx  #HOME_BANK
        stx  BANK_DATA
        rts
        endif

; is_spectrum: say not.
; Out:      A
        section cold
is_spectrum:
        lda  #0
        rts

; note_commands: see machine.og.
; Clobbers: A
        section cold
note_commands:
        signal BEACON_COMMANDS
        rts

; text_symbol: see machine.og. The tables give the address and the bank of each page.
; Out:      A
; Clobbers: X, Y
        routine text_symbol
        lda  text_symbol_at+1
        assert TEXT_PAGE == 1024
        lsr
        lsr
        tay
        lda  text_pages_low,y
        sta  source
        lda  text_symbol_at+1
        and  #3
        clc
        adc  text_pages_high,y
        sta  source+1
        lda  text_pages_bank,y
        jsr  page_in
        ldy  text_symbol_at
        lda  (source),y
        tay
        jsr  page_home
        tya
        rts

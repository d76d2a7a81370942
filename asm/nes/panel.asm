; The panel. Its changes wait for vblank, unless the screen is off.

PANEL = NAMETABLE + PANEL_TOP / 8 * 32

        section vars
; Each entry is a count, the high and low bytes of an address, and a tile to repeat there.
queue_length:   ds 1
panel_queue:    ds 4 * PANEL_CELLS_PER_TICK
; An icon is four tiles of its own, which are replaced whole.
icon_bytes:     ds 64
        section zero_page
; Where they go in the PPU. The high byte has bit 7 set while they are waiting.
icon_address:   ds 2

; put_glyph: see machine.og.
; Clobbers: A, X, Y
        routine put_glyph
        ldy  queue_length
        lda  put_glyph_glyph
        clc
        adc  #FIRST_GLYPH_TILE
        sta  panel_queue+3,y
        lda  #1
        sta  panel_queue,y
        lda  put_glyph_column
        ldx  put_glyph_row
        jmp  queue_cells

; clear_scroll_row: see machine.og.
; Clobbers: A, X, Y
        routine clear_scroll_row
        ldy  queue_length
        lda  #PAPER_TILE
        sta  panel_queue+3,y
        lda  #SCROLL_COLUMNS
        sta  panel_queue,y
        lda  #SCROLL_COLUMN
        ldx  clear_scroll_row_row
; queue_cells: finish an entry.
; In:       Y = the entry; A = column; X = row
; Clobbers: A, X, Y
queue_cells:
        ora  .rows_low,x
        sta  panel_queue+2,y
        lda  .rows_high,x
        sta  panel_queue+1,y
        rept 4
        iny
        endr
        sty  queue_length
        jmp  flush_if_blank
.rows_low:
        rept PANEL_ROWS, row
        db   <(PANEL + row * 32)
        endr
.rows_high:
        rept PANEL_ROWS, row
        db   >(PANEL + row * 32)
        endr

; put_icon: see machine.og. The icons are in order in the art banks, 128 to each.
; Clobbers: A, X, Y
        routine put_icon
        lda  put_icon_icon
        asl
        lda  put_icon_icon+1
        rol
        tay
        lda  icon_pages,y
        sta  target
        lda  icon_banks,y
        jsr  page_in
        lda  put_icon_icon
        and  #127
        jsr  .times_64
        stx  source
        clc
        adc  target
        sta  source+1
        ldy  #63
.byte:  lda  (source),y
        sta  icon_bytes,y
        dey
        bpl  .byte
        jsr  page_home
        lda  put_icon_cell
        clc
        adc  #FIRST_ICON_TILE / 4
        jsr  .times_64
        stx  icon_address
        ora  #$80
        sta  icon_address+1
        jmp  flush_if_blank
.times_64:
        pha
        lsr
        ror
        ror
        and  #$C0
        tax
        pla
        lsr
        lsr
        rts

        routine flush_if_blank
        lda  is_screen_on
        beq  flush_panel
        rts
; flush_panel: write what is waiting to the PPU.
; Clobbers: A, X, Y
flush_panel:
        lda  #CONTROL
        sta  PPU_CONTROL
        ldy  #0
        beq  .next
.entry: lda  panel_queue+1,y
        sta  PPU_ADDRESS
        lda  panel_queue+2,y
        sta  PPU_ADDRESS
        ldx  panel_queue,y
        lda  panel_queue+3,y
.cell:  sta  PPU_DATA
        dex
        bne  .cell
        rept 4
        iny
        endr
.next:  cpy  queue_length
        bne  .entry
        ldx  #0
        stx  queue_length
        lda  icon_address+1
        bpl  .done
        and  #$7F
        sta  icon_address+1
        sta  PPU_ADDRESS
        lda  icon_address
        sta  PPU_ADDRESS
.eight: rept 8, byte
        lda  icon_bytes + byte,x
        sta  PPU_DATA
        endr
        txa
        clc
        adc  #8
        tax
        cpx  #64
        bne  .eight
.done:  rts

; clear_panel: see machine.og.
; Clobbers: A, X, Y
        section cold
clear_panel:
        aim_ppu PANEL
        point source, panel_map
        ldx  #PANEL_ROWS * 2        ; as many bytes as that many tiles
        jsr  upload_tiles
        aim_ppu ATTRIBUTES + ATTRIBUTE_BYTES
        ldx  #64 - ATTRIBUTE_BYTES
        lda  #$FF
.attribute:
        sta  PPU_DATA
        dex
        bne  .attribute
        aim_ppu FIRST_ICON_TILE * 16
        ldx  #(FIRST_STAGE_TILE - FIRST_ICON_TILE) * 2
.plane: txa
        lsr
        lda  #PAPER_LOW_PLANE
        bcc  .chosen
        lda  #PAPER_HIGH_PLANE
.chosen:
        rept 8
        sta  PPU_DATA
        endr
        dex
        bne  .plane
        rts

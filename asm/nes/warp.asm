; A warp's scans. crates/rom/src/nes/vistas.rs describes its tables.

        section zero_page
portrait:       ds 3
stretches:      ds 2
middle:         ds 1
last_place:     ds 1
        section vars
; The portrait's row for each of the picture's.
row_sources:    ds VISTA_HEIGHT

; stretched: find where a column or a row is fetched from.
; In:       A = it; middle, last_place; stretches = the table
; Out:      A
; Clobbers: Y
        section scanning
stretched:
        sec
        sbc  middle
        bcc  .before
        tay
        lda  (stretches),y
        clc
        adc  middle
        cmp  last_place
        bcc  .done
        lda  last_place
.done:  rts
.before:
        eor  #255
        tay
        iny
        lda  middle
        sec
        sbc  (stretches),y
        bcs  .done
        lda  #0
        rts

; open_warp: its portraits are always ready.
        section cold
open_warp:
        rts

; view_portrait: see machine.og.
; Clobbers: A, X, Y
        section scanning
view_portrait:
        point pair_routine, warp_pair
        ldx  view_portrait_number
        lda  portraits_low,x
        sta  portrait
        lda  portraits_high,x
        sta  portrait+1
        lda  portraits_bank,x
        sta  portrait+2
        macro choose_table offset, centre, size
        ldx  view_portrait_stage
        lda  .lows + offset,x
        sta  stretches
        lda  .highs + offset,x
        sta  stretches+1
        lda  centre
        sta  middle
        lda  #size - 1
        sta  last_place
        endm
        choose_table DARK_STAGE + 1, view_portrait_row, VISTA_HEIGHT
        ldx  #VISTA_HEIGHT - 1
.row:   txa
        jsr  stretched
        sta  row_sources,x
        dex
        bpl  .row
        choose_table 0, view_portrait_column, VISTA_WIDTH
        rts
        macro table_addresses part
        rept 2, is_for_rows
        rept DARK_STAGE + 1, stage
        db   part(stretch_tables + stage * (VISTA_WIDTH + VISTA_HEIGHT) + is_for_rows * VISTA_WIDTH)
        endr
        endr
        endm
.lows:  table_addresses lo
.highs: table_addresses hi

; warp_pair: draw the next two scans.
; Writes:   scans, source
; Clobbers: A, X, Y
        section scanning
warp_pair:
        lda  portrait+2
        jsr  page_in
        macro copy_scan scan
        lda  next_pair
        asl
        ora  #scan
        jsr  stretched
        sta  count
        lsr
        lsr
        lsr
        lsr
        tax
        lda  count
        and  #$0E
        rept 4
        asl
        endr
        assert VISTA_HEIGHT == 32
        clc
        adc  portrait
        sta  source
        txa
        adc  portrait+1
        sta  source+1
        ldx  #VISTA_HEIGHT - 1
        lsr  count                  ; the carry says which half
        bcs  .odd
.even:  ldy  row_sources,x
        lda  (source),y
        rept 4
        lsr
        endr
        sta  scans + scan * VISTA_HEIGHT,x
        dex
        bpl  .even
        bmi  .done
.odd:   ldy  row_sources,x
        lda  (source),y
        and  #15
        sta  scans + scan * VISTA_HEIGHT,x
        dex
        bpl  .odd
.done:
        endm
        copy_scan 0
        copy_scan 1
        rts

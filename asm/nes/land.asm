; The scans of the land. crates/rom/src/nes/vistas.rs describes its tables.

        section zero_page
eye_x:          ds 1
eye_y:          ds 1
eye_angle:      ds 1
eye_drop:       ds 1
offsets_across: ds 2
offsets_down:   ds 2
ground_x:       ds 1
ground:         ds 1
; The last row drawn, that for the step in hand, and that after the shared steps.
scan_top:       ds 1
step_top:       ds 1
shared_top:     ds 1

; open_land: its tables are always ready.
        section cold
open_land:
        rts

; view_land: see machine.og.
; Clobbers: A
        routine view_land
        lda  view_land_x
        sta  eye_x
        lda  view_land_y
        sta  eye_y
        lda  view_land_angle
        sta  eye_angle
        lda  view_land_drop
        sta  eye_drop
        point pair_routine, land_pair
        rts

; aim_scan: find the next sight line's offsets.
; Clobbers: A, X
        section scanning
aim_scan:
        ldx  eye_angle
        inc  eye_angle
        macro find_offsets pointer
        lda  land_rays,x
        sta  pointer
        lda  land_rays+256,x
        sta  pointer+1
        endm
        find_offsets offsets_across
        txa
        sec
        sbc  #64
        tax
        find_offsets offsets_down
        rts

; Fills a scan with A, from `scan_top` up to `step_top`.
        macro fill_up scan, is_shared
        ldx  scan_top
.fill:  dex
        sta  scans + scan * VISTA_HEIGHT,x
        if   is_shared
        sta  scans + VISTA_HEIGHT,x
        endif
        cpx  step_top
        bne  .fill
        stx  scan_top
        endm

        macro fill_sky scan
        lda  scan_top
        beq  .none
        lda  #0
        sta  step_top
        fill_up scan, 0
.none:
        endm

        macro land_step step, scan
        ldy  #step
        lda  (offsets_down),y
        clc
        adc  eye_y
        tax
        lda  land_lines,x
        sta  source+1
        lda  (offsets_across),y
        clc
        adc  eye_x
        if   step < TEXTURED_STEPS
        sta  ground_x
        endif
        and  #-LAND_CELL & 255
        ora  land_lines+256,x
        tay
        lda  (source),y
        sta  ground
        and  #HEIGHT_BITS
        clc
        adc  eye_drop
        tay
        lda  land_rows + step / 4 * 256 + step % 4,y
        cmp  scan_top
        bcs  .hidden
        sta  step_top
        lda  ground
        cmp  #$80
        rol
        and  #7
        if   step < TEXTURED_STEPS
        clc
        adc  #>land_textures
        sta  source+1
        lda  ground_x
        and  #15
        ora  land_lines+512,x
        tay
        lda  (source),y
        else
        tay
        lda  land_means,y
        endif
        fill_up scan, (step < SHARED_STEPS)
.hidden:
        endm

; land_pair: draw the next two scans, from the bottom up.
; Writes:   scans, source
; Clobbers: A, X, Y
        section scanning
land_pair:
        lda  #bank(land_cells)
        jsr  page_in
        lda  #0
        sta  source
        lda  #VISTA_HEIGHT
        sta  scan_top
        jsr  aim_scan
        rept LAND_STEPS, number
        if   number == SHARED_STEPS
        lda  scan_top
        sta  shared_top
        endif
        land_step number, 0
        endr
        fill_sky 0
        lda  shared_top
        sta  scan_top
        jsr  aim_scan
        rept LAND_STEPS - SHARED_STEPS, number
        land_step (SHARED_STEPS + number), 1
        endr
        fill_sky 1
        rts

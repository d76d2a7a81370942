; Darkness and tunnels, both of which are done with the window's attributes alone.

DARKNESS    = 1
WINDOW_ROWS = WINDOW_HEIGHT / 8
LIGHT_TIME  = 4400 / TIME_UNIT

        section pinned_fast
; What the next picture has to change, or 0: the attribute, and where the colours are.
new_light:      ds 1
new_phase:      ds 1
; The same, for the picture in hand.
due_light:      ds 1
due_phase:      ds 1

; light_stage: see machine.og.
; Clobbers: AF
        section cold
light_stage:
        ld   a,(light_stage_ink)
        or   a
        jr   z,.dark
        add  a,BRIGHT - DARKNESS
.dark:  add  a,DARKNESS
        ld   (new_light),a
        ret

; change_light: do so, if it is due. The beam has left the window.
; Clobbers: AF, B, DE, HL
        routine change_light
        ld   a,(due_light)
        or   a
        ret  z
        ld   h,a
        ld   l,a
        ld   de,(ATTRIBUTES - 2)    ; for the interrupt
        ld   (saved_sp),sp
        ld   sp,ATTRIBUTES + WINDOW_ROWS * COLUMNS
        ld   b,WINDOW_ROWS * 2
.half_row:
        rept COLUMNS / 4
        push hl
        endr
        djnz .half_row
        ld   sp,(saved_sp)
        ret

; put_tunnel: take away the scenery and the horizons.
; Clobbers: AF, BC, DE, HL, IY, BC', DE', HL'
        section cold
put_tunnel:
        ld   hl,pieces
        ld   (pieces_end),hl
        xor  a
        ld   (last_column),a
        jp   make_views

        section fast, align 4
; The attribute for each band of `tunnel_bands`, the last being the far end.
band_colours:   ds TUNNEL_PHASES + 1

; turn_tunnel: see machine.og.
; Clobbers: AF, B, HL
        routine turn_tunnel
        ld   a,(turn_tunnel_ink)
        ld   b,a
        add  a,a
        add  a,b
        add  a,a
        ld   hl,turn_tunnel_phase
        add  a,(hl)
        ld   (new_phase),a
        ret

; colour_tunnel: do so, if it is due. It goes faster than the beam, which has yet to come back.
; `tunnel_colours` has each ink's three attributes twice over. `tunnel_bands` has the runs in the left
; half of each row, which the right mirrors: 4 times a length, plus a band. It ends with a 0.
; Clobbers: AF, BC, DE, HL
        routine colour_tunnel
        ld   a,(due_phase)
        or   a
        ret  z
        ld   c,a
        ld   b,0
        ld   hl,tunnel_colours - 2 * TUNNEL_PHASES
        add  hl,bc
        ld   de,band_colours
        ld   c,TUNNEL_PHASES
        ldir
        ld   a,TUNNEL_END
        ld   (de),a
        ld   hl,tunnel_bands
        ld   de,ATTRIBUTES
.run:   ld   a,(hl)
        inc  hl
        push hl
        ld   b,a
        and  3
        or   lo(band_colours)
        ld   l,a
        ld   h,hi(band_colours)
        ld   c,(hl)
        srl  b
        srl  b
        ld   h,d
.cell:  ld   a,e
        xor  COLUMNS - 1
        ld   l,a
        ld   a,c
        ld   (hl),a
        ld   (de),a
        inc  e
        djnz .cell
        pop  hl
        bit  4,e
        jr   z,.run
        ld   a,e
        add  a,COLUMNS / 2
        ld   e,a
        jr   nc,.same_third
        inc  d
.same_third:
        ld   a,(hl)
        or   a
        jr   nz,.run
        ret

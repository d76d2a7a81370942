; The keyboard and the joysticks.

; read_controls: begin a tick.
; Out:      A = the controls that are held
; Clobbers: F, C
        routine read_controls
        ld   a,STAGE_FRAMES
        ld   (deadline),a
        signal BEACON_TICK
; scan_controls: read the keyboard and the joysticks, and restart the count of frames.
; Out:      A = the controls that are held
; Clobbers: F, C
scan_controls:
        xor  a
        ld   (frames),a
        ld   a,(kempston_mask)
        ld   c,a
        in   a,($1F)
        and  c
        ld   c,a
        assert RIGHT == 1 && LEFT == 2 && DOWN == 4 && UP == 8 && FIRE == 16, "Kempston's order"
        if   CHOOSES_CONTROLS
        ld   a,(key_count)
        or   a
        jq   nz,scan_chosen_keys
        endif

        macro half_row number
        ld   a,~(1 << number) & 255
        in   a,($FE)
        endm
        macro key number
        rra
        jr   c,.up
        set  number,c
.up:
        endm
        half_row 2
        key 3                       ; Q
        half_row 1
        key 2                       ; A
        half_row 5
        key 0                       ; P
        key 1                       ; O
        half_row 6
        key 6                       ; Enter
        half_row 7
        key 4                       ; Space
        rra
        key 5                       ; M
        half_row 4                  ; the Sinclair joystick
        key 4
        key 3
        key 2
        key 0
        key 1
        ld   a,c
        ret

; next_frame: see machine.og.
; Out:      A
; Clobbers: F, BC, DE, HL, IY, AF', BC', DE', HL'
        section cold
next_frame:
        call finish_picture
        signal BEACON_BANNER
        ld   a,NEW_GAME_FRAMES
        ld   (deadline),a
        if   HAS_INSTRUMENTS && !IS_128K
        call play_chord
        else
        if   HAS_SOUND && !HAS_INSTRUMENTS
        ld   b,4                    ; about 24 turns go on each frame's other work
        call catch_up
        ld   b,3
        call catch_up
        endif
        wait_for_interrupt
        endif
        jp   scan_controls

        section vars
; The keys that the player has chosen: a half-row and a bit for each control, from RIGHT on.
key_count:      ds 1
keys:           ds 2 * CONTROLS

; forget_controls: go back to the usual keys.
; Clobbers: AF
        section cold
forget_controls:
        xor  a
        ld   (key_count),a
        ret

; scan_chosen_keys: read them.
; In:       A = how many; C = the joystick
; Out:      A and C = the controls that are held
; Clobbers: F
        routine scan_chosen_keys
        push hl
        push de
        ld   hl,keys
        ld   d,a
        ld   e,RIGHT
.key:   ld   a,(hl)
        inc  hl
        in   a,($FE)
        and  (hl)
        inc  hl
        jr   nz,.up
        ld   a,c
        or   e
        ld   c,a
.up:    sla  e
        dec  d
        jr   nz,.key
        pop  de
        pop  hl
        ld   a,c
        ret

; learn_control: see machine.og.
; Clobbers: AF, BC, DE, HL, IY, AF', BC', DE', HL'
        section cold
learn_control:
        call finish_picture
.held:  halt
        xor  a
        in   a,($FE)
        cpl
        and  $1F
        jr   nz,.held
.scan:  halt
        ld   d,$FE
.row:   ld   a,d
        in   a,($FE)
        cpl
        and  $1F
        jr   nz,.pressed
        rlc  d
        jr   c,.row
        jr   .scan
.pressed:
        ld   e,a
        neg
        and  e                      ; the lowest, if there are several
        ld   e,a
        ld   hl,key_count
        ld   b,(hl)
        inc  b
        inc  hl
        jr   .count
.earlier:
        ld   a,(hl)
        inc  hl
        xor  d
        ld   c,a
        ld   a,(hl)
        inc  hl
        xor  e
        or   c
        jr   z,.held
.count: djnz .earlier
        ld   (hl),d
        inc  hl
        ld   (hl),e
        ld   hl,key_count
        inc  (hl)
        ld   a,NEW_GAME_FRAMES
        ld   (deadline),a
        xor  a
        ld   (frames),a
        ret

; allow_frame: see machine.og.
; Clobbers: F, HL
        section pinned_cold
allow_frame:
        ld   hl,deadline
        inc  (hl)
        ret

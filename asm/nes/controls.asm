; The pad.

; An NTSC machine has this many frames in the time of two fewer on a PAL one.
NTSC_FRAMES = 12

        section zero_page
pad:        ds 1
; FIRE | SELECT if the player has exchanged A and B, and otherwise 0.
exchange:   ds 1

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
        if   HAS_SOUND && !HAS_INSTRUMENTS
        lda  ntsc_count             ; plain tunes keep their tempo, as notes are given a tick more
        bmi  .in_time
        sec
        sbc  frames
        bcs  .count
        ldx  #VOICES
.hold:  inc  channel_left,x
        dex
        bpl  .hold
        lda  #NTSC_FRAMES - 1
.count: sta  ntsc_count
.in_time:
        endif
        ldx  #1
        stx  PAD
        dex
        stx  PAD
        stx  frames
        stx  pad
.button:
        lda  PAD
        and  #3                     ; the first pad, or one in a Famicom's expansion port
        beq  .up
        lda  .meanings,x
        if   CHOOSES_CONTROLS
        cpx  #2
        bcs  .as_it_is
        eor  exchange
.as_it_is:
        endif
        ora  pad
        sta  pad
.up:    inx
        cpx  #8
        bne  .button
        lda  pad
        rts
.meanings:
        db   FIRE, SELECT, SELECT, START, UP, DOWN, LEFT, RIGHT

; next_frame: see machine.og.
; Out:      A
; Clobbers: X
        section cold
next_frame:
        signal BEACON_BANNER
        lda  #NEW_GAME_FRAMES
        sta  deadline
.wait:  lda  frames
        beq  .wait
        jmp  scan_controls

; forget_controls: put A and B back.
; Clobbers: A
        section cold
forget_controls:
        lda  #0
        sta  exchange
        rts

; learn_control: see machine.og. Only `fire` can be chosen, and `select` gets the other button.
; Clobbers: A, X
        section cold
learn_control:
.held:  jsr  next_frame
        bne  .held
.wait:  jsr  next_frame
        and  #FIRE | SELECT
        beq  .wait
        and  #SELECT
        beq  .chosen
        lda  #FIRE | SELECT
.chosen:
        sta  exchange
        rts

; allow_frame: see machine.og.
        section pinned_cold
allow_frame:
        inc  deadline
        rts

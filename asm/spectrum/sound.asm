; The AY chip if there is one, and otherwise the beeper.
;
; The beeper sounds only in time that would be spent waiting, so it delays nothing. Its loops take
; 64 T-states a turn, and add a step to a phase; each carry turns a pattern of bits by one.

AY_SELECT   = $FFFD
AY_DATA     = $BFFD
AY_NOISE    = 6
AY_MIXER    = 7
AY_VOLUME   = 8
SPEAKER     = $10

        section fast
has_ay:         ds 1
mixer:          ds 1
; It is 0 in silence.
beep_step:      ds 2
beep_phase:     ds 2
beep_pattern:   ds 1

        macro wait_for_interrupt
        if   HAS_SOUND
        call beep_until_interrupt
        else
        halt
        endif
        endm

; start_sound: look for the chip. With none the port floats, and in the top border it floats high.
; Clobbers: AF, BC, E, HL
        section start_up | cold
start_sound:
        ld   hl,0
        ld   (beep_step),hl
        ld   e,%00111111
        ld   a,e
        ld   (mixer),a
        ld   a,AY_MIXER
        call write_ay
        ld   b,hi(AY_SELECT)
        in   a,(c)
        sub  e
        sub  1
        sbc  a,a
        ld   (has_ay),a
        ret

; write_ay: set a register.
; In:       A = its number; E = the value
; Clobbers: BC
        routine write_ay
        ld   bc,AY_SELECT
        out  (c),a
        ld   b,hi(AY_DATA)
        out  (c),e
        ret

; find_note: read a note's entry in a table.
; In:       A = the note; DE = the table
; Out:      DE; carry unless it is a noise
; Clobbers: F, HL
        routine find_note
        ld   l,a
        ld   h,0
        add  hl,hl
        add  hl,de
        ld   e,(hl)
        inc  hl
        ld   d,(hl)
        cp   FIRST_NOISE
        ret

; sound: see machine.og.
; Clobbers: AF, BC, DE, HL
        routine sound
        if   !IS_128K
        ld   a,(has_ay)
        or   a
        ret  z
        endif
        ld   a,(sound_note)
        ld   e,a
        or   a
        jr   z,.volume
        ld   de,ay_periods
        call find_note
        ld   a,(sound_voice)
        ld   h,a
        ld   l,%00001000            ; what to turn off for the first voice
        jr   c,.tone
        ld   a,AY_NOISE
        ld   l,%00000001
        jr   .mix
.tone:  add  a,a
        call write_ay
        inc  a
        ld   e,d
.mix:   call write_ay
        ld   a,%11110110
        inc  h
        jr   .count
.next:  rlca
        rlc  l
.count: dec  h
        jr   nz,.next
        ld   e,l
        ld   hl,mixer
        and  (hl)
        or   e
        ld   (hl),a
        ld   e,a
        ld   a,AY_MIXER
        call write_ay
        ld   a,(sound_volume)
        ld   e,a
.volume:
        ld   a,(sound_voice)
        add  a,AY_VOLUME
        jp   write_ay

; Gives the beeper the note in A.
        macro start_beep
        ld   de,beep_steps
        call find_note
        ld   (beep_step),de
        jr   nc,.noise
        ld   a,(beep_pattern)       ; the wave goes on from where the speaker is
        and  SPEAKER
        ld   a,%01010101
        jr   nz,.pattern
        cpl
        jr   .pattern
.noise:
        ld   a,r                    ; an uneven pattern is as near to noise as it gets
        and  %01101100
        xor  %00010011
.pattern:
        ld   (beep_pattern),a
        endm

; beep: see machine.og.
; Clobbers: AF, DE, HL
        routine beep
        if   !IS_128K
        ld   a,(has_ay)
        or   a
        ret  nz
        ld   a,(beep_note)
        start_beep
        endif
        ret

        macro take_beeper
        ld   iy,(beep_phase)
        ld   a,(beep_pattern)
        ld   e,a
        endm
        macro move_speaker
        rlc  e
        ld   a,e
        and  SPEAKER
        out  ($FE),a
        endm

; catch_up: move the wave on by some turns that it has missed, so that a tune is not flat.
; In:       B = their number, as a power of 2
; Clobbers: AF, B, DE, HL
        routine catch_up
        ld   hl,(beep_step)
.twice: add  hl,hl
        djnz .twice
        sbc  a,a
        ld   de,(beep_phase)
        add  hl,de
        ld   (beep_phase),hl
        adc  a,0
        ret  z                      ; neither carry, or both
        ld   hl,beep_pattern
        ld   e,(hl)
        move_speaker
        ld   (hl),e
        ret

; beep_until_interrupt: do as `halt` does.
; Clobbers: AF, BC, DE, HL, IY
        routine beep_until_interrupt
        ld   hl,frames
        ld   d,(hl)
; beep_in_frame: sound for as long as it is a frame.
; In:       HL = frames; D = its number
; Clobbers: AF, BC, DE, IY
beep_in_frame:
        ld   bc,(beep_step)
        take_beeper
.turn:  add  iy,bc
        jr   c,.move
        ld   a,(hl)
        cp   d
        ld   a,0                    ; this and the next only take time
        jr   .test
.test:  jr   z,.turn
        jr   keep_beeper
.move:  move_speaker
        jp   .turn

; beep_for: let some turns of 64 T-states go by, or stop at an interrupt.
; In:       HL = minus their number; frames = 255
; Clobbers: AF, BC, DE, HL, IY
beep_for:
        ld   bc,(beep_step)
        take_beeper
.turn:  add  iy,bc
        jr   c,keep_beeper.move
        inc  hl
        ld   a,(frames)
        and  h
        and  $80
.test:  jr   nz,.turn
keep_beeper:
        ld   (beep_phase),iy
        ld   a,e
        ld   (beep_pattern),a
        ret
.move:  move_speaker                ; this way round takes two turns
        add  iy,bc
        inc  hl
        inc  hl
        bit  7,h
        jr   .rest
.rest:  jr   beep_for.test

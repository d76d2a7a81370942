; The driver for a game that has instruments. README.md describes its data.
;
; Each voice has its own copy of the code, and keeps its state in that code's operands, so all of it
; is self-modifying. A 128K pages the tune in only while events are read.

BENDS       = 7
BENDS_UP    = 6
BENDS_DEEP  = 5
BORROWED    = 1
ALL_TONES   = %00111000

        section pinned_fast
        if   IS_128K
tune_bank:      ds 1
        else
; Minus the length of a tick.
minus_tick:     ds 2
        endif
        section fast
; The frame of the effect, and the ticks that are left of it. None means that there is no effect.
effect_frame:   ds 2
effect_left:    ds 1

; Counts a tick off a voice's time, and takes its next event if that is up.
        macro advance_voice voice
voice ## _left:
        ld   hl,0
        if   IS_128K
        ld   de,-TICK_UNITS
        else
        ld   de,(minus_tick)
        endif
        add  hl,de
        bit  7,h
        jr   z,voice ## _waited
        ld   b,h
        ld   c,l
voice ## _event:
        ld   hl,0
        ld   a,(hl)
        or   a
        jr   nz,voice ## _code
voice ## _order:
        ld   hl,0
        call next_pattern
        ld   (voice ## _order + 1),de
voice ## _code:
        inc  hl
        ld   e,a
        rla
        sbc  a,a
        ld   d,a
        jr   c,voice ## _style
        ld   a,(hl)
        inc  hl
        ld   (voice ## _note + 1),a
voice ## _style:
        ld   (voice ## _event + 1),hl
        ex   de,hl
        add  hl,hl
        add  hl,hl
voice ## _styles:
        ld   de,0
        add  hl,de
        ld   e,(hl)
        inc  hl
        ld   d,(hl)
        inc  hl
        ld   a,(hl)
        or   a
        jr   z,.timed               ; it is a hold
        inc  hl
        ld   l,(hl)
        ld   h,a
        ld   (voice ## _frame + 1),hl
.timed: ex   de,hl
        add  hl,bc
voice ## _waited:
        ld   (voice ## _left + 1),hl
        endm

        macro step_envelope voice
voice ## _frame:
        ld   hl,0
        ld   a,(hl)
        ld   (voice ## _frame + 1),a
        endm

; Gives the frame's pitch in A, and its control in B.
        macro take_frame voice, has_drums
        inc  l
        ld   b,(hl)
        inc  l
        ld   a,(hl)
        if   has_drums
        or   a
        jp   m,voice ## _note + 2
        endif
voice ## _note:
        add  a,0
        endm

; play_music: see machine.og.
; Clobbers: AF, BC, DE, HL
        section pinned_code
play_music:
        ld   a,(play_music_effect)
        or   a
        call nz,start_effect
        if   IS_128K
        ld   a,(tune_bank)
        page_in_a
        else
        ld   a,(has_ay)
        or   a
        jr   nz,.tune
        ld   a,(play_music_is_playing)
        or   a
        jq   nz,beep_effect
        ld   a,TURNS_IN_TICK
        ld   (missed_turns),a
.tune:
        endif
        advance_voice first
        advance_voice second
        advance_voice third
        if   IS_128K
        xor  a
        page_in_a
        endif
        ld   a,ALL_TONES
        ld   (mixer),a
        step_envelope first
        take_frame first, 0
        ld   c,0
        call sound_frame
        step_envelope third
        take_frame third, 0
        ld   c,2
        call sound_frame
        step_envelope second
        ld   a,(effect_left)
        or   a
        jr   z,.own
        call step_effect
        jr   borrowed
.own:   take_frame second, 1
borrowed:
        ld   c,BORROWED
        call sound_frame
        ld   a,(mixer)
        ld   e,a
        ld   a,AY_MIXER
        jp   write_ay

; next_pattern: read an order's next entry. After the last, it goes back to where it repeats.
; In:       HL = the entry
; Out:      HL = the pattern; A = its first code; DE = the entry after
; Clobbers: F
        section pinned_code
next_pattern:
        ld   e,(hl)
        inc  hl
        ld   a,(hl)
        inc  hl
        or   a
        jr   nz,.found
        ld   a,(hl)
        inc  hl
        ld   h,(hl)
        ld   l,a
        ld   e,(hl)
        inc  hl
        ld   a,(hl)
        inc  hl
.found: ld   d,a
        ex   de,hl
        ld   a,(hl)
        ret

; start_effect: make its first frame the next.
; In:       A = its number
; Clobbers: AF, DE, HL
        routine start_effect
        ld   e,a
        ld   d,0
        ld   hl,effects_low - 1
        add  hl,de
        ld   a,(hl)
        ld   hl,effects_high - 1
        add  hl,de
        ld   h,(hl)
        ld   l,a
        ld   a,(hl)
        ld   (effect_left),a
        ld   (effect_frame),hl
        ret

; step_effect: take a tick of it.
; In:       A = effect_left, which is not 0
; Out:      A = its pitch; B = its control
; Clobbers: F, C, HL
        routine step_effect
        ld   hl,(effect_frame)
        inc  hl
        ld   b,(hl)
        inc  hl
        ld   c,(hl)
        dec  a
        jr   nz,.left
        inc  hl
        ld   (effect_frame),hl
        ld   a,(hl)
.left:  ld   (effect_left),a
        ld   a,c
        ret

; sound_frame: tell the chip, or the beeper, what a voice is to do. A noise changes `mixer`.
; In:       A = the pitch, in its low 7 bits; B = the control; C = the voice
; Clobbers: AF, BC, DE, HL
        routine sound_frame
        if   !IS_128K
        jp   set_chord              ; `start_music` makes this `ld hl,nn` if there is a chip
        endif
        add  a,a
        add  a,lo(ay_periods)
        ld   l,a
        ld   h,hi(ay_periods)
        ld   e,(hl)
        if   NOTES_IN_USE > FIRST_NOISE
        cp   lo(ay_periods + 2 * FIRST_NOISE)
        jr   nc,.noise
        endif
        inc  l
        ld   d,(hl)
        bit  BENDS,b
        call nz,bend_period
        ld   h,b
        ld   l,c
        ld   a,c
        add  a,a
        ld   bc,AY_SELECT
        out  (c),a
        ld   b,hi(AY_DATA)
        out  (c),e
        inc  a
.last:  ld   b,hi(AY_SELECT)
        out  (c),a
        ld   b,hi(AY_DATA)
        out  (c),d
        ld   a,l
        add  a,AY_VOLUME
        ld   b,hi(AY_SELECT)
        out  (c),a
        ld   b,hi(AY_DATA)
        out  (c),h
        ret
        if   NOTES_IN_USE > FIRST_NOISE
.noise: ld   a,c
        cp   1
        ld   a,%00001001            ; the first voice's two bits
        jr   c,.mix
        jr   z,.second
        add  a,a
.second:
        add  a,a
.mix:   ld   hl,mixer
        xor  (hl)
        ld   (hl),a
        ld   h,b
        ld   l,c
        ld   d,e
        ld   a,AY_NOISE
        ld   c,lo(AY_SELECT)
        jp   .last
        endif

; bend_period: move a period by a 64th or a 32nd of itself.
; In:       DE = the period; B = the control
; Out:      DE
; Clobbers: AF, HL
        routine bend_period
        ld   h,d
        ld   l,e
        add  hl,hl
        add  hl,hl
        bit  BENDS_DEEP,b
        jr   z,.round
        add  hl,hl
.round: ld   a,l
        rla
        ld   l,h
        ld   h,0
        ex   de,hl
        bit  BENDS_UP,b
        jr   nz,.up
        adc  hl,de
        ex   de,hl
        ret
.up:    sbc  hl,de
        ex   de,hl
        ret

; start_music: see machine.og.
; Clobbers: AF, BC, DE, HL
        section pinned_cold
start_music:
        ld   hl,(start_music_tune)
        ld   h,0
        ld   d,h
        ld   e,l
        add  hl,hl
        add  hl,de
        ld   de,tune_directory
        add  hl,de
        ld   a,(hl)
        inc  hl
        ld   e,(hl)
        inc  hl
        ld   d,(hl)
        ex   de,hl
        ld   (first_styles + 1),hl
        ld   (second_styles + 1),hl
        ld   (third_styles + 1),hl
        if   IS_128K
        ld   (tune_bank),a
        page_in_a
        else
        ld   a,(has_ay)
        assert lo(1 - TICK_UNITS) != 0, "has_ay is 0 or -1, and nothing carries"
        add  a,lo(1 - TICK_UNITS)
        ld   e,a
        ld   d,hi(1 - TICK_UNITS)
        ld   (minus_tick),de
        ld   a,(has_ay)
        and  $C3 ^ $21
        xor  $C3
        ld   (sound_frame),a
        endif
        ld   (first_event + 1),hl       ; the header starts as a pattern ends
        ld   (second_event + 1),hl
        ld   (third_event + 1),hl
        inc  hl
        ld   de,first_order + 1
        ldi
        ldi
        ld   de,second_order + 1
        ldi
        ldi
        ld   de,third_order + 1
        ldi
        ldi
        if   IS_128K
        xor  a
        page_in_a
        endif
        ld   hl,TICK_UNITS / 2      ; so that each event falls on the nearest tick
        ld   (first_left + 1),hl
        ld   (second_left + 1),hl
        ld   (third_left + 1),hl
        ld   bc,VOICES - 1
.hush:  push bc
        xor  a
        call sound_frame
        pop  bc
        dec  c
        jp   p,.hush
        if   IS_128K
        ret
        else
        xor  a
        jq   beep_a
        endif

        if   !IS_128K
; beep_effect: in play, the beeper has only the effects.
; Clobbers: AF, BC, DE, HL
        routine beep_effect
        ld   a,(effect_left)
        or   a
        call nz,step_effect
        and  $7F
beep_a: start_beep
        ret

; Outside play its three voices take turns at the speaker, in a loop of 192 T-states. A voice is
; high for as long as its phase is under its width, so a narrower one is quieter.

; The turns that go by while the controls are read, and while a tick is played too.
TURNS_IN_FRAME  = 10
TURNS_IN_TICK   = 23
CHORD_BYTES     = 5

        section fast, page
; For each voice: its step, its width and its phase.
chord:          ds VOICES * CHORD_BYTES
missed_turns:   ds 1

; set_chord: as sound_frame. Only the second voice can make a noise.
; Clobbers: AF, B, DE, HL
        routine set_chord
        and  $7F
        ld   de,beep_steps
        call find_note
        sbc  a,a
        dec  c
        jr   nz,.voiced
        and  $03                    ; `rlc a`, which does no harm, in place of `rlc h`
        or   $04
        ld   (chord_noise + 1),a
        ld   a,$FF
.voiced:
        inc  c
        and  b
        ld   b,a
        bit  BENDS,b
        call nz,bend_period
        ld   h,d
        ld   l,e
        srl  h
        rr   l
        add  hl,de                  ; the table is for 128 T-states a wave
        ex   de,hl
        ld   a,c
        add  a,a
        add  a,a
        add  a,c
        add  a,lo(chord)
        ld   l,a
        ld   h,hi(chord)
        ld   (hl),e
        inc  l
        ld   (hl),d
        inc  l
        ld   a,b
        and  15
        add  a,a
        add  a,a
        add  a,a
        ld   (hl),a
        ret

        macro drive_speaker phase, width
        ld   a,phase
width:  cp   0
        sbc  a,a
        and  SPEAKER
        out  ($FE),a
        endm

; play_chord: do as `halt` does. Contention moves no `out`, as they are 56, 56 and 80 T-states
; apart. The first voice has the longest share.
; Clobbers: AF, BC, DE, HL, IY, DE', HL'
        routine play_chord
        ld   a,(has_ay)
        or   a
        jq   nz,beep_until_interrupt
        ld   a,(frames)
        ld   (chord_frame + 1),a
        ld   a,(chord + 2)
        ld   (first_width + 1),a
        ld   a,(chord + CHORD_BYTES + 2)
        ld   (second_width + 1),a
        ld   a,(chord + 2 * CHORD_BYTES + 2)
        ld   (third_width + 1),a
        ld   hl,missed_turns
        ld   a,(hl)
        ld   (hl),TURNS_IN_FRAME
        ld   bc,(chord)
        ld   iy,(chord + 3)
        ld   de,(chord + 2 * CHORD_BYTES)
        ld   hl,(chord + 2 * CHORD_BYTES + 3)
        exx
        ld   de,(chord + CHORD_BYTES)
        ld   hl,(chord + CHORD_BYTES + 3)
        exx
.catch_up:                          ; or the tune would be flat
        add  iy,bc
        add  hl,de
        exx
        add  hl,de
        exx
        dec  a
        jr   nz,.catch_up
chord_turn:
        add  hl,de
        drive_speaker h, third_width
        exx
        add  hl,de
chord_noise:
        rlc  a
        drive_speaker h, second_width
        exx
        add  iy,bc
        drive_speaker iyh, first_width
        nop
        ld   a,(frames)
chord_frame:
        cp   0
        jr   z,chord_turn
        xor  a                      ; until the next, as that is nearest to the mean
        out  ($FE),a
        ld   (chord + 3),iy
        ld   (chord + 2 * CHORD_BYTES + 3),hl
        exx
        ld   (chord + CHORD_BYTES + 3),hl
        exx
        ret
        endif

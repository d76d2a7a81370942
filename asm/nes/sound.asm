; The voices are the two pulse channels and the triangle. Any of them can take the noise channel.

APU_VOICES  = $4000
APU_NOISE   = $400C
APU_ENABLE  = $4015
; A steady volume, with no time limit.
STEADY      = $30
HALF_DUTY   = $80
TRIANGLE    = 2

        section zero_page
noise_voice:    ds 1
; Where this machine's periods start in the tables, as a PAL one has a slower clock.
first_period:   ds 1
; The frames until plain tunes are held back. It stays negative if there are 50 frames a second.
ntsc_count:     ds 1
; Writing a pulse's high byte restarts the wave with a click, so it is done only for a change.
period_high:    ds TRIANGLE + HAS_INSTRUMENTS

; start_sound: turn the channels on, in silence. The zero page is clear.
; Clobbers: A, X
        section cold
start_sound:
        ldx  #$0F
        stx  APU_ENABLE
.register:
        lda  .values,x
        sta  APU_VOICES,x
        dex
        bpl  .register
        rts
; The sweeps must go downwards, or they would mute the low notes.
.values:
        db   STEADY, 8, 0, 0, STEADY, 8, 0, 0, $80, 0, 0, 0, STEADY, 0, 0, 0

; find_television: time a frame, just after an NMI. A turn is 11 cycles, so 256 of them go 10.6
; times into an NTSC frame, 11.8 times into a PAL one and 12.6 times into a Dendy's. A Dendy's
; clock is within 1% of NTSC's, so it has the same periods.
; Clobbers: A, X, Y
        section cold, align 16
find_television:
        ldx  #0
        ldy  #0
        lda  frames
.turn:  inx
        bne  .same
        iny
.same:  cmp  frames
        beq  .turn
        cpy  #11
        bne  .rate
        lda  #NOTES_IN_USE
        sta  first_period
.rate:  ror  ntsc_count
        rts

; sound: see machine.og.
; Clobbers: A, X, Y
        routine sound
        ldy  sound_voice
        tya
        asl
        asl
        tax
        cpy  noise_voice
        bne  .not_noise
        lda  #STEADY                ; which is no voice's number
        sta  noise_voice
        sta  APU_NOISE
.not_noise:
        lda  sound_note
        beq  .silent
        cmp  #FIRST_NOISE
        bcc  .tone
        sty  noise_voice
        tay
        lda  periods_low,y
        sta  APU_NOISE + 2
        lda  sound_volume
        ora  #STEADY
        sta  APU_NOISE
.silent:
        lda  #HALF_DUTY | STEADY
        cpx  #TRIANGLE * 4
        bne  .control
        lda  #$80
.control:
        sta  APU_VOICES,x
        rts
.tone:  adc  first_period
        tay
        lda  periods_high,y
        sta  source
        lda  periods_low,y
        cpx  #TRIANGLE * 4
        bne  .pulse
        lsr  source                 ; its wave is twice as long
        ror
.pulse: sta  APU_VOICES + 2,x
        lda  source
        ldy  sound_voice
        cpy  #TRIANGLE
        beq  .high
        cmp  period_high,y
        beq  .volume
        sta  period_high,y
.high:  sta  APU_VOICES + 3,x
.volume:
        lda  sound_volume
        ora  #HALF_DUTY | STEADY
        bne  .control

; beep: there is no beeper.
        routine beep
        rts

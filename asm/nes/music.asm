; The driver for a game that has instruments. README.md describes its data.
;
; The three voices, the drums and the effect each claim one of the APU's channels, in that order,
; and the last claim holds. A noise claims the noise channel, and a drum's or an effect's tone the
; second pulse.

CHANNELS    = VOICES + 1
BORROWED    = 1
NOISE       = 3
BENDS       = $20
BENDS_UP    = $10
; A channel starts with this, so that each event falls on the nearest tick.
HALF_TICK   = (PAL_UNITS + NTSC_UNITS) / 4

        section vars
; The tune's styles and its bank.
styles:         ds 2
tune_bank:      ds 1
; For each channel, its low bytes and then its high ones: the time until its next event, and where
; it is in its pattern, its order and its envelope.
time_left:      ds 2 * CHANNELS
next_event:     ds 2 * CHANNELS
next_order:     ds 2 * CHANNELS
next_frames:    ds 2 * CHANNELS
notes:          ds CHANNELS
; What each of the APU's channels is to do.
claim_control:  ds CHANNELS
claim_pitch:    ds CHANNELS
; The frame of the effect, and the ticks that it has had. An effect that is over stays on its end.
effect_frame:   ds 2
effect_age:     ds 1

        macro fetch pointer, field
        lda  field,x
        sta  pointer
        lda  field + CHANNELS,x
        sta  pointer + 1
        endm

; Moves a field on to Y bytes past `source`.
        macro pass field
        tya
        clc
        adc  source
        sta  field,x
        lda  source + 1
        adc  #0
        sta  field + CHANNELS,x
        endm

; start_music: see machine.og.
; Clobbers: A, X, Y
        routine start_music
        ldx  start_music_tune
        lda  tunes_low,x
        sta  styles
        sta  source
        lda  tunes_high,x
        sta  styles + 1
        sta  source + 1
        lda  tunes_bank,x
        sta  tune_bank
        jsr  page_in
        ldx  #CHANNELS - 1
        ldy  #2 * CHANNELS
.channel:
        lda  (source),y
        sta  next_order + CHANNELS,x
        dey
        lda  (source),y
        sta  next_order,x
        dey
        lda  source                 ; the header starts as a pattern ends
        sta  next_event,x
        lda  source + 1
        sta  next_event + CHANNELS,x
        lda  #<HALF_TICK
        sta  time_left,x
        lda  #>HALF_TICK
        sta  time_left + CHANNELS,x
        lda  #0
        sta  notes,x
        sta  claim_control,x
        dex
        bpl  .channel
        jsr  page_home
        jmp  write_channels

; play_music: see machine.og.
; Clobbers: A, X, Y
        routine play_music
        lda  tune_bank
        jsr  page_in
        ldx  #CHANNELS - 1
.advance:
        ldy  #0
        bit  ntsc_count
        bmi  .count
        ldy  #2
.count: sec
        lda  time_left,x
        sbc  .ticks,y
        sta  time_left,x
        lda  time_left + CHANNELS,x
        sbc  .ticks + 1,y
        sta  time_left + CHANNELS,x
        bpl  .advanced
        jsr  take_event
.advanced:
        dex
        bpl  .advance
        jsr  page_home
        ldx  #0
.frame: fetch source, next_frames
        ldy  #0
        lda  (source),y
        sta  next_frames,x
        lda  notes,x
        jsr  claim_channel
        inx
        cpx  #CHANNELS
        bne  .frame

        ldy  play_music_effect
        beq  .effect
        lda  effects_low - 1,y
        sta  effect_frame
        lda  effects_high - 1,y
        sta  effect_frame + 1
        lda  #0
        sta  effect_age
.effect:
        lda  effect_frame
        sta  source
        lda  effect_frame + 1
        sta  source + 1
        ldy  #0
        lda  (source),y
        beq  .write
        inc  effect_age
        cmp  effect_age
        bne  .claim
        sty  effect_age
        lda  effect_frame
        adc  #3 - 1                 ; with the carry
        sta  effect_frame
        bcc  .claim
        inc  effect_frame + 1
.claim: tya
        jsr  claim_channel
.write: jmp  write_channels
.ticks: dw   PAL_UNITS, NTSC_UNITS

; take_event: start a channel's next event, from its next pattern if need be.
; In:       X = the channel
; Writes:   source, target
; Clobbers: A, Y
        routine take_event
        fetch source, next_event
        ldy  #0
        lda  (source),y
        bne  .code
.order: fetch source, next_order
        ldy  #1
        lda  (source),y
        bne  .pattern
        iny                         ; the order goes back to where it repeats
        lda  (source),y
        sta  next_order,x
        iny
        lda  (source),y
        sta  next_order + CHANNELS,x
        bne  .order
.pattern:
        sta  next_event + CHANNELS,x
        dey
        lda  (source),y
        sta  next_event,x
        ldy  #2
        pass next_order
        jmp  take_event
.code:  sta  target
        sty  target + 1
        bpl  .note
        dec  target + 1
        bne  .style
.note:  iny
        lda  (source),y
        sta  notes,x
.style: iny
        pass next_event
        lda  target
        rept 2
        asl
        rol  target + 1
        endr
        clc
        adc  styles
        sta  target
        lda  target + 1
        adc  styles + 1
        sta  target + 1
        ldy  #0
        clc
        lda  (target),y
        adc  time_left,x
        sta  time_left,x
        iny
        lda  (target),y
        adc  time_left + CHANNELS,x
        sta  time_left + CHANNELS,x
        iny
        lda  (target),y
        beq  .held
        sta  next_frames + CHANNELS,x
        iny
        lda  (target),y
        sta  next_frames,x
.held:  rts

; claim_channel: claim one for a frame, unless that is silent.
; In:       source = the frame; A = the note; X = whose it is
; Writes:   target
; Clobbers: A, Y
        routine claim_channel
        ldy  #2
        clc
        adc  (source),y
        sta  target
        dey
        lda  (source),y
        sta  target + 1
        and  #15
        beq  .done
        ldy  #NOISE
        lda  target
        and  #$7F
        cmp  #FIRST_NOISE
        bcs  .claim
        ldy  #BORROWED
        cpx  #VOICES
        bcs  .claim
        txa
        tay
.claim: lda  target
        sta  claim_pitch,y
        lda  target + 1
        sta  claim_control,y
.done:  rts

; write_channels: do what has been claimed, and clear the claims.
; Writes:   source, target
; Clobbers: A, X, Y
        routine write_channels
        ldx  #NOISE
.channel:
        lda  claim_control,x
        beq  .control
        lda  claim_pitch,x
        and  #$7F
        clc
        adc  first_period
        tay
        lda  periods_low,y
        sta  source
        lda  periods_high,y
        sta  source + 1
        cpx  #TRIANGLE
        bne  .period
        lsr  source + 1             ; its wave is twice as long
        ror  source
.period:
        lda  claim_control,x
        and  #BENDS
        beq  .write
        jsr  bend_period
.write: ldy  .registers,x
        lda  source
        sta  APU_VOICES + 2,y
        cpx  #NOISE
        beq  .control
        lda  source + 1
        cmp  period_high,x
        beq  .control
        sta  period_high,x
        sta  APU_VOICES + 3,y
.control:
        ldy  .registers,x
        lda  claim_control,x
        ora  .steady,x
        sta  APU_VOICES,y
        lda  #0
        sta  claim_control,x
        dex
        bpl  .channel
        rts
.registers:
        db   0, 4, 8, 12
.steady:
        db   STEADY, STEADY, $80, STEADY

; bend_period: move it by a 64th or a 32nd of itself, but stop short of changing the high byte.
; In:       source = the period; X = the channel
; Writes:   source, target
; Clobbers: A, Y
        routine bend_period
        lda  source + 1
        sta  target
        ldy  #2
        lda  claim_pitch,x
        bpl  .shallow
        iny
.shallow:
        lda  source
.shift: asl
        rol  target
        dey
        bne  .shift
        asl
        bcc  .rounded
        inc  target
.rounded:
        lda  claim_control,x
        and  #BENDS_UP
        cmp  #BENDS_UP
        lda  source
        bcs  .up
        adc  target
        bcc  .bent
        lda  #$FF
        bne  .bent
.up:    sbc  target
        bcs  .bent
        tya
.bent:  sta  source
        rts

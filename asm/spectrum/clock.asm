; Knowing where the beam is. The only clock is the interrupt, so while a picture is made IY adds up
; the least time that each piece of work can take, before it is done. The interrupt notes the sum.
; What has been added since has certainly passed, and it is in doubt by the piece that was
; interrupted and a share of the rest. All times are in units of so many T-states.
TIME_UNIT       = 32

; The 128K's beam is the slower, so it is the one to wait for.
BAND_PASSED     = (14364 + BAND_LINE * 228) / TIME_UNIT + 1
WINDOW_PASSED   = (14364 + WINDOW_HEIGHT * 228) / TIME_UNIT + 1
INTERRUPT_PASSED = (70908 + 36) / TIME_UNIT + 1
; When it comes to the window's first line again, and the time for each line.
BEAM_BACK       = (69888 + 14335 + IS_128K * 1046) / TIME_UNIT
LINE_TIME       = 224 / TIME_UNIT
; No piece of work takes longer, but for drawing some sprites.
USUAL_PIECE     = (3500 + 3000 * IS_LEAN) / TIME_UNIT
; For the work that is never added up.
LEAST_DOUBT     = 2600 / TIME_UNIT
; From one sprite's being queued to the next's takes at least the first of these. Looking at an actor
; takes about the second, and one that is queued may take twice that again.
QUEUEING_TIME   = (1600 - 200 * IS_LEAN) / TIME_UNIT
LOOKING_TIME    = 500 / TIME_UNIT
; When the rules themselves were interrupted. Tokens can go on for much longer.
GREAT_DOUBT     = (30000 + 40000 * HAS_TOKENS) / TIME_UNIT
; The lean renderer makes do with that.
COUNTS_SPRITES  = !IS_LEAN

        section pinned_fast
; Before the sum begins, the sprites that are queued are counted.
queueing:       ds 1
; That, and IY, as the interrupt found them.
noted_queueing: ds 1
noted_clock:    ds 2
        section fast
beam_frame:     ds 1
is_clock_lost:  ds 1
longest_piece:  ds 1
; For what came between the interrupt and the start of the sum.
first_doubt:    ds 2
        section vars
; As a picture is to be shown, the least time since the interrupt.
elapsed:        ds 2

; Adds so many T-states, by way of BC.
        macro charge time
        ld   bc,(time) / TIME_UNIT
        add  iy,bc
        endm

; Shifts HL right.
        macro halve times
        rept times
        srl  h
        rr   l
        endr
        endm

; start_clock: start the sum. If the beam frame has begun, allow for what was done in it so far.
; Out:      IY
; Clobbers: AF, BC, DE, HL
        routine start_clock
        ld   iy,0
        ld   a,(frames)
        ld   hl,beam_frame
        cp   (hl)
        ld   hl,0
        ld   d,h
        ld   e,l
        jr   c,.known
        if   !COUNTS_SPRITES
        ld   de,GREAT_DOUBT
        else
        ld   bc,(queueing)
        assert noted_queueing == queueing + 1
        ld   a,c
        sub  b
        jr   z,.counted
        dec  a
.counted:
        ld   b,a
        ld   de,-QUEUEING_TIME
        call .times
        push hl
        ld   a,(is_clock_lost)
        and  hi(GREAT_DOUBT)
        ld   h,a
        ld   l,QUEUEING_TIME
        ld   de,LOOKING_TIME
        ld   a,(is_skipping)
        or   a
        ld   a,(begin_picture_actors)
        jr   z,.looked
        add  a,a                    ; no sprite was counted
.looked:
        add  a,b
        add  a,b
        call .times
        ex   de,hl
        pop  hl
        endif
.noted: ld   (noted_clock),hl
.known: ld   (first_doubt),de
        ret
        if   COUNTS_SPRITES
.times: or   a
        ret  z
        add  hl,de
        dec  a
        jr   .times
        endif

; idle_until_frame: as wait_for_frames, with any beeper sounding meanwhile.
; In:       A = the number
; Clobbers: AF, BC, DE, HL, IY
        routine idle_until_frame
        ld   b,a
        signal BEACON_WAIT
        if   HAS_SOUND
.frame: ld   hl,frames
        ld   a,(hl)
        cp   b
        jr   nc,.come
        ld   d,a
        push bc
        call beep_in_frame
        pop  bc
        jr   .frame
        else
        call wait_for_frames
        endif
.come:  signal BEACON_WAKE
        ret

; read_clock: find the time since the beam frame's interrupt.
; Out:      DE = the least that it can be; BC = the most by which it could be more
; Clobbers: AF, HL
        routine read_clock
        push iy
        pop  hl
        ld   de,(noted_clock)
        or   a
        sbc  hl,de
        push hl
        halve 2
        ld   de,(first_doubt)
        add  hl,de
        ld   de,(longest_piece)
        ld   d,0
        add  hl,de
        ld   e,LEAST_DOUBT
        add  hl,de
        ld   b,h
        ld   c,l
        pop  de
        ret

; wait_until: return when this much time has certainly passed since the interrupt, or at the next.
; In:       DE = the time; elapsed; frames = 255
; Clobbers: AF, BC, DE, HL, IY
        routine wait_until
        ld   hl,(elapsed)
        or   a
        sbc  hl,de
        ret  nc
        ld   (elapsed),de
        assert TIME_UNIT == 32
        rr   h
        rr   l
        signal BEACON_WAIT
        if   HAS_SOUND
        call beep_for
        else
.delay: inc  hl                     ; 64 T-states a turn
        rept 3
        inc  bc
        endr
        ld   b,0
        ld   a,(frames)
        and  h
        rla
        jr   c,.delay
        endif
        signal BEACON_WAKE
        ret

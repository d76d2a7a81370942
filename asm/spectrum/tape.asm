; Saves, as ordinary tape blocks. The times in T-states are those of the Spectrum's own ROM.
;
; A save is kept in the buffer, as no picture needs what was there before.

PILOT_PULSE = 2168
HEADER_PULSES = 8063
DATA_PULSES = 3223
FIRST_SYNC  = 667
SECOND_SYNC = 735
ZERO_PULSE  = 855
ONE_PULSE   = 1710
MIC         = $08
EAR         = $40
; With the border red or cyan, and then blue or yellow.
PILOT_COLOUR = 2
DATA_COLOUR = 1

; The save's own count of its bytes, less the two of its checksum.
SAVED_LENGTH = BUFFER + 2
MOST_STORED = BUFFER_BYTES

HEADER_BYTES = 17
; The header is put together where only a picture that is in hand keeps anything.
HEADER      = WIPES

; open_storage: let the last picture have its two frames.
; Clobbers: AF, BC, DE, HL, IY, AF', BC', DE', HL'
        section cold
open_storage:
        signal BEACON_STORAGE
        ld   b,2
        call wait_for_frames
        call finish_picture
        call soil_buffer
; choose_slot: there is only the one.
choose_slot:
        ret

; find_stored: find a byte of the save.
; In:       HL = its offset
; Out:      HL; no carry
; Clobbers: F
        section pinned_cold
find_stored:
        set  7,h
        or   a
        assert BUFFER == $8000
        ret

; stored: see machine.og.
; Out:      A
; Clobbers: F, HL
        section pinned_cold
stored: ld   hl,(stored_at)
        call find_stored
        ld   a,(hl)
        ret

; store: see machine.og.
; Clobbers: AF, HL
        section pinned_cold
store:  ld   hl,(store_at)
        call find_stored
        ld   a,(store_byte)
        ld   (hl),a
        ret

; write_tape: see machine.og. The header is `tape_name` and the length, as of a block of code.
; Clobbers: AF, BC, DE, HL, IY
        section cold
write_tape:
        di
        ld   de,HEADER
        push de
        ld   hl,tape_name
        ld   bc,HEADER_BYTES
        ldir
        ld   hl,(write_tape_length)
        ld   (HEADER + 11),hl
        pop  hl
        ld   de,HEADER_BYTES
        ld   bc,HEADER_PULSES
        xor  a
        call write_block
        ld   hl,BUFFER
        ld   de,(write_tape_length)
        ld   bc,DATA_PULSES
        ld   a,$FF
        call write_block
        ei
        ret

; The turns of `pulse` that make one so long, when so much else goes on in it.
        macro turns length, rest
        ld   b,(length - 47 - rest + 6) / 13
        endm

; write_block: write a pilot tone, a flag, some bytes and their parity, and then pause.
; In:       A = the flag; BC = the pilot's pulses; HL = the bytes; DE = how many
; Clobbers: AF, BC, DE, HL, IY
        routine write_block
        push hl
        ld   iyh,a
        ld   iyl,0
        ld   h,b
        ld   l,c
        ld   c,PILOT_COLOUR
.pilot: turns PILOT_PULSE, 33
        call pulse
        dec  hl
        ld   a,h
        or   l
        jr   nz,.pilot
        turns FIRST_SYNC, 28
        call pulse
        ld   a,c
        xor  PILOT_COLOUR ^ DATA_COLOUR
        ld   c,a
        turns SECOND_SYNC, 22
        call pulse
        pop  hl
        ld   a,iyh
        call write_byte
.byte:  ld   a,(hl)
        call write_byte
        inc  hl
        dec  de
        ld   a,d
        or   e
        jr   nz,.byte
        ld   a,iyl
        call write_byte
        xor  a
        ld   c,a
.pause: djnz .pause
        dec  c
        jr   nz,.pause
        out  ($FE),a
        ret

; write_byte: write one, from its high bit down, and add it to the parity in IYL.
; In:       A; C as for `pulse`
; Out:      C, IY
; Clobbers: AF, B
        routine write_byte
        push hl
        ld   l,a
        xor  iyl
        ld   iyl,a
        ld   h,8
.bit:   turns ZERO_PULSE, 52
        sla  l
        jr   nc,.chosen
        turns ONE_PULSE, 52
.chosen:
        push bc
        call pulse
        ld   a,c
        pop  bc
        ld   c,a
        inc  b
        inc  b
        call pulse
        dec  h
        jr   nz,.bit
        pop  hl
        ret

; pulse: wait, and then make an edge. With the call, it takes 13 T-states a turn and 47 more.
; In:       B = turns; C = what was last written to the port
; Out:      C
; Clobbers: AF, B
        routine pulse
.wait:  djnz .wait
        ld   a,c
        xor  MIC | 7
        ld   c,a
        out  ($FE),a
        ret

; Each turn of `time_edge` takes about this long.
EDGE_TURN   = 50
; Half a minute without a block, in runs of 256 turns.
PATIENCE    = 30 * 3500000 / (256 * EDGE_TURN)
; A pilot tone is at least this many pairs of pulses.
LEAST_PILOT = 200

; time_edge: wait for the signal to change.
; In:       B = turns so far; C = the last level, MIC and the border's colour
; Out:      B, C; Z if it took too long
; Clobbers: AF
        routine time_edge
.turn:  inc  b
        ret  z
        ld   a,$7F
        in   a,($FE)
        xor  c
        and  EAR
        jr   z,.turn
        ld   a,c
        xor  EAR | 7
        ld   c,a
        and  MIC | 7                ; which is never 0
        out  ($FE),a
        ret

; read_tape: see machine.og. It takes the first block that is not a header. BREAK gives up, and
; so does half a minute of silence.
;
; It stops at the length that the save gives, as no silence need follow: a real tape hisses, and
; Fuse's starts again. MIC is kept high, as the ROM keeps it, so that a 48K hears a quieter tape.
; Clobbers: AF, BC, DE, HL
        section quick
read_tape:
        di
        signal BEACON_LISTEN
        ld   de,PATIENCE
        ld   (SAVED_LENGTH),de
        assert PATIENCE > MOST_STORED, "until it is read, the length must be that of no save"
        ld   a,MIC | PILOT_COLOUR
        out  ($FE),a
        ld   c,a
.silent:
        dec  de
        ld   a,d
        or   e
        jr   z,.done
.listen:
        ld   a,$7F
        in   a,($FE)
        ld   b,a
        ld   a,$FE
        in   a,($FE)
        or   b
        rra
        jr   nc,.done
        ld   h,LEAST_PILOT
.pilot: ld   b,0
        call time_edge
        jr   z,.silent
        ld   a,b
        cp   (FIRST_SYNC + PILOT_PULSE) / 2 / EDGE_TURN
        inc  h
        dec  h
        jr   c,.short
        jr   z,.pilot
        dec  h
        jr   .pilot
.short: jr   nz,.listen
        call time_edge
        call read_byte
        inc  a
        jr   nz,.listen
        ld   d,a
        ld   e,a
.byte:  call read_byte
        jr   nc,.done
        ld   h,d
        ld   l,e
        call find_stored
        ld   (hl),a
        ld   hl,(SAVED_LENGTH)
        sbc  hl,de
        jr   c,.done
        inc  de
        ld   a,d
        cp   hi(MOST_STORED)
        jr   nz,.byte
.done:  xor  a
        out  ($FE),a
        ei
        ret

; read_byte: read one.
; In:       C as for `time_edge`
; Out:      A, C; no carry if the signal stopped
; Clobbers: F, B, L
        routine read_byte
        ld   l,1
.bit:   xor  a
        ld   b,a
        call time_edge
        call nz,time_edge
        jr   z,.stopped
        ld   a,(ZERO_PULSE + ONE_PULSE - 250) / EDGE_TURN
        cp   b
        rl   l
        jr   nc,.bit
.stopped:
        ld   a,l
        ret

; Start-up, the interrupt and the controls.

        section fast
; Written so that a test can follow the ticks. Nothing reads it.
beacon:         ds 1
; Interrupts since the controls were last read.
frames:         ds 1
; How many of them a change of stage must take.
deadline:       ds 1
; $1F if there is a Kempston interface, and otherwise 0.
kempston_mask:  ds 1

        macro signal value
        ld   a,value
        ld   (beacon),a
        endm

        section start_up, keep
start:  di
        ld   sp,stack_top
        xor  a
        out  ($FE),a
        ld   hl,ATTRIBUTES
        ld   bc,768
        call fill
        ld   hl,VECTORS
        ld   bc,257
        ld   a,hi(HANDLER)
        call fill
        ld   a,$C3                  ; jp
        ld   (HANDLER),a
        ld   hl,interrupt
        ld   (HANDLER+1),hl
        ld   a,hi(VECTORS)
        ld   i,a
        im   2
        call shift_images
        ei
        halt
        ; With no interface the port floats, and in the top border it floats high.
        in   a,($1F)
        cp   $20
        sbc  a,a
        and  $1F
        ld   (kempston_mask),a
        ld   a,2                    ; there is no picture to wait for
        ld   (frames),a
        ld   (deadline),a
        jp   main

        section quick
interrupt:
        push af
        ld   a,(frames)
        inc  a
        ld   (frames),a
        pop  af
        ei
        ret

; fill: set a block of two bytes or more.
; In:       HL = start; BC = length; A = value
; Clobbers: F, BC, DE, HL
        section cold
fill:   ld   (hl),a
        ld   d,h
        ld   e,l
        inc  de
        dec  bc
        ldir
        ret

; wait_for_frames: return once that many interrupts have come since the controls were read.
; In:       B = the number
; Clobbers: AF
        routine wait_for_frames
.check: ld   a,(frames)
        cp   b
        ret  nc
        halt
        jr   .check

; is_spectrum: say so.
; Out:      A
        section cold
is_spectrum:
        ld   a,1
        ret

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

; wait_for_start: wait for a fresh press of start or fire.
; Clobbers: AF, BC
        section cold
wait_for_start:
        signal BEACON_BANNER
        ld   b,0                    ; what has been seen released
.poll:  halt
        call scan_controls
        and  b
        and  START | FIRE
        jr   nz,.pressed
        ld   a,c
        cpl
        ld   b,a
        jr   .poll
.pressed:
        ld   a,NEW_GAME_FRAMES
        ld   (deadline),a
        ret

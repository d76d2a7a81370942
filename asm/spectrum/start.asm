; Start-up and the interrupt.

        section fast
; Written so that a test can follow the ticks. Nothing reads it.
beacon:         ds 1
        if   HAS_REGIONS
        section pinned_fast
        endif
; How many frames a change of stage must take.
deadline:       ds 1
        if   HAS_REGIONS
        section fast
        endif
; $1F if there is a Kempston interface, and otherwise 0.
kempston_mask:  ds 1
        section top
; Interrupts since the controls were last read.
frames:         ds 1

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
        ld   a,NEVER
        ld   (last_frame),a
        ld   a,hi(VECTORS)
        ld   i,a
        im   2
        call shift_images
        call list_lines
        if   MOVED_GLYPH_BYTES > 0
        ld   hl,loaded_glyphs
        ld   de,glyphs
        ld   bc,MOVED_GLYPH_BYTES
        ldir
        endif
        ei
        if   IS_128K
        call sort_banks
        endif
        halt
        ; With no interface the port floats, and in the top border it floats high.
        in   a,($1F)
        cp   $20
        sbc  a,a
        and  $1F
        ld   (kempston_mask),a
        if   HAS_SOUND
        call start_sound
        endif
        xor  a
        ld   (next_step+1),a
        ld   a,2                    ; there is no picture to wait for
        ld   (frames),a
        ld   (deadline),a
        if   IS_SPLIT
        jp   enter_rules
        else
        jp   main
        endif

; SP may be reading an image, and then DE is the word that the return address has gone over. So the
; interrupt puts DE there, and uses no more of the stack. It changes no flag.
        section unpaged
interrupt:
        ex   (sp),hl
        ld   (.back+1),hl           ; self-modifying, as is .kept
        pop  hl
        push af
        ld   (.kept+1),hl
        ld   (noted_clock),iy
        ld   a,(queueing)
        ld   (noted_queueing),a
        ld   hl,frames
        inc  (hl)
        ld   a,(last_frame)
        cp   (hl)
.kept:  ld   hl,0
        jr   c,.due
        pop  af
        push de
        pop  de
        ei
.back:  jp   0
.due:   pop  af
        push de
        pop  de
        jp   put_aside

; Points SP at HL and reads a word, with no interrupt between. That takes less time than one lasts.
        macro read_from_hl
        di
        ld   sp,hl
        ei
        pop  de
        endm

; fill: set a block of two bytes or more.
; In:       HL = start; BC = length; A = value
; Clobbers: F, BC, DE, HL
        routine fill
        ld   (hl),a
        ld   d,h
        ld   e,l
        inc  de
        dec  bc
        ldir
        ret

; wait_for_frames: return once that many interrupts have come since the controls were read.
; In:       B = the number
; Clobbers: AF, HL
        routine wait_for_frames
        ld   hl,frames
.check: ld   a,(hl)
        cp   b
        ret  nc
        di                          ; for less time than an interrupt lasts
        cp   (hl)
        jr   nz,.come
        ei
        halt
.come:  ei
        jr   .check

; note_commands: see machine.og.
; Clobbers: A
        section cold
note_commands:
        signal BEACON_COMMANDS
        ret

; is_spectrum: say so.
; Out:      A
        section cold
is_spectrum:
        ld   a,1
        ret

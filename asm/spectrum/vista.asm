; The coarse picture of a warp or of flight. It is made in the buffer, with a page for each row and
; a byte for each pair of scans. Each half of a byte is a pattern for that pixel's even lines, and
; its odd lines have the same one pixel on. Interrupts stay on.

VISTA_PAIRS = VISTA_WIDTH / 2
; The row under the last.
VISTA_FOOT  = hi(BUFFER) + VISTA_HEIGHT
        assert VISTA_ROW_BYTES > VISTA_PAIRS
        assert VISTA_HEIGHT == COLUMNS
; The beam has passed the picture's first row by then, on the 128K too.
FIRST_ROW_PASSED = 14364 + (VISTA_TOP + 4) * 228

        section vars
; The routine that draws a pair of scans.
pair_routine:   ds 2
next_pair:      ds 1
end_pair:       ds 1
image_height:   ds 1
vista_frame:    ds 1
is_last_part:   ds 1
; Until the last picture has been shown: the least time since the interrupt, in 1,024s of T-states.
time_spent:     ds 1

; open_vista: see machine.og.
; Clobbers: AF, BC, DE, HL
        section cold
open_vista:
        signal BEACON_STAGE
        ld   (is_stage_new),a
        ld   a,5
        ld   (deadline),a
        ld   b,2
        call wait_for_frames
        xor  a
        ld   (next_step+1),a
        ld   (picture_age),a
        call colour_window
        call clear_window
        ld   h,hi(BUFFER)
.row:   xor  a
        ld   l,a
        ld   bc,VISTA_PAIRS
        call fill
        inc  h
        ld   a,h
        cp   VISTA_FOOT
        jr   nz,.row
        ret

; colour_vista: see machine.og.
; Clobbers: AF, BC, DE, HL
        section cold
colour_vista:
        ld   a,(colour_vista_ink)
        or   BRIGHT
        jp   colour_window

; begin_vista: wait for the interrupt, and choose this part's pairs.
; Clobbers: AF, BC, DE, HL, IY
        routine begin_vista
        signal BEACON_WAIT
        ld   hl,is_stage_new
        ld   a,(hl)
        ld   (hl),0
        or   a
        ld   a,(deadline)
        ld   b,a
        call nz,wait_for_frames
        wait_for_interrupt
        signal BEACON_WAKE
        ld   a,(frames)
        ld   (vista_frame),a
        ld   a,(begin_vista_part)
        ld   c,a
        ld   b,0
        ld   hl,.parts
        add  hl,bc
        ld   a,(hl)
        ld   (next_pair),a
        inc  hl
        ld   a,(hl)
        ld   (end_pair),a
        sub  VISTA_PAIRS
        ld   (is_last_part),a       ; 0 for true
        ld   a,b
        ld   (time_spent),a
        ret
; Where each part starts. The first has the showing to do as well, and the last the markers.
.parts: db   0, 2, 18, VISTA_PAIRS, VISTA_PAIRS
        if   HAS_LAND && HAS_BRAINS
        db   0, 1, 12, 23, VISTA_PAIRS, VISTA_PAIRS
        endif

; show_last_picture: follow the beam down the screen with it.
; In:       A = time_spent
; Clobbers: AF, BC, DE, HL
        section quick
show_last_picture:
        ld   b,77                   ; a turn takes 1,024 T-states
        djnz $
        inc  a
        cp   (FIRST_ROW_PASSED + 1023) / 1024
        jr   c,show_last_picture

        ld   d,hi(BUFFER)
        ld   hl,SCREEN + VISTA_TOP * 4
        assert VISTA_TOP == 8
        macro four_lines way, first, second
        ld   a,(de)
        ld   c,a
        rrca
        rept 3, line
        if   line == 1
        ld   (hl),second
        else
        ld   (hl),first
        endif
        way  h
        endr
        ld   (hl),second
        inc  l
        inc  e
        endm
.row:   ld   e,0
        ld   b,VISTA_PAIRS / 4
.bytes: rept 2
        four_lines inc, c, a
        four_lines dec, a, c
        endr
        djnz .bytes
        ld   a,h
        xor  4
        ld   h,a
        and  4
        jr   z,.cell_done
        ld   a,l
        sub  COLUMNS
        ld   l,a
        jr   .next
.cell_done:
        or   l
        jr   nz,.next
        ld   a,h
        add  a,8
        ld   h,a
.next:  inc  d
        ld   a,d
        cp   VISTA_FOOT
        jr   nz,.row
        ret

; draw_pair: draw the next pair, if this part has one.
; Out:      Z if it had none
; Clobbers: AF, BC, DE, HL, IY, AF', BC', DE', HL'
        routine draw_pair
        ld   hl,(next_pair)
        assert end_pair == next_pair + 1
        ld   a,l
        cp   h
        ret  z
        ld   hl,(pair_routine)
        call .draw
        ld   hl,next_pair
        inc  (hl)
        ret
.draw:  jp   (hl)

; draw_vista: draw until the tick's second frame, in which the panel may be changed.
; Clobbers: AF, BC, DE, HL, IY, AF', BC', DE', HL'
        routine draw_vista
        ld   a,(time_spent)
        or   a
        call nz,show_last_picture
.pair:  ld   a,(frames)
        ld   hl,vista_frame
        cp   (hl)
        ret  nz
        call draw_pair
        jr   .pair

; finish_vista: draw the rest of this part.
; Clobbers: AF, BC, DE, HL, IY, AF', BC', DE', HL'
        routine finish_vista
        call draw_pair
        jr   nz,finish_vista
        ret

; put_marker: see machine.og. A marker is its width, its height, and then for each pixel, by
; columns, its pattern twice over or CLEAR_SHADE.
; Clobbers: AF, BC, DE, HL
        if   HAS_LAND
        routine put_marker
        ld   a,(is_last_part)
        or   a
        ret  nz
        ld   hl,(put_marker_image)
        ld   h,a
        add  hl,hl
        ld   de,marker_images
        add  hl,de
        ld   e,(hl)
        inc  hl
        ld   d,(hl)
        ld   a,(de)
        inc  de
        ld   b,a
        ld   a,(put_marker_left)
        ld   c,a
        ld   a,(de)
        inc  de
        ld   (image_height),a
.column:
        push bc
        ld   a,c
        cp   VISTA_WIDTH
        ld   a,(image_height)
        ld   b,a
        jr   nc,.outside
        srl  c
        ld   l,c
        sbc  a,a
        xor  $F0
        ld   c,a
        ld   a,(put_marker_top)
        add  a,hi(BUFFER)
        ld   h,a
        push hl
        set  7,l
        assert lo(SKYLINE) == $80
        ld   h,hi(SKYLINE)
        cp   (hl)
        jr   nc,.under
        ld   (hl),a
.under: pop  hl
.pixel: ld   a,(de)
        inc  de
        cp   CLEAR_SHADE
        jr   z,.clear
        xor  (hl)
        and  c
        xor  (hl)
        ld   (hl),a
.clear: inc  h
        djnz .pixel
.next:  pop  bc
        inc  c
        djnz .column
        ret
.outside:
        inc  de
        djnz .outside
        jr   .next
        endif

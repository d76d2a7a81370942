; Drawing sprites that are kept packed, in place of blit.asm. The jobs are a lean build's.
;
; An image is its width in pixels, its height, a bit for each column that is to be mirrored, and the
; address of each column. Images share their columns. A column is a mask and an ink for each line,
; from the bottom up, where those differ from the line below. Before each four lines is a byte with
; a bit for each, which is set if it is there.

; The column in hand has a word for each line, turned right by its shift: the ink and then the mask.
; It is filled from its end, whose address has to be in the page too.
        section fast, page
                ds 2
unpacked:       ds 2 * TALLEST_SPRITE + 1
        assert hi(unpacked + 2 * TALLEST_SPRITE) == hi(unpacked)
        section fast
; Its bytes, until it has been unpacked.
packed_column:  ds 2
; The sprite's top line, and the one after its last.
sprite_lines:   ds 2
sprite_shift:   ds 1
; The pixels that its shift leaves in their own column.
staying_bits:   ds 1
; Bit 7 is the column's own.
mirror_bits:    ds 1

; draw_sprites: carry out the jobs, as far as they are within the boxes.
; Out:      IY, with the time added
; Clobbers: AF, BC, DE, HL, IX, BC', DE', HL'
        section quick
draw_sprites:
        ld   hl,(sprite_jobs_end)
        ld   (hl),1 << IS_LAST_JOB
        ld   hl,sprite_jobs
.again: ld   a,(hl)
        bit  IS_LAST_JOB,a
        ret  nz
        and  6
        ld   (sprite_shift),a
        ld   e,a
        ld   a,255
.spill: ld   (staying_bits),a
        srl  a
        dec  e
        jp   p,.spill
        charge 320
        inc  hl
        ld   b,(hl)
        inc  hl
        ld   c,(hl)
        inc  hl
        ld   e,(hl)
        inc  hl
        ld   a,(hl)
        add  a,e
        ld   d,a
        ld   (sprite_lines),de
        inc  hl
        ld   e,(hl)
        inc  hl
        ld   d,(hl)
        inc  hl
        push hl
        ex   de,hl
        ld   a,(hl)
        ld   (mirror_bits),a
.column:
        inc  hl
        ld   e,(hl)
        inc  hl
        ld   d,(hl)
        ld   (packed_column),de
        push hl
        ld   hl,mirror_bits
        rrc  (hl)
        ld   a,(staying_bits)
        push bc
        call merge_column
        pop  bc
        rept BOX_BYTES
        inc  c
        endr
        ld   a,(staying_bits)
        xor  255
        ld   e,c
        jr   z,.spilt
        push bc
        call merge_column
        pop  bc
        ld   a,c
        add  a,BOX_BYTES            ; the job has a column more than the image
        ld   e,a
.spilt: pop  hl
        ld   a,e
        cp   b
        jr   nz,.column
        pop  hl
        jr   .again

; merge_column: draw some pixels of the column in hand, if they are in a box.
; In:       A = which pixels; C = the box's place, if that is in the window
; Out:      IY, with the time added
; Clobbers: AF, BC, DE, HL, IX, BC', DE', HL'
        section quick
merge_column:
        ld   l,c
        dec  l
        dec  l
        assert FIRST_PLACE == 2
        ret  m
        ld   (.pixels+1),a          ; self-modifying, here and below
        charge 256
        ld   h,hi(BOXES)
        ld   de,(sprite_lines)
        ld   c,e
        ld   a,(hl)
        cp   d
        jr   nc,.ended
        ld   d,a
.ended: inc  l
        ld   a,(hl)
        cp   e
        jr   c,.begun
        ld   e,a
.begun: ld   a,d
        sub  e
        ret  z
        ret  c
        push af
        ld   a,e
        inc  l
        find_box_line
        ld   (.target+1),hl
        ld   a,e
        sub  c
        add  a,a
        add  a,lo(unpacked)
        ld   (.source+1),a
        ld   hl,(packed_column)
        ld   a,h
        or   a
        call nz,unpack_column
        pop  af
        ld   d,a
        ld   c,a
        ld   b,0
        add  iy,bc
        srl  c
        add  iy,bc
        srl  c
        add  iy,bc
        ld   b,d
.pixels:
        ld   c,0
        ld   (saved_sp),sp
.source:
        ld   hl,unpacked
        read_from_hl
.target:
        ld   hl,0
        db   $3E                    ; `ld a,n`, to skip the next
.line:  pop  de
        ld   a,(hl)
        xor  e
        and  d
        and  c
        xor  (hl)
        ld   (hl),a
        inc  l
        djnz .line
        ld   sp,(saved_sp)
        ret

; unpack_column: unpack the column in hand.
; In:       HL = its bytes
; Out:      IY, with the time added
; Clobbers: AF, BC, DE, HL, IX, BC', DE', HL'
        section quick, page
unpack_column:
        exx
        ld   de,64 / TIME_UNIT      ; for each byte
        ld   bc,288 / TIME_UNIT     ; for four lines
        ld   hl,(sprite_shift)
        ld   a,(mirror_bits)
        rla
        ld   a,7
        jr   c,.turned
        add  a,.turns - .mirror
        jr   .aimed
.turned:
        sub  l
        dec  a
        ld   (.turn+1),a            ; self-modifying, as is the next
        ld   e,160 / TIME_UNIT
        ld   a,l
.aimed: sub  l
        ld   (.way+1),a
        exx
        xor  a
        ld   (packed_column+1),a
        ld   de,(sprite_lines)
        ld   a,d
        sub  e
        ld   b,a
        add  a,a
        add  a,lo(unpacked)
        ld   ixl,a
        ld   ixh,hi(unpacked)
        ld   (saved_sp),sp
        ld   sp,ix
        ld   ixh,hi(.line)
        ld   de,0
.more:  exx
        add  iy,bc
        exx
        ld   c,(hl)
        inc  hl
        scf
        rl   c
        jr   .told
.masked:
        ld   d,a
        jr   .ink
.inked: ld   e,a
        push de
        djnz .line
        jr   .done
.line:  sla  c
        jr   z,.more
.told:  jr   c,.new_mask
.ink:   sla  c
        jr   c,.new_ink
        push de
        djnz .line
.done:  ld   sp,(saved_sp)
        ret

.new_mask:
        ld   ixl,lo(.masked)
        jr   .fetch
.new_ink:
        ld   ixl,lo(.inked)
.fetch: ld   a,(hl)
        inc  hl
        exx
        add  iy,de
.way:   jr   $
.mirror:
        mirror_but_for_a_turn l
.turn:  jr   $
.turns: rept 7
        rrca
        endr
        exx
        jp   (ix)

; unpack_icon: unpack an image's ink into `icon`. A picture may be in hand, so this shares nothing.
; In:       HL = the image, which is no larger than that
; Clobbers: AF, BC, DE, HL, AF'
        section cold
unpack_icon:
        ld   a,(hl)
        inc  hl
        ld   c,(hl)
        inc  hl
        ld   b,a
        rept 3
        srl  b
        endr
        or   1 << IS_ONLY_ICON
        ld   de,icon
        ld   (de),a
        inc  de
        ld   a,c
        ld   (de),a
        ld   a,(hl)
.column:
        rra
        ex   af,af'
        push bc
        inc  hl
        ld   a,(hl)
        inc  hl
        push hl
        ld   h,(hl)
        ld   l,a
        ld   b,0
        ex   de,hl
        add  hl,bc
        ex   de,hl
        push de
        ld   b,c
        ld   c,$80
        xor  a
.line:  sla  c
        jr   nz,.told
        ld   c,(hl)
        inc  hl
        rl   c
.told:  jr   nc,.ink
        inc  hl
.ink:   sla  c
        jr   nc,.put
        ex   af,af'
        push af
        ld   a,(hl)
        inc  hl
        jr   nc,.plain
        push bc
        ld   c,1
.bit:   rra
        rl   c
        jr   nc,.bit
        ld   a,c
        pop  bc
.plain: ex   af,af'
        pop  af
        ex   af,af'
.put:   ld   (de),a
        dec  de
        djnz .line
        pop  de
        pop  hl
        pop  bc
        ex   af,af'
        djnz .column
        ret

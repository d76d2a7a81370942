; The masks of a split game's far looks. Nearly every one is what is lit, grown by a pixel each way,
; so only that is kept.
;
; A frame is an icon: its width with IS_ONLY_ICON, its height, and what is lit of each column. With
; HAS_CHANGES in its width, as many bytes follow again, with the pixels in which its mask differs.
; After the last frame come a 0, and the look's poses.

        if   IS_SPLIT
; add_masks: make a look of that.
; In:       HL = where to; DE = the end of the look, which is at SCRATCH
; Out:      DE = the end
; Clobbers: AF, BC, HL
        section quick
add_masks:
        push ix
        push iy
        push de
        ld   ix,SCRATCH
.frame: ld   a,(ix+0)
        inc  ix
        or   a
        jr   z,.poses
        push af
        and  ~(1 << HAS_CHANGES | 1 << IS_ONLY_ICON) & 255
        put  a
        rept 3
        rrca
        endr
        ld   iyh,a
        ld   a,(ix+0)
        inc  ix
        put  a
        ld   (mask_column.right+2),a    ; self-modifying, here and below
        neg
        ld   (mask_column.left+2),a
        push hl
        ld   a,$B7                  ; `or a`, as there is no column on that side
.column:
        ld   (mask_column.from_left),a
        ld   a,$17                  ; `rla`
        dec  iyh
        jr   nz,.chosen
        ld   a,$B7
.chosen:
        ld   (mask_column.from_right),a
        call mask_column
        ld   a,iyh
        or   a
        ld   a,$1F                  ; `rra`
        jr   nz,.column
        pop  de
        pop  af
        assert HAS_CHANGES == 7
        jp   p,.frame
.change:
        ld   c,(ix+0)
        inc  ix
        rept 2
        ld   a,(de)
        xor  c
        ld   (de),a
        inc  de
        endr
        ld   a,e
        cp   l
        jp   nz,.change
        ld   a,d
        cp   h
        jr   nz,.change
        jr   .frame

.poses: ex   (sp),hl
        push ix
        pop  de
        sbc  hl,de
        ld   b,h
        ld   c,l
        ex   de,hl
        pop  de
        ldir
        pop  iy
        pop  ix
        ret

; mask_column: make one. Each line is written once the next has been read, so the first turn writes
; over the two bytes before the column, and those are put back.
; In:       IX = what is lit; HL = where to
; Out:      IX and HL = the end of each; IY, whose high byte is kept
; Clobbers: AF, BC, DE
        section quick
mask_column:
        ld   a,(.right+2)
        ld   iyl,a
        dec  hl
        ld   d,(hl)
        dec  hl
        ld   e,(hl)
        push de
        push hl
        ld   de,0                   ; E is the last line, widened, and D is that with the one before
.line:  ld   c,(ix+0)
.right: ld   a,(ix+0)
.from_right:
        rla
        ld   a,c
        rla
        or   c
        ld   b,a
.left:  ld   a,(ix+0)
.from_left:
        rra
        ld   a,c
        rra
        or   b
        ld   b,a
        or   d
        put  a
        xor  (ix-1)
        put  a
        ld   a,b
        or   e
        ld   d,a
        ld   e,b
        inc  ix
        dec  iyl
        jp   nz,.line
        put  a
        xor  c
        put  a
        ex   (sp),hl
        pop  bc
        pop  de
        put  e
        ld   (hl),d
        ld   h,b
        ld   l,c
        ret
        endif

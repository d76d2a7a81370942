; Shifts images at start-up, so that the cartridge and the tape hold each only once.
;
; An image is its width in pixels, its height, and then its bytes, a column at a time. Each
; line has two: what is opaque, and what of that is black.
; If there was memory for copies shifted by 2, 4 and 6 pixels, their addresses come before it, in
; reverse order, and HAS_COPIES is set in its width.

        if   IS_LEAN
; With no tables, a byte is turned round, and what belongs in the column is kept.

; find_mask: find the bits that belong there.
; In:       C = how far to the right a byte goes, from -6 to 6
; Out:      C
; Clobbers: AF, E
        section pinned_code
find_mask:
        ld   a,c
        and  6
        ld   e,a
        inc  e
        ld   a,c
        add  a,a
        sbc  a,a
        ld   c,a
        ld   a,255
        db   $FE                    ; `cp n`, to skip the next
.shift: rra
        or   a
        dec  e
        jr   nz,.shift
        xor  c
        ld   c,a
; shift_images: there are no copies either.
shift_images:
        ret
        else
; For each shift, a page of what stays in the column and a page of what spills into the next.
        section pinned_quick, align 256
shift_tables:   ds 6 * 256

; Makes A the page for bytes that go C to the right, or so much less 8 if they spill. A is `C & 6`.
        macro find_table
        rl   c
        adc  a,hi(shift_tables) - 2
        endm

; shift_images: make the tables, and then the copies of every image in `shifted_images`.
; Clobbers: AF, BC, DE, HL, IX, IY
        section start_up
shift_images:
        ld   l,0
.value: ld   h,hi(shift_tables)
        ld   c,l
        xor  a
        ld   b,3
.shift: srl  c
        rra
        srl  c
        rra
        ld   (hl),c
        inc  h
        ld   (hl),a
        inc  h
        djnz .shift
        inc  l
        jr   nz,.value

        ld   iy,shifted_images      ; each is an address and the bytes in a column
.image: ld   l,(iy+0)
        ld   h,(iy+1)
        ld   a,h
        or   a
        ret  z
        ld   a,hi(shift_tables)
        ld   d,h
        ld   e,l
.copy:  dec  de
        dec  de
        push de
        push hl
        push af
        call shift_copy
        pop  af
        pop  hl
        pop  de
        add  a,2
        cp   hi(shift_tables) + 6 & 255
        jr   nz,.copy
        ld   de,3
        add  iy,de
        jr   .image

; shift_copy: make one copy. It always writes a last column; if that is blank the build leaves
; no room for it, and it lands on the first of the next copy, which is still to be made.
; In:       HL = image; DE = where the copy's address is; A = the tables' page; IY = list entry
; Clobbers: AF, BC, DE, HL, IX
        section start_up
shift_copy:
        ld   b,a
        ld   a,(hl)
        add  a,7
        and  $78
        push af                     ; 8 for each column
        push bc
        inc  hl
        inc  hl
        ex   de,hl                  ; DE = source
        ld   a,(hl)
        inc  hl
        ld   h,(hl)
        ld   l,a
        push hl
        pop  ix                     ; IX = this column, HL = the next
        ld   b,(iy+2)
.clear: ld   (hl),0
        inc  hl
        djnz .clear
        pop  bc
.column:
        ld   a,(iy+2)
.byte:  push af
        ld   a,(de)
        inc  de
        ld   c,a
        ld   a,(bc)
        or   (ix+0)
        ld   (ix+0),a
        inc  ix
        inc  b
        ld   a,(bc)
        dec  b
        ld   (hl),a
        inc  hl
        pop  af
        dec  a
        jr   nz,.byte
        pop  af
        sub  8
        ret  z
        push af
        jr   .column
        endif

; The scans of the land.
;
; `land_rays` has, for each angle, the low byte of the address of its offsets across. Then come
; `land_cells`, each with 2 bits of tile, whether it is in shadow, and 5 of height; `land_means`, with
; a shade for each tile and then its shadow; and the offsets.
;
; The rest is made at take-off, in memory that only a stage needs. These pages are unpacked:
        if   !IS_128K
land_tables = view_of_scenery_0
        endif
; the high bytes for `land_rays`; for each y, the page of its cells, the low bits of their addresses,
; and its row of a texture; and the texture of each tile, and on a 128K that of its shadow.
; A split game unpacks all that comes before them too, over its far views.
IS_ALL_PACKED = IS_SPLIT && HAS_FAR_VIEWS
RAY_PAGE    = hi(land_tables)
LINE_PAGES  = RAY_PAGE + 1
TEXTURE_PAGES = LINE_PAGES + 3
; Each step has the row for each height plus the eye's drop. Three follow a row of the picture.
ROW_TABLE_BYTES = 64
HEIGHT_BITS = 31
; After the last of those is, for each pair, the row above which it was left as sky.
SKYLINE     = BUFFER + LAND_STEPS / 3 * 256 + (LAND_STEPS % 3 + 1) * ROW_TABLE_BYTES

        section pinned_vars
; The eye's x and y, the first scan's angle, and the place of the eye's drop.
eye:            ds 4
; The rows that the pair's first scan had reached after its shared steps, and at its end.
shared_top:     ds 1
first_top:      ds 1

; open_land: see machine.og.
; Clobbers: AF, BC, DE, HL, IY, AF'
        section cold
open_land:
        ld   hl,deadline
        ld   a,(hl)
        add  a,2 + 7 * IS_ALL_PACKED
        ld   (hl),a
        call unpack_land
        if   IS_ALL_PACKED
        call make_steps
        endif
        ld   hl,SKYLINE
        ld   bc,VISTA_PAIRS
        ld   a,hi(BUFFER)
        call fill
        ld   bc,BUFFER + 2 * ROW_TABLE_BYTES - 1
        ld   iy,land_scales
.step:  ld   l,(iy+0)
        inc  iy
        ld   h,0
        rept 3
        add  hl,hl
        endr
        push hl                     ; the rows for a unit of depth, in 256ths
        assert LOWEST_DEPTH == -16
        rept 4
        add  hl,hl
        endr
        ex   de,hl
        ld   hl,LAND_HORIZON * 256
        sbc  hl,de
        pop  de
.depth: ld   a,h
        add  a,hi(BUFFER)
        jr   nc,.under
        ld   a,hi(BUFFER)
.under: cp   VISTA_FOOT
        jr   c,.row
        ld   a,VISTA_FOOT
.row:   ld   (bc),a
        add  hl,de
        ld   a,c
        dec  c
        and  ROW_TABLE_BYTES - 1
        jr   nz,.depth
        ld   a,c
        add  a,2 * ROW_TABLE_BYTES
        jr   nc,.next
        add  a,ROW_TABLE_BYTES
        inc  b
.next:  ld   c,a
        ld   a,iyl
        cp   lo(land_scales + LAND_STEPS)
        jr   nz,.step
        ret

; unpack_land: unpack those pages. The first two are counted from that of `land_cells`.
; Clobbers: AF, BC, DE, HL, AF'
        section pinned_cold
unpack_land:
        if   IS_128K
        ld   a,bank(land_rays)
        call page
        endif
        ld   hl,packed_land_tables
        ld   de,land_tables
        push de
        if   IS_ALL_PACKED
        ld   de,land_rays
        endif
        push ix
        call unpack
        pop  ix
        pop  hl
.page:  ld   a,(hl)
        add  a,hi(land_cells)
        ld   (hl),a
        inc  hl
        ld   a,h
        cp   LINE_PAGES + 1
        jr   nz,.page
        if   IS_128K
        xor  a
        jp   page
        else
        ret
        endif

; view_land: see machine.og.
; Clobbers: AF, HL
        routine view_land
        ld   a,(view_land_x)
        ld   (eye),a
        ld   a,(view_land_y)
        ld   (eye+1),a
        ld   a,(view_land_angle)
        ld   (eye+2),a
        ld   a,(view_land_drop)
        rrca
        rrca
        add  a,ROW_TABLE_BYTES
        ld   (eye+3),a
        ld   a,(view_land_sightings)
        ld   (time_spent),a
        ld   hl,land_pair
        ld   (pair_routine),hl
        ret

; Finds the offsets of the sight line at angle A: IX for across, and IY for down. It changes HL.
        macro aim_scan
        ld   l,a
        ld   h,hi(land_rays)
        ld   a,(hl)
        ld   ixl,a
        ld   h,RAY_PAGE
        ld   a,(hl)
        ld   ixh,a
        ld   a,l
        sub  64
        ld   l,a
        ld   a,(hl)
        ld   iyh,a
        ld   h,hi(land_rays)
        ld   a,(hl)
        ld   iyl,a
        endm

; Fills up to row E with B. The first scan fills both halves, and the second shifts its own in.
        macro fill_up is_second, is_copied
        if   is_second
.fill:  dec  h
        ld   a,b
        rld
        ld   a,h
        cp   e
        else
        ld   a,e
.fill:  dec  h
        ld   (hl),b
        cp   h
        endif
        if   is_copied
        jr   nz,.fill
        else
        jp   nz,.fill
        endif
        endm

; Draws from the last row up to E with A. Those are in the other set, which it leaves chosen.
        macro paint is_second, is_copied
        exx
        ld   b,a
        fill_up is_second, is_copied
        endm

; Paints with a texture. In the first set, DE is the cell, L its y, and A its x less the eye's.
        macro paint_texture is_second
        add  a,c
        and  15
        inc  h
        or   (hl)
        ld   l,a
        ld   a,(de)
        rlca
        rlca
        if   IS_128K
        rlca
        and  7
        else
        and  $83
        jp   m,.shadowed
        endif
        add  a,TEXTURE_PAGES
        ld   h,a
        ld   a,(hl)
.chosen:
        paint is_second, 0
        ret
        if   !IS_128K
.shadowed:
        add  a,TEXTURE_PAGES - $80 & 255
        ld   h,a
        ld   a,(hl)
        cp   $AA                    ; each shade becomes the one before
        ld   a,$88
        jr   z,.chosen
        ccf
        sbc  a,a
        and  $AA
        jr   .chosen
        endif
        endm

; B, C are the eye's y and x. In the other set, C is the place of its drop in a page's first table of
; rows, and HL the last pixel drawn.
        macro land_step step, is_second
        ld   a,(iy+step)
        add  a,b
        ld   l,a
        ld   h,LINE_PAGES
        ld   d,(hl)
        inc  h
        ld   a,(ix+step)
        add  a,c
        and  -LAND_CELL & 255
        or   (hl)
        ld   e,a
        ld   a,(de)
        exx
        and  HEIGHT_BITS
        add  a,c
        if   step % 3
        add  a,step % 3 * ROW_TABLE_BYTES
        else
        ld   d,hi(BUFFER) + step / 3
        endif
        ld   e,a
        ld   a,(de)
        cp   h
        jr   nc,.hidden
        ld   e,a
        exx
        if   step >= TEXTURED_STEPS
        ld   a,(de)
        rept 3
        rlca
        endr
        and  7
        ld   l,a
        ld   h,hi(land_means)
        ld   a,(hl)
        paint is_second, IS_ALL_PACKED
        else
        ld   a,(ix+step)
        if   is_second
        call paint_second
        else
        call paint_first
        endif
        endif
.hidden:
        exx
        endm
        assert SHARED_STEPS % 3 == 0

        macro land_steps first, end, is_second, made
        if   IS_ALL_PACKED
        call made
        else
        rept end - first, number
        land_step (first + number), is_second
        endr
        endif
        endm

        if   IS_ALL_PACKED
; Unrolled steps are long, so a split game makes them at take-off, in its cache. These are the patterns.
        section cold
textured_step:  land_step 0, 0
plain_step:     land_step TEXTURED_STEPS, 0
second_steps:   land_step 0, 1
second_plain_step: land_step TEXTURED_STEPS, 1
end_of_steps:
TEXTURED_BYTES = plain_step - textured_step
PLAIN_STEPS = LAND_STEPS - TEXTURED_STEPS
LATER_TEXTURED_BYTES = (TEXTURED_STEPS - SHARED_STEPS) * TEXTURED_BYTES
made_shared = cache
made_first  = made_shared + SHARED_STEPS * TEXTURED_BYTES + 1
made_second = made_first + LATER_TEXTURED_BYTES + PLAIN_STEPS * (second_steps - plain_step) + 1
MADE_BYTES  = made_second - cache + LATER_TEXTURED_BYTES + PLAIN_STEPS * (end_of_steps - second_plain_step) + 1
        assert MADE_BYTES <= STEPS_BYTES

; make_steps: make all three runs of them.
; Clobbers: AF, BC, DE, HL, IY
        section cold
make_steps:
        ld   de,made_shared
        ld   hl,textured_step
        ld   bc,SHARED_STEPS * 256
        call .run
        ld   a,second_steps - plain_step
        call .later
        ld   hl,second_steps
        ld   a,end_of_steps - second_plain_step
.later: ld   (.plain+1),a           ; self-modifying
        ld   bc,LAND_STEPS * 256 + SHARED_STEPS
; From step C to before B, with HL the first of the two patterns.
.run:   push hl
        push bc
        push de
        pop  iy
        ld   a,c
        ld   bc,TEXTURED_BYTES
        cp   TEXTURED_STEPS
        jr   c,.copy
        add  hl,bc
.plain: ld   c,0
.copy:  ldir
        ld   (iy+2),a               ; the offsets from IY and from IX
        ld   (iy+11),a
        jr   nc,.rows
        ld   (iy+TEXTURED_BYTES-5),a
.rows:  ld   bc,(hi(BUFFER) - 1) * 256 + $16    ; `ld d,n`
.page:  inc  b
        sub  3
        jr   nc,.page
        add  a,3
        jr   z,.chosen
        rrca
        rrca
        assert ROW_TABLE_BYTES == 64
        ld   b,a
        ld   c,$C6                  ; `add a,n`
.chosen:
        ld   (iy+22),c
        ld   (iy+23),b
        pop  bc
        pop  hl
        inc  c
        ld   a,c
        cp   b
        jr   nz,.run
        ld   a,$C9                  ; `ret`
        ld   (de),a
        inc  de
        ret
        endif

; land_pair: draw two scans, from the bottom up.
; In:       A = the pair
; Clobbers: AF, BC, DE, HL, IY, BC', DE', HL'
        section pinned_quick
land_pair:
        if   IS_128K
        ld   l,a
        ld   a,bank(land_rays)
        page_in_a
        ld   a,l
        call .draw
        xor  a
        jp   page
.draw:
        endif
        push ix
        ld   l,a
        ld   h,VISTA_FOOT
        ld   bc,(eye+2)
        add  a,a
        add  a,c
        ld   c,b
        exx
        push af
        aim_scan
        ld   bc,(eye)
        land_steps 0, SHARED_STEPS, 0, made_shared
        exx
        ld   a,h
        ld   (shared_top),a
        exx
        land_steps SHARED_STEPS, LAND_STEPS, 0, made_first
        exx
        ld   a,h
        ld   (first_top),a
        ld   d,hi(SKYLINE)
        ld   a,l
        add  a,lo(SKYLINE)
        ld   e,a
        ld   (.skyline+1),de        ; self-modifying
        ld   a,(de)
        ld   e,a
        ld   b,0
        cp   h
        jr   nc,.second
        fill_up 0, 0
.second:
        ld   a,(shared_top)
        ld   h,a
        exx
        pop  af
        inc  a
        aim_scan
        land_steps SHARED_STEPS, LAND_STEPS, 1, made_second
        exx
        pop  ix
        ld   a,(first_top)          ; above that, both are sky already
        cp   h
        jr   nc,.top
        ld   e,a
        ld   b,0
        fill_up 1, 0
.top:   ld   a,h
.skyline:
        ld   (0),a
        ret

paint_first:
        paint_texture 0
paint_second:
        paint_texture 1

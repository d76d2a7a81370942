; Streams: strips that are ready to be shown, one after another.
;
; Each *record* of a stream is the address of the code after that for its last line, its address on
; the screen if the stage's first column were at the left, the address of the code for its first
; line, and its bytes. A *link* is a record with no lines, and the address of the next after it. The
; last has 0 for that one's page.

        assert RECORD_HEADER == 6 && LINK_BYTES == RECORD_HEADER + 2

; begin_record: as `head_record`.
; Out:      DE
; Clobbers: AF, C, HL
        section pinned_quick
begin_record:
        head_record
        ret

; write_link: write one.
; In:       HL = where; DE = the next record
; Out:      HL = what comes after it
        section pinned_code
write_link:
        put  lo(show_pairs + 1)
        put  hi(show_pairs + 1)
        inc  hl
        inc  hl
        put  lo(show_stream.link)
        put  hi(show_stream.link)
        put  e
        put  d
        ret

; show_stream: show one. Interrupts are off between one record's bytes and the next's.
; In:       HL = its first record
; Clobbers: AF, BC, DE, HL, IX, IY, BC', DE', HL'
        section pinned_quick
show_stream:
        ld   iy,.turn
        ld   (saved_sp),sp
        ld   a,(first_column)
        ld   (.column+1),a          ; self-modifying
        ld   bc,CELL_STEP
        push hl
        exx
        pop  hl
        ld   de,PAIR_START
        ld   bc,PAIR_STOP
        di
        ld   sp,hl
        jr   .first
.turn:  di
        exx
        ld   (hl),e
        inc  hl
        ld   (hl),d
.first: pop  hl
        ld   (hl),b
        dec  hl
        ld   (hl),c
        exx
        pop  hl
        ld   a,l
.column:
        sub  0
        ld   l,a
        pop  ix
        pop  de
        ei
        jp   (ix)
.link:  ld   a,d
        or   a
        jr   z,.end
        ld   h,d
        ld   l,e
        di
        ld   sp,hl
        jr   .turn
.end:   ld   sp,(saved_sp)
        exx
        ld   (hl),e
        inc  hl
        ld   (hl),d
        ret

; For each pair of lines, its address on the screen, and in the next page
; its code's, after the `pop de`.
PAIRS = WINDOW_HEIGHT / 2 + 1
        section pinned_quick, align 256
line_addresses: ds 2 * PAIRS
; What is left of the page is the picture's own, with a word for the interrupt to spoil.
                ds 2
context:        ds CONTEXT_BYTES
picture_stack:  ds 256 - 2 * PAIRS - 2 - CONTEXT_BYTES
picture_stack_top:
line_codes:     ds 2 * PAIRS

; list_lines: fill those in.
; Clobbers: AF, BC, DE, HL
        section start_up
list_lines:
        ld   hl,line_addresses
        ld   de,SCREEN
        ld   bc,show_pairs + 1
.pair:  ld   (hl),e
        inc  h
        ld   (hl),c
        inc  l
        ld   (hl),b
        dec  h
        ld   (hl),d
        inc  l
        ld   a,l
        and  63
        ld   a,5                    ; the bytes of a pair's code
        jr   nz,.code
        ld   a,5 + 4
.code:  inc  bc
        dec  a
        jr   nz,.code
        inc  d
        inc  d
        ld   a,d
        and  7
        jr   nz,.next
        ld   a,e
        add  a,COLUMNS
        ld   e,a
        jr   c,.next
        ld   a,d
        sub  8
        ld   d,a
.next:  ld   a,l
        cp   2 * PAIRS
        jr   nz,.pair
        ret

; Shows a strip from SP at HL, with BC the step from a cell's last line to the cell below. It is
; entered part-way, and `jp (iy)` is put after the last pair for a while.
CELL_STEP = 32 - 7 * 256
        section pinned_quick
show_pairs:
        rept WINDOW_HEIGHT / 2, pair
        pop  de
        ld   (hl),e
        inc  h
        ld   (hl),d
        if   pair % 32 == 31
        ld   a,l                    ; into the next third of the screen
        add  a,32
        ld   l,a
        inc  h
        elif pair % 4 == 3
        add  hl,bc
        else
        inc  h
        endif
        endr
        ds   2, 0
; `pop de` and `ld (hl),e`, as every pair starts, and `jp (iy)`.
PAIR_START = $73D1
PAIR_STOP  = $E9FD

; Streams: strips that are ready to be shown, one after another.
;
; Each *record* of the boxes' stream is the address of the code after that for its last line, its address
; on the screen if the stage's first column were at the left, the address of the code for its first
; line, and its bytes. A ring's runs are all in one band, whose code is all in one page, so their records
; begin with the low bytes of those two, and then the screen's.
;
; A *link* is a record that has no lines, and the address of the next for its bytes. The last has 0 for
; that one's page.

BOX_HEADER  = 6
BOX_LINK    = BOX_HEADER + 2
        assert RUN_HEADER == 4 && LINK_BYTES == RUN_HEADER + 2

; begin_box: as `head_box`.
; Out:      DE
; Clobbers: AF, C, HL
        section pinned_quick
begin_box:
        head_box
        ret

; link_boxes: write a link among them.
; In:       HL = where; DE = the next record
; Out:      HL = what comes after it
        section pinned_code
link_boxes:
        put  lo(upper_link - 1)
        put  hi(upper_link - 1)
        inc  hl
        inc  hl
        put  lo(upper_link)
        put  hi(upper_link)
end_link:
        put  e
        put  d
        ret

; link_runs: write one in a ring.
; In:       HL = where; DE = the next record; IX = the ring
; Out:      HL = what comes after it
; Clobbers: AF
link_runs:
        ld   a,ixl
        cp   UPPER_RING + 1
        ld   a,lo(upper_link - 2)
        jr   c,.chosen
        ld   a,lo(lower_link - 2)
.chosen:
        put  a
        add  a,2
        put  a
        inc  hl
        inc  hl
        jr   end_link

PICTURE_STACK_BYTES = 92
        if   IS_LEAN
; The picture's own, with a word for the interrupt to spoil.
        section pinned_quick
        ds   2
context:        ds CONTEXT_BYTES
picture_stack:  ds PICTURE_STACK_BYTES
picture_stack_top:

; find_line_address: find where a line starts on the screen.
; In:       A = the line
; Out:      HL
; Clobbers: AF
        section pinned_quick
find_line_address:
        ld   l,a
        rra
        scf
        rra
        or   a
        rra
        xor  l
        and  %11111000
        xor  l
        ld   h,a
        assert SCREEN == $4000
        ld   a,l
        add  a,a
        add  a,a
        and  %11100000
        ld   l,a
        ret

; put_line_code: write the address of an even line's code, after its `pop de`.
; In:       A = the line; DE = where
; Out:      DE = what comes after it
; Clobbers: AF, HL
        section pinned_quick
put_line_code:
        push de
        ld   l,a
        rlca
        rlca
        and  3                      ; each third of the screen has 4 bytes more
        add  a,a
        add  a,l
        srl  l
        add  a,a
        ld   e,a
        ld   a,0
        ld   h,a
        adc  a,a
        ld   d,a
        add  hl,de
        ld   de,show_pairs + 1
        add  hl,de
        ex   de,hl
        pop  hl
        put  e
        put  d
        ex   de,hl
; list_lines: there are no lists of those.
list_lines:
        ret
        else
; For each pair of lines, its address on the screen, and in the next page
; its code's, after the `pop de`.
PAIRS = WINDOW_HEIGHT / 2 + 1
        section pinned_quick, align 256
line_addresses: ds 2 * PAIRS
; What is left of the page is the picture's own, with a word for the interrupt to spoil.
        ds   2
context:        ds CONTEXT_BYTES
picture_stack:  ds PICTURE_STACK_BYTES
picture_stack_top:
        assert picture_stack_top == line_addresses + 256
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
        endif

; show_boxes: show their stream.
; Clobbers: AF, BC, DE, HL, IX, IY, BC', DE', HL'
        section pinned_code
show_boxes:
        ld   hl,BUFFER
        ld   de,upper_link - 2
        ld   iy,next_box
        jp   show_stream

; show_stream: show either kind. Interrupts are off between one record's bytes and the next's.
; In:       HL = its first record; DE = two bytes that can be spoilt; IY = `next_box` or `next_run`. For
;           runs, D and IXH are the page of their band's code
; Clobbers: AF, BC, DE, HL, IX, BC', DE', HL'
        section pinned_quick, align 256
show_stream:
        ld   (saved_sp),sp
        ld   a,(first_column)
        ld   (next_box.column+1),a  ; self-modifying, as is all of this
        ld   (next_run.column+1),a
        ld   bc,CELL_STEP
        push de
        exx
        pop  hl
        ld   de,PAIR_START
        ld   bc,PAIR_STOP
        exx
        jr   upper_link.go_on

        ds   2
upper_link:
        ld   a,d
        or   a
        jr   z,.end
        ld   h,d
        ld   l,e
.go_on: di
        ld   sp,hl
        jp   (iy)
.end:   ld   sp,(saved_sp)
        ret

next_box:
        di
        exx
        ld   (hl),e
        inc  hl
        ld   (hl),d
        pop  hl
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

next_run:
        di
        exx
        ld   (hl),d
        dec  hl
        ld   (hl),e
        pop  bc
        ld   ixl,b
        ld   l,c
        ld   (hl),lo(PAIR_STOP)
        inc  hl
        ld   (hl),hi(PAIR_STOP)
        exx
        pop  hl
        ld   a,l
.column:
        sub  0
        ld   l,a
        pop  de
        ei
        jp   (ix)

; Shows a strip from SP at HL, with BC the step from a cell's last line to the cell below. It is
; entered part-way, and `jp (iy)` is put after the last pair for a while. The code for BAND_LINE begins
; on this page's last byte.
CELL_STEP = 32 - 7 * 256
UPPER_CODE = BAND_LINE / 2 * 5 + 4
        assert BAND_LINE == 64
        ds   255 - UPPER_CODE - ($ - show_stream)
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
        ds   2 + 2, 0
lower_link:
        jp   upper_link
; `pop de` and `ld (hl),e`, as every pair starts, and `jp (iy)`.
PAIR_START = $73D1
PAIR_STOP  = $E9FD

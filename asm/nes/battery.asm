; Saves. The two slots take turns at the bytes from the top of the cartridge's RAM down, so each is
; in the same place in any build, however long it is.

        section cartridge_ram, at $8000 - 2 * SAVE_BYTES
battery:    ds 2 * SAVE_BYTES
        section zero_page
; 1 less the slot.
slot_offset: ds 1

; open_storage: say what is going on.
; Clobbers: A
        section cold
open_storage:
        signal BEACON_STORAGE
; read_tape: there is none.
read_tape:
        if   LENT_BYTES == 0
; write_tape: there is none.
write_tape:
        endif
        rts

        if   LENT_BYTES > 0
; Byte N of the first slot is at FIRST_SLOT - 2 * N, and that of the second is just below it.
FIRST_SLOT  = $7FFF
SAVE_FORMAT = 1

; write_tape: there is none. A newer save in the second slot is moved to the first, which is then
; chosen. Start-up does this too, after a power cut or another build. Only the first byte of the second
; is never lent, so that it can say that there is no save.
; Clobbers: A, X, Y
        section cold
write_tape:
        ldx  #SAVE_FORMAT
        stx  slot_offset
        cpx  FIRST_SLOT - 1
        bne  .done
        cpx  FIRST_SLOT
        bne  .move
        lda  FIRST_SLOT - 3         ; the counts
        sbc  FIRST_SLOT - 2
        bmi  .done
        ldx  #2 * 3
.name:  lda  FIRST_SLOT - 2 * 7,x   ; the sums of their names
        cmp  FIRST_SLOT - 2 * 7 - 1,x
        bne  .done
        dex
        dex
        bpl  .name
.move:  lda  #0
        sta  FIRST_SLOT
        sta  target
        ldx  #>battery
        ldy  #<battery
.page:  stx  target+1
.byte:  lda  (target),y
        iny
        sta  (target),y
        iny
        bne  .byte
        inx
        bpl  .page
.done:  lda  #0
        sta  FIRST_SLOT - 1
        rts
        endif

; choose_slot: see machine.og.
; Clobbers: A
        section cold
choose_slot:
        lda  choose_slot_slot
        eor  #1
        sta  slot_offset
        rts

; find_stored: find a byte of the chosen slot.
; In:       A, X = its offset, low and high
; Out:      Y
; Writes:   target
; Clobbers: A
        section pinned_cold
find_stored:
        eor  #$FF
        asl
        sta  target
        txa
        eor  #$FF
        rol
        and  #>(battery + 2 * SAVE_BYTES - 1)
        sta  target+1
        ldy  slot_offset
        rts

; stored: see machine.og.
; Out:      A
; Clobbers: X, Y
        section pinned_cold
stored: lda  stored_at
        ldx  stored_at+1
        jsr  find_stored
        lda  (target),y
        rts

; store: see machine.og.
; Clobbers: A, X, Y
        section pinned_cold
store:  lda  store_at
        ldx  store_at+1
        jsr  find_stored
        lda  store_byte
        sta  (target),y
        rts

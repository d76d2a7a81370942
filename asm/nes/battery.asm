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
; write_tape: there is none.
write_tape:
; read_tape: there is none.
read_tape:
        rts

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

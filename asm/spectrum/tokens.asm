; The interpreter of tokens. `crates/ogham/src/tokens` says what they mean, and makes the dictionary.
;
; IY points at the next token, BC is the accumulator, and IX is `me` as ever. A *mode* is entered with
; the operand's byte in DE, and 0 in A. It goes on to the *action* with the value in DE. If that is in
; memory then HL points at it, A is 0 for a byte and 1 for a word, and the flags are those of A.
; Nothing is kept on the stack between tokens, so a return is the processor's own.

        section fast
token_place:    ds 2                ; the index

        section code
; A function of tokens that the processor calls starts with a call to one of these.
token_begin_with_byte:
        ld   l,a
        ld   h,0
token_begin:
        pop  iy
        jp   tokens_take_word

; The dictionary has only the low byte of each mode's address, and of each action's.
        section code, page
token_accumulator:
        ld   d,b
        ld   e,c
        jr   tokens_took_too_much
token_me:
        push ix
        pop  de
tokens_took_too_much:
        dec  iy
        jr   tokens_act

token_packed_word:
        inc  a
token_packed_byte:
        call tokens_widen
        ld   hl,(token_place)
        push af
        call ogham_pick
        pop  af
        jr   tokens_read_operand

token_constant:
        call tokens_widen
        jr   tokens_act

token_far_word:
        inc  a
token_far_byte:
        call tokens_widen
        ex   de,hl
        jr   tokens_read_operand

token_element_word:
        inc  a
token_element_byte:
        call tokens_widen
        ld   hl,(token_place)
        or   a
        jr   z,tokens_add_operand
        add  hl,hl
        jr   tokens_add_operand

token_theirs_word:
        inc  a
token_theirs_byte:
        ld   hl,(token_place)
        jr   tokens_add_field
token_mine_word:
        inc  a
token_mine_byte:
        push ix
        pop  hl
tokens_add_field:
        add  hl,de
        ld   de,-OGHAM_BIAS
tokens_add_operand:
        add  hl,de
        jr   tokens_read_operand

token_near_word:
        inc  a
token_near_byte:
        ld   h,hi(ogham_locals)
        ld   l,e
tokens_read_operand:
        ld   e,(hl)
        ld   d,a
        or   a
        jr   z,tokens_act
        inc  hl
        ld   d,(hl)
        dec  hl
token_number:
tokens_act:
        jp   token_load

; Turns a place in the pool into its word. For 0, the word follows.
tokens_widen:
        inc  e
        dec  e
        jr   z,.follows
        ld   hl,ogham_pool - 2
        add  hl,de
        add  hl,de
        ld   e,(hl)
        inc  hl
        ld   d,(hl)
        ret
.follows:
        call tokens_next_operand
        ld   d,(iy+0)
        inc  iy
        ret

tokens_next_operand:
        ld   e,(iy+0)
        inc  iy
        ret

token_escape:
        ld   a,e
        ld   (tokens_act + 1),a
        call tokens_next_operand
        ld   l,e
        call tokens_next_operand
        jr   tokens_find_operand

tokens_with_operand:
        ld   e,(iy+0)
        inc  iy
        jr   tokens_decode

tokens_next_token:
        ld   a,(iy+0)
        inc  iy
        ld   l,a
        cp   OGHAM_FORMS
        jr   c,tokens_with_operand
        ld   h,hi(ogham_firsts)
        ld   e,(hl)
        ld   h,hi(ogham_seconds)
        ld   l,(hl)
tokens_decode:
        ld   h,hi(ogham_firsts)
        ld   a,(hl)
        ld   (tokens_act + 1),a
        ld   h,hi(ogham_seconds)
        ld   l,(hl)
tokens_find_operand:
        ld   h,hi(token_escape)
        xor  a
        ld   d,a
        jp   (hl)

tokens_compare:
        ld   h,b
        ld   l,c
        or   a
        sbc  hl,de
        ret

tokens_call_out:
        push iy
        call token_go_out
        pop  iy
        ret

        section code, page
token_go_out:
        ld   h,b
        ld   l,c
        ld   a,c
        push de
        ret

token_return:
        ex   de,hl
        ld   a,l
        ret

token_call_for_flag:
        call tokens_call_out
        ld   a,0
        jr   z,tokens_take_byte
        inc  a
        jr   tokens_take_byte
token_call_for_byte:
        call tokens_call_out
        jr   tokens_take_byte
token_call_out:
        call tokens_call_out
        jr   tokens_take_word
token_call:
        push iy
        call token_go
        pop  iy
        jr   tokens_take_word

token_multiply:
        ld   hl,0
        inc  c
.next:  dec  c
        jr   z,tokens_take_word
        add  hl,de
        jr   .next
token_subtract_word:
        call tokens_compare
        jr   tokens_take_word
token_add_word:
        ex   de,hl
        add  hl,bc
tokens_take_word:
        ex   de,hl
token_load:
        ld   b,d
        ld   c,e
        jp   tokens_next_token

token_subtract_byte:
        ld   a,c
        sub  e
        jr   tokens_take_byte
token_left_byte:
        ld   a,c
        ld   b,e
.next:  add  a,a
        djnz .next
        jr   tokens_take_byte
token_add_byte:
        ld   a,c
        add  a,e
tokens_take_byte:
        ld   b,0
tokens_take_low:
        ld   c,a
        jp   tokens_next_token

token_and:
        ld   a,b
        and  d
        ld   b,a
        ld   a,c
        and  e
        jr   tokens_take_low
token_or:
        ld   a,b
        or   d
        ld   b,a
        ld   a,c
        or   e
        jr   tokens_take_low
token_xor:
        ld   a,b
        xor  d
        ld   b,a
        ld   a,c
        xor  e
        jr   tokens_take_low
token_extend:
        ld   a,e
        rla
        sbc  a,a
        ld   c,a
token_join:
        ld   b,c
        ld   a,e
        jr   tokens_take_low

token_left_word:
        sla  c
        rl   b
        dec  e
        jr   nz,token_left_word
        jr   tokens_go_on
token_right_signed:
        ld   d,b
token_right:
        ld   a,d
        rla
        rr   b
        rr   c
        dec  e
        jr   nz,token_right
        jr   tokens_go_on

token_index:
        ld   (token_place),de
        jr   tokens_go_on
token_become:
        push de
        pop  ix
        jr   tokens_go_on

token_clear:
        ld   de,-1
token_increase:
        inc  de
        ld   c,e
        ld   b,a
        jr   z,token_store
        ld   b,d
token_store:
        ld   (hl),c
        jr   z,tokens_go_on
        inc  hl
        ld   (hl),b
tokens_go_on:
        jp   tokens_next_token

token_go:
        push de
        pop  iy
        jr   tokens_go_on

token_if_below:
        call tokens_compare
        jr   c,token_jump
        jr   tokens_stay
token_if_not_below:
        call tokens_compare
        jr   nc,token_jump
        jr   tokens_stay
token_if_equal:
        call tokens_compare
        jr   tokens_if_z
token_if_none:
        ld   a,c
        and  e
        jr   tokens_if_z
token_if_zero:
        ld   b,d
        ld   c,e
        ld   a,d
        or   e
tokens_if_z:
        jr   z,token_jump
tokens_stay:
        inc  iy
        jp   tokens_next_token
token_if_not_equal:
        call tokens_compare
        jr   tokens_if_nz
token_if_any:
        ld   a,c
        and  e
        jr   tokens_if_nz
token_if_not_zero:
        ld   b,d
        ld   c,e
        ld   a,d
        or   e
tokens_if_nz:
        jr   z,tokens_stay
token_jump:
        ld   a,(iy+0)
        ld   e,a
        rla
        sbc  a,a
        ld   d,a
        add  iy,de
        jr   tokens_stay

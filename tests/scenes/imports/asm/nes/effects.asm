; The NES has no border, so this clicks instead.
flash:  lda  flash_colour
        sta  last_colour
        asl  a
        asl  a
        sta  $4011
        rts

        section vars
last_colour: ds 1

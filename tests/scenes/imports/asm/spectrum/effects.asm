; The border takes the colour.
flash:  ld   a,(flash_colour)
        ld   (last_colour),a
        out  ($FE),a
        ret

        section vars
last_colour: ds 1

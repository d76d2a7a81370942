        macro again
        again                   ;! macros, repeats or includes go on without end
        again
        endm
        again

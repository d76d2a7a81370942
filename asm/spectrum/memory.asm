; The memory. Everything under $8000 is contended.

SCREEN      = $4000
ATTRIBUTES  = $5800
COLUMNS     = WINDOW_WIDTH / 8

; BASIC needs this until the tape has loaded.
        region basic, $5B00, LOAD_ADDRESS - 1, reserve
        region slow, LOAD_ADDRESS, $7FFF

; The buffer has a page for each column, so H is the column and L the line. The first pages
; also hold the horizons, in each of their four shifts. What is left of each page is a gap.
; Until the first picture, the buffer itself holds what only start-up needs.
BUFFER      = $8000
STRIP       = WINDOW_HEIGHT
STRIP_BYTES = WIDEST_STAGE / 8
STRIP_PAGES = HORIZON_LINES * 4
        rept COLUMNS, page
        region gaps, BUFFER + page * 256 + STRIP + (page < STRIP_PAGES) * STRIP_BYTES, BUFFER + page * 256 + 255
        region start_up, BUFFER + page * 256, BUFFER + page * 256 + WINDOW_HEIGHT - 1
        endr

; Whatever is on the bus picks a vector, so all 257 bytes are the same.
        if   IS_128K
; The interrupt and the stack must stay put while another bank is at $C000.
VECTORS     = BUFFER + COLUMNS * 256
HANDLER     = (hi(VECTORS) + 1) * 257
        region top, VECTORS + 257, HANDLER - 1, reserve
        region quick, HANDLER + 3, $FFFF
        region far, $C000, $FFFF, bank 1
        region far, $C000, $FFFF, bank 3
        region far, $C000, $FFFF, bank 4
        region far, $C000, $FFFF, bank 6
        region far, $C000, $FFFF, bank 7
        group unpaged, gaps
        group bulk, far
        else
VECTORS     = $FE00
HANDLER     = $FDFD
        region quick, BUFFER + COLUMNS * 256, HANDLER - 1
        region top, VECTORS + 257, $FFFF, reserve
        group unpaged, quick | gaps
        group bulk, slow | gaps | quick
        endif

        group fast, top | quick
        group vars, top | quick | basic | slow
; Lists that are quicker in uncontended memory, but are the first to leave it.
        if   IS_TIGHT
        group lists, basic | quick | slow
        else
        group lists, top | quick | basic | slow
        endif
        group code, gaps | quick
        group cold, slow | gaps | quick
        group tables, slow | gaps | quick
        group cold_vars, basic | slow | gaps | quick
        group shifted, quick | gaps | slow

        section top
stack:  ds STACK_BYTES
stack_top:
STACK_BYTES = 64

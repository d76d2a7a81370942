; The memory. Everything under $8000 is contended.

SCREEN      = $4000
ATTRIBUTES  = $5800
COLUMNS     = WINDOW_WIDTH / 8

; BASIC needs this until the tape has loaded.
        region basic, $5B00, LOAD_ADDRESS - 1, reserve
        region slow, LOAD_ADDRESS, $7FFD

; The buffer holds what start-up needs, a saved game, or the boxes of a picture, and the table of
; those comes after it. An interrupt may spoil the two bytes before it. A vista has a row at the
; start of each of 32 pages instead, and what is left of those is gaps.
BUFFER      = $8000
BOXES       = BUFFER + BUFFER_BYTES
VISTA_ROW_BYTES = VISTA_WIDTH / 2 + 1
        region start_up, BUFFER, BOXES + 255
        if   HAS_VISTAS
FIRST_QUICK = BUFFER + VISTA_HEIGHT * 256
        rept hi(FIRST_QUICK - BOXES) - 1, page
        region gaps, BOXES + (page + 1) * 256 + VISTA_ROW_BYTES, BOXES + (page + 1) * 256 + 255
        endr
        else
FIRST_QUICK = BOXES + 256
        endif

PAGING      = $7FFD
; With the ROM that BASIC left there.
HOME        = $10

        macro page_in_a
        ld   bc,bank_ports
        add  a,c
        ld   c,a
        ld   a,(bc)
        ld   bc,PAGING
        out  (c),a
        endm

; Whatever is on the bus picks a vector, so all 257 bytes are the same.
        if   IS_128K
; The interrupt and the stack must stay put while another bank is at $C000.
VECTORS     = FIRST_QUICK
HANDLER     = (hi(VECTORS) + 1) * 257
        region top, VECTORS + 257, HANDLER - 1, reserve
        region near, HANDLER + 3, $BFFF
        region high, $C000, $FFFF
        group quick, high | near
        if   !HAS_VISTAS
        group gaps, near
        endif
; The first is uncontended on the 128K and the +2. A game that is split has its rules there, and
; leaves the usual bank to the assembly and the images.
RULES_BANK  = 6 * IS_SPLIT
        if   IS_SPLIT
        region rules, $C000, $FFFF, bank RULES_BANK
        else
        region banks, $C000, $FFFF, bank 6
        endif
; Bank 4 is uncontended too. `sort_banks` makes them so on the +2A and +3. The minds have it, unless
; the rules have the first. The views are then the more in need of it.
MINDS_BANK  = 4 - 3 * IS_SPLIT
VIEWS_BANK  = 4
        region banks, $C000, $FFFF, bank 1 + 3 * IS_SPLIT
        region banks, $C000, $FFFF, bank 3
        if   IS_SPLIT
ANNEX_BANK  = 7
        region annex, $C000, $FFFF, bank ANNEX_BANK
        else
        region banks, $C000, $FFFF, bank 7
        endif
        region minds, $C000, $FFFF, bank MINDS_BANK
        if   IS_SPLIT
; With the most regions to choose from, it is placed last.
        group far, banks | annex | minds | rules | high | slow | gaps | near
        group annexed, annex | slow | near
        else
        group far, banks | minds
        endif
        group unpaged, gaps | near
        group bulk, far
        else
VECTORS     = $FE00
HANDLER     = $FDFD
        region quick, FIRST_QUICK, HANDLER - 1
        if   !HAS_VISTAS
        group gaps, quick
        endif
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
        if   IS_128K
        group code, quick | gaps
        else
        group code, gaps | quick
        endif
        if   IS_SPLIT
        group cold, high | slow | gaps | near
        group tables, cold
        group rules_code, rules | near | gaps | slow
        group rules_cold, rules | slow | gaps | near
        group rules_tables, rules_cold
        else
        group cold, slow | gaps | quick
        group tables, slow | gaps | quick
        endif
        group cold_vars, basic | slow | gaps | quick
        if   IS_128K
        group shifted, quick | gaps | slow
        else
; With one more region to choose from, these are placed after the minds, which contention slows more.
        group shifted, quick | gaps | slow | basic
        endif
; Sprites with no copies. Tokens leave them some memory that is not contended.
        if   HAS_TOKENS
        group sprites, shifted
        else
        group sprites, tables
        endif
; What is pinned has to be below $C000 on a 128K.
        if   IS_128K
        group paged, minds | slow | near
        group pinned_fast, top | near
        group pinned_vars, near | basic | slow
        group pinned_cold_vars, basic | slow | near
        group pinned_quick, near
        group pinned_code, gaps | near | slow
        group pinned_cold, slow | gaps | near
        group pinned_tables, slow | gaps | near
        else
        group paged, gaps | quick | slow
        group pinned_fast, fast
        group pinned_vars, vars
        group pinned_cold_vars, cold_vars
        group pinned_quick, quick
        group pinned_code, code
        group pinned_cold, cold
        group pinned_tables, tables
        endif
; While a view of the scenery is paged in, it is drawn from the art and the room's cache.
        if   HAS_FAR_VIEWS
        group views, far
        group room_cache, near | slow
        else
        group views, quick | slow
        group room_cache, fast | slow
        endif

        section top
stack:  ds STACK_BYTES
stack_top:
; The assembly and the interrupt have at least 36 bytes under the deepest of the rules' calls.
STACK_BYTES = 64 + (OGHAM_STACK > 28) * (OGHAM_STACK - 28)

; The NES's memory and registers. The last four banks of ROM fill $8000 to $FFFF, except while
; art is being read or a `paged fn` runs, when one of the others is at $8000.
;
; A game that is split has its rules, its minds or its annex from $8000 to $BFFF. The assembly's
; tables are put at $8000 whenever it is called, and if there is an annex, its bulky code at $A000.
; So no interrupt may use anything that is `cold`.

PPU_CONTROL = $2000
PPU_MASK    = $2001
PPU_STATUS  = $2002
OAM_ADDRESS = $2003
PPU_SCROLL  = $2005
PPU_ADDRESS = $2006
PPU_DATA    = $2007
DMC_CONTROL = $4010
OAM_DMA     = $4014
PAD         = $4016
APU_FRAME   = $4017

BANK_SELECT = $8000
BANK_DATA   = $8001
MIRRORING   = $A000
RAM_CONTROL = $A001
IRQ_LATCH   = $C000
IRQ_RELOAD  = $C001
IRQ_DISABLE = $E000
IRQ_ENABLE  = $E001

; Set in BANK_SELECT, so that the background has the patterns that are banked 1K at a time.
FINE_BACKGROUND = $80

NAMETABLE   = $2000
; The NMI is on, and sprites are 8x16.
CONTROL     = $A0
GO_DOWN     = $04
; The first 8 pixels are hidden, so that sprites can slide off the left.
SHOW_ALL    = $18
; A title or an ending has no sprites, and so has those too.
SHOW_LEFT_EDGE = $02

HOME_BANK   = BANKS - 4

; A game that is short of RAM keeps its save in the first slot alone, and lends the second, which is
; every other byte, to what a picture is made with: see `battery.asm`.
LENDS_PIECES = MAY_LEND && MOST_PIECES < 128 && 6 * MOST_PIECES < SAVE_BYTES
LENT_FOR_PIECES = 6 * MOST_PIECES * LENDS_PIECES
LENDS_POSES = MAY_LEND && LONGEST_LOOK < 128 && LENT_FOR_PIECES + POSES < SAVE_BYTES
LENT_BYTES  = LENT_FOR_PIECES + POSES * LENDS_POSES

        region zero_page, 0, $FF, reserve
        region stack_page, $100, $1FF, reserve
; Two pictures of two frames each: one on show, and one being made.
OAM_PAGES   = $400
; If every stage fits in the nametables, its map is needed only while there is no picture.
KEEPS_MAP   = !IS_SPLIT || MAP_COLUMNS > 64
PATCH_BYTES = 128
        region internal, $200, OAM_PAGES - 1 - PATCH_BYTES * !KEEPS_MAP, reserve
        region cartridge_ram, $6000, $7FFF, reserve
        if   IS_SPLIT
MINDS_BANK  = HOME_BANK - 2
ANNEX_BANK  = MINDS_BANK - 2 * HAS_ANNEX
TABLES_BANK = ANNEX_BANK - 1 - HAS_ANNEX
ART_BANKS   = TABLES_BANK
        region minds, $8000, $BFFF, bank MINDS_BANK
        region rules, $8000, $9FFF, bank HOME_BANK
        region more_rules, $A000, $BFFF, bank HOME_BANK
        region fixed, $C000, $FFFF, bank HOME_BANK
        group rules_code, rules | more_rules | fixed
        group rules_cold, rules_code
        group rules_tables, rules_code
        if   HAS_ANNEX
        region annex, $8000, $BFFF, bank ANNEX_BANK
        region more_home, $A000, $BFFF, bank TABLES_BANK
        group annexed, annex | fixed
        group cold, more_home | fixed
        group scanning, cold
        else
        group annexed, minds | fixed
        group cold, more_rules | fixed
        group scanning, fixed
        endif
        else
MINDS_BANK  = HOME_BANK - 1
TABLES_BANK = HOME_BANK
ART_BANKS   = HOME_BANK - HAS_PAGING
        region minds, $8000, $9FFF, bank MINDS_BANK
        region fixed, $A000, $FFFF, bank HOME_BANK
        group cold, fixed
        group scanning, fixed
        endif
        region home, $8000, $9FFF, bank TABLES_BANK
        rept ART_BANKS, number
        region art, $8000, $9FFF, bank number
        endr

        group fast, zero_page | internal
        group vars, internal | cartridge_ram | stack_page | zero_page
        group cold_vars, cartridge_ram | stack_page | internal | zero_page
        group code, fixed
        group tables, home | fixed
        if   IS_SPLIT
        group start_up, art
        else
        group start_up, tables
        endif
        group paged, minds | fixed
        group pinned_fast, fast
        group pinned_vars, vars
        group pinned_cold_vars, cold_vars
        group pinned_code, fixed
        group pinned_cold, fixed
        group pinned_tables, fixed

        section zero_page
; Scratch for one routine and those that it names. The interrupts use neither.
source:     ds 2
target:     ds 2

        section stack_page
stack:      ds STACK_BYTES
; The assembly and both interrupts have at least 40 bytes under the deepest of the rules' calls.
STACK_BYTES = 72 + (OGHAM_STACK > 32) * (OGHAM_STACK - 32)

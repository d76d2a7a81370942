; An Interface 2 cartridge: unpacks the program into RAM, and starts it.

        region unpaged, 0, PACKED - 1

        section unpaged, at 0, keep
        di
        ld   sp,LOAD_ADDRESS
        ld   hl,PACKED
        ld   de,LOAD_ADDRESS
        call unpack
        jp   ENTRY

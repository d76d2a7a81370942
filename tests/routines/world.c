/* What the routines work on, as world.og has it. None of this is timed or measured. */

#define SHARED
#include "world.h"

const uint8_t chances[8] = {230, 190, 150, 110, 70, 40, 15, 0};
const int8_t dither_table[4] = {0, 2, 1, 3};
uint16_t noise, digest;

static uint8_t any(void) {
    noise = noise * 25173u + 13849u;
    return noise >> 8;
}

void set_up(void) {
    uint8_t number, event;
    uint16_t at;
    actor_count = 16;
    seed = 0xACE1;
    text_start = 240;
    save_length = 300;
    room = 3;
    wide_emitters[2] = 1;
    for (number = 0; number < 8; ++number) first_emitter[number] = PLAYER;
    for (number = 0; number < 16; ++number) {
        me = ACTOR(number);
        by_depth[number] = me;
        OF(me, slot) = number;
        OF(me, x) = (any() & 127) + 200;
        OF(me, y) = (any() & 31) + 8;
        OF(me, half_width) = (any() & 7) + 6;
        OF(me, flags) = any();
        OF(me, trigger) = any() & 7;
        OF(me, thrust) = (any() & 3) + 1;
        OF(me, pace_across) = (any() & 7) - 4;
        if (number != 0) {
            event = any() & 7;
            OF(me, next_emitter) = first_emitter[event];
            first_emitter[event] = me;
        }
        if (number % 3 == 1) obstacles[obstacle_count++] = me;
        first_of_pair[number] = number < 8 ? any() & 127 : number + 120;
        second_of_pair[number] = number < 12 ? any() & 127 : number + 116;
    }
    for (at = 0; at < 300; ++at) bytes[at] = any();
    for (number = 0; number < DOORS; ++number) {
        door_from[number] = any() & 15;
        door_to[number] = any() & 15;
        door_at[number] = any();
    }
}

static void note(uint16_t value) {
    digest = digest * 31u + value;
}

static void note_bytes(uint8_t high, uint8_t low) {
    note((uint16_t)high << 8 | low);
}

void sum_up(void) {
    uint8_t number;
    note(checksum);
    for (number = 0; number < 16; ++number) {
        me = by_depth[number];
        note(OF(me, x));
        note_bytes(OF(me, slot), OF(me, y));
        note_bytes(OF(me, status), tallies[number & 7]);
        note_bytes(OF(me, pace_across), OF(me, pace_in_depth));
    }
    for (number = 0; number < 200; ++number) note(line[number]);
    for (number = 0; number < doorways; ++number) {
        note(doorway_along[number]);
        note_bytes(doorway_wall[number], doorway_to[number]);
    }
}

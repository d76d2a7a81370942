/* Each compiler gets the layout that suits it: records and pointers for sdcc, and for cc65 an array
   for each field, with static locals and the busiest variables in the zero page. */

#include <stdint.h>

#ifdef __CC65__
typedef uint8_t Actor;
#define FIELD(type, name) SHARED type actor_##name[16];
#define OF(actor, name) actor_##name[actor]
#define ACTOR(number) (number)
#define LOCAL static
#else
typedef struct Record *Actor;
#define FIELD(type, name) type name;
#define OF(actor, name) (actor)->name
#define ACTOR(number) (records + (number))
#define LOCAL
struct Record {
#endif
FIELD(uint8_t, slot)
FIELD(uint16_t, x)
FIELD(uint8_t, y)
FIELD(uint8_t, half_width)
FIELD(uint8_t, flags)
FIELD(uint8_t, status)
FIELD(uint8_t, trigger)
FIELD(Actor, next_emitter)
FIELD(uint8_t, thrust)
FIELD(int8_t, pace_across)
FIELD(int8_t, pace_in_depth)
#ifndef __CC65__
};
SHARED struct Record records[16];
#endif

#define PLAYER ACTOR(0)
#define REACH 24
#define DEPTH 8
#define TOUCH 1
#define SOLID 1
#define IS_NEAR 16
#define SEES 32
#define IS_STEPPING 64
#define DOORS 60

#ifdef __CC65__
#pragma bss-name(push, "ZEROPAGE")
#endif
SHARED Actor me;
SHARED uint8_t actor_count, obstacle_count, goal_y, room;
SHARED uint16_t goal_x;
#ifdef __CC65__
#pragma bss-name(pop)
#pragma zpsym("me")
#pragma zpsym("actor_count")
#pragma zpsym("obstacle_count")
#pragma zpsym("goal_x")
#pragma zpsym("goal_y")
#pragma zpsym("room")
#endif

extern const uint8_t chances[8];
extern const int8_t dither_table[4];
SHARED Actor by_depth[16], obstacles[16], first_emitter[8];
SHARED uint8_t wide_emitters[8], tallies[8], bytes[300];
SHARED uint8_t first_of_pair[16], second_of_pair[16], pending[16], line[256];
SHARED uint8_t door_from[DOORS], door_to[DOORS], door_at[DOORS];
SHARED uint8_t doorways, doorway_wall[DOORS], doorway_to[DOORS];
SHARED uint16_t seed, text_start, save_length, checksum, doorway_along[DOORS];

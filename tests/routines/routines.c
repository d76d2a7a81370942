/* The ten routines of routines.og. Bytes stay bytes, and long arrays are walked by pointer. */

#define SHARED extern
#include "world.h"

#define EACH_OBJECT(left) for (me = ACTOR(1), left = actor_count - 1; left != 0; ++me, --left)

static uint8_t distance_across(uint16_t from, uint16_t to) {
    LOCAL uint16_t gap;
    gap = to - from;
    if ((uint8_t)(gap >> 8) == 0) return (uint8_t)gap;
    if ((uint8_t)((gap - 1) >> 8) == 255) return (uint8_t)-(uint8_t)gap;
    return 255;
}

static uint8_t is_within_reach(Actor other) {
    if ((uint8_t)(OF(other, y) - OF(me, y) + REACH) > 2 * REACH) return 0;
    return OF(other, x) - OF(me, x) + REACH <= 2 * REACH;
}

void mark_near(void) {
    LOCAL uint8_t left;
    EACH_OBJECT(left) {
        OF(me, status) &= (uint8_t)~IS_NEAR;
        if (is_within_reach(PLAYER)) OF(me, status) |= IS_NEAR;
    }
}

static uint8_t is_behind(Actor other) {
    if (OF(me, y) < OF(other, y)) return 1;
    return OF(me, y) == OF(other, y) && OF(me, slot) > OF(other, slot);
}

void sort_by_depth(void) {
    LOCAL uint8_t index, place;
    LOCAL Actor other;
    for (index = 1; index < actor_count; ++index) {
        me = by_depth[index];
        for (place = index; place != 0; --place) {
            other = (by_depth - 1)[place];
            if (!is_behind(other)) break;
            by_depth[place] = other;
        }
        by_depth[place] = me;
    }
}

static uint8_t random_byte(void) {
    seed ^= seed << 7;
    seed ^= seed >> 9;
    seed ^= seed << 8;
    return (uint8_t)seed;
}

void pick_tactics(void) {
    LOCAL uint8_t turns, dice, tactic;
    for (turns = 32; turns != 0; --turns) {
        dice = random_byte();
        for (tactic = 0; dice < chances[tactic]; ++tactic) {}
        ++tallies[tactic];
    }
}

static uint8_t would_overlap(Actor other, uint16_t x, uint8_t y) {
    LOCAL uint8_t span, across;
    if ((uint8_t)(y - OF(other, y) + (DEPTH - 1)) >= 2 * DEPTH - 1) return 0;
    span = OF(other, half_width) + OF(me, half_width);
    across = distance_across(OF(other, x), x);
    return across < span;
}

static uint8_t is_goal_blocked(void) {
    LOCAL uint8_t index;
    LOCAL Actor other;
    for (index = 0; index < obstacle_count; ++index) {
        other = obstacles[index];
        if ((OF(other, flags) & SOLID) && would_overlap(other, goal_x, goal_y) &&
            !would_overlap(other, OF(me, x), OF(me, y)))
            return 1;
    }
    return 0;
}

void avoid_obstacles(void) {
    LOCAL uint8_t left;
    EACH_OBJECT(left) {
        goal_x = OF(me, x) + 12;
        goal_y = OF(me, y) + 3;
        if (!is_goal_blocked()) {
            OF(me, x) = goal_x;
            OF(me, y) = goal_y;
        }
    }
}

static uint8_t hears(uint8_t trigger) {
    LOCAL Actor other;
    if (trigger == TOUCH) return OF(me, status) & IS_NEAR;
    if (wide_emitters[trigger]) return 1;
    for (other = first_emitter[trigger]; OF(other, slot); other = OF(other, next_emitter)) {
        if (is_within_reach(other) && other != me) return 1;
    }
    return 0;
}

void run_triggers(void) {
    LOCAL uint8_t left;
    EACH_OBJECT(left) {
        if (OF(me, trigger) && hears(OF(me, trigger))) OF(me, status) |= IS_STEPPING;
    }
}

static int8_t paced(int8_t pace, uint8_t top, int8_t gap) {
    LOCAL uint8_t away, most;
    LOCAL int8_t towards;
    away = gap;
    towards = pace;
    if (gap < 0) {
        away = -gap;
        towards = -pace;
    }
    most = away;
    if (away >= 4) most = (away >> 1) + 2;
    if (top < most) most = top;
    towards += OF(me, thrust);
    if ((int8_t)(most - towards) < 0 || away == 0) towards = most;
    if (gap < 0) return -towards;
    return towards;
}

void steer_bodies(void) {
    LOCAL uint8_t left;
    LOCAL int8_t dither;
    EACH_OBJECT(left) {
        OF(me, pace_across) = paced(OF(me, pace_across), 8, (uint8_t)OF(PLAYER, x) - (uint8_t)OF(me, x));
        OF(me, pace_in_depth) = paced(OF(me, pace_in_depth), 4, OF(PLAYER, y) - OF(me, y));
        dither = dither_table[OF(me, slot) & 3];
        OF(me, y) += (int8_t)(OF(me, pace_in_depth) + dither) >> 2;
        OF(me, x) += (int8_t)(OF(me, pace_across) + dither) >> 2;
    }
}

static uint8_t is_screened_by(Actor solid) {
    LOCAL uint8_t x, y, x_end, y_end, left, right, back, halvings, middle_x, middle_y, is_beyond;
    x = (uint8_t)OF(me, x) >> 1;
    y = OF(me, y);
    x_end = ((uint8_t)OF(PLAYER, x) >> 1) + 120;
    y_end = OF(PLAYER, y) + 100;
    left = (uint8_t)OF(solid, x) >> 1;
    right = left + OF(solid, half_width);
    back = OF(solid, y);
    for (halvings = 7; halvings != 0; --halvings) {
        middle_x = x + ((uint8_t)(x_end - x) >> 1);
        middle_y = y + ((uint8_t)(y_end - y) >> 1);
        is_beyond = 0;
        if (middle_x > right || middle_y > (uint8_t)(back + 20)) is_beyond = 1;
        if (middle_x < left || middle_y < back) {
            if (is_beyond) return 0;
            x = middle_x;
            y = middle_y;
        } else if (is_beyond) {
            x_end = middle_x;
            y_end = middle_y;
        } else {
            return 1;
        }
    }
    return 0;
}

void look_for_wizard(void) {
    LOCAL uint8_t left, index;
    EACH_OBJECT(left) {
        OF(me, status) |= SEES;
        for (index = 0; index < obstacle_count; ++index) {
            if (is_screened_by(obstacles[index])) {
                OF(me, status) &= (uint8_t)~SEES;
                break;
            }
        }
    }
}

void unpack_text(void) {
    register const uint8_t *next = bytes + text_start;
    LOCAL uint8_t left, length, symbol, depth;
    length = 0;
    for (left = 40; left != 0; --left) {
        symbol = *next;
        ++next;
        depth = 0;
        for (;;) {
            while (symbol & 128) {
                symbol &= 15;
                pending[depth] = second_of_pair[symbol];
                ++depth;
                symbol = first_of_pair[symbol];
            }
            line[length] = symbol;
            ++length;
            if (depth == 0) break;
            --depth;
            symbol = pending[depth];
        }
    }
}

void sum_save(void) {
    register const uint8_t *next = bytes;
    register uint16_t low = 1, high = 0;
    LOCAL uint16_t left;
    for (left = save_length; left != 0; --left) {
        low += *next;
        ++next;
        high += low;
    }
    checksum = low ^ high;
}

static void add_doorway(uint8_t wall, uint16_t along, uint8_t to) {
    doorway_wall[doorways] = wall;
    doorway_along[doorways] = along;
    doorway_to[doorways] = to;
    ++doorways;
}

void find_doorways(void) {
    LOCAL uint8_t door, bits;
    LOCAL uint16_t along;
    doorways = 0;
    for (door = 0; door < DOORS; ++door) {
        if (door_from[door] != room && door_to[door] != room) continue;
        bits = bytes[door];
        along = (uint16_t)(bits >> 2 & 3) << 8 | door_at[door];
        if (door_from[door] == room) {
            add_doorway(bits & 3, along, door_to[door]);
        } else {
            add_doorway((bits & 3) ^ 1, along, door_from[door]);
        }
    }
}

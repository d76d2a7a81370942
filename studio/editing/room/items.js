// Everything in a room that can be dragged, in one form.

import { set } from "../changes.js";
import {
  doorwaysOf,
  extentOf,
  FRONT_Y,
  GAME,
  listOf,
  lookOf,
  lower,
  MOST_HEIGHT,
  namesOf,
  ROOMS,
  rooms,
  settings,
  spriteNamed,
  things,
  widthOf,
} from "../model.js";

/** @import { Artwork, Edit, Key } from "../../messages.d.ts" */
/** @import { At } from "../files.d.ts" */
/** @import { Doorway } from "../model.js" */

/** @typedef {[x: number, y: number, height: number]} Spot */

/**
 * @typedef {object} Item
 * @property {string} id
 * @property {"feature" | "object" | "door" | "stop" | "start"} kind
 * @property {string} label
 * @property {Key[]} path of its table or its stop
 * @property {Spot} at
 * @property {Artwork} [sprite]
 * @property {Doorway} [doorway]
 * @property {string} [owner] the id of the object whose stop it is
 */

/**
 * @param {number} number
 * @param {number} least
 * @param {number} most
 * @returns {number}
 */
function clamp(number, least, most) {
  return Math.min(most, Math.max(least, Math.round(number)));
}

/**
 * @param {At | undefined} at
 * @returns {Spot}
 */
function spotOf(at) {
  const [x, y, height] = [0, 1, 2].map((axis) => Number(listOf(at)[axis]) || 0);
  return [x, y, height];
}

/**
 * @param {Spot} at
 * @returns {At}
 */
export function written([x, y, height]) {
  return height > 0 ? [x, y, height] : [x, y];
}

/**
 * Above the floor's back edge, a thing goes up the wall.
 * @param {Spot} at
 * @param {number} width
 * @returns {Spot}
 */
export function withinRoom([x, y, height], width) {
  const depth = clamp(y, 0, FRONT_Y);
  return [clamp(x, 0 - depth, width + depth), depth, clamp(height - Math.min(y, 0), 0, MOST_HEIGHT)];
}

/**
 * The nearest place that it can have.
 * @param {Item} item
 * @param {Spot} at
 * @param {number} width
 * @returns {Spot}
 */
export function allowed({ doorway, kind }, at, width) {
  if (!doorway) return withinRoom(kind === "stop" || kind === "start" ? [at[0], Math.max(at[1], 0), at[2]] : at, width);
  const { least, most, size } = extentOf(width, doorway.wall);
  const along = clamp(at[size === 32 ? 0 : 1], least, most);
  const [x, y] = { back: [along, 0], front: [along, FRONT_Y], left: [-along, along], right: [width + along, along] }[
    doorway.wall
  ];
  return [x, y, 0];
}

/**
 * @param {Item} item
 * @param {Spot} at
 * @returns {Edit[]}
 */
export function move({ kind, path, doorway, at: was }, at) {
  if (String(at) === String(was)) return [];
  if (doorway) return [set(ROOMS, [...path, doorway.key], ["left", "right"].includes(doorway.wall) ? at[1] : at[0])];
  return [set(kind === "start" ? GAME : ROOMS, kind === "stop" ? path : [...path, "at"], written(at))];
}

/**
 * @param {string} room
 * @returns {Item[]} the stops in this room, of every object that has a path
 */
function stopsIn(room) {
  return [...rooms()].flatMap(([home, table]) =>
    listOf(table.objects).flatMap((object, number) => {
      let now = home;
      return listOf(object.path).flatMap((stop, at) => {
        if (typeof stop === "string") now = lower(stop);
        const [path, { name, like }] = [[home, "objects", number, "path", at], namesOf(object)];
        /** @type {Item} */
        const item = {
          id: String(path),
          kind: "stop",
          label: `stop ${at + 1} of ${name || like}`,
          path,
          at: spotOf(/** @type {At} */ (stop)),
        };
        return typeof stop === "string" || now !== room ? [] : [{ ...item, owner: String(path.slice(0, 3)) }];
      });
    }),
  );
}

/**
 * @param {string} room
 * @returns {Item[]}
 */
export function itemsOf(room) {
  const [{ features, objects } = {}, { player }, all, width] = [rooms().get(room), settings(), things(), widthOf(room)];
  /** @type {(kind: Item["kind"], path: Key[], label: string, at: At | undefined, sprite?: Artwork) => Item} */
  const item = (kind, path, label, at, sprite) => ({ id: String(path), kind, label, path, at: spotOf(at), sprite });
  const look = (/** @type {string} */ name) => lookOf(all.find((it) => it.name === name));
  return [
    ...listOf(features).map((it, at) =>
      item("feature", [room, "features", at], lower(it.graphic), it.at, spriteNamed(it.graphic)),
    ),
    ...doorwaysOf(room).map((doorway) => {
      const { door, path, key, along, beyond } = doorway;
      const made = { ...item("door", path, `door to ${beyond || "the land"}`, [], look(namesOf(door.object).like)), doorway };
      return { ...made, id: `${path},${key}`, at: allowed(made, [along, along, 0], width) };
    }),
    ...listOf(objects).map((it, at) => {
      const { name, like } = namesOf(it);
      return item("object", [room, "objects", at], name || `a copy of ${like}`, it.at, look(like));
    }),
    ...stopsIn(room),
    ...(lower(player?.room) === room ? [item("start", ["player"], "the start", player?.at, spriteNamed(player?.sprite))] : []),
  ];
}

/**
 * What would be left outside is brought in.
 * @param {string} room
 * @param {number} sections
 * @param {number} width
 * @returns {Edit[]}
 */
export function resize(room, sections, width) {
  const moves = itemsOf(room).flatMap((item) => {
    const isPlaced = !item.doorway || item.doorway.door[item.doorway.key] !== undefined;
    return isPlaced ? move(item, allowed(item, item.at, width)) : [];
  });
  return [set(ROOMS, [room, "sections"], sections), ...moves];
}

/**
 * @param {string} room
 * @param {number} x
 * @param {Spot[]} [others] more places to keep clear of
 * @returns {Spot} the nearest to the middle of the floor there that nothing stands on
 */
export function freeSpot(room, x, others = []) {
  const [taken, width] = [[...itemsOf(room).map((it) => it.at), ...others], widthOf(room)];
  const places = [24, 40, 8].flatMap((y) => [0, 1, -1, 2, -2, 3, -3].map((step) => withinRoom([x + 28 * step, y, 0], width)));
  return places.find(([x, y]) => taken.every((at) => Math.abs(at[0] - x) > 24 || Math.abs(at[1] - y) > 18)) ?? places[0];
}

// The edits that make up each change that touches more than one place.

import {
  copiedByRegions,
  doorwaysOf,
  extentOf,
  freeName,
  GAME,
  isRegion,
  listOf,
  lower,
  nodes,
  objectNames,
  OPPOSITE,
  placings,
  ROOMS,
  rooms,
  rowsOf,
  settings,
  things,
  widthOf,
} from "./model.js";
import { Refusal, store } from "./store.js";

/** @import { Edit, Key } from "../messages.d.ts" */
/** @import { At, Wall } from "./files.d.ts" */
/** @import { Placed } from "./model.js" */

/**
 * What a new object can start as. Each gives its rows, from its name and its sprite.
 * @type {Record<string, (name: string, graphic: string) => Record<string, string>[]>}
 */
export const ROLES = {
  "an object": (name, graphic) => [{ state: "idle", graphic }],
  "a thing to carry": (name, graphic) => [{ state: "loose", graphic, event: name, flags: "take" }],
  "someone to talk to": (name, graphic) => [{ state: "waiting", graphic, trigger: "use", do: `talk ${nodeFor(name)}` }],
  "a creature": (name, graphic) => [{ state: "roaming", graphic, movement: "wander" }],
  "the prize": (name, graphic) => [
    { state: "lost", graphic, trigger: "touch", text: "", flags: "" },
    { state: "found", graphic, trigger: "", text: "You have found it!", flags: "win" },
  ],
};

/**
 * @param {string} file
 * @param {Key[]} path
 * @param {unknown} value null takes it out
 * @returns {Edit}
 */
export function set(file, path, value) {
  return { edit: "set", file, path, value };
}

/**
 * @param {string} room
 * @param {"objects" | "features" | "doors" | "locks" | "inside"} list
 * @param {object | string} value
 * @returns {Edit}
 */
export function append(room, list, value) {
  return { edit: "insert", file: ROOMS, path: [room, list, rooms().get(room)?.[list]?.length ?? 0], value };
}

/**
 * @param {string} table
 * @param {number} row
 * @param {Record<string, string>} cells
 * @returns {Edit}
 */
export function addRow(table, row, cells) {
  return { edit: "addRow", table, row, cells: Object.entries(cells) };
}

/**
 * @param {string} object
 * @returns {string}
 */
function nodeFor(object) {
  return freeName(
    object[0].toUpperCase() + object.slice(1),
    nodes().map((node) => node.name),
  );
}

/**
 * @param {string} name
 * @param {string} [file] by default, one of its own
 * @returns {Edit}
 */
export function addNode(name, file = `talk/${lower(name)}.yarn`) {
  const before = store.project.talk.find((it) => it[0] === file)?.[1].replace(/\n?$/, "\n\n") ?? "";
  return { edit: "talk", file, text: `${before}title: ${name}\n---\nHello.\n===\n` };
}

/**
 * @param {string} name
 * @param {Record<string, string>[]} rows
 * @returns {Edit[]}
 */
function addRows(name, rows) {
  const end = rowsOf("objects").length;
  return rows.map((row, at) => addRow("objects", end + at, { object: at === 0 ? name : "", ...row }));
}

/**
 * @param {string} room
 * @param {At} at
 * @param {string} graphic empty for an invisible one
 * @param {string} role
 * @returns {Edit[]}
 */
export function addObject(room, at, graphic, role) {
  const name = freeName(graphic || "marker", objectNames());
  const rows = ROLES[role](name, graphic);
  return [...addRows(name, rows), append(room, "objects", { name, at }), ...(rows[0].do ? [addNode(nodeFor(name))] : [])];
}

/**
 * It opens when it is used, until its author gives it another trigger.
 * @param {Key[]} door
 * @param {string} graphic
 * @returns {Edit[]}
 */
export function addGate(door, graphic) {
  const name = freeName("gate", objectNames());
  const rows = [
    { state: "shut", graphic, trigger: "use", flags: "solid" },
    { state: "open", graphic: "gate_open" },
  ];
  return [...addRows(name, /** @type {Record<string, string>[]} */ (rows)), set(ROOMS, [...door, "object"], name)];
}

/**
 * An object must be placed somewhere, so its rows go with the last of its places.
 * @param {(placed: Placed) => boolean} isGoing
 * @param {string[]} [also] objects whose rows go even if they had no place
 * @returns {Edit[]}
 */
export function removeOrphans(isGoing, also = []) {
  const [all, copied] = [placings(), copiedByRegions().map((it) => it.name)];
  const isOrphan = (/** @type {string} */ name) => {
    const own = all.filter((it) => it.like === name);
    return also.includes(name) || (own.length > 0 && own.every(isGoing) && !copied.includes(name));
  };
  const rows = things()
    .filter((it) => isOrphan(it.name))
    .flatMap((it) => it.rows.map((_, at) => it.first + at));
  return rows.reverse().map((row) => ({ edit: "removeRow", table: "objects", row }));
}

/**
 * @param {Key[]} path
 * @param {Key[]} outer
 * @returns {boolean}
 */
export function isWithin(path, outer) {
  return outer.every((key, at) => path[at] === key);
}

/**
 * @param {Key[][]} paths in rooms.toml, in the order in which they are written
 * @returns {Edit[]}
 */
export function removeAll(paths) {
  const orphans = removeOrphans(({ path }) => paths.some((outer) => isWithin(path, outer)), paths.flatMap(onlyCopiedAt));
  return [...paths.toReversed().map((path) => set(ROOMS, path, null)), ...orphans];
}

/**
 * @param {Key[]} path a recipe's entry that asks for copies, or a whole recipe
 * @returns {string[]} the objects that nothing else places
 */
function onlyCopiedAt(path) {
  const uses = [...copiedByRegions(), ...placings().map((it) => ({ ...it, name: it.like }))];
  const isKept = (/** @type {string} */ name) => uses.some((it) => it.name === name && !isWithin(it.path, path));
  return copiedByRegions().flatMap(({ name }) => (isKept(name) ? [] : [name]));
}

/**
 * @param {string} name
 * @returns {Edit[]}
 */
export function removeObject(name) {
  const own = [...placings().filter((it) => it.like === name), ...copiedByRegions().filter((it) => it.name === name)];
  return [...own.toReversed().map(({ path }) => set(ROOMS, path, null)), ...removeOrphans(() => false, [name])];
}

/**
 * With its doors, and all that is in it.
 * @param {string} room
 * @returns {Edit[]}
 */
export function removeRoom(room) {
  if (lower(settings().player?.room) === room) throw new Refusal("The game starts in this room. Start it in another first.");
  const listings = [...rooms()].flatMap(([region, { inside }]) =>
    listOf(inside).flatMap((name, at) => (lower(name) === room ? [[region, "inside", at]] : [])),
  );
  return removeAll([
    ...listings,
    ...doorwaysOf(room)
      .map((it) => it.path)
      .filter((path) => path[0] !== room),
    [room],
  ]);
}

/**
 * @param {string} room
 * @param {Wall} wall
 * @returns {number} as near the wall's middle as is free
 */
export function freeDoorway(room, wall) {
  const { least, most, middle, size } = extentOf(widthOf(room), wall);
  const others = doorwaysOf(room).filter((it) => it.wall === wall);
  const places = Array.from({ length: most - least + 1 }, (_, at) => least + at);
  const free = places.filter((along) => others.every((it) => Math.abs(it.along - along) >= size));
  if (free.length === 0) throw new Refusal(`The ${wall} wall of ${room} has no space for another door.`);
  return free.reduce((best, along) => (Math.abs(along - middle) < Math.abs(best - middle) ? along : best));
}

/**
 * The second room is made if there is none of that name.
 * @param {string} from
 * @param {string} to
 * @param {Wall} wall
 * @returns {Edit[]}
 */
export function join(from, to, wall) {
  const door = append(from, "doors", {
    wall,
    // A region chooses where its own side is.
    ...(isRegion(from) ? {} : { at: freeDoorway(from, wall) }),
    to,
    ...(isRegion(to) ? {} : { arrive: freeDoorway(to, OPPOSITE[wall]) }),
  });
  return rooms().has(to) ? [door] : [addRoom(to, from), door];
}

/**
 * @param {string} name
 * @param {string} like a room whose look it takes
 * @param {object} [size] by default, that of one ordinary room
 * @returns {Edit}
 */
export function addRoom(name, like, size = { sections: 8 }) {
  if (rooms().has(name)) throw new Refusal(`There is a room named ${name} already.`);
  const { theme, colour, texture, tune } = rooms().get(like) ?? {};
  return set(ROOMS, [name], { ...size, theme, colour, texture, tune });
}

/**
 * @param {string} room
 * @param {At} at
 * @returns {Edit[]}
 */
export function startAt(room, at) {
  return [set(GAME, ["player", "room"], room), set(GAME, ["player", "at"], at)];
}

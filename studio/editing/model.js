// What the files say, read leniently: they are shown even while they have errors.

import { store } from "./store.js";

/** @import { Artwork, Key, Table } from "../messages.d.ts" */
/** @import { DoorTable, GameTable, Named, RoomTable, Wall } from "./files.d.ts" */

/** @typedef {{ name: string, first: number, rows: Record<string, string>[] }} Thing an object, and its rows */
/** @typedef {{ name: string, like: string, room: string, path: Key[], isInDoor: boolean }} Placed */
/** @typedef {{ door: DoorTable, path: Key[], wall: Wall, key: "at" | "arrive", along: number, beyond: string }} Doorway */

export const [ROOMS, GAME] = ["rooms.toml", "game.toml"];
export const [SECTION_WIDTH, FRONT_Y, MOST_HEIGHT] = [32, 47, 79];
export const PLAYER_EVENTS = ["touch", "use", "presence"];
/** @type {Record<Wall, Wall>} */
export const OPPOSITE = { back: "front", front: "back", left: "right", right: "left" };
export const WALLS = /** @type {Wall[]} */ (Object.keys(OPPOSITE));

/**
 * @param {unknown} name
 * @returns {string}
 */
export function lower(name) {
  return typeof name === "string" ? name.trim().toLowerCase() : "";
}

/**
 * @template T
 * @param {T[] | undefined} value
 * @returns {T[]}
 */
export function listOf(value) {
  return Array.isArray(value) ? value : [];
}

/** @returns {GameTable} */
export function settings() {
  return store.project.trees[GAME] ?? {};
}

/** @returns {Map<string, RoomTable>} */
export function rooms() {
  return new Map(Object.entries(store.project.trees[ROOMS] ?? {}));
}

/**
 * @param {string} room
 * @returns {boolean} whether its table is a recipe, whose rooms the ROM creates
 */
export function isRegion(room) {
  return rooms().get(room)?.rooms !== undefined;
}

/** @returns {{ name: string, path: Key[] }[]} each object that a region makes copies of, and the entry that says so */
export function copiedByRegions() {
  return [...rooms()].flatMap(([region, recipe]) => [
    .../** @type {const} */ (["things", "creatures"]).flatMap((list) =>
      Object.keys(recipe[list] ?? {}).map((name) => ({ name: lower(name), path: [region, list, name] })),
    ),
    ...listOf(recipe.locks).flatMap(({ door, key }, at) =>
      [...new Set([door, key].map(lower))].map((name) => ({ name, path: [region, "locks", at] })),
    ),
  ]);
}

/**
 * @param {string} room
 * @returns {number}
 */
export function widthOf(room) {
  return SECTION_WIDTH * Math.min(16, Math.max(4, Number(rooms().get(room)?.sections) || 8));
}

/**
 * @param {string} name
 * @returns {Table | undefined}
 */
export function tableNamed(name) {
  return store.project.tables.find((table) => table.name === name);
}

/**
 * @param {string} table
 * @returns {Record<string, string>[]} each row's cells, by their columns
 */
export function rowsOf(table) {
  const { header = [], rows = [], columns = [] } = tableNamed(table) ?? {};
  return rows.map((row) => Object.fromEntries(columns.map((column) => [column, row[header.indexOf(column)] ?? ""])));
}

/** @returns {Thing[]} */
export function things() {
  /** @type {Thing[]} */
  const found = [];
  rowsOf("objects").forEach((row, at) => {
    const name = lower(row.object);
    if (at === 0 || (name && name !== found.at(-1)?.name)) found.push({ name, first: at, rows: [] });
    found.at(-1)?.rows.push(row);
  });
  return found;
}

/**
 * @param {string | Named | undefined} entry
 * @returns {{ name: string, like: string }} its own name if it has one, and the object whose rows it has
 */
export function namesOf(entry) {
  return typeof entry === "string"
    ? { name: lower(entry), like: lower(entry) }
    : { name: lower(entry?.name), like: lower(entry?.like ?? entry?.name) };
}

/** @returns {Placed[]} */
export function placings() {
  return [...rooms()].flatMap(([room, { objects, doors }]) => [
    ...listOf(objects).map((it, at) => ({ ...namesOf(it), room, path: [room, "objects", at], isInDoor: false })),
    ...listOf(doors).flatMap((it, at) =>
      it.object ? [{ ...namesOf(it.object), room, path: [room, "doors", at, "object"], isInDoor: true }] : [],
    ),
  ]);
}

/**
 * @param {number} width
 * @param {Wall} wall
 * @returns {{ least: number, most: number, middle: number, size: number }} for a doorway's middle
 */
export function extentOf(width, wall) {
  const [start, end, size] = { back: [0, width, 32], front: [-FRONT_Y, width + FRONT_Y, 32] }[/** @type {string} */ (wall)] ?? [
    0,
    FRONT_Y + 1,
    16,
  ];
  return { least: start + size / 2, most: end - size / 2, middle: (start + end) / 2, size };
}

/**
 * @param {string} room
 * @returns {Doorway[]} both sides of every door, wherever it is written
 */
export function doorwaysOf(room) {
  const width = widthOf(room);
  return [...rooms()].flatMap(([from, table]) =>
    listOf(table.doors).flatMap((door, at) => {
      const [own, to] = [WALLS.find((it) => it === lower(door.wall)) ?? "back", lower(door.to)];
      /** @type {(wall: Wall, key: "at" | "arrive", beyond: string) => Doorway} */
      const side = (wall, key, beyond) => ({
        door,
        path: [from, "doors", at],
        wall,
        key,
        beyond,
        along: Number(door[key] ?? extentOf(width, wall).middle),
      });
      return [...(from === room ? [side(own, "at", to)] : []), ...(to === room ? [side(OPPOSITE[own], "arrive", from)] : [])];
    }),
  );
}

/** The game's own, and then the stock that those have not replaced. @returns {Artwork[]} */
export function allSprites() {
  return [...store.art, ...store.catalogue.sprites.filter(({ name }) => !store.art.some((own) => own.name === name))];
}

/**
 * @param {unknown} name
 * @returns {Artwork | undefined}
 */
export function spriteNamed(name) {
  const isIt = (/** @type {Artwork} */ it) => it.name === lower(name);
  return store.art.find(isIt) ?? store.catalogue.sprites.find(isIt);
}

/**
 * @param {Thing | undefined} thing
 * @returns {Artwork | undefined} that of its first state which has one
 */
export function lookOf(thing) {
  return spriteNamed(thing?.rows.find((row) => row.graphic)?.graphic);
}

/** @returns {{ name: string, file: string, line: number }[]} */
export function nodes() {
  return store.project.talk.flatMap(([file, text]) =>
    text.split("\n").flatMap((line, at) => {
      const name = /^\s*title\s*:\s*(\w+)\s*$/i.exec(line)?.[1];
      return name ? [{ name, file, line: at + 1 }] : [];
    }),
  );
}

/**
 * @param {string} stem
 * @param {string[]} taken
 * @returns {string}
 */
export function freeName(stem, taken) {
  const names = new Set([...taken.map(lower), ...PLAYER_EVENTS, "or", "after"]);
  let name = stem;
  for (let number = 2; names.has(lower(name)); number++) name = `${stem}${number}`;
  return name;
}

/** @returns {string[]} */
export function objectNames() {
  return [...new Set([...things(), ...placings()].map((it) => it.name).filter(Boolean))];
}

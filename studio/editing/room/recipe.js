// The fields of a region's recipe.

import { html, nothing } from "../../vendor/lit-html.js";
import { append, removeAll, set } from "../changes.js";
import { action, choice, field, numberBox, setter, tickBox } from "../fields.js";
import {
  doorwaysOf,
  FRONT_Y,
  isRegion,
  listOf,
  lower,
  MOST_HEIGHT,
  namesOf,
  placings,
  ROOMS,
  rooms,
  things,
} from "../model.js";
import { chooseSprite, spriteButton } from "../palette.js";
import { chooseRoom, reveal } from "../places.js";
import { edit } from "../store.js";
import { lookFields, wordFields } from "./inspector.js";

/** @import { Edit, Key } from "../../messages.d.ts" */
/** @import { Furniture, RoomTable } from "../files.d.ts" */

const [MOST_ROOMS, MOST_LOCKS] = [64, 5];

/**
 * @param {string} title
 * @param {string} help
 * @param {unknown[]} rows
 * @param {unknown} adder
 * @returns {unknown}
 */
function list(title, help, rows, adder) {
  return html`<fieldset aria-label=${title}>
    <div class="bar"><h3 class="grow" title=${help}>${title}</h3>${adder}</div>
    ${rows.length > 0 ? rows.map((row) => html`<div class="bar">${row}</div>`) : html`<p class="quiet">${help}</p>`}
  </fieldset>`;
}

/**
 * @param {string} label
 * @param {string[]} names
 * @param {(name: string) => Edit[]} add
 * @returns {unknown}
 */
function picker(label, names, add) {
  return field(
    label,
    choice("", [["", "…"], ...names.toSorted()], (name) => edit(`Add ${name}`, () => add(name))),
  );
}

/**
 * @param {string} name
 * @param {() => Edit[]} remove
 * @returns {unknown}
 */
function cross(name, remove) {
  return action("×", () => edit(`Remove ${name}`, remove), { name: `Remove ${name}` });
}

/**
 * @param {string} object
 * @returns {unknown}
 */
function objectLink(object) {
  return html`<span class="grow">${action(object, () => reveal("objects", { table: "objects", object }))}</span>`;
}

/**
 * @param {string} region
 * @param {RoomTable} recipe
 * @returns {unknown}
 */
function layoutFields(region, { rooms: count, seed = 0, loops = 20, furnishings = 2, sections = [4, 8] }) {
  const at = (/** @type {string} */ key, /** @type {unknown} */ usual) => setter(ROOMS, [region, key], usual);
  const [[least, most], varies] = [Array.isArray(sections) ? sections : [sections, sections], lower(seed) === "any"];
  const widen = (/** @type {number} */ from, /** @type {number} */ to) => at("sections", null)(from === to ? to : [from, to]);
  return html`<div class="bar">
      ${field("Rooms", numberBox(count, [6, MOST_ROOMS], at("rooms", null)))}
      ${field("Loops", numberBox(loops, [0, 100], at("loops", 20)), "The chance in 100 of a door that is not needed")}
      ${varies ? nothing : field("Seed", numberBox(Number(seed), [0, 65535], at("seed", 0)), "Each gives other rooms")}
      ${tickBox("Different in each game", varies, (isOn) => at("seed", 0)(isOn ? "any" : 0))}
    </div>
    <div class="bar">
      ${field(
        "Least width",
        numberBox(least, [4, 16], (it) => widen(it, Math.max(it, most))),
        "In sections of 32 pixels",
      )}
      ${field(
        "Greatest width",
        numberBox(most, [4, 16], (it) => widen(Math.min(it, least), it)),
      )}
      ${field("Furnishings", numberBox(furnishings, [1, 16], at("furnishings", 2)), "Bare rooms for each set of doorways")}
    </div>`;
}

/**
 * @param {string} region
 * @param {(string | Furniture)[]} pieces
 * @returns {unknown}
 */
function furniture(region, pieces) {
  const rows = pieces.map((entry, number) => {
    const [path, piece] = [[region, "features", number], typeof entry === "string" ? { graphic: entry } : entry];
    const change = (/** @type {keyof Furniture} */ key) => (/** @type {unknown} */ value) => {
      const { graphic, ...place } = { ...piece, [key]: value || undefined };
      return setter(ROOMS, path)(place.height || place.depth ? { graphic, ...place } : graphic);
    };
    return html`<span class="grow">${spriteButton("Sprite", piece.graphic, change("graphic"))}</span>
      ${field("Height", numberBox(piece.height ?? 0, [0, MOST_HEIGHT], change("height")))}
      ${field("Depth", numberBox(piece.depth ?? 0, [0, FRONT_Y], change("depth")), "From the back wall")}
      ${cross(piece.graphic ?? "this", () => [set(ROOMS, path, null)])}`;
  });
  const add = async () => {
    const graphic = await chooseSprite("Choose the furniture");
    if (graphic) await edit(`Add ${graphic}`, () => [append(region, "features", graphic)]);
  };
  return list("Furniture", "Scenery that the ROM puts in its rooms.", rows, action("Add furniture", add));
}

/**
 * @param {string} region
 * @param {"things" | "creatures"} key
 * @param {string} title
 * @returns {unknown}
 */
function copies(region, key, title) {
  const counts = Object.entries(rooms().get(region)?.[key] ?? {});
  const rows = counts.map(
    ([name, count]) =>
      html`${objectLink(lower(name))}${field("Copies", numberBox(count, [0, MOST_ROOMS - 1], setter(ROOMS, [region, key, name])))}
      ${cross(name, () => removeAll([[region, key, name]]))}`,
  );
  const others = things().flatMap(({ name }) => (counts.some((it) => lower(it[0]) === name) ? [] : [name]));
  const adder = picker("Add", others, (name) => [set(ROOMS, [region, key, name], 1)]);
  return list(title, "Copies of an object, up to one in each room.", rows, adder);
}

/**
 * @param {string} region
 * @param {RoomTable} recipe
 * @returns {unknown}
 */
function locks(region, recipe) {
  const starting = (/** @type {RegExp} */ flag) => things().flatMap((it) => (flag.test(it.rows[0].flags) ? [it.name] : []));
  const [doors, all] = [starting(/\bsolid\b/i), things().map((it) => it.name)];
  const rows = listOf(recipe.locks).map(({ door, key, count = 1 }, number) => {
    const path = [region, "locks", number];
    const at = (/** @type {string} */ name, /** @type {unknown} */ usual) => setter(ROOMS, [...path, name], usual);
    return html`${field("Door", choice(lower(door), doors, at("door", null)))}
      <span class="grow">${field("Key", choice(lower(key), all.toSorted(), at("key", null)))}</span>
      ${field("Copies", numberBox(count, [0, MOST_LOCKS], at("count", 1)))}
      ${cross(`the lock ${door}`, () => removeAll([path]))}`;
  });
  // Its key is taken to be whatever emits the event that opens it.
  const keyFor = (/** @type {string} */ door) => {
    const trigger = lower(things().find((it) => it.name === door)?.rows[0].trigger);
    const opener = things().find((it) => it.rows.some((row) => trigger && lower(row.event) === trigger));
    return opener?.name ?? starting(/\btake\b/i)[0] ?? all[0];
  };
  const adder = picker("Add", doors, (door) => [append(region, "locks", { door, key: keyFor(door) })]);
  return list("Locks", "A solid object that bars the way, with its key somewhere before it.", rows, adder);
}

/**
 * @param {string} region
 * @param {RoomTable} recipe
 * @returns {unknown}
 */
function prizes(region, { objects }) {
  const rows = listOf(objects).map((entry, number) => {
    const { name } = namesOf(entry);
    return html`${objectLink(name)}${cross(name, () => removeAll([[region, "objects", number]]))}`;
  });
  const movable = () => placings().filter((it) => it.name === it.like && it.room !== region && !it.isInDoor);
  const bring = (/** @type {string} */ name) => [
    ...movable().flatMap((it) => (it.name === name ? [set(ROOMS, it.path, null)] : [])),
    append(region, "objects", name),
  ];
  const names = movable().map((it) => it.name);
  return list("Objects", "Your own objects, which go beyond the last lock.", rows, picker("Move here", names, bring));
}

/**
 * @param {string} region
 * @param {RoomTable} recipe
 * @returns {unknown}
 */
function ways(region, { inside }) {
  const row = (/** @type {string} */ room, /** @type {string} */ where, /** @type {Key[]} */ path) =>
    html`${action(room, () => chooseRoom(room))}<span class="grow quiet">${where}</span>
      ${cross(`the way to ${room}`, () => removeAll([path]))}`;
  const within = listOf(inside).map(lower);
  const rows = [
    ...doorwaysOf(region).map(({ beyond, wall, path }) => row(beyond, `by a door in the ${wall} wall`, path)),
    ...within.map((room, number) => row(room, "inside it", [region, "inside", number])),
  ];
  const others = [...rooms().keys()].filter((room) => !isRegion(room) && !within.includes(room));
  const adder = picker("Put inside", others, (room) => [append(region, "inside", room)]);
  return list("Leads to", "Nothing leads here yet. Add a door.", rows, adder);
}

/**
 * @param {string} region
 * @returns {unknown}
 */
export function recipeView(region) {
  const recipe = rooms().get(region) ?? {};
  return html`<div id="recipe">
    <div class="settings">
      <h2>${region} <span class="quiet">is a region, whose rooms the ROM creates from this recipe</span></h2>
      ${layoutFields(region, recipe)}${lookFields(region)}${wordFields(region)}
    </div>
    ${furniture(region, listOf(recipe.features))}${ways(region, recipe)} ${copies(region, "things", "Things")}
    ${copies(region, "creatures", "Creatures")} ${locks(region, recipe)}${prizes(region, recipe)}
  </div>`;
}

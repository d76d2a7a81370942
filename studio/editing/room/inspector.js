// The fields of whatever is selected in the room, or else of the room itself.

import { send } from "../../connection.js";
import { focusOnGame } from "../../controls.js";
import { html, nothing } from "../../vendor/lit-html.js";
import { addGate, append, freeDoorway, removeAll, set, startAt } from "../changes.js";
import { action, choice, field, numberBox, renameButton, setter, textBox, tickBox } from "../fields.js";
import {
  extentOf,
  FRONT_Y,
  GAME,
  listOf,
  lower,
  MOST_HEIGHT,
  namesOf,
  OPPOSITE,
  ROOMS,
  rooms,
  SECTION_WIDTH,
  settings,
  WALLS,
  widthOf,
} from "../model.js";
import { chooseSprite, spriteButton } from "../palette.js";
import { chooseRoom, reveal } from "../places.js";
import { edit, store } from "../store.js";
import { place, remove, select } from "./floor.js";
import { allowed, freeSpot, resize, withinRoom, written } from "./items.js";

/** @import { Artwork } from "../../messages.d.ts" */
/** @import { Feature, Placing, Wall } from "../files.d.ts" */
/** @import { Doorway } from "../model.js" */
/** @import { Item, Spot } from "./items.js" */

const TEXTURE_SIZE = [32, 12];

/**
 * @param {string} room
 * @returns {unknown}
 */
export function lookFields(room) {
  const { theme, colour, texture, camera, dark, tune } = rooms().get(room) ?? {};
  const at = (/** @type {string} */ key, /** @type {unknown} */ usual = "") => setter(ROOMS, [room, key], usual);
  const fits = (/** @type {Artwork} */ { drawing }) => String([drawing.width, drawing.height]) === String(TEXTURE_SIZE);
  const tunes = Object.keys(/** @type {{ tunes?: object }} */ (store.project.trees["sounds.toml"])?.tunes ?? {});
  const isPlain = (lower(theme) || lower(settings().theme) || "plain") === "plain";
  const swatches = store.catalogue.inks.map(
    ([ink, rgb]) =>
      html`<button
        type="button"
        class="swatch"
        aria-label=${ink}
        title=${ink}
        style="background:rgb(${rgb})"
        aria-pressed=${ink === (lower(colour) || (isPlain ? "cyan" : ""))}
        @click=${() => at("colour")(ink)}
      ></button>`,
  );
  return html`<div class="bar" role="group" aria-label="Look">
    ${field("Theme", choice(lower(theme), [["", "the game's"], ...store.project.themes], at("theme")))}
    <span class="field"><span>Colour</span>${swatches}</span>
    ${colour && !isPlain ? action("Use the theme's colour", () => at("colour")("")) : nothing}
    ${spriteButton("Texture", texture, at("texture"), { fits, none: "the usual" })}
    ${tickBox("Dark", dark, at("dark", false), "It needs a light")}
    ${field("Camera", choice(lower(camera) || "scroll", ["scroll", "flip"], at("camera", "scroll")))}
    ${tunes.length > 0 ? field("Tune", choice(lower(tune), [["", "the usual"], ...tunes], at("tune"))) : nothing}
  </div>`;
}

/**
 * @param {string} room
 * @returns {unknown}
 */
export function wordFields(room) {
  const { name, text } = rooms().get(room) ?? {};
  const at = (/** @type {string} */ key) => setter(ROOMS, [room, key], "");
  return html`<div class="bar">
    ${field("Title", textBox(name, at("name")), "On the scroll, while nothing else is")}
    <span class="grow">${field("Text", textBox(text, at("text")), "Shown when the player first comes in")}</span>
  </div>`;
}

/**
 * @param {string} room
 * @returns {unknown}
 */
function roomFields(room) {
  const widen = (/** @type {number} */ it) => edit(`Resize ${room}`, () => resize(room, it, it * SECTION_WIDTH));
  const start = () => edit("Move the start", () => startAt(room, written(freeSpot(room, widthOf(room) / 2))));
  return html`<div class="bar">
      <h2 class="grow">${room}</h2>
      ${field("Width", numberBox(widthOf(room) / SECTION_WIDTH, [4, 16], widen), "In sections of 32 pixels. More than 4 scroll")}
      ${lower(settings().player?.room) === room ? nothing : action("Start the game here", start)}
    </div>
    ${lookFields(room)}${wordFields(room)}`;
}

/**
 * @param {string} room
 * @param {Item} item
 * @returns {unknown}
 */
function placeFields(room, item) {
  const width = widthOf(room);
  const box = (/** @type {number} */ axis, /** @type {[number, number]} */ range) =>
    numberBox(item.at[axis], range, (it) =>
      place(room, item, allowed(item, /** @type {Spot} */ (item.at.with(axis, it)), width)),
    );
  if (item.doorway) {
    const { least, most } = extentOf(width, item.doorway.wall);
    return field("Along", box(["left", "right"].includes(item.doorway.wall) ? 1 : 0, [least, most]));
  }
  return html`${field("x", box(0, [-FRONT_Y, width + FRONT_Y]))}${field("y", box(1, [0, FRONT_Y]))}
  ${item.kind === "stop" ? nothing : field("Height", box(2, [0, MOST_HEIGHT]), "Or drag with Shift held")}`;
}

/**
 * @param {string} room
 * @param {Doorway} doorway
 * @returns {unknown}
 */
function doorFields(room, { door, path, wall, key, beyond }) {
  const at = (/** @type {string} */ name, /** @type {unknown} */ usual) => setter(ROOMS, [...path, name], usual);
  const [far, object] = [key === "at" ? "arrive" : "at", namesOf(door.object).like];
  const turn = (/** @type {string} */ chosen) =>
    edit("Move the door", () => {
      const [near, other] = [/** @type {Wall} */ (chosen), OPPOSITE[/** @type {Wall} */ (chosen)]];
      const values = {
        wall: key === "at" ? near : other,
        [key]: freeDoorway(room, near),
        ...(beyond && { [far]: freeDoorway(beyond, other) }),
      };
      return Object.entries(values).map(([name, value]) => set(ROOMS, [...path, name], value));
    });
  const lead = (/** @type {string} */ to) =>
    edit("Change the door", () => [
      set(ROOMS, [...path, "to"], to),
      set(ROOMS, [...path, "arrive"], freeDoorway(to, OPPOSITE[wall])),
    ]);
  const shut = async () => {
    const graphic = await chooseSprite("Choose the gate", { fits: ({ drawing }) => drawing.width >= 24 && drawing.height >= 32 });
    if (graphic) await edit("Add a gate", () => addGate(path, graphic));
  };
  const clear = () => edit(`Remove ${object}`, () => removeAll([[...path, "object"]]));
  const kinds =
    beyond &&
    html`${tickBox(`One way, from ${path[0]}`, door.oneway, at("oneway", false))}
    ${tickBox("Tunnel", Boolean(door.tunnel), at("tunnel", false))}${tickBox("Warp", door.warp, at("warp", false))}
    ${tickBox("Creatures use it", door.creatures ?? true, at("creatures", true))}`;
  return html`<div class="bar">
      ${field("Wall", choice(wall, WALLS, turn))}
      ${key === "at" && beyond ? field("To", choice(beyond, [...rooms().keys()].sort(), lead)) : nothing}
      ${beyond && action(`Go to ${beyond}`, () => chooseRoom(beyond))}
    </div>
    <div class="bar">${kinds}</div>
    <div class="bar">
      ${
        object
          ? html`${action(`States of ${object}`, () => reveal("objects", { table: "objects", object }))}
            ${action(`Remove ${object}`, clear)}`
          : action("Put a gate in it", shut)
      }
    </div>`;
}

/**
 * @param {string} room
 * @param {Item} item
 * @param {Placing} placing
 * @returns {unknown}
 */
function objectFields(room, { path, at }, placing) {
  const [{ name, like }, stops] = [namesOf(placing), listOf(placing.path)];
  const copy = () => edit(`Copy ${like}`, () => [append(room, "objects", { like, at: written(freeSpot(room, at[0])) })]);
  const addStop = async () => {
    const last = stops.at(-1);
    const value = written(withinRoom([(Array.isArray(last) ? last[0] : at[0]) + 40, at[1], 0], widthOf(room)));
    const stop = [...path, "path", stops.length];
    if (await edit("Add a stop", () => [{ edit: "insert", file: ROOMS, path: stop, value }])) select(String(stop));
  };
  return html`<div class="bar">
      ${action(`States of ${like}`, () => reveal("objects", { table: "objects", object: like }))}
      ${name && renameButton("object", name)}${action("Copy", copy)}${action("Add a stop to its path", addStop)}
    </div>
    ${stops.length > 0 ? html`<p class="quiet">It follows its path while its movement is one such as guard.</p>` : nothing}`;
}

/**
 * @param {string} room
 * @param {Item} item
 * @param {Feature} feature
 * @returns {unknown}
 */
function featureFields(room, { path, at }, feature) {
  const beside = () => written(withinRoom([at[0] + 32, at[1], at[2]], widthOf(room)));
  return html`<div class="bar">
    ${spriteButton("Sprite", feature.graphic, setter(ROOMS, [...path, "graphic"]))}
    ${tickBox("Solid", feature.solid, setter(ROOMS, [...path, "solid"], false), "It blocks the way, and counts as an object")}
    ${action("Copy", () => edit(`Copy ${feature.graphic}`, () => [append(room, "features", { ...feature, at: beside() })]))}
  </div>`;
}

/**
 * @param {string} room
 * @param {Item | undefined} item
 * @returns {unknown}
 */
export function inspector(room, item) {
  if (!item) return roomFields(room);
  const {
    kind,
    label,
    path,
    doorway,
    at: [x, y],
  } = item;
  const { objects, features } = rooms().get(room) ?? {};
  const play = () => {
    send({ do: "jump", name: room, x, y });
    focusOnGame();
  };
  return html`<div class="bar">
      <h2 class="grow">${label} <span class="quiet">${kind === "feature" ? "scenery" : nothing}</span></h2>
      ${action("Play from here", play)}
      ${kind === "start" ? nothing : action("Delete", () => remove(item), { name: `Delete ${label}` })}
      ${action("×", () => select(""), { name: "Back to the room's own fields" })}
    </div>
    <div class="bar">${placeFields(room, item)}</div>
    ${
      doorway
        ? doorFields(room, doorway)
        : kind === "object"
          ? objectFields(room, item, listOf(objects)[Number(path[2])])
          : kind === "feature"
            ? featureFields(room, item, listOf(features)[Number(path[2])])
            : kind === "start"
              ? spriteButton("Sprite", settings().player?.sprite, setter(GAME, ["player", "sprite"]))
              : nothing
    }`;
}

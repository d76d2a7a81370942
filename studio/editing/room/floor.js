// The picture of the room, on which each item is a button that can be dragged or nudged.

import { send } from "../../connection.js";
import { focusOnGame } from "../../controls.js";
import { byId } from "../../dom.js";
import { WINDOW_HEIGHT } from "../../overlays.js";
import { refresh } from "../../panels.js";
import { html, nothing, svg } from "../../vendor/lit-html.js";
import { removeAll } from "../changes.js";
import { FRONT_Y, lower, rooms, widthOf } from "../model.js";
import { DRAGGED, inksOf, pictureOf } from "../palette.js";
import { edit, store } from "../store.js";
import { allowed, itemsOf, move, withinRoom, written } from "./items.js";

/** @import { Colour } from "../../messages.d.ts" */
/** @import { Item, Spot } from "./items.js" */

/** @type {Record<string, Spot | undefined>} */
const NUDGES = {
  ArrowLeft: [-1, 0, 0],
  ArrowRight: [1, 0, 0],
  ArrowUp: [0, -1, 0],
  ArrowDown: [0, 1, 0],
  PageUp: [0, 0, 1],
  PageDown: [0, 0, -1],
};
const [LONG_NUDGE, LEAST_DRAG] = [8, 3];
/** Width and height, and how far below its place its foot is. */
const DOORWAYS = { back: [32, 46, 0], front: [32, 16, 7], left: [16, 52, 8], right: [16, 52, 8] };

export const floor = { selected: "", scale: 2 };
/** Where items are shown until their files have caught up. @type {Map<string, Spot>} */
const moved = new Map();
/** @type {{ item: Item, x: number, y: number } | null} */
let drag = null;

/**
 * @param {string} id
 * @returns {void}
 */
export function select(id) {
  floor.selected = id;
  refresh();
}

/**
 * A thing on the back wall comes down it, before it comes out on to the floor.
 * @param {Item} item
 * @param {Spot} by
 * @param {number} width
 * @returns {Spot}
 */
function shifted(item, [across, down, up], width) {
  const [x, y, height] = item.at;
  const isOnWall = y === 0 && up === 0 && !item.doorway;
  return allowed(item, isOnWall ? [x + across, down - height, 0] : [x + across, y + down, height + up], width);
}

/**
 * @param {string} room
 * @param {Item} item
 * @param {Spot} at
 * @returns {Promise<void>}
 */
export async function place(room, { id, label }, at) {
  moved.set(id, at);
  refresh();
  await edit(`Move ${label}`, () => itemsOf(room).flatMap((it) => (it.id === id && moved.get(id) === at ? move(it, at) : [])));
  if (moved.get(id) === at) moved.delete(id);
  refresh();
}

/**
 * @param {Item} item
 * @returns {void}
 */
export function remove({ kind, label, path }) {
  if (kind === "start") return;
  floor.selected = "";
  void edit(`Delete ${label}`, () => removeAll([path]));
}

/**
 * @param {string} room
 * @param {Item} item
 * @param {Colour} ink
 * @returns {unknown}
 */
function button(room, item, ink) {
  const {
    kind,
    label,
    sprite,
    doorway,
    at: [x, y, height],
  } = item;
  const { width: across = 12, height: down = 12 } = sprite?.drawing ?? {};
  const [width, tall, drop] = doorway ? DOORWAYS[doorway.wall] : kind === "stop" ? [7, 7, 3.5] : [across, down, 0];
  const [left, top] = [store.catalogue.roomLeft + x - width / 2, store.catalogue.floorLine + y + drop - height - tall];
  const box = Object.entries({ left, top, width, height: tall })
    .map(([key, it]) => `${key}:${it * floor.scale}px`)
    .join(";");
  const layer = { feature: 1 + y, door: y > 0 ? 99 : 49, object: 50 + y, start: 50 + y, stop: 100 }[kind];
  const grab = (/** @type {PointerEvent} */ event) => {
    if (event.button !== 0) return;
    drag = { item, x: event.clientX, y: event.clientY };
    /** @type {HTMLElement} */ (event.currentTarget).setPointerCapture(event.pointerId);
    select(item.id);
  };
  const follow = (/** @type {PointerEvent} */ { clientX, clientY, shiftKey }) => {
    if (!drag || (!moved.has(item.id) && Math.hypot(clientX - drag.x, clientY - drag.y) < LEAST_DRAG)) return;
    const [across, down] = [(clientX - drag.x) / floor.scale, (clientY - drag.y) / floor.scale];
    moved.set(item.id, shifted(drag.item, shiftKey ? [0, 0, -down] : [across, down, 0], widthOf(room)));
    refresh();
  };
  const release = () => {
    const at = drag && moved.get(item.id);
    drag = null;
    if (at) void place(room, item, at);
  };
  const press = (/** @type {KeyboardEvent} */ event) => {
    const by = NUDGES[event.key]?.map((it) => it * (event.shiftKey ? LONG_NUDGE : 1));
    if (by) void place(room, item, shifted(item, /** @type {Spot} */ (by), widthOf(room)));
    else if (event.key === "Delete" || event.key === "Backspace") remove(item);
    else if (event.key === "Enter") byId("inspector", HTMLElement).querySelector("input")?.focus();
    else return;
    event.preventDefault();
  };
  const picture = sprite && pictureOf(sprite.drawing, kind === "feature" || doorway ? [ink, ink] : inksOf(sprite.drawing));
  return html`<button
    type="button"
    class="item ${kind} ${picture ? "" : "unseen-item"}"
    style="${box};z-index:${layer}"
    aria-label=${label}
    title=${label}
    aria-pressed=${item.id === floor.selected}
    @focus=${() => select(item.id)}
    @pointerdown=${grab}
    @pointermove=${follow}
    @lostpointercapture=${release}
    @keydown=${press}
  >
    ${picture ? html`<img alt="" draggable="false" src=${picture} />` : nothing}
    ${doorway ? html`<span>${doorway.beyond}</span>` : kind === "start" ? html`<span>start</span>` : nothing}
  </button>`;
}

/**
 * @param {Item[]} items
 * @param {number} width
 * @returns {unknown} the floor's edge, each path, and what is under each raised thing
 */
function guides(items, width) {
  const owners = new Set(items.flatMap((it) => it.owner ?? []));
  const paths = [...owners].map((id) =>
    items.filter((it) => it.id === id || it.owner === id).map(({ at }) => `${at[0]},${at[1]}`),
  );
  const raised = items.filter(({ at }) => at[2] > 0 && at[1] > 0);
  return svg`<polygon class="edge" points="0,0 ${width},0 ${width + FRONT_Y},${FRONT_Y} ${-FRONT_Y},${FRONT_Y}"></polygon>
    ${paths.map((points) => svg`<polygon points=${points.join(" ")}></polygon>`)}
    ${raised.map(({ at: [x, y, height] }) => svg`<path d="M${x - 3} ${y}h6m-3 0v${-height}"></path>`)}`;
}

/**
 * @param {string} room
 * @returns {Item[]} as they are shown
 */
export function shownItems(room) {
  return itemsOf(room).map((item) => ({ ...item, at: moved.get(item.id) ?? item.at }));
}

/**
 * @param {string} room
 * @param {string | undefined} backdrop
 * @param {(sprite: string, at: Spot) => void} add
 * @returns {unknown}
 */
export function floorView(room, backdrop, add) {
  const [{ roomLeft, floorLine, inks }, width, items] = [store.catalogue, widthOf(room), shownItems(room)];
  const ink = (inks.find(([name]) => name === (lower(rooms().get(room)?.colour) || "cyan")) ?? inks[0])[1];
  const spotOf = (/** @type {MouseEvent} */ { clientX, clientY, currentTarget }) => {
    const { x, y } = /** @type {Element} */ (currentTarget).getBoundingClientRect();
    return withinRoom([(clientX - x) / floor.scale - roomLeft, (clientY - y) / floor.scale - floorLine, 0], width);
  };
  const isOnFloor = (/** @type {Event} */ { target }) => !(/** @type {Element} */ (target).closest("button"));
  const say = (/** @type {string} */ text) => (byId("pointer", HTMLOutputElement).value = text);
  const playHere = (/** @type {MouseEvent} */ event) => {
    if (!isOnFloor(event)) return;
    send({ do: "jump", name: room, x: spotOf(event)[0], y: spotOf(event)[1] });
    focusOnGame();
  };
  const drop = (/** @type {DragEvent} */ event) => {
    const sprite = event.dataTransfer?.getData(DRAGGED);
    if (sprite) add(sprite, spotOf(event));
  };
  const stage = width + 2 * roomLeft;
  return html`<div
    id="floor"
    role="group"
    aria-label="The room. The arrows move what has the focus, Enter goes to its fields, and Delete removes it."
    style="width:${stage * floor.scale}px;height:${WINDOW_HEIGHT * floor.scale}px"
    @dblclick=${playHere}
    @drop=${drop}
    @pointerdown=${(/** @type {Event} */ event) => isOnFloor(event) && select("")}
    @pointerleave=${() => say("")}
    @pointermove=${(/** @type {MouseEvent} */ event) => say(`at = [${written(spotOf(event)).join(", ")}]`)}
  >
    ${backdrop ? html`<img alt="" draggable="false" src=${backdrop} />` : nothing}
    <svg viewBox="${-roomLeft} ${-floorLine} ${stage} ${WINDOW_HEIGHT}">${guides(items, width)}</svg>
    ${items.map((item) => button(room, item, ink))}<canvas id="room-play"></canvas>
  </div>`;
}

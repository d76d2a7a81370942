// The Room panel: its picture, its gauges, the fields of what is selected, and the palette.

import { canvasOf } from "../../art.js";
import { send } from "../../connection.js";
import { byId, pen } from "../../dom.js";
import { drawOverlays, WINDOW_HEIGHT } from "../../overlays.js";
import { isOpen, onRefresh, refresh } from "../../panels.js";
import { html, nothing, render } from "../../vendor/lit-html.js";
import { addObject, append, ROLES } from "../changes.js";
import { action, choice, field, searchBox, tickBox } from "../fields.js";
import { allSprites, isRegion, ROOMS, rooms, widthOf } from "../model.js";
import { palette } from "../palette.js";
import { openRoom } from "../places.js";
import { roomTools } from "../rooms.js";
import { edit, store } from "../store.js";
import { floor, floorView, select, shownItems } from "./floor.js";
import { inspector } from "./inspector.js";
import { freeSpot, written } from "./items.js";
import { recipeView } from "./recipe.js";

/** @import { Game, Gauge, Message } from "../../messages.d.ts" */
/** @import { Moment } from "../../moment.d.ts" */
/** @import { Spot } from "./items.js" */

const SCENERY = "scenery";
/** Any smaller, and it scrolls. It may take this share of the panel's height. */
const [LEAST_SCALE, TALLEST] = [1.25, 0.46];

const panel = byId("room", HTMLElement);
const state = { search: "", role: SCENERY, showsPlay: false };
/** The build and the room that were last asked about. @type {[Game | null, string]} */
let surveyed = [null, ""];
/** @type {{ name: string, width: number, picture: string } | null} */
let backdrop = null;
/** @type {Gauge | null} */
let gauge = null;
/** @type {Moment | null} */
let played = null;

/**
 * @param {Extract<Message, { type: "backdrop" | "gauge" }>} message
 * @returns {void}
 */
export function showSurvey(message) {
  if (message.type === "gauge") gauge = message;
  else backdrop = { ...message, picture: canvasOf(message.pixels, message.width, [message.colour, message.colour]).toDataURL() };
  refresh();
}

/**
 * Marks where the ROM has the player, with the overlays if they are wanted.
 * @param {Moment | null} moment
 * @returns {void}
 */
export function showPlay(moment) {
  played = moment;
  const canvas = isOpen("room") && document.getElementById("room-play");
  if (!(canvas instanceof HTMLCanvasElement)) return;
  [canvas.width, canvas.height] = [canvas.clientWidth * devicePixelRatio, canvas.clientHeight * devicePixelRatio];
  if (moment?.room.name !== openRoom() || moment.scene.isInTunnel) return;
  const [context, scale, [x, y]] = [pen(canvas), floor.scale * devicePixelRatio, moment.scene.wizard];
  context.scale(scale, scale);
  context.translate(moment.game.roomLeft, moment.game.floorLine);
  if (state.showsPlay) drawOverlays(context, moment, 1 / floor.scale);
  Object.assign(context, { strokeStyle: "#a6b4ff", lineWidth: 1 }).beginPath();
  context.ellipse(x, y, 8, 3, 0, 0, 2 * Math.PI);
  context.stroke();
}

/**
 * @param {string} room
 * @param {string} sprite
 * @param {Spot} [at] by default, a free place in the middle of what can be seen
 * @returns {Promise<void>}
 */
async function add(room, sprite, at) {
  const list = state.role === SCENERY && sprite ? "features" : "objects";
  const view = panel.querySelector(".scroller") ?? panel;
  const middle = (view.scrollLeft + Math.min(view.clientWidth, byId("floor", HTMLElement).clientWidth) / 2) / floor.scale;
  const isAdded = await edit(`Add ${sprite || "a marker"}`, () => {
    const place = written(at ?? freeSpot(room, middle - store.catalogue.roomLeft, played ? [played.scene.wizard] : []));
    return list === "features"
      ? [append(room, list, { graphic: sprite, at: place })]
      : addObject(room, place, sprite, sprite ? state.role : Object.keys(ROLES)[0]);
  });
  if (!isAdded) return;
  select(String([room, list, (rooms().get(room)?.[list]?.length ?? 0) - 1]));
  /** @type {HTMLElement | null} */ (panel.querySelector('.item[aria-pressed="true"]'))?.focus();
}

/**
 * @param {string} label
 * @param {number} share of what the machine can do
 * @param {boolean} isOver
 * @param {string} words
 * @param {string} help
 * @returns {unknown}
 */
function meter(label, share, isOver, words, help) {
  const tone = isOver ? "bad" : share > 0.85 ? "accent" : "good";
  return html`<span class="meter" title=${help}
    >${label} <span class="gauge ${tone}"><i style="width:${100 * Math.min(1, share)}%"></i></span
    ><span class=${tone}>${words}</span></span
  >`;
}

/**
 * @param {Gauge} gauge
 * @returns {unknown}
 */
function meters({ walk, sprites }) {
  const skipped = walk?.skippedPictures ?? 0;
  return html`${
    walk &&
    meter(
      "Spectrum",
      skipped > 0 ? 1 : walk.load / 100,
      skipped > 0,
      skipped > 0 ? `skips ${skipped} of ${walk.ticks} pictures` : `${walk.load}% of its time`,
      "Measured on the ROM, as the player is walked across the room. It skips pictures when it runs out of time.",
    )
  }
  ${
    sprites &&
    meter(
      "NES",
      sprites[0] / sprites[1],
      sprites[0] > sprites[1],
      `${sprites[0]} of ${sprites[1]} sprites on a line${sprites[0] > sprites[1] ? ": it flickers" : ""}`,
      "On the fullest line, with each thing where it is placed. A sprite is 8 pixels wide.",
    )
  }`;
}

/** @returns {unknown} */
function view() {
  const room = openRoom();
  if (!store.project.trees[ROOMS]) return html`<p>${ROOMS} cannot be shown until its syntax is mended.</p>`;
  if (!room || store.catalogue.inks.length === 0) return html`<div class="bar">${roomTools()}</div>`;
  if (isRegion(room)) {
    return html`<div class="bar">${roomTools()}</div>
      ${recipeView(room)}`;
  }
  if (surveyed[0] !== store.game || surveyed[1] !== room) send({ do: "survey", name: room });
  surveyed = [store.game, room];
  const stage = widthOf(room) + 2 * store.catalogue.roomLeft;
  const fitting = Math.min((panel.clientWidth - 26) / stage, (TALLEST * innerHeight - 40) / WINDOW_HEIGHT);
  floor.scale = Math.max(LEAST_SCALE, Math.floor(4 * fitting) / 4);
  const picture = backdrop?.name === room && backdrop.width === stage ? backdrop.picture : undefined;
  const change = (/** @type {Partial<typeof state>} */ news) => {
    Object.assign(state, news);
    refresh();
  };
  return html`<div class="bar">
      ${roomTools()}<span class="grow"></span>
      ${tickBox("Overlays", state.showsPlay, (showsPlay) => change({ showsPlay }), "Those that are chosen under Live")}
    </div>
    <div class="scroller">${floorView(room, picture, (sprite, at) => add(room, sprite, at))}</div>
    <div class="bar" id="gauges">
      ${gauge?.room === room ? meters(gauge) : nothing}<output id="pointer" aria-live="off"></output>
    </div>
    <div class="halves">
      <div id="inspector">
        ${inspector(
          room,
          shownItems(room).find((it) => it.id === floor.selected),
        )}
      </div>
      <div id="furnishing">
        <div class="bar">
          ${field(
            "Add",
            choice(state.role, [SCENERY, ...Object.keys(ROLES)], (role) => change({ role })),
          )}
          ${searchBox("Search sprites", state)}${action("Invisible", () => add(room, ""), { name: "Add an invisible object" })}
        </div>
        ${palette(allSprites(), state.search, (sprite) => add(room, sprite))}
      </div>
    </div>`;
}

onRefresh("room", () => {
  render(view(), panel);
  showPlay(played);
});
addEventListener("resize", refresh);

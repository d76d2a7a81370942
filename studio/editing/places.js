// What each editor has open, so that one can send the author to another.

import { send } from "../connection.js";
import { map } from "../diagrams.js";
import { openPanel, refresh } from "../panels.js";
import { isRegion, lower, rooms, settings, things } from "./model.js";
import { store } from "./store.js";

/** @import { Diagnostic } from "../messages.d.ts" */

export const open = { room: "", table: "objects", object: "", event: "", sprite: "", talk: "", line: 0 };
/** The room that the player is in, and one to go to as soon as it has been built. */
let [played, wanted] = ["", ""];

/**
 * @param {string} room
 * @returns {string} its own name, or that of its region
 */
function tableOf(room) {
  const region = room.replace(/_\d+$/, "");
  return !rooms().has(room) && isRegion(region) ? region : room;
}

/** @returns {string} */
export function openRoom() {
  const all = rooms();
  return [open.room, played, lower(settings().player?.room), ...all.keys()].find((name) => all.has(name)) ?? "";
}

/** @returns {void} */
export function goToWantedRoom() {
  if (wanted && store.game?.rooms.includes(wanted)) send({ do: "jump", name: wanted });
}

/**
 * The player goes there too, so that both machines show it.
 * @param {string} name
 * @returns {void}
 */
export function chooseRoom(name) {
  const first = isRegion(name) ? `${name}_1` : name;
  [open.room, wanted] = [name, first === played ? "" : first];
  goToWantedRoom();
  refresh();
}

/**
 * @param {string} name
 * @returns {void}
 */
export function followPlayer(name) {
  if (name === wanted || !rooms().has(tableOf(wanted))) wanted = "";
  if (name !== played && !wanted) open.room = tableOf(name);
  played = name;
  map.light(new Set([name, tableOf(name)]));
  refresh();
}

/**
 * @param {string} panel
 * @param {Partial<typeof open>} what
 * @returns {void}
 */
export function reveal(panel, what) {
  Object.assign(open, what);
  openPanel(panel);
}

/**
 * @param {Diagnostic} diagnostic
 * @returns {(() => void) | null} what shows it in its editor, if it has one
 */
export function placeOf({ cell, file, line }) {
  if (cell) {
    return () => {
      reveal("objects", { table: cell[0], object: things().findLast((it) => it.first <= cell[1])?.name ?? "" });
      /** @type {HTMLElement | null} */ (document.querySelector('#objects [aria-invalid="true"]'))?.focus();
    };
  }
  return file?.startsWith("talk/") ? () => reveal("talk", { talk: file, line: line ?? 1 }) : null;
}

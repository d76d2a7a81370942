// The Map panel. The picture is the prover's, and dragging on it makes doors.

import { send } from "../connection.js";
import { map } from "../diagrams.js";
import { byId } from "../dom.js";
import { onRefresh } from "../panels.js";
import { html, render } from "../vendor/lit-html.js";
import { join } from "./changes.js";
import { action } from "./fields.js";
import { open, openRoom, reveal } from "./places.js";
import { askForDoor, roomTools } from "./rooms.js";
import { edit } from "./store.js";

/** @import { Wall } from "./files.d.ts" */

/** Any shorter drag is a click. */
const LEAST_DRAG = 8;

/** @type {{ from: string, x: number, y: number, box: DOMRect, line: SVGPathElement } | null} */
let drag = null;

/**
 * @param {EventTarget | null} target
 * @returns {[string, SVGGElement] | undefined}
 */
function cardOf(target) {
  return map.cards().find(([, card]) => target instanceof Node && card.contains(target));
}

/**
 * @param {string} name
 * @returns {void}
 */
function playIn(name) {
  open.room = name;
  send({ do: "jump", name });
}

/**
 * @param {string} svg
 * @returns {void}
 */
export function showMap(svg) {
  const focused = cardOf(document.activeElement)?.[0];
  map.draw(svg);
  for (const [name, card] of map.cards()) {
    Object.assign(card, { role: "button", ariaLabel: name, tabIndex: 0 });
    if (name === focused) card.focus({ preventScroll: true });
  }
}

map.holder.addEventListener("pointerdown", ({ target, button, pointerId, clientX: x, clientY: y }) => {
  const [from, card] = cardOf(target) ?? [];
  if (!from || !card || button !== 0) return;
  const line = document.createElementNS("http://www.w3.org/2000/svg", "path");
  line.classList.add("joining");
  drag = { from, x, y, box: card.getBoundingClientRect(), line };
  map.holder.setPointerCapture(pointerId);
});
map.holder.addEventListener("pointermove", ({ clientX, clientY }) => {
  const svg = map.holder.querySelector("svg");
  if (!drag || !svg) return;
  const ends = [
    [drag.x, drag.y],
    [clientX, clientY],
  ].map(([x, y]) => new DOMPoint(x, y).matrixTransform(svg.getScreenCTM()?.inverse()));
  drag.line.setAttribute("d", `M${ends.map(({ x, y }) => `${x} ${y}`).join(" ")}`);
  svg.append(drag.line);
});
map.holder.addEventListener("pointerup", ({ clientX, clientY }) => {
  if (!drag) return;
  const { from, x, y, box } = drag;
  const to = cardOf(document.elementFromPoint(clientX, clientY))?.[0];
  if (to === from || Math.hypot(clientX - x, clientY - y) < LEAST_DRAG) return playIn(from);
  const [across, down] = [(clientX - box.x) / box.width - 0.5, (clientY - box.y) / box.height - 0.5];
  /** @type {Wall} */
  const wall = Math.abs(across) > Math.abs(down) ? (across > 0 ? "right" : "left") : down > 0 ? "front" : "back";
  void (to ? edit(`Join ${from} to ${to}`, () => join(from, to, wall)) : askForDoor(from, wall));
});
map.holder.addEventListener("lostpointercapture", () => {
  drag?.line.remove();
  drag = null;
});
map.holder.addEventListener("keydown", ({ key, target }) => {
  const name = cardOf(target)?.[0];
  if (name && key === "Enter") playIn(name);
});

byId("map", HTMLElement).addEventListener("open", () => map.centre());
onRefresh("map", () =>
  render(html`${roomTools()}${action("Furnish", () => reveal("room", { room: openRoom() }))}`, byId("map-tools", HTMLElement)),
);

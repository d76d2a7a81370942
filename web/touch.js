// The controls on the screen. A finger can slide from one to another, and several can be down.

import { byId } from "../studio/dom.js";

/** Of the cross's width: how far from its middle a thumb must be. */
const CROSS_DEAD_ZONE = 0.08;
/** A diagonal is a third of each quarter turn, as straight lines are wanted more often. */
const DIAGONAL_SLOPE = Math.tan(Math.PI / 6);

const cross = byId("cross", HTMLElement);
const touchKeys = [...document.querySelectorAll("[data-button]")].filter((key) => key instanceof HTMLElement);

/**
 * @param {PointerEvent} event
 * @returns {string[]}
 */
function directionsAt({ clientX, clientY }) {
  const box = cross.getBoundingClientRect();
  const [x, y] = [clientX - box.left - box.width / 2, clientY - box.top - box.height / 2];
  if (Math.hypot(x, y) < CROSS_DEAD_ZONE * box.width) return [];
  const across = Math.abs(x) > DIAGONAL_SLOPE * Math.abs(y) ? [x > 0 ? "right" : "left"] : [];
  return Math.abs(y) > DIAGONAL_SLOPE * Math.abs(x) ? [...across, y > 0 ? "down" : "up"] : across;
}

/**
 * @param {PointerEvent} event
 * @returns {string[]}
 */
function actionsAt({ clientX, clientY }) {
  const key = document.elementFromPoint(clientX, clientY)?.closest("b");
  return key?.dataset.button ? [key.dataset.button] : [];
}

/**
 * @param {(source: string, buttons: string[]) => void} hold
 * @returns {void}
 */
export function listenForTouches(hold) {
  document.body.classList.toggle("by-touch", matchMedia("(pointer: coarse)").matches);
  // A laptop may have both, so the controls follow whichever was used last.
  addEventListener("pointerup", (event) => event.pointerType === "touch" && document.body.classList.add("by-touch"));
  addEventListener("keydown", () => document.body.classList.remove("by-touch"));
  for (const area of [cross, byId("actions", HTMLElement), byId("middle", HTMLElement)]) {
    const follow = (/** @type {PointerEvent} */ event) =>
      hold(`pointer ${event.pointerId}`, area === cross ? directionsAt(event) : actionsAt(event));
    area.addEventListener("pointerdown", (event) => {
      area.setPointerCapture(event.pointerId);
      follow(event);
    });
    area.addEventListener("pointermove", (event) => area.hasPointerCapture(event.pointerId) && follow(event));
    for (const end of /** @type {const} */ (["pointerup", "pointercancel"])) {
      area.addEventListener(end, (event) => hold(`pointer ${event.pointerId}`, []));
    }
    // A long press would bring up a menu, and on iOS a quick pair would zoom.
    for (const gesture of ["contextmenu", "touchend"]) area.addEventListener(gesture, (event) => event.preventDefault());
  }
}

/**
 * @param {string[]} buttons
 * @returns {void}
 */
export function lightTouchKeys(buttons) {
  for (const key of touchKeys) key.classList.toggle("held", buttons.includes(key.dataset.button ?? ""));
}

/**
 * @param {Record<string, string>} labels by button
 * @returns {void}
 */
export function labelTouchKeys(labels) {
  for (const key of touchKeys) key.textContent = labels[key.dataset.button ?? ""] ?? "";
}

// The keyboard and gamepads, as the seven controls that both machines have.

import { send } from "./connection.js";
import { byId } from "./dom.js";

const [RIGHT, LEFT, DOWN, UP, FIRE, SELECT, START] = [1, 2, 4, 8, 16, 32, 64];
/** @type {Record<string, number | undefined>} */
const KEYS = {
  ArrowRight: RIGHT, ArrowLeft: LEFT, ArrowDown: DOWN, ArrowUp: UP,
  KeyP: RIGHT, KeyO: LEFT, KeyA: DOWN, KeyQ: UP,
  Space: FIRE, KeyM: SELECT, Enter: START,
};
/** By their numbers in the standard layout. @type {[number, number][]} */
const PAD_BUTTONS = [[0, FIRE], [1, SELECT], [8, SELECT], [9, START], [12, UP], [13, DOWN], [14, LEFT], [15, RIGHT]];
const DEAD_ZONE = 0.4;
const REWIND_TICKS = 5;
/** The keys that press a button on the page. @type {Record<string, string | undefined>} */
const SHORTCUTS = { KeyK: "pause", Comma: "back", Period: "step", KeyN: "new" };

const stage = byId("stage", HTMLElement);
/** @type {Set<string>} */
const keysDown = new Set();
let sent = 0;

/** @returns {number} */
function padButtons() {
  let held = 0;
  for (const pad of document.hasFocus() ? navigator.getGamepads() : []) {
    const [across = 0, down = 0] = pad?.axes ?? [];
    for (const [number, bit] of PAD_BUTTONS) held |= pad?.buttons[number]?.pressed ? bit : 0;
    if (Math.abs(across) > DEAD_ZONE) held |= across > 0 ? RIGHT : LEFT;
    if (Math.abs(down) > DEAD_ZONE) held |= down > 0 ? DOWN : UP;
  }
  return held;
}

/** @returns {void} */
function report() {
  const held = [...keysDown].reduce((all, code) => all | (KEYS[code] ?? 0), padButtons());
  if (held !== sent) send({ do: "hold", buttons: (sent = held) });
}

/**
 * @param {KeyboardEvent} event
 * @returns {void}
 */
function press(event) {
  if (event.key === "Escape" && !document.querySelector("dialog[open]")) return stage.focus();
  const isForGame = event.target === stage || event.target === document.body;
  if (!isForGame || event.ctrlKey || event.metaKey || event.altKey) return;
  const shortcut = SHORTCUTS[event.code];
  if (KEYS[event.code]) {
    keysDown.add(event.code);
    report();
  } else if (event.code === "KeyR") {
    send({ do: "back", ticks: REWIND_TICKS });
  } else if (shortcut) {
    byId(shortcut, HTMLButtonElement).click();
  } else {
    return;
  }
  event.preventDefault();
}

/** @returns {void} */
function poll() {
  report();
  requestAnimationFrame(poll);
}

/** For a button in an editor, after which the player will want the keys. @returns {void} */
export function focusOnGame() {
  stage.focus();
}

/** @returns {void} */
export function listenForControls() {
  addEventListener("keydown", press);
  addEventListener("keyup", (event) => {
    keysDown.delete(event.code);
    report();
  });
  // A key that is let go elsewhere would otherwise stay down.
  addEventListener("blur", () => {
    keysDown.clear();
    report();
  });
  // After a click, the next key is for the game. One who came by the keyboard keeps their place.
  addEventListener("click", (event) => {
    const control = event.target instanceof Element && event.target.closest("button, label, canvas, svg, [type=range]");
    if (control && control.isConnected && !control.closest(".editor") && event.detail > 0) stage.focus();
  });
  stage.focus();
  poll();
}

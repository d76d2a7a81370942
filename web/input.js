// The keyboard, gamepads and touches, as the seven controls that both machines have.

import { lightTouchKeys, listenForTouches } from "./touch.js";

/** In the order of their bits. */
export const BUTTONS = ["right", "left", "down", "up", "fire", "select", "start"];
/** @type {Record<string, string | undefined>} */
const BUTTON_OF_KEY = {
  ArrowRight: "right", KeyP: "right", ArrowLeft: "left", KeyO: "left", ArrowDown: "down", KeyA: "down",
  ArrowUp: "up", KeyQ: "up", Space: "fire", KeyX: "fire", KeyM: "select", KeyZ: "select", Enter: "start", NumpadEnter: "start",
};
/** In a gamepad's standard layout. @type {Record<number, string | undefined>} */
const BUTTON_OF_PAD = {
  0: "fire", 1: "select", 2: "select", 3: "menu", 8: "select", 9: "start", 12: "up", 13: "down", 14: "left", 15: "right",
};
const STICK_DEAD_ZONE = 0.4;
/** A ROM reads its controls only once in so many frames, and must not miss a quick tap. */
const FRAMES_OF_A_TICK = 2;

/** What each key, finger and the gamepads are holding. @type {Map<string, string[]>} */
const holding = new Map();
/** The frames for which each new press must still last. @type {Map<string, number>} */
const freshPresses = new Map();
/** @type {string[]} */
let padBefore = [];

/** @returns {string[]} */
function heldButtons() {
  return [...holding.values()].flat();
}

/**
 * @param {string} source
 * @param {string[]} buttons
 * @returns {void}
 */
function hold(source, buttons) {
  for (const name of buttons) if (!holding.get(source)?.includes(name)) freshPresses.set(name, FRAMES_OF_A_TICK);
  if (buttons.length > 0) holding.set(source, buttons);
  else holding.delete(source);
  lightTouchKeys(heldButtons());
}

/** @returns {void} */
export function releaseButtons() {
  for (const source of holding.keys()) hold(source, []);
  freshPresses.clear();
}

/**
 * @param {string[]} buttons
 * @returns {number}
 */
export function bitsOf(buttons) {
  return BUTTONS.reduce((bits, name, bit) => bits | (Number(buttons.includes(name)) << bit), 0);
}

/**
 * Call it once for each of the machine's frames.
 * @returns {number}
 */
export function buttonsForFrame() {
  const bits = bitsOf([...heldButtons(), ...freshPresses.keys()]);
  for (const [name, frames] of freshPresses) {
    if (frames > 1) freshPresses.set(name, frames - 1);
    else freshPresses.delete(name);
  }
  return bits;
}

/** @returns {Gamepad[]} */
function gamepads() {
  try {
    return [...navigator.getGamepads()].filter((pad) => pad !== null);
  } catch {
    // The page that this one is framed in has not allowed them.
    return [];
  }
}

/**
 * @param {Gamepad} pad
 * @returns {string[]}
 */
function buttonsOfPad({ buttons, axes: [x = 0, y = 0] }) {
  const pressed = buttons.flatMap((key, number) => (key.pressed && BUTTON_OF_PAD[number]) || []);
  if (Math.abs(x) > STICK_DEAD_ZONE) pressed.push(x > 0 ? "right" : "left");
  if (Math.abs(y) > STICK_DEAD_ZONE) pressed.push(y > 0 ? "down" : "up");
  return pressed;
}

/**
 * A button that was down when the buttons were released stays out of the game until it is let go.
 * @returns {string[]} those that have just been pressed, which may include `menu`
 */
export function pollGamepads() {
  const now = gamepads().flatMap(buttonsOfPad);
  const pressed = now.filter((name) => !padBefore.includes(name));
  hold("gamepads", now.filter((name) => pressed.includes(name) || holding.get("gamepads")?.includes(name)));
  padBefore = now;
  return pressed;
}

/**
 * @param {() => boolean} isPlaying
 * @returns {void}
 */
export function listenForInput(isPlaying) {
  addEventListener("keydown", (event) => {
    // A letter is the one on the key, wherever a layout has it. Other alphabets go by position.
    const name = BUTTON_OF_KEY[/^[a-z]$/i.test(event.key) ? `Key${event.key.toUpperCase()}` : event.code];
    const isForPage = event.target instanceof HTMLButtonElement || event.ctrlKey || event.metaKey || event.altKey;
    if (!name || isForPage || !isPlaying()) return;
    event.preventDefault();
    if (!event.repeat) hold(event.code, [name]);
  });
  addEventListener("keyup", (event) => hold(event.code, []));
  // A key that is let go in another window is never heard of again.
  addEventListener("blur", releaseButtons);
  listenForTouches(hold);
}

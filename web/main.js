// Starts the page, and runs the chosen machine at its own speed.

import { byId } from "../studio/dom.js";
import { Emulator, unpack } from "./emulator.js";
import { bitsOf, BUTTONS, buttonsForFrame, listenForInput, pollGamepads, releaseButtons } from "./input.js";
import { Machine } from "./machine.js";
import { Menu } from "./menu.js";
import { writeSave } from "./saves.js";
import { fitScreen, keepScreenFitted, paint, screenCanvas } from "./screen.js";
import { Speaker } from "./speaker.js";
import { labelTouchKeys } from "./touch.js";

/** In seconds. After a longer stall the game goes on from where it was, and does not rush ahead. */
const MOST_CAUGHT_UP = 0.25;
/** A tape is hurried through so many frames at a time, so that the page stays alive. */
const HURRIED_FRAMES = 50;
/** What each machine's own texts call its buttons, and the keys that press them here. */
const NAMES_OF_BUTTONS = {
  spectrum: { fire: "Space", select: "M", start: "Enter", legend: "Arrows or Q A O P · Space · M · Enter" },
  nes: { fire: "A", select: "B", start: "Start", legend: "Arrows · A is Space or X · B is M or Z · Start is Enter" },
};

/** @type {import("./game").Game} */
const game = JSON.parse(byId("game", HTMLScriptElement).text);
const [playView, pauseButton] = [byId("play", HTMLElement), byId("pause", HTMLElement)];
/** @type {Menu} */
let menu;
/** @type {Machine} */
let chosen;
/** @type {Speaker | undefined} */
let speaker;
let isMuted = false;
/** When the chosen machine's next frame is due, in seconds, or null while it is not running. @type {number | null} */
let due = null;
/** A replay leaves its last picture up, until a button is pressed. */
let isFrozen = false;

/**
 * @param {string} text
 * @returns {void}
 */
function tell(text) {
  byId("notice", HTMLElement).textContent = text;
}

/**
 * @param {import("./game").Saves} saves
 * @param {import("./emulator.js").Bytes} bytes
 * @returns {void}
 */
function keep({ key }, bytes) {
  if (!writeSave(key, bytes)) tell("This browser will not store the save, so it lasts only until you leave this page.");
}

/**
 * @param {boolean} isPlaying
 * @returns {void}
 */
function showView(isPlaying) {
  byId("menu", HTMLElement).hidden = isPlaying;
  playView.hidden = pauseButton.hidden = !isPlaying;
  [due, isFrozen] = [null, false];
  releaseButtons();
  tell("");
}

/** @returns {void} */
function openMenu() {
  showView(false);
  menu.refresh(chosen);
}

/**
 * @param {Machine} machine
 * @returns {void}
 */
function play(machine) {
  // It has run only to show its title in the menu, and its tune should be heard from the start.
  if (!machine.isInUse) machine.switchOn();
  machine.isInUse = true;
  chosen = machine;
  speaker ??= new Speaker(machine.sampleRate);
  const names = NAMES_OF_BUTTONS[machine.model.spectrum ? "spectrum" : "nes"];
  labelTouchKeys(names);
  byId("legend", HTMLElement).textContent = `${names.legend} · Esc for the menu`;
  showView(true);
  paint(screenCanvas, machine.picture());
  fitScreen();
  screenCanvas.focus({ preventScroll: true });
}

/** @returns {void} */
function toggleMenu() {
  if (!playView.hidden) openMenu();
  else if (chosen.isInUse) play(chosen);
}

/**
 * Runs the frames that are due, which may be none or several, as displays have many rates.
 * @param {number} now in seconds
 * @returns {void}
 */
function runUntil(now) {
  const frames = [];
  due = due !== null && due > now - MOST_CAUGHT_UP ? due : now;
  while (due <= now && !chosen.isUsingStorage) {
    const samples = chosen.runFrame(buttonsForFrame());
    due += samples.length / chosen.sampleRate;
    frames.push(samples);
  }
  for (let count = 0; count < HURRIED_FRAMES && chosen.isUsingStorage; count++) {
    chosen.runSilently(buttonsForFrame(), 1);
    due = null;
  }
  if (!isMuted) speaker?.play(frames);
  if (frames.length > 0 || due === null) paint(screenCanvas, chosen.picture());
}

/**
 * @param {number} milliseconds
 * @returns {void}
 */
function animate(milliseconds) {
  for (const name of pollGamepads()) {
    if (name === "menu") toggleMenu();
    else if (playView.hidden) menu.press(name);
  }
  isFrozen &&= buttonsForFrame() === 0;
  if (!playView.hidden && !document.hidden && !isFrozen) runUntil(milliseconds / 1000);
  requestAnimationFrame(animate);
}

/**
 * Plays what `romancer run --record` wrote, all at once and from power-on.
 * @param {Machine[]} machines
 * @param {string} id
 * @param {string} recording
 * @returns {void}
 */
function replay(machines, id, recording) {
  const machine = machines.find(({ model }) => model.id === id);
  if (!machine) throw new RangeError(`the machines are ${machines.map(({ model }) => model.id).join(", ")}`);
  const runs = recording.trim().split("\n").map((line, at) => {
    const [, frames, names] = line.trim().match(/^(\d{1,6}) +(\S+)$/) ?? [];
    const buttons = names === "-" ? [] : names?.split("+");
    if (!buttons?.every((name) => BUTTONS.includes(name))) throw new SyntaxError(`line ${at + 1} is not FRAMES BUTTONS`);
    return [bitsOf(buttons), Number(frames)];
  });
  machine.isInUse = false;
  play(machine);
  for (const [buttons, frames] of runs) machine.runSilently(buttons, frames);
  paint(screenCanvas, machine.picture());
  isFrozen = true;
}

/** @returns {void} */
function listenToPage() {
  const [mute, full] = [byId("mute", HTMLElement), byId("full", HTMLElement)];
  pauseButton.addEventListener("click", openMenu);
  mute.addEventListener("click", () => mute.setAttribute("aria-pressed", String((isMuted = !isMuted))));
  full.hidden = !document.fullscreenEnabled;
  full.addEventListener("click", () => {
    const change = document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen();
    change.catch(() => tell("This browser will not fill the screen here."));
  });
  // After a click the keys are for the game again. Whoever came by the Tab key stays there.
  addEventListener("click", (event) => event.detail > 0 && screenCanvas.focus({ preventScroll: true }));
  addEventListener("keydown", ({ key, repeat }) => {
    if (key === "Escape" && !repeat) toggleMenu();
    if (playView.hidden && (key === "ArrowLeft" || key === "ArrowRight")) menu.press(key === "ArrowLeft" ? "left" : "right");
  });
  document.addEventListener("visibilitychange", () => {
    due = null;
    releaseButtons();
  });
}

/** @returns {Promise<void>} */
async function startPage() {
  const module = await WebAssembly.compile(await unpack(game.emulator));
  /** @type {Record<string, import("./emulator.js").Bytes>} */
  const images = {};
  for (const [ending, packed] of Object.entries(game.images)) images[ending] = await unpack(packed);
  /** @type {Machine[]} */
  const machines = [];
  for (const model of game.machines) {
    const emulator = new Emulator(await WebAssembly.instantiate(module));
    const machine = new Machine(game, model, emulator, model.spectrum ? images.tap : images.nes, keep);
    machine.switchOn();
    machine.runSilently(0, game.titleFrames);
    machines.push(machine);
  }
  [menu, chosen] = [new Menu(game.name, images, machines, { play, keep, tell }), machines[0]];
  Object.assign(window, { romancer: { replay: replay.bind(null, machines) } });
  listenForInput(() => !playView.hidden);
  listenToPage();
  keepScreenFitted();
  openMenu();
  requestAnimationFrame(animate);
}

addEventListener("error", ({ message }) => tell(`The game has stopped: ${message}`));
startPage().catch((error) => tell(`This browser cannot run the game: ${error}`));

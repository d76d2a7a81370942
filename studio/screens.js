// Each machine's picture, with what is drawn over it and the bar of its cycles.

import { send } from "./connection.js";
import { byId, download, make, pen } from "./dom.js";
import { drawOverlays, WINDOW_HEIGHT } from "./overlays.js";

/** @import { Footage, Game, Machine, Tick } from "./messages.d.ts" */
/** @import { Moment } from "./moment.d.ts" */

const WIDTH = 256;
const HEIGHTS = { spectrum: 192, nes: 240 };
/** The first line that is shown, and how many are. The rest of the NES's are always black. */
const CROPS = { spectrum: [0, 192], nes: [20, 208] };
const [GAP, CAPTION] = [8, 24];
/** A whole scale is used if the picture is then at least this share of the size that would fit. */
const NEAR_ENOUGH = 0.9;
const TICKS_IN_BAR = 200;

class Screen {
  /** @param {Machine} machine */
  constructor(machine) {
    this.machine = machine;
    this.height = HEIGHTS[machine.target];
    this.top = CROPS[machine.target][0];
    this.lines = CROPS[machine.target][1];
    this.picture = Object.assign(make("canvas", ""), { hidden: true });
    // At a whole scale, which the browser then smooths to fit.
    this.enlarged = make("canvas", "");
    [this.picture.id, this.picture.width, this.picture.height] = [machine.target, WIDTH, this.height];
    this.overlay = make("canvas", "overlay");
    this.bar = make("canvas", "");
    [this.bar.width, this.bar.height] = [TICKS_IN_BAR, 18];
    this.share = make("span", "figure quiet");
    this.glass = make("div", "glass", this.picture, this.enlarged, this.overlay);
    this.label = make("span", "", machine.label);
    this.caption = make("figcaption", "", this.label, this.bar, this.share);
    this.figure = make("figure", "", this.glass, this.caption);
    this.colours = new Uint32Array(Uint8Array.from(machine.palette.flatMap((rgb) => [...rgb, 255])).buffer);
    /** @type {Footage[]} */
    this.history = [];
    this.timers = /** @type {number[]} */ ([]);
  }

  /**
   * @param {Uint8Array} frame
   * @returns {void}
   */
  paint(frame) {
    const image = new ImageData(WIDTH, this.height);
    const pixels = new Uint32Array(image.data.buffer);
    for (let at = 0; at < pixels.length; at++) pixels[at] = this.colours[frame[at]];
    pen(this.picture).putImageData(image, 0, 0);
    this.enlarge();
  }

  /** @returns {void} */
  enlarge() {
    const context = Object.assign(pen(this.enlarged), { imageSmoothingEnabled: false });
    context.drawImage(this.picture, 0, this.top, WIDTH, this.lines, 0, 0, this.enlarged.width, this.enlarged.height);
  }

  /**
   * @param {Uint8Array} bytes
   * @param {number} count
   * @param {number} milliseconds
   * @returns {void}
   */
  play(bytes, count, milliseconds) {
    const show = (/** @type {number} */ frame) => this.paint(bytes.subarray(frame * WIDTH * this.height));
    this.timers.splice(0).forEach(clearTimeout);
    if (count === 0) return;
    // The second frame is the tick's finished picture.
    if (milliseconds === 0 || this.figure.hidden) return show(1);
    show(0);
    for (let frame = 1; frame < count; frame++) {
      this.timers.push(setTimeout(() => show(frame), (milliseconds * frame) / count));
    }
  }

  /**
   * @param {Footage} footage
   * @returns {void}
   */
  chart(footage) {
    const { cycles, budget } = footage;
    if (cycles === 0) return;
    this.history = [...this.history.slice(1 - TICKS_IN_BAR), footage];
    const context = pen(this.bar);
    context.clearRect(0, 0, this.bar.width, this.bar.height);
    this.history.forEach((tick, at) => {
      const height = tick.isLate ? this.bar.height : (this.bar.height * tick.cycles) / tick.budget;
      context.fillStyle = tick.isLate ? "#ff9186" : "#56609a";
      context.fillRect(TICKS_IN_BAR - this.history.length + at, this.bar.height - height, 1, height);
    });
    this.share.textContent = `${Math.round((100 * cycles) / budget)}%`;
    this.caption.title = `This tick took ${cycles} of its ${budget} cycles. A late one is red.`;
  }

  /**
   * @param {Moment | null} moment
   * @returns {void}
   */
  annotate(moment) {
    const [context, scale] = [pen(this.overlay), this.overlay.width / WIDTH];
    context.reset();
    if (!moment || moment.scene.isInTunnel || this.figure.hidden) return;
    context.scale(scale, scale);
    context.translate(0, this.machine.windowTop - this.top);
    context.rect(0, 0, WIDTH, WINDOW_HEIGHT);
    context.clip();
    context.translate(moment.game.roomLeft - moment.scene.camera, moment.game.floorLine);
    drawOverlays(context, moment, devicePixelRatio / scale);
  }
}

const holder = byId("screens", HTMLElement);
const views = byId("views", HTMLSelectElement);
/** @type {Screen[]} */
let screens = [];
/** @type {Moment | null} */
let shown = null;

/** @returns {void} */
function fit() {
  for (const screen of screens) screen.figure.hidden = !views.hidden && ![screen.machine.target, "both"].includes(views.value);
  const visible = screens.filter((screen) => !screen.figure.hidden);
  const { clientWidth: across, clientHeight: down } = holder;
  const tallest = Math.max(...visible.map((screen) => screen.lines));
  const beside = Math.min((across - GAP * (visible.length - 1)) / visible.length / WIDTH, (down - CAPTION) / tallest);
  const allHeights = visible.reduce((sum, screen) => sum + screen.lines, 0);
  const above = Math.min(across / WIDTH, (down - CAPTION * visible.length) / allHeights);
  holder.classList.toggle("stacked", above > beside);
  const most = Math.max(above, beside, 0.1) * devicePixelRatio;
  const scale = Math.floor(most) >= NEAR_ENOUGH * most ? Math.floor(most) : most;
  for (const screen of visible) {
    screen.glass.style.width = `${(WIDTH * scale) / devicePixelRatio}px`;
    screen.glass.style.height = `${((above > beside ? screen.lines : tallest) * scale) / devicePixelRatio}px`;
    [screen.overlay.width, screen.overlay.height] = [WIDTH * scale, screen.lines * scale];
    [screen.enlarged.width, screen.enlarged.height] = [WIDTH, screen.lines].map((it) => it * Math.ceil(scale));
    screen.enlarge();
  }
  annotate(shown);
}

/** The first that is shown. It is the one that is heard and filmed. @returns {number} */
export function leadingMachine() {
  return Math.max(0, screens.findIndex((screen) => !screen.figure.hidden));
}

/** @returns {void} */
export function takeTheLead() {
  if (screens.length > 0) send({ do: "lead", machine: leadingMachine() });
}

/**
 * A tab that has just opened shows the machine that is leading already.
 * @param {number} machine
 * @returns {void}
 */
export function followTheLead(machine) {
  if (machine > 0) views.value = "nes";
  fit();
}

new ResizeObserver(fit).observe(holder);
addEventListener("focus", takeTheLead);
views.addEventListener("change", () => {
  fit();
  takeTheLead();
});

/**
 * @param {Game | null} game
 * @returns {void}
 */
export function setUpScreens(game) {
  const machines = game?.machines ?? [];
  if (machines.map((machine) => machine.target).join() !== screens.map((screen) => screen.machine.target).join()) {
    screens = machines.map((machine) => new Screen(machine));
    holder.replaceChildren(...screens.map((screen) => screen.figure));
    views.hidden = screens.length === 1;
    fit();
  }
  screens.forEach((screen, at) => (screen.label.textContent = machines[at].label));
}

/**
 * @param {Tick} tick
 * @param {Uint8Array<ArrayBuffer>} bytes
 * @returns {Uint8Array<ArrayBuffer>} what is left, which is the sound
 */
export function showFrames(tick, bytes) {
  return screens.reduce((rest, screen, at) => {
    screen.play(rest, tick.machines[at].frames, tick.milliseconds);
    screen.chart(tick.machines[at]);
    return rest.subarray(tick.machines[at].frames * WIDTH * screen.height);
  }, bytes);
}

/**
 * @param {Moment | null} moment
 * @returns {void}
 */
export function annotate(moment) {
  shown = moment;
  for (const screen of screens) screen.annotate(moment);
}

/**
 * The ROM's picture alone, at its own size.
 * @param {number} machine
 * @param {string} name
 * @returns {void}
 */
export function saveScreenshot(machine, name) {
  screens[machine].picture.toBlob((blob) => blob && download(name, blob));
}

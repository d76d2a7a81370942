// A sprite's frames, how they play, its colours, and a preview for each machine.

import { canvasOf } from "../../art.js";
import { pen } from "../../dom.js";
import { isOpen, refresh } from "../../panels.js";
import { html, nothing } from "../../vendor/lit-html.js";
import { action, ask, choice, field, numberBox, textBox } from "../fields.js";
import { freeName, lower, rooms } from "../model.js";
import { pictureOf, rove } from "../palette.js";
import { openRoom } from "../places.js";
import { store } from "../store.js";
import { draw, easel, openSprite, withFrame } from "./easel.js";
import { resized } from "./pixels.js";

/** @import { Inks } from "../../art.js" */
/** @import { Artwork, Cel, Drawing, Playback } from "../../messages.d.ts" */

const COMPASS = ["north", "northeast", "east", "southeast", "south", "southwest", "west", "northwest"];
const [USUAL_TICKS, TICK_MILLISECONDS, PREVIEW] = [4, 40, 96];
/** A thing's, on the NES. @type {[number, number, number]} */
const USUAL_COLOURS = [0x28, 0x17, 0x0f];
/** It upsets some televisions. */
const BLACKER_THAN_BLACK = 0x0d;

/**
 * @param {Artwork} sprite
 * @returns {unknown}
 */
export function framesView({ name, drawing, hasRows }) {
  const [{ frames }, at, isOff] = [drawing, easel.frame, !hasRows];
  const [cel, names] = [frames[at], frames.map((it) => it.name)];
  const change = (/** @type {Cel[]} */ frames, /** @type {number} */ frame) => {
    easel.frame = frame;
    return draw(name, { ...drawing, frames });
  };
  const strip = frames.map(
    (it, frame) =>
      html`<button
        type="button"
        aria-pressed=${frame === at}
        tabindex=${frame === at ? 0 : -1}
        aria-label="Frame ${frame + 1} ${it.name}"
        @click=${() => Object.assign(easel, { frame }) && refresh()}
      >
        <span class="thumbnail"><img alt="" src=${pictureOf(drawing, undefined, frame)} /></span>${it.name || frame + 1}
      </button>`,
  );
  const add = () => change(frames.toSpliced(at + 1, 0, { ...cel, name: "", mirrors: null }), at + 1);
  const mirror = () => {
    const own = cel.name || freeName("east", names);
    const other = freeName(own.includes("east") ? own.replace("east", "west") : own.replace("west", "east"), [...names, own]);
    return change([...frames.with(at, { ...cel, name: own }), { ...cel, name: other, mirrors: own }], frames.length);
  };
  const isMirror = (/** @type {Cel} */ it) => it.mirrors !== null && lower(it.mirrors) === lower(cel.name);
  const call = (/** @type {string} */ to) =>
    draw(
      name,
      withFrame({ ...drawing, frames: frames.map((it) => (isMirror(it) ? { ...it, mirrors: to || null } : it)) }, { name: to }),
    );
  const remove = () =>
    change(
      frames.toSpliced(at, 1).map((it) => (isMirror(it) ? { ...it, mirrors: null } : it)),
      Math.max(0, at - 1),
    );
  const earlier = () => change(frames.toSpliced(at - 1, 2, cel, frames[at - 1]), at - 1);
  return html`<div id="frames" role="toolbar" aria-label="Frames" @keydown=${rove}>${strip}</div>
    <div class="bar tight">
      ${action("Add a frame", add, { isOff })}${action("Add its mirror", mirror, { isOff })}
      ${action("Earlier", earlier, { isOff: isOff || at === 0 })}
      ${action("Delete frame", remove, { isOff: isOff || frames.length === 1 })}
      ${field("Name", textBox(cel.name, call, { list: "compass", isFixed: isOff }), "A compass point is for that facing")}
      <datalist id="compass">${COMPASS.map((it) => html`<option value=${it}></option>`)}</datalist>
    </div>`;
}

/**
 * @param {string} label
 * @returns {Promise<number | null>}
 */
async function askForColour(label) {
  const asked = await ask(
    `Its ${label} on the NES`,
    () =>
      html`<div class="colours" @keydown=${rove}>
        ${store.catalogue.nesPalette.map(
          (rgb, number) =>
            html`<button
              class="swatch"
              value=${number}
              style="background:rgb(${rgb})"
              aria-label=${number.toString(16).padStart(2, "0")}
              ?disabled=${number === BLACKER_THAN_BLACK}
            ></button>`,
        )}
      </div>`,
  );
  return asked && Number(asked.answer);
}

/**
 * @param {Artwork} sprite
 * @returns {unknown}
 */
export function stylesView({ name, drawing, hasRows }) {
  const { width, height, colours, animation } = drawing;
  const [ticks, playback] = animation ?? [USUAL_TICKS, "loop"];
  const animate = (/** @type {number} */ ticks, /** @type {string} */ how) =>
    draw(name, {
      ...drawing,
      animation: ticks === USUAL_TICKS && how === "loop" ? null : [ticks, /** @type {Playback} */ (how)],
    });
  const swatches = ["ink", "shade", "dark colour"].map((label, at) => {
    const recolour = async () => {
      const number = await askForColour(label);
      if (number !== null)
        await draw(name, { ...drawing, colours: /** @type {typeof colours} */ ((colours ?? USUAL_COLOURS).with(at, number)) });
    };
    const rgb = store.catalogue.nesPalette[(colours ?? USUAL_COLOURS)[at]];
    return html`<button
      type="button"
      class="swatch"
      aria-label="Its ${label} on the NES"
      title=${label}
      style="background:rgb(${rgb})"
      @click=${recolour}
    ></button>`;
  });
  const previews = ["Spectrum", "NES"].map(
    (label) =>
      html`<figure>
        <canvas class="preview" width=${PREVIEW} height=${PREVIEW}></canvas>
        <figcaption class="quiet">${label}</figcaption>
      </figure>`,
  );
  return html`<div class="bar tight">${previews}</div>
    <fieldset ?disabled=${!hasRows}>
      <div class="bar tight">
        <span class="field"><span>NES</span>${swatches}</span>
        ${colours ? action("Usual", () => draw(name, { ...drawing, colours: null })) : nothing}
      </div>
      ${colours ? nothing : html`<p class="quiet">A thing's usual colours. Creatures and doors have others.</p>`}
      ${field(
        "Width",
        numberBox(width, [8, 48, 8], (it) => draw(name, resized(drawing, it, height))),
      )}
      ${field(
        "Height",
        numberBox(height, [1, 64], (it) => draw(name, resized(drawing, width, it))),
      )}
      ${field(
        "Ticks",
        numberBox(ticks, [1, 255], (it) => animate(it, playback)),
        "How long each frame is shown, in 25ths of a second",
      )}
      ${field(
        "Plays",
        choice(playback, ["loop", "once", ["moving", "while moving"], ["walking", "as a walk"]], (it) => animate(ticks, it)),
      )}
    </fieldset>`;
}

/**
 * @param {Drawing} drawing
 * @returns {Cel[]} those that play with the open one: all, or else those of its facing
 */
function runOf({ frames }) {
  const starts = frames.flatMap((it, at) => (COMPASS.includes(it.name) ? [at] : []));
  return starts.length < 2
    ? frames
    : frames.slice(
        starts.findLast((at) => at <= easel.frame),
        starts.find((at) => at > easel.frame),
      );
}

/** @returns {void} */
export function paintPreviews() {
  const { drawing } = (isOpen("art") && openSprite()) || {};
  const { inks, nesPalette } = store.catalogue;
  if (!drawing || inks.length === 0) return;
  const [run, { width, height, colours, animation }] = [runOf(drawing), drawing];
  const frame =
    run[Math.floor(performance.now() / TICK_MILLISECONDS / (animation?.[0] ?? USUAL_TICKS)) % run.length] ?? drawing.frames[0];
  const [, room] = inks.find(([name]) => name === (lower(rooms().get(openRoom())?.colour) || "cyan")) ?? inks[0];
  const looks = /** @type {Inks[]} */ ([[room, room, undefined, room], (colours ?? USUAL_COLOURS).map((it) => nesPalette[it])]);
  const zoom = Math.min(4, Math.floor(PREVIEW / Math.max(width, height)));
  document.querySelectorAll("canvas.preview").forEach((canvas, at) => {
    const context = Object.assign(pen(/** @type {HTMLCanvasElement} */ (canvas)), { imageSmoothingEnabled: false });
    context.clearRect(0, 0, PREVIEW, PREVIEW);
    const corner = [width, height].map((it) => Math.floor((PREVIEW - it * zoom) / 2));
    context.drawImage(canvasOf(frame.pixels, width, looks[at]), corner[0], corner[1], width * zoom, height * zoom);
  });
}

setInterval(paintPreviews, TICK_MILLISECONDS);

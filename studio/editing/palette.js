// Small pictures of the sprites, to choose from.

import { canvasOf, PLAIN } from "../art.js";
import { html, nothing } from "../vendor/lit-html.js";
import { ask, isFound, searchBox } from "./fields.js";
import { allSprites, spriteNamed } from "./model.js";
import { store } from "./store.js";

/** @import { Inks } from "../art.js" */
/** @import { Artwork, Drawing } from "../messages.d.ts" */

/** The kind of data that is dragged from it. */
export const DRAGGED = "application/x-romancer-sprite";

/** @type {WeakMap<Drawing, Map<string, string>>} */
const pictures = new WeakMap();

/**
 * @param {Drawing} drawing
 * @returns {Inks}
 */
export function inksOf({ colours }) {
  const [ink, shade, dark] = colours?.map((number) => store.catalogue.nesPalette[number]) ?? [];
  return ink ? [ink, shade, dark] : PLAIN;
}

/**
 * @param {Drawing} drawing
 * @param {Inks} [inks]
 * @param {number} [frame]
 * @returns {string} an address for an image
 */
export function pictureOf(drawing, inks = inksOf(drawing), frame = 0) {
  const [known, key] = [pictures.get(drawing) ?? new Map(), `${frame} ${inks}`];
  if (!known.has(key)) known.set(key, canvasOf(drawing.frames[frame].pixels, drawing.width, inks).toDataURL());
  pictures.set(drawing, known);
  return known.get(key);
}

/**
 * @param {Artwork | undefined} sprite
 * @returns {unknown}
 */
export function thumbnail(sprite) {
  return html`<span class="thumbnail">${sprite ? html`<img alt="" src=${pictureOf(sprite.drawing)} />` : nothing}</span>`;
}

/**
 * @param {Artwork[]} sprites
 * @param {string} search
 * @param {(name: string) => unknown} pick
 * @returns {unknown}
 */
export function palette(sprites, search, pick) {
  const found = sprites.filter(({ name }) => isFound(name, search));
  const tiles = found.map(
    (sprite, at) =>
      html`<button
        type="button"
        draggable="true"
        title=${sprite.name}
        tabindex=${-Math.sign(at)}
        class=${store.art.includes(sprite) ? "own" : ""}
        @click=${() => pick(sprite.name)}
        @dragstart=${(/** @type {DragEvent} */ event) => event.dataTransfer?.setData(DRAGGED, sprite.name)}
      >
        ${thumbnail(sprite)}<span>${sprite.name}</span>
      </button>`,
  );
  return html`<div class="palette" role="toolbar" aria-label="Sprites" @keydown=${rove}>
    ${found.length > 0 ? tiles : html`<p class="quiet">No sprite has that name.</p>`}
  </div>`;
}

/**
 * A long list of buttons is one stop for Tab, and the arrows move within it.
 * @param {KeyboardEvent} event
 * @returns {void}
 */
export function rove(event) {
  const buttons = [.../** @type {Element} */ (event.currentTarget).querySelectorAll("button")];
  const across = buttons.filter((it) => it.offsetTop === buttons[0].offsetTop).length;
  const step = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -across, ArrowDown: across }[event.key];
  if (!step) return;
  event.preventDefault();
  buttons[buttons.findIndex((it) => it === event.target) + step]?.focus();
}

/**
 * @param {string} title
 * @param {{ fits?: (sprite: Artwork) => boolean, none?: string }} [options] with what to call having no sprite
 * @returns {Promise<string | null>} its name, which is empty for none
 */
export async function chooseSprite(title, { fits = () => true, none } = {}) {
  const [state, NONE] = [{ search: "" }, "-"];
  const asked = await ask(
    title,
    (close, repaint) =>
      html` <div
          class="bar"
          @keydown=${(/** @type {KeyboardEvent} */ event) => {
            if (event.key !== "Enter" || !(event.target instanceof HTMLInputElement)) return;
            event.preventDefault();
            const found = allSprites().filter((it) => fits(it) && isFound(it.name, state.search));
            if (found.length > 0) close((found.find((it) => it.name === state.search) ?? found[0]).name);
          }}
        >
          ${searchBox("Search", state, repaint)}${none && html`<button value=${NONE}>${none}</button>`}
        </div>
        ${palette(allSprites().filter(fits), state.search, close)}`,
  );
  return asked && (asked.answer === NONE ? "" : asked.answer);
}

/**
 * @param {string} label
 * @param {string | undefined} name
 * @param {(name: string) => unknown} change
 * @param {Parameters<typeof chooseSprite>[1]} [options]
 * @returns {unknown}
 */
export function spriteButton(label, name, change, options) {
  const choose = async () => {
    const chosen = await chooseSprite(`Choose the ${label.toLowerCase()}`, options);
    if (chosen !== null) change(chosen);
  };
  return html`<span class="field"
    ><span>${label}</span
    ><button type="button" class="sprite" @click=${choose} aria-label="${label}: ${name || options?.none}">
      ${thumbnail(spriteNamed(name))}${name || options?.none}
    </button></span
  >`;
}

// The Sprites panel: the game's own art, and the ways to add to it.

import { byId } from "../../dom.js";
import { showNotice } from "../../notice.js";
import { onRefresh } from "../../panels.js";
import { html, nothing, render } from "../../vendor/lit-html.js";
import { action, askName, field, isFound, renameButton, searchBox } from "../fields.js";
import { allSprites, freeName, spriteNamed } from "../model.js";
import { chooseSprite, DRAGGED, rove, thumbnail } from "../palette.js";
import { open, reveal } from "../places.js";
import { edit, store } from "../store.js";
import { draw, easel, openSprite } from "./easel.js";
import { framesView, stylesView } from "./frames.js";
import { paintPaper, paperTools, paperView } from "./paper.js";
import { blank } from "./pixels.js";

/** @import { Artwork, Drawing } from "../../messages.d.ts" */

const [MOST_WIDTH, MOST_HEIGHT, MOST_BYTES] = [48, 64, 4 << 20];

const panel = byId("art", HTMLElement);
const state = { search: "" };

/**
 * @param {string} sprite
 * @returns {void}
 */
function show(sprite) {
  Object.assign(easel, { frame: 0, isMaskByHand: false });
  reveal("art", { sprite });
}

/**
 * @param {number} width
 * @param {number} height
 * @param {number} step
 * @returns {unknown}
 */
function sizeFields(width, height, step) {
  const across = html`<input type="number" name="width" required min=${step} max=${MOST_WIDTH} step=${step} value=${width} />`;
  const down = html`<input type="number" name="height" required min="1" max=${MOST_HEIGHT} value=${height} />`;
  return [field("Width", across), field("Height", down)];
}

/**
 * @param {string} title
 * @param {string} suggestion
 * @param {Drawing} [drawing] by default it is blank, and its size is asked for
 * @returns {Promise<void>}
 */
async function create(title, suggestion, drawing) {
  const answer = await askName(title, suggestion, drawing ? nothing : sizeFields(16, 16, 8));
  const name = answer?.name.toLowerCase();
  if (!answer || !name) return;
  if (store.art.some((it) => it.name === name)) return showNotice(`There is a sprite named ${name} already.`, true);
  if (await draw(name, drawing ?? blank(Number(answer.width), Number(answer.height)))) show(name);
}

/**
 * @param {Artwork | undefined} sprite
 * @returns {Promise<void>}
 */
async function copy(sprite) {
  const names = allSprites().map((it) => it.name);
  if (sprite) await create(`A copy of ${sprite.name}`, freeName(sprite.name, names), sprite.drawing);
}

/**
 * @param {File} file
 * @returns {Promise<void>}
 */
async function bringIn(file) {
  if (file.size > MOST_BYTES) return showNotice(`${file.name} is larger than the limit of ${MOST_BYTES} bytes.`, true);
  const [, stem = "", ending = ""] = /^(.*?)(\.[^.]*)?$/.exec(file.name.toLowerCase()) ?? [];
  const { width, height } = await createImageBitmap(file).catch(() => ({ width: 0, height: 0 }));
  const isSheet = width > MOST_WIDTH || height > MOST_HEIGHT || ending === ".chr";
  const side = height > 0 && height <= MOST_WIDTH && width % height === 0 ? height : 16;
  const more = html`<p class="quiet">It is too large for one frame, so it is cut into frames of this size.</p>
    ${sizeFields(side, side, 1)}`;
  const answer = await askName(`Add ${file.name}`, stem.replace(/\W+/g, "_").replace(/^[\d_]+/, ""), isSheet ? more : nothing);
  if (!answer) return;
  const [name, bytes] = [answer.name.toLowerCase(), [...new Uint8Array(await file.arrayBuffer())]];
  /** @type {[number, number] | null} */
  const size = isSheet ? [Number(answer.width), Number(answer.height)] : null;
  if (await edit(`Add ${file.name}`, () => [{ edit: "import", file: name + ending, bytes, size }])) show(name);
}

/**
 * @param {FileList | null | undefined} files
 * @returns {Promise<void>}
 */
async function bringAllIn(files) {
  for (const file of [...(files ?? [])]) await bringIn(file);
}

/**
 * @param {Artwork | undefined} chosen
 * @returns {unknown}
 */
function index(chosen) {
  const found = store.art.filter(({ name }) => isFound(name, state.search));
  const stop = found.find((it) => it.name === chosen?.name) ?? found[0];
  const entries = found.map(
    (sprite) =>
      html`<button
        type="button"
        aria-current=${sprite.name === chosen?.name}
        tabindex=${sprite === stop ? 0 : -1}
        @click=${() => show(sprite.name)}
      >
        ${thumbnail(sprite)}${sprite.name}
      </button>`,
  );
  const pick = async (/** @type {Event} */ { target }) => {
    const input = /** @type {HTMLInputElement} */ (target);
    await bringAllIn(input.files);
    input.value = "";
  };
  return html`<nav aria-label="The game's sprites">
    ${action("New sprite", () =>
      create(
        "A new sprite",
        freeName(
          "thing",
          allSprites().map((it) => it.name),
        ),
      ),
    )}
    ${action("Copy a sprite", async () => copy(spriteNamed(await chooseSprite("Choose one to start from"))))}
    ${action("Add a file", () => byId("art-file", HTMLInputElement).click())}
    <input id="art-file" type="file" accept=".png,.aseprite,.ase,.chr,.scr" multiple hidden @change=${pick} />
    ${searchBox("Search", state)}
    <div class="list" @keydown=${rove}>${entries}</div>
  </nav>`;
}

/**
 * @param {Artwork} sprite
 * @returns {unknown}
 */
function spriteView(sprite) {
  const { name, file, hasRows, drawing } = sprite;
  const { mirrors } = drawing.frames[easel.frame];
  const why = !hasRows
    ? html`<div class="bar note">
        <p>This comes from a drawing. Change that in its paint program, or draw on a copy.</p>
        ${action("Draw on a copy", () => copy(sprite))}
      </div>`
    : mirrors !== null
      ? html`<p class="note">This frame mirrors ${mirrors}, so draw on that one.</p>`
      : paperTools(sprite);
  return html`<div class="sheet">
      <div class="bar">
        <h2 class="grow">${name} <span class="quiet">in ${file}</span></h2>
        ${renameButton("sprite", name, (renamed) => (open.sprite = renamed))}
        ${action("Delete", () => edit(`Delete ${name}`, () => [{ edit: "erase", name }]), { name: `Delete ${name}` })}
      </div>
      ${why}${paperView(sprite)}${framesView(sprite)}
    </div>
    <div id="styles">${stylesView(sprite)}</div>`;
}

onRefresh("art", () => {
  const sprite = openSprite();
  const none = html`<p class="quiet">
    The game has no sprites of its own yet. Draw one, copy one of the stock sprites, or drop a PNG or an Aseprite file anywhere on
    this page.
  </p>`;
  render(html`${index(sprite)}${sprite ? spriteView(sprite) : none}`, panel);
  if (sprite) paintPaper(byId("paper", HTMLCanvasElement), sprite.drawing);
});
addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => {
  event.preventDefault();
  if (!event.dataTransfer?.types.includes(DRAGGED)) void bringAllIn(event.dataTransfer?.files);
});

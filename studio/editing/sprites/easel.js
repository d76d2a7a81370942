// The sprite that is open, and the changes to it that its file has yet to catch up with.

import { refresh } from "../../panels.js";
import { open } from "../places.js";
import { edit, store } from "../store.js";

/** @import { Artwork, Cel, Drawing } from "../../messages.d.ts" */

export const easel = { frame: 0, pen: "3", tool: "Pencil", isMaskByHand: false };
/** @type {{ name: string, drawing: Drawing } | null} */
let draft = null;

/** @returns {Artwork | undefined} */
export function openSprite() {
  const sprite = store.art.find((it) => it.name === open.sprite) ?? store.art.at(0);
  const shown = sprite && draft?.name === sprite.name ? { ...sprite, drawing: draft.drawing } : sprite;
  easel.frame = Math.min(easel.frame, (shown?.drawing.frames.length ?? 1) - 1);
  return shown;
}

/**
 * @param {Drawing} drawing
 * @param {Partial<Cel>} change
 * @returns {Drawing} with that change to the frame that is open
 */
export function withFrame(drawing, change) {
  return { ...drawing, frames: drawing.frames.with(easel.frame, { ...drawing.frames[easel.frame], ...change }) };
}

/**
 * Shows it, in the middle of a stroke.
 * @param {string} name
 * @param {Drawing} drawing
 * @returns {void}
 */
export function sketch(name, drawing) {
  draft = { name, drawing };
  refresh();
}

/**
 * @param {string} name
 * @param {Drawing} drawing
 * @returns {Promise<boolean>}
 */
export async function draw(name, drawing) {
  sketch(name, drawing);
  const isDrawn = await edit(`Draw ${name}`, () => [{ edit: "draw", name, drawing }]);
  if (draft?.drawing === drawing) draft = null;
  refresh();
  return isDrawn;
}

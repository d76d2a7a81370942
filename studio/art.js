// Sprites and scenery, which come as a digit for each pixel, as canvases.

import { make, pen } from "./dom.js";

/** @import { Colour, Sprite } from "./messages.d.ts" */

/** @typedef {[ink: Colour, shade: Colour, dark?: Colour, darkInk?: Colour]} Inks */

/** @type {Inks} */
export const PLAIN = [[255, 255, 255], [140, 140, 165]];

/**
 * @param {string} pixels
 * @param {number} width
 * @param {Inks} colours
 * @returns {HTMLCanvasElement}
 */
export function canvasOf(pixels, width, [ink, shade, dark = [0, 0, 0], darkInk]) {
  const canvas = make("canvas", "");
  [canvas.width, canvas.height] = [width, pixels.length / width];
  const image = new ImageData(canvas.width, canvas.height);
  const colours = [[0, 0, 0, 0], [...dark, 255], [...shade, 255], [...ink, 255], [...(darkInk ?? dark), 255]];
  for (let at = 0; at < pixels.length; at++) image.data.set(colours[Number(pixels[at])], 4 * at);
  pen(canvas).putImageData(image, 0, 0);
  return canvas;
}

/**
 * @param {Sprite} sprite
 * @param {number} frame
 * @returns {HTMLCanvasElement}
 */
export function frameOf(sprite, frame) {
  return canvasOf(sprite.frames[frame].pixels, sprite.width, sprite.colours ?? PLAIN);
}

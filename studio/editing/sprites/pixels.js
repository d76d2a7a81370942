// Changes to a frame, which is a digit for each pixel.

/** @import { Drawing } from "../../messages.d.ts" */

/** @typedef {[x: number, y: number]} Point */

export const [CLEAR, BLACK, SHADE, INK, DARK] = ["0", "1", "2", "3", "4"];

/**
 * @param {{ width: number, height: number }} size
 * @param {(x: number, y: number) => string | undefined} pixel
 * @returns {string}
 */
function build({ width, height }, pixel) {
  return Array.from({ length: width * height }, (_, at) => pixel(at % width, Math.floor(at / width)) ?? CLEAR).join("");
}

/**
 * @param {Drawing} drawing
 * @param {string} pixels
 * @returns {(x: number, y: number) => string | undefined}
 */
function reader({ width }, pixels) {
  return (x, y) => (x >= 0 && x < width ? pixels[y * width + x] : undefined);
}

/**
 * @param {Point} from
 * @param {Point} to
 * @returns {Point[]}
 */
export function line([x, y], [endX, endY]) {
  const steps = Math.max(Math.abs(endX - x), Math.abs(endY - y), 1);
  return Array.from({ length: steps + 1 }, (_, at) => [
    Math.round(x + ((endX - x) * at) / steps),
    Math.round(y + ((endY - y) * at) / steps),
  ]);
}

/**
 * @param {Point} from
 * @param {Point} to
 * @returns {Point[]}
 */
export function box(from, to) {
  /** @type {Point[]} */
  const corners = [
    [from[0], to[1]],
    [to[0], from[1]],
  ];
  return corners.flatMap((corner) => [...line(from, corner), ...line(corner, to)]);
}

/**
 * @param {Drawing} drawing
 * @param {string} pixels
 * @param {Point} start
 * @returns {Point[]} all that is joined to it, and alike
 */
export function region(drawing, pixels, start) {
  const get = reader(drawing, pixels);
  const found = new Map([[String(start), start]]);
  for (const [x, y] of found.values()) {
    for (const next of /** @type {Point[]} */ ([
      [x - 1, y],
      [x + 1, y],
      [x, y - 1],
      [x, y + 1],
    ])) {
      if (get(...next) === get(...start) && get(...next)) found.set(String(next), next);
    }
  }
  return [...found.values()];
}

/**
 * @param {Drawing} drawing
 * @param {string} pixels
 * @param {Point[]} points
 * @param {string} digit
 * @returns {string}
 */
export function painted(drawing, pixels, points, digit) {
  const [get, places] = [reader(drawing, pixels), new Set(points.map(String))];
  return build(drawing, (x, y) => (places.has(`${x},${y}`) ? digit : get(x, y)));
}

/**
 * @param {Drawing} drawing
 * @param {string} pixels
 * @param {(x: number, y: number) => Point} source where each pixel comes from
 * @returns {string}
 */
export function mapped(drawing, pixels, source) {
  const get = reader(drawing, pixels);
  return build(drawing, (x, y) => get(...source(x, y)));
}

/**
 * The middle of its base stays where it is.
 * @param {Drawing} drawing
 * @param {number} width
 * @param {number} height
 * @returns {Drawing}
 */
export function resized(drawing, width, height) {
  const frames = drawing.frames.map((cel) => {
    const get = reader(drawing, cel.pixels);
    return {
      ...cel,
      pixels: build({ width, height }, (x, y) => get(x + (drawing.width - width) / 2, y + drawing.height - height)),
    };
  });
  return { ...drawing, width, height, frames };
}

/**
 * @param {number} width
 * @param {number} height
 * @returns {Drawing}
 */
export function blank(width, height) {
  const frames = [{ name: "", mirrors: null, pixels: CLEAR.repeat(width * height), hasOwnMask: false }];
  return { width, height, frames, animation: null, colours: null };
}

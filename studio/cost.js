// The Cost panel: the memory in use, and the sprites with their masks.

import { frameOf } from "./art.js";
import { byId, make } from "./dom.js";

/** @import { Account, Game, Machine, Sprite } from "./messages.d.ts" */

/** @type {Record<string, string>} */
const KINDS = {
  engine: "#596080", variables: "#8189ab", minds: "#b792ff", objects: "#ffe08a", rooms: "#6fd3e8",
  sprites: "#7fd99a", texts: "#f4a96b", pictures: "#f08fc0", sounds: "#ff9186",
};
const SCALE = 3;

/**
 * @param {number} number
 * @returns {string}
 */
function written(number) {
  return number.toLocaleString("en");
}

/**
 * @param {string} kind
 * @returns {HTMLElement}
 */
function swatch(kind) {
  const patch = make("i", "");
  patch.style.background = KINDS[kind];
  return patch;
}

/**
 * @param {Machine} machine
 * @param {Account} account
 * @returns {HTMLElement}
 */
function describeAccount(machine, { memory, size, used, free, items }) {
  const parts = Object.keys(KINDS).map((kind) => {
    const bytes = items.filter((item) => item.kind === kind).reduce((sum, item) => sum + item.bytes, 0);
    const part = swatch(kind);
    [part.style.width, part.title] = [`${(100 * bytes) / size}%`, `${kind}: ${written(bytes)} bytes`];
    return part;
  });
  const rows = items.map(({ kind, name, bytes }) =>
    make("tr", "", make("td", "quiet", kind), make("td", "", name), make("td", "figure", written(bytes))));
  const figures = make("span", "figure", `${written(used)} used, ${written(free)} free`);
  const summary = make("summary", "", `${machine.label}: ${memory}`, figures, make("span", "gauge", ...parts));
  return make("details", "", summary, make("table", "", ...rows));
}

/**
 * @param {Game} game
 * @param {Sprite} sprite
 * @returns {HTMLElement}
 */
function describeSprite(game, sprite) {
  const frames = sprite.frames.map(({ name }, at) => {
    const canvas = frameOf(sprite, at);
    [canvas.style.width, canvas.title] = [`${SCALE * sprite.width}px`, name];
    return canvas;
  });
  const costs = game.machines.map(({ label, memory }) => {
    const items = memory.flatMap((account) => account.items).filter((it) => it.kind === "sprites" && it.name === sprite.name);
    return `${label}: ${written(items.reduce((sum, item) => sum + item.bytes, 0))} bytes`;
  });
  const caption = make("figcaption", "", sprite.name, make("span", "quiet", ` ${sprite.width}×${sprite.height}`));
  caption.title = costs.join("\n");
  return make("figure", "", caption, ...frames);
}

/**
 * @param {Game} game
 * @returns {void}
 */
export function showCost(game) {
  const key = make("div", "bar key", ...Object.keys(KINDS).map((kind) => make("span", "", swatch(kind), kind)));
  const accounts = game.machines.flatMap((machine) => machine.memory.map((it) => describeAccount(machine, it)));
  byId("memory", HTMLElement).replaceChildren(key, ...accounts);
  byId("sprites", HTMLElement).replaceChildren(...game.sprites.map((sprite) => describeSprite(game, sprite)));
}

// The Map and Plot panels, whose pictures are the prover's own.

import { send } from "./connection.js";
import { byId, make } from "./dom.js";

/** @import { Game, Plot, Proof } from "./messages.d.ts" */

/** The page has the title already. */
const TITLE_HEIGHT = 28;
/** The least zoom that it chooses for itself. */
const LEGIBLE = 0.7;
const VERDICTS = {
  safe: ["Safe", "It can be won from wherever the player can get to."],
  dead_end: ["Dead end", "It can be won, but it can also be lost."],
  unwinnable: ["Unwinnable", "It cannot be won."],
  unknown: ["Unproved", "The proof could not decide."],
};

class Diagram {
  /**
   * @param {string} name
   * @param {string} mark the class of the cards that are lit
   */
  constructor(name, mark) {
    this.name = name;
    this.mark = mark;
    this.holder = byId(`${name}-picture`, HTMLElement);
    this.zoom = byId(`${name}-zoom`, HTMLInputElement);
    /** @type {Set<string>} */
    this.lit = new Set();
    this.size = [0, 0];
    this.isZoomed = false;
    this.zoom.addEventListener("input", () => {
      this.isZoomed = true;
      this.resize();
      this.centre();
    });
  }

  /** The first few cards are the key. @returns {[string, SVGGElement][]} */
  cards() {
    const all = [...this.holder.querySelectorAll("g")];
    const cards = all.filter((card) => Number(card.querySelector("rect")?.getAttribute("y")) > 2 * TITLE_HEIGHT);
    return cards.map((card) => [card.dataset.name ?? "", card]);
  }

  /**
   * @param {string} text
   * @returns {void}
   */
  draw(text) {
    const svg = new DOMParser().parseFromString(text, "image/svg+xml").documentElement;
    const [width, height] = ["width", "height"].map((name) => Number(svg.getAttribute(name)));
    this.size = [width, height - TITLE_HEIGHT];
    svg.setAttribute("viewBox", `0 ${TITLE_HEIGHT} ${this.size.join(" ")}`);
    svg.querySelector("style")?.remove();
    // A marker is not drawn while the panel that holds it is hidden, so each has its own.
    svg.querySelector("marker")?.setAttribute("id", `${this.name}-tip`);
    this.holder.style.setProperty("--tip", `url(#${this.name}-tip)`);
    this.holder.replaceChildren(svg);
    this.resize();
    this.light(this.lit);
  }

  /** @returns {void} */
  resize() {
    const fitting = Math.floor((20 * this.holder.clientWidth) / this.size[0]) / 20;
    if (!this.isZoomed && fitting > 0) this.zoom.valueAsNumber = Math.max(LEGIBLE, fitting);
    ["width", "height"].forEach((name, at) => {
      this.holder.firstElementChild?.setAttribute(name, String(this.size[at] * this.zoom.valueAsNumber));
    });
  }

  /** On the last card that is lit and is no mere aside, or else the first. @returns {void} */
  centre() {
    const cards = this.cards().filter(([, card]) => !card.classList.contains("aside"));
    const card = cards.findLast(([name]) => this.lit.has(name)) ?? cards.at(0);
    card?.[1].scrollIntoView({ block: "center", inline: "center" });
  }

  /**
   * @param {Set<string>} names
   * @returns {void}
   */
  light(names) {
    this.lit = names;
    for (const [name, card] of this.cards()) card.classList.toggle(this.mark, names.has(name));
  }
}

const [map, chart] = [new Diagram("map", "here"), new Diagram("chart", "done")];
const rooms = byId("rooms", HTMLSelectElement);

/**
 * @param {"map" | "chart"} which
 * @param {string} svg
 * @returns {void}
 */
export function showDiagram(which, svg) {
  if (which === "chart") return chart.draw(svg);
  map.draw(svg);
  for (const [name, card] of map.cards()) {
    card.setAttribute("role", "button");
    card.addEventListener("click", () => send({ do: "jump", name }));
  }
}

/**
 * @param {Game} game
 * @returns {void}
 */
export function listRooms(game) {
  rooms.replaceChildren(...[...game.rooms].sort().map((name) => make("option", "", name)));
}

/** A hidden panel has no size, so this waits until one is opened. @returns {void} */
export function fitDiagrams() {
  for (const diagram of [map, chart]) {
    diagram.resize();
    diagram.centre();
  }
}

/**
 * @param {string} name
 * @returns {void}
 */
export function markRoom(name) {
  const isNew = !map.lit.has(name);
  map.light(new Set([name]));
  rooms.value = name;
  if (isNew) map.centre();
}

/**
 * @param {Plot} plot
 * @returns {void}
 */
export function lightChart(plot) {
  chart.light(new Set(plot.reached.map(([object, state]) => `${object} → ${state}`)));
}

/**
 * @param {Proof} proof
 * @returns {void}
 */
export function showProof({ verdict, complaint, assumptions }) {
  const [name, meaning] = verdict ? VERDICTS[verdict] : ["Proving", "The proof is being made."];
  const tone = verdict === "safe" ? "good" : verdict && verdict !== "unknown" ? "bad" : "quiet";
  Object.assign(byId("verdict", HTMLButtonElement), { hidden: false, textContent: name, className: `badge ${tone}` });
  const assumed = assumptions.length > 0 ? ` Its win assumes that ${assumptions.join("; ")}.` : "";
  byId("proof", HTMLElement).replaceChildren(make("b", tone, `${name}. `), meaning, make("span", "quiet", assumed));
  Object.assign(byId("complaint", HTMLElement), { hidden: complaint === null, textContent: complaint });
  byId("play-win", HTMLButtonElement).hidden = verdict === null || verdict === "unwinnable";
  byId("play-dead-end", HTMLButtonElement).hidden = verdict !== "dead_end";
}

byId("jump", HTMLButtonElement).addEventListener("click", () => send({ do: "jump", name: rooms.value }));
byId("play-win", HTMLButtonElement).addEventListener("click", () => send({ do: "prove", name: "win" }));
byId("play-dead-end", HTMLButtonElement).addEventListener("click", () => send({ do: "prove", name: "dead_end" }));

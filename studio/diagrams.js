// The map and the chart, which are the prover's own pictures, and its verdict.

import { send } from "./connection.js";
import { byId, make, refill } from "./dom.js";

/** @import { Plot, Proof } from "./messages.d.ts" */

/** The page has the title already. */
const TITLE_HEIGHT = 28;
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
    this.zoom.addEventListener("input", () => {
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
    const { scrollLeft, scrollTop, firstChild } = this.holder;
    this.holder.replaceChildren(svg);
    this.resize();
    this.holder.scrollTo(scrollLeft, scrollTop);
    this.light(this.lit);
    if (!firstChild) this.centre();
  }

  /** @returns {void} */
  resize() {
    ["width", "height"].forEach((name, at) => {
      this.holder.firstElementChild?.setAttribute(name, String(this.size[at] * this.zoom.valueAsNumber));
    });
  }

  /** On the card that was lit last and is no mere aside, or else the first. @returns {void} */
  centre() {
    const cards = new Map(this.cards().filter(([, card]) => !card.classList.contains("aside")));
    const card = cards.get([...this.lit].findLast((name) => cards.has(name)) ?? "") ?? [...cards.values()].at(0);
    if (!card) return;
    const [box, frame] = [card, this.holder].map((it) => it.getBoundingClientRect());
    this.holder.scrollBy(box.x + box.width / 2 - frame.x - frame.width / 2, box.y + box.height / 2 - frame.y - frame.height / 2);
  }

  /**
   * @param {Set<string>} names
   * @returns {void}
   */
  light(names) {
    const latest = [...this.lit].at(-1);
    this.lit = names;
    for (const [name, card] of this.cards()) card.classList.toggle(this.mark, names.has(name));
    if ([...names].at(-1) !== latest) this.centre();
  }
}

export const [map, chart] = [new Diagram("map", "here"), new Diagram("chart", "done")];

/**
 * @param {Plot} plot
 * @returns {void}
 */
export function lightChart({ reached, recent }) {
  const latest = recent.map(({ object, to }) => `${object} → ${to}`).reverse();
  const earlier = reached.map(([object, state]) => `${object} → ${state}`).filter((name) => !latest.includes(name));
  chart.light(new Set([...earlier, ...latest.filter((name, at) => latest.lastIndexOf(name) === at)]));
}

/**
 * @param {string} text with names between backticks
 * @returns {(Node | string)[]}
 */
function withNames(text) {
  return text.split("`").map((part, at) => (at % 2 === 1 ? make("code", "", part) : part));
}

/**
 * @param {Proof | undefined} proof
 * @param {boolean} isBuilt whether the files as they are now have been built
 * @returns {void}
 */
export function showProof(proof, isBuilt) {
  const { verdict = null, complaint = null, assumptions = [] } = (isBuilt && proof) || {};
  const waiting = isBuilt ? ["Proving", "The proof is being made."] : ["No proof", "It is made once the game builds."];
  const [name, meaning] = verdict ? VERDICTS[verdict] : waiting;
  const tone = verdict === "safe" ? "good" : verdict && verdict !== "unknown" ? "bad" : "quiet";
  Object.assign(byId("verdict", HTMLButtonElement), { hidden: !isBuilt, textContent: name, className: `badge ${tone}` });
  byId("proof", HTMLElement).replaceChildren(make("b", tone, `${name}. `), meaning);
  byId("assumptions", HTMLDetailsElement).hidden = assumptions.length === 0;
  byId("assumed-count", HTMLElement).textContent = assumptions.length === 1 ? "one thing" : `${assumptions.length} things`;
  refill(byId("assumed", HTMLElement), assumptions.map((text) => make("li", "", ...withNames(text))));
  Object.assign(byId("complaint", HTMLElement), { hidden: complaint === null, textContent: complaint });
  byId("play-win", HTMLButtonElement).hidden = verdict === null || verdict === "unwinnable";
  byId("play-dead-end", HTMLButtonElement).hidden = verdict !== "dead_end";
}

byId("play-win", HTMLButtonElement).addEventListener("click", () => send({ do: "prove", name: "win" }));
byId("play-dead-end", HTMLButtonElement).addEventListener("click", () => send({ do: "prove", name: "dead_end" }));

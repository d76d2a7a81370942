// The row of tabs that chooses a panel.

import { byId } from "./dom.js";

const NARROW = ["live", "keep"];
/** @type {Record<string, number | undefined>} */
const MOVES = { ArrowLeft: -1, ArrowRight: 1 };

const tabs = [...byId("tabs", HTMLElement).querySelectorAll("button")];
const names = tabs.map((tab) => tab.getAttribute("aria-controls") ?? "");

/** @type {Map<string, () => void>} */
const painters = new Map();
let chosen = "";

/** Brings the open panel up to date. @returns {void} */
export function refresh() {
  painters.get(chosen)?.();
}

/**
 * @param {string} name
 * @param {() => void} paint is called only while the panel is open
 * @returns {void}
 */
export function onRefresh(name, paint) {
  painters.set(name, paint);
}

/**
 * @param {string} name
 * @returns {boolean}
 */
export function isOpen(name) {
  return chosen === name;
}

/**
 * @param {string} name
 * @returns {void}
 */
export function openPanel(name) {
  chosen = name;
  names.forEach((name, at) => {
    [tabs[at].ariaSelected, tabs[at].tabIndex] = [String(name === chosen), name === chosen ? 0 : -1];
    byId(name, HTMLElement).hidden = name !== chosen;
  });
  document.querySelector("main")?.classList.toggle("wide", !NARROW.includes(chosen));
  refresh();
  byId(name, HTMLElement).dispatchEvent(new Event("open"));
}

tabs.forEach((tab, at) => {
  tab.addEventListener("click", () => openPanel(names[at]));
  tab.addEventListener("keydown", ({ key }) => {
    const next = (at + (MOVES[key] ?? 0) + tabs.length) % tabs.length;
    if (next === at) return;
    tabs[next].focus();
    openPanel(names[next]);
  });
});
openPanel(names[0]);

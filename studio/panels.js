// The row of tabs that chooses a panel.

import { byId } from "./dom.js";

const WIDE = ["room", "map", "plot", "cost"];
/** @type {Record<string, number | undefined>} */
const MOVES = { ArrowLeft: -1, ArrowRight: 1 };

const tabs = [...byId("tabs", HTMLElement).querySelectorAll("button")];
const names = tabs.map((tab) => tab.getAttribute("aria-controls") ?? "");

/**
 * @param {() => void} opened
 * @returns {(name: string) => void} what opens one
 */
export function setUpPanels(opened) {
  const open = (/** @type {string} */ chosen) => {
    names.forEach((name, at) => {
      [tabs[at].ariaSelected, tabs[at].tabIndex] = [String(name === chosen), name === chosen ? 0 : -1];
      byId(name, HTMLElement).hidden = name !== chosen;
    });
    document.querySelector("main")?.classList.toggle("wide", WIDE.includes(chosen));
    opened();
  };
  tabs.forEach((tab, at) => {
    tab.addEventListener("click", () => open(names[at]));
    tab.addEventListener("keydown", ({ key }) => {
      const next = (at + (MOVES[key] ?? 0) + tabs.length) % tabs.length;
      if (next === at) return;
      tabs[next].focus();
      open(names[next]);
    });
  });
  open(names[0]);
  return open;
}

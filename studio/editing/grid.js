// A table's rows, as fields. A fault is shown at its cell.

import { html, nothing } from "../vendor/lit-html.js";
import { action, textBox, tickBox } from "./fields.js";
import { lower, rowsOf, spriteNamed } from "./model.js";
import { chooseSprite, thumbnail } from "./palette.js";
import { reveal } from "./places.js";
import { edit, store } from "./store.js";

/** @import { Table } from "../messages.d.ts" */

/** @type {Record<string, string | undefined>} */
const HELP = {
  graphic: "Its sprite. With none, it is invisible",
  text: "Shown on the scroll as it steps into this state, or is taken or used",
  movement: "How it moves",
  event: "What it emits, to whatever is near",
  trigger: "The event that moves it on, or `after` and a number of ticks",
  if: "What else must be true",
  next: "The state that it steps to. If empty, the next one down",
  do: "What else happens, with ; between",
  take: "It can be carried",
  push: "It is shoved along the floor",
  gravity: "It falls",
  solid: "It blocks the way",
  roomwide: "Its event is heard in the whole room",
  worldwide: "Its event is heard in every room",
  win: "Stepping into this state wins the game",
  light: "It lights a dark room",
  stack: "It rests on other things",
  dead_end: "Losing the game by it is meant",
  cart: "It couples with other carts",
  chained: "Its room's chain holds it",
};

/**
 * @param {Table} table
 * @param {number} row
 * @param {string} column
 * @param {string} text
 * @returns {Promise<boolean>}
 */
export function setCell({ name }, row, column, text) {
  return edit(`Change ${column}`, () => [{ edit: "cell", table: name, row, column, text }]);
}

/**
 * @param {Table} table
 * @param {number} row
 * @returns {typeof store.diagnostics}
 */
function faultsOf({ name }, row) {
  return store.diagnostics.filter(({ cell }) => cell?.[0] === name && cell[1] === row);
}

/**
 * @param {Table} table
 * @param {number} row
 * @param {string} text
 * @param {boolean} isWrong
 * @returns {unknown}
 */
function flagsMenu(table, row, text, isWrong) {
  const wordsOf = (/** @type {string} */ cell) => cell.split(/[\s,]+/).filter(Boolean);
  const has = wordsOf(lower(text));
  const toggle = (/** @type {string} */ flag, /** @type {boolean} */ isOn) =>
    edit("Change flags", () => {
      const words = [...wordsOf(rowsOf(table.name)[row].flags).filter((it) => lower(it) !== flag), ...(isOn ? [flag] : [])];
      return [{ edit: "cell", table: table.name, row, column: "flags", text: words.join(" ") }];
    });
  const leave = (/** @type {FocusEvent} */ { currentTarget, relatedTarget }) => {
    const menu = /** @type {HTMLDetailsElement} */ (currentTarget);
    menu.open &&= menu.contains(/** @type {Node | null} */ (relatedTarget));
  };
  const boxes = [...new Set([...store.catalogue.flags, ...has])].map(
    (flag) =>
      html`<div>${tickBox(flag, has.includes(flag), (isOn) => toggle(flag, isOn))}<span class="quiet">${HELP[flag]}</span></div>`,
  );
  return html`<details class="cell flags" @focusout=${leave}>
    <summary aria-invalid=${isWrong}><span>flags</span> ${text}</summary>
    <div tabindex="-1">${boxes}</div>
  </details>`;
}

/**
 * @param {Table} table
 * @param {number} row
 * @param {string} column
 * @param {{ hint?: string, change?: (text: string) => unknown }} [options]
 * @returns {unknown}
 */
export function cell(table, row, column, { hint, change = (text) => setCell(table, row, column, text) } = {}) {
  const [at, isFixed] = [table.header.indexOf(column), table.sheet !== null];
  const text = table.rows[row][at] ?? "";
  const isWrong = faultsOf(table, row).some((it) => it.cell?.[2] === at);
  if (column === "flags" && table.name === "objects" && !isFixed) return flagsMenu(table, row, text, isWrong);
  const pick = async () => {
    const chosen = await chooseSprite("Choose the sprite", { none: "Invisible" });
    if (chosen !== null) change(chosen);
  };
  const trace = () => reveal("objects", { event: lower(text) });
  const isEvent = ["event", "trigger"].includes(column) && text !== "" && !/^after\b/i.test(text);
  return html`<span class="cell ${column}">
    <label title=${HELP[column] ?? nothing}
      ><span>${column}</span> ${textBox(text, change, { list: `offer-${column}`, hint, isWrong, isFixed })}</label
    >
    ${
      column === "graphic"
        ? html`<button type="button" aria-label="Choose the sprite" ?disabled=${isFixed} @click=${pick}>
            ${thumbnail(spriteNamed(text))}
          </button>`
        : nothing
    }
    ${isEvent ? action("⇄", trace, { name: `Who emits and hears ${text}` }) : nothing}</span
  >`;
}

/**
 * @param {Table} table
 * @param {number} row
 * @returns {unknown}
 */
export function faults(table, row) {
  return faultsOf(table, row).map(({ severity, message, help }) => {
    const advice = html`<span class="quiet">${help.map((it) => ` · ${it}`)}</span>`;
    return html`<p class=${severity === "error" ? "bad" : "accent"}>${message} ${advice}</p>`;
  });
}

/**
 * @param {Record<string, string[]>} suggestions
 * @returns {unknown}
 */
export function offers(suggestions) {
  return Object.entries(suggestions).map(
    ([column, words]) =>
      html`<datalist id="offer-${column}">${words.map((word) => html`<option value=${word}></option>`)}</datalist>`,
  );
}

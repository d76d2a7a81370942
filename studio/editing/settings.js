// The Game panel: what game.toml says.

import { byId } from "../dom.js";
import { onRefresh } from "../panels.js";
import { html, render } from "../vendor/lit-html.js";
import { set } from "./changes.js";
import { action, askName, choice, field, numberBox, renameButton, setter, textBox, tickBox } from "./fields.js";
import { freeName, GAME, settings } from "./model.js";
import { spriteButton } from "./palette.js";
import { edit, Refusal, store } from "./store.js";

/**
 * @param {"counters" | "endings"} table
 * @param {string} label
 * @param {string} suggestion
 * @param {object} value
 * @returns {unknown}
 */
function addButton(table, label, suggestion, value) {
  const taken = () => Object.keys(settings()[table] ?? {});
  return action(label, async () => {
    const name = (await askName(label, freeName(suggestion, taken())))?.name.toLowerCase();
    if (!name) return;
    await edit(`Add ${name}`, () => {
      if (taken().includes(name)) throw new Refusal(`The name ${name} is in use already.`);
      return [set(GAME, [table, name], value)];
    });
  });
}

/**
 * @param {string} table
 * @param {string} name
 * @returns {unknown}
 */
function deleteButton(table, name) {
  return action("Delete", () => edit(`Delete ${name}`, () => [set(GAME, [table, name], null)]), { name: `Delete ${name}` });
}

/** @returns {unknown} */
function view() {
  const { title, theme, reach, pause, save, map, choose_controls, spectrum, player = {}, counters = {}, endings = {} } =
    settings();
  const at = (/** @type {string} */ key, /** @type {unknown} */ usual = undefined) => setter(GAME, key.split("."), usual);
  const models = /** @type {[string, string][]} */ ([
    ["", "48K if it fits"],
    ["48", "48K"],
    ["128", "128K"],
  ]);
  return html` <h2>The game</h2>
    <div class="bar">
      <span class="grow">${field("Title", textBox(title, at("title")))}</span>
      ${field(
        "Spectrum",
        choice(String(spectrum ?? ""), models, (it) => at("spectrum", 0)(Number(it))),
      )}
      ${field("Theme", choice(theme ?? "plain", store.project.themes, at("theme", "plain")), "For rooms that choose none")}
      ${field("Reach", numberBox(reach ?? 16, [1, 255], at("reach")), "How far an event is heard, in pixels")}
    </div>
    <div class="bar">
      ${tickBox("Start pauses the game", pause, at("pause", false))}${tickBox("Saved games", save, at("save", false))}
      ${tickBox("A map in the menu", map, at("map", false))}
      ${tickBox("The player can choose the keys", choose_controls, at("choose_controls", false))}
    </div>
    <h2>The player <span class="quiet">starts in ${player.room}. Drag the start in the Room panel.</span></h2>
    <div class="bar">
      ${spriteButton("Sprite", player.sprite, at("player.sprite"))}
      ${tickBox("Walks", player.walks, at("player.walks", false), "Otherwise the player floats")}
      ${field("Can carry", numberBox(player.carry ?? 2, [1, 8], at("player.carry")))}
      ${field("Energy", numberBox(player.energy ?? 100, [1, 255], at("player.energy")), "It matters once something does harm")}
    </div>
    <h2>
      Counters <span class="quiet">are numbers that <code>if</code>, <code>do</code> and Yarn can use</span>
    </h2>
    ${Object.entries(counters).map(
      ([name, { max = 255, start = 0, show }]) =>
        html`<div class="bar" role="group" aria-label=${name}>
          <b class="name">${name}</b>
          ${field("Most", numberBox(max, [1, 255], at(`counters.${name}.max`)))}
          ${field("At first", numberBox(start, [0, max], at(`counters.${name}.start`, 0)))}
          ${spriteButton("Icon", show, at(`counters.${name}.show`, ""), { none: "not shown" })}
          ${renameButton("counter", name)}${deleteButton("counters", name)}
        </div>`,
    )}
    <div class="bar">${addButton("counters", "New counter", "coins", { max: 99 })}</div>
    <h2>
      Endings <span class="quiet">are reached by <code>end NAME</code>. The flag <code>win</code> needs none</span>
    </h2>
    ${Object.entries(endings).map(
      ([name, { text, win = true }]) =>
        html`<div class="bar" role="group" aria-label=${name}>
          <b class="name">${name}</b
          ><span class="grow">${field("Text", textBox(text, at(`endings.${name}.text`)))}</span>
          ${tickBox("It wins", win, at(`endings.${name}.win`, true))}${deleteButton("endings", name)}
        </div>`,
    )}
    <div class="bar">${addButton("endings", "New ending", "ending", { text: "The end." })}</div>`;
}

onRefresh("settings", () => {
  const fault = html`<p>${GAME} cannot be shown until its syntax is mended.</p>`;
  render(store.project.trees[GAME] ? view() : fault, byId("settings", HTMLElement));
});

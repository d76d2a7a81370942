// Who emits each event and who hears it, and the words that a cell can be offered.

import { html, nothing } from "../vendor/lit-html.js";
import { action, renameButton } from "./fields.js";
import { allSprites, lower, nodes, objectNames, PLAYER_EVENTS, rooms, rowsOf, settings, things } from "./model.js";
import { open, reveal } from "./places.js";
import { store } from "./store.js";

/** @typedef {{ event: string, isHeard: boolean, label: string, show: () => void }} Wire */

/** @returns {Wire[]} */
export function wires() {
  const ofStates = things().flatMap(({ name, rows }) => {
    let state = "";
    return rows.flatMap((row) => {
      if (lower(row.state) !== "or") state = row.state;
      const [label, show] = [`${name}, when ${state}`, () => reveal("objects", { table: "objects", object: name })];
      return [row.event, row.trigger].map((event, at) => ({ event: lower(event), isHeard: at === 1, label, show }));
    });
  });
  const ofSpells = rowsOf("spells").map(({ spell, event }) => ({
    event: lower(event),
    isHeard: false,
    label: `the spell ${spell}`,
    show: () => reveal("objects", { table: "spells" }),
  }));
  const ofTalk = store.project.talk.flatMap(([talk, text]) =>
    text
      .split("\n")
      .map((line, at) => ({
        event: lower(/<<\s*emit\s+"?(\w+)/i.exec(line)?.[1]),
        isHeard: false,
        label: `${talk}, line ${at + 1}`,
        show: () => reveal("talk", { talk, line: at + 1 }),
      })),
  );
  return [...ofStates, ...ofSpells, ...ofTalk].filter(({ event }) => event && !/^after\b/.test(event));
}

/** Those of the game's own. @returns {string[]} */
export function events() {
  return [...new Set(wires().map((it) => it.event))].filter((it) => !isBuiltIn(it)).sort();
}

/**
 * @param {string} event
 * @returns {boolean}
 */
function isBuiltIn(event) {
  return PLAYER_EVENTS.includes(event) || store.catalogue.events.includes(event);
}

/**
 * @param {string} event
 * @returns {unknown}
 */
export function wiringView(event) {
  const own = wires().filter((it) => it.event === event);
  const side = (/** @type {string} */ title, /** @type {boolean} */ isHeard, /** @type {string} */ none) => {
    const found = own.filter((it) => it.isHeard === isHeard).map((it) => action(it.label, it.show));
    return html`<div class="bar" role="group" aria-label=${title}>
      <span class="name quiet">${title}</span>${found.length > 0 ? found : none}
    </div>`;
  };
  const maker = PLAYER_EVENTS.includes(event) ? "the player" : isBuiltIn(event) ? "the engine" : "nothing";
  return html`<section id="wiring" aria-label="The event ${event}">
    <div class="bar">
      <h2 class="grow">The event <span class="accent">${event}</span></h2>
      ${isBuiltIn(event) ? nothing : renameButton("event", event, (name) => (open.event = name))}
      ${action("×", () => reveal("objects", { event: "" }), { name: "Close the event" })}
    </div>
    ${side("Emitted by", false, maker)}${side("Heard by", true, "nothing")}
  </section>`;
}

/** Flags are made by being set. @returns {string[]} */
function flags() {
  const texts = [...rowsOf("objects").map((row) => row.do), ...store.project.talk.map((it) => it[1])];
  return [...new Set([...texts.join("\n").matchAll(/(\w+)\s*(?:=|\bto\b)\s*(?:true|false)\b/gi)].map((it) => lower(it[1])))];
}

/**
 * @param {string[]} states those of the object that is open
 * @returns {Record<string, string[]>} for each column that has any
 */
export function suggestions(states) {
  const { counters = {}, endings = {} } = settings();
  const [all, spells, numbers] = [things(), rowsOf("spells").map((row) => row.spell), Object.keys(counters)];
  const portable = all.filter(({ rows }) => rows.some((row) => /\btake\b/i.test(row.flags))).map((it) => it.name);
  const each = (/** @type {string[]} */ names, /** @type {string} */ form) => names.map((name) => form.replace("_", name));
  return {
    graphic: allSprites().map((it) => it.name),
    movement: [...store.project.minds, ...rowsOf("creatures").map((row) => row.kind)],
    event: events(),
    trigger: [...PLAYER_EVENTS, ...events(), "after 25", ...store.catalogue.events],
    next: states,
    if: [
      ...each(portable, "carrying _"),
      ...flags(),
      ...each(flags(), "not _"),
      ...each(numbers, "_ >= 1"),
      ...each(spells, "knows _"),
      ...all.flatMap(({ name, rows }) => rows.filter((row) => lower(row.state) !== "or").map((row) => `${name} is ${row.state}`)),
      ...each([...rooms().keys()], "in _"),
    ],
    do: [
      ...each(
        nodes().map((it) => it.name),
        "talk _",
      ),
      ...each(numbers, "_ += 1"),
      ...each(flags(), "_ = true"),
      ...each(portable, "give _"),
      ...each(Object.keys(endings), "end _"),
      ...each([...rooms().keys()], "go _ 64 24"),
    ],
    shoots: spells,
    teaches: spells,
    core: objectNames(),
    mind: store.project.minds,
  };
}

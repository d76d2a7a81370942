// The Live panel: the objects that can hear and be heard, and the steps that they have taken.

import { byId, make, refill } from "./dom.js";

/** @import { Game, Mind, Plot } from "./messages.d.ts" */
/** @import { Moment } from "./moment.d.ts" */

const heading = byId("here", HTMLElement);

/**
 * @param {Mind} mind
 * @returns {string}
 */
function describeMind({ mood, orders, sees, node, fear, morale }) {
  const doing = [sees && "sees its foe", node !== null && "searching", ...orders];
  return [mood, ...doing.filter(Boolean), `fear ${fear} of ${morale}`].join(", ");
}

/**
 * @param {Game} game
 * @param {{ object: number, state: number, mind?: Mind | null }} thing
 * @param {string} where
 * @returns {HTMLElement}
 */
function describeThing(game, { object, state, mind }, where) {
  const { name, file, states } = game.objects[object];
  const now = states[state];
  const wiring = [
    now.event && make("span", "accent", `emits ${now.event}${now.range === "local" ? "" : ` (${now.range})`} `),
    now.triggers.length > 0 ? make("span", "quiet", `trigger: ${now.triggers.join(" or ")}`) : null,
  ];
  const item = make("li", "",
    make("span", "", make("b", "", name), ` ${now.name} `, make("span", "quiet", where)),
    make("span", "", ...wiring),
    now.movement && make("span", "quiet", mind ? `${now.movement}: ${describeMind(mind)}` : now.movement),
    now.text && make("span", "text", now.text));
  item.title = `${file}, ${file.endsWith(".csv") ? "line" : "row"} ${now.line}`;
  return item;
}

/**
 * @param {string} title
 * @param {[string, number | boolean][]} values
 * @returns {HTMLElement[]}
 */
function describeValues(title, values) {
  const text = values.map(([name, value]) => `${name} = ${value}`).join(", ");
  return text ? [make("li", "", make("b", "", title), make("span", "accent", text))] : [];
}

/**
 * @param {Moment | null} moment
 * @returns {void}
 */
export function showThings(moment) {
  if (!moment) {
    heading.textContent = "On the title or the ending";
    return refill(byId("things", HTMLElement), []);
  }
  const { game, scene } = moment;
  const facts = [scene.energy !== null && `energy ${scene.energy}`, scene.roomFear > 0 && `fear ${scene.roomFear}`];
  const place = scene.isInTunnel ? "the way between rooms" : game.rooms[scene.room];
  heading.textContent = [`In ${place}`, ...facts.filter(Boolean)].join(" · ");
  const near = scene.things.filter((thing) => !game.objects[thing.object].isScenery);
  refill(byId("things", HTMLElement), [
    ...describeValues("counters", scene.counters),
    ...describeValues("flags", scene.flags),
    ...near.map((thing) => describeThing(game, thing, thing.isCarried ? "carried" : "")),
    ...scene.far.map((thing) => describeThing(game, thing, "elsewhere")),
  ]);
}

/**
 * @param {Plot} plot
 * @returns {void}
 */
export function showSteps(plot) {
  const items = plot.recent.map(({ tick, object, from, to, trigger }) =>
    make("li", "",
      make("span", "figure", tick === null ? "" : String(tick)),
      make("span", "", make("b", "", object), ` ${from} → ${to} `, trigger && make("span", "accent", trigger))));
  refill(byId("steps", HTMLElement), items);
}

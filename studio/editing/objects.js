// The Objects panel: each object's states, and the game's other tables.

import { byId } from "../dom.js";
import { onRefresh, refresh } from "../panels.js";
import { html, nothing, render } from "../vendor/lit-html.js";
import { addRow, removeObject } from "./changes.js";
import { action, askName, choice, field, isFound, rename, renameButton, searchBox } from "./fields.js";
import { cell, faults, offers, setCell } from "./grid.js";
import { copiedByRegions, freeName, lookOf, lower, placings, rowsOf, tableNamed, things } from "./model.js";
import { rove, thumbnail } from "./palette.js";
import { chooseRoom, open, reveal } from "./places.js";
import { edit, store } from "./store.js";
import { events, suggestions, wiringView } from "./wiring.js";

/** @import { Edit, Table } from "../messages.d.ts" */
/** @import { Thing } from "./model.js" */

const [OF_STATE, OF_WAY_OUT] = [
  ["graphic", "text", "flags", "event", "movement"],
  ["trigger", "if", "next", "do"],
];
const ALWAYS = ["object", "state", ...OF_STATE, ...OF_WAY_OUT];
const MOST_HOMES = 3;

const state = { search: "" };
/** The columns that have been asked for, though they are empty. @type {Set<string>} */
const added = new Set();

/**
 * @param {Record<string, string>} row
 * @returns {boolean}
 */
function isOr(row) {
  return lower(row.state) === "or";
}

/**
 * The object's name stays on its first row.
 * @param {Thing} thing
 * @param {number} start
 * @param {number} count
 * @param {number} [to] the row that they go before, if they are not just removed
 * @returns {Edit[]}
 */
function takeRows({ first, rows }, start, count, to) {
  const table = "objects";
  /** @type {(text: string) => Edit} */
  const name = (text) => ({ edit: "cell", table, row: first, column: "object", text });
  /** @type {(at: number) => Edit} */
  const take = (at) =>
    to === undefined
      ? { edit: "removeRow", table, row: first + start }
      : { edit: "raiseRow", table, row: first + start + at, to: first + to + at };
  return [...(to === 0 ? [name("")] : []), ...Array.from({ length: count }, (_, at) => take(at)), name(rows[0].object)];
}

/**
 * @param {Table} table
 * @param {Thing} thing
 * @param {number} start the state's first row, among the object's
 * @param {number[]} starts those of all its states, and then the end
 * @param {string[]} extras
 * @returns {unknown}
 */
function stateView(table, thing, start, starts, extras) {
  const [number, { name, first, rows }, isOff] = [starts.indexOf(start), thing, table.sheet !== null];
  const [own, row, end] = [rows[start], first + start, starts[number + 1]];
  const isOnly = rows.filter((it) => lower(it.state) === lower(own.state)).length === 1;
  const call = (/** @type {string} */ to) =>
    own.state && isOnly ? rename({ state: name }, own.state, to) : setCell(table, row, "state", to);
  const wayOut = (/** @type {number} */ at) =>
    OF_WAY_OUT.map((column) =>
      cell(table, first + at, column, { hint: column === "next" && rows[at].trigger ? rows[end]?.state : "" }),
    );
  const take = (/** @type {string} */ label, /** @type {Parameters<typeof takeRows>} */ ...what) =>
    edit(label, () => takeRows(...what));
  const others = rows.slice(start + 1, end).map((_, count) => {
    const at = start + 1 + count;
    return html`<div class="way">
        <span class="quiet">or</span>${wayOut(at)}${cell(table, first + at, "text")}
        ${action("×", () => take("Delete a way out", thing, at, 1), { name: "Delete this way out", isOff })}
      </div>
      ${faults(table, first + at)}`;
  });
  const raise = () => take(`Move ${own.state}`, thing, start, end - start, starts[number - 1]);
  const remove = () => take(`Delete ${own.state}`, thing, start, end - start);
  const addOr = () =>
    edit("Add a way out", () => [addRow(table.name, first + end, { state: "or", trigger: "use", next: own.state })]);
  return html`<fieldset class="record" aria-label="The state ${own.state}">
    <div class="head">
      ${cell(table, row, "state", { change: call })}
      ${action("↑", raise, { name: "Move this state up", isOff: isOff || number === 0 })}
      ${action("×", remove, { name: "Delete this state", isOff: isOff || starts.length === 2 })}
    </div>
    <div class="cells">${[...OF_STATE, ...extras].map((column) => cell(table, row, column))}</div>
    <div class="way">
      <span class="quiet">then</span>${wayOut(start)}${action("+", addOr, { name: "Add another way out", isOff })}
    </div>
    ${faults(table, row)}${others}
  </fieldset>`;
}

/**
 * @param {Table} table
 * @param {Record<string, string>[]} rows
 * @param {string[]} always
 * @returns {[string[], unknown]} the other columns that are shown, and a control that adds one
 */
function extraColumns({ columns }, rows, always) {
  const others = columns.filter((column) => !always.includes(column));
  const shown = others.filter((column) => added.has(column) || rows.some((row) => row[column]));
  const add = (/** @type {string} */ column) => added.add(column) && refresh();
  return [shown, field("Another column", choice("", [["", "…"], ...others.filter((it) => !shown.includes(it))], add))];
}

/**
 * @param {Table} table
 * @param {Thing} thing
 * @returns {unknown}
 */
function thingView(table, thing) {
  const { name, first, rows } = thing;
  const starts = [...rows.flatMap((row, at) => (at === 0 || !isOr(row) ? [at] : [])), rows.length];
  const [extras, more] = extraColumns(table, rows, ALWAYS);
  const copies = copiedByRegions().flatMap((it) => (it.name === name ? [String(it.path[0])] : []));
  const homes = [...new Set([...placings().flatMap((it) => (it.like === name ? [it.room] : [])), ...copies])];
  const visit = (/** @type {string} */ room) => {
    chooseRoom(room);
    reveal("room", {});
  };
  const addState = () =>
    edit("Add a state", () => {
      const cells = {
        state: freeName(
          "changed",
          rows.map((row) => row.state),
        ),
        graphic: rows[starts.at(-2) ?? 0].graphic,
      };
      return [addRow(table.name, first + rows.length, cells)];
    });
  const isOff = table.sheet !== null;
  return html`<div class="bar">
      <h2>${name}</h2>
      ${homes.slice(0, MOST_HOMES).map((room) => action(`In ${room}`, () => visit(room)))}
      ${homes.length > MOST_HOMES ? field("and in", choice("", [["", "…"], ...homes.slice(MOST_HOMES)], visit)) : nothing}
      <span class="grow"></span>${isOff ? nothing : renameButton("object", name, (object) => (open.object = object))}
      ${action("Delete", () => edit(`Delete ${name}`, () => removeObject(name)), { name: `Delete ${name}`, isOff })}
    </div>
    ${starts.slice(0, -1).map((start) => stateView(table, thing, start, starts, extras))}
    <div class="bar">${action("Add a state", addState, { isOff })}${more}</div>
    <p class="quiet">
      It starts in its first state. In each it emits its <b>event</b> to whatever is near, and when it hears its <b>trigger</b> it
      steps to the <b>next</b>. The player emits <code>touch</code>, <code>use</code> and <code>presence</code>.
    </p>`;
}

/**
 * @param {Table} table
 * @returns {unknown}
 */
function tableView(table) {
  const [rows, always, isOff] = [rowsOf(table.name), table.columns.slice(0, 2), table.sheet !== null];
  const [extras, more] = extraColumns(table, rows, always);
  const add = async () => {
    const name = (await askName(`A new ${always[0]}`, ""))?.name;
    if (name) await edit(`Add ${name}`, () => [addRow(table.name, rows.length, { [always[0]]: name })]);
  };
  const remove = (/** @type {number} */ row) => edit("Delete a row", () => [{ edit: "removeRow", table: table.name, row }]);
  return html`<h2>${table.name}</h2>
    ${rows.map(
      (cells, row) =>
        html`<fieldset class="record" aria-label=${cells[always[0]]}>
          <div class="head">
            ${cell(table, row, always[0])}${action("×", () => remove(row), { name: "Delete this row", isOff })}
          </div>
          <div class="cells">${[always[1], ...extras].map((column) => cell(table, row, column))}</div>
          ${faults(table, row)}
        </fieldset>`,
    )}
    <div class="bar">${action("Add a row", add, { isOff })}${more}</div>`;
}

/**
 * @param {Thing[]} all
 * @param {Thing | undefined} chosen
 * @returns {unknown}
 */
function index(all, chosen) {
  const wrongRows = store.diagnostics.flatMap(({ cell, severity }) =>
    cell?.[0] === "objects" && severity === "error" ? [cell[1]] : [],
  );
  const found = all.filter(({ name }) => isFound(name, state.search));
  const entries = found.map((thing) => {
    const isWrong = wrongRows.some((row) => row >= thing.first && row < thing.first + thing.rows.length);
    const isStop = thing === (chosen && found.includes(chosen) ? chosen : found[0]);
    return html`<button
      type="button"
      class=${isWrong ? "bad" : ""}
      aria-current=${thing === chosen}
      tabindex=${isStop ? 0 : -1}
      @click=${() => reveal("objects", { table: "objects", object: thing.name })}
    >
      ${thumbnail(lookOf(thing))}${thing.name}
    </button>`;
  });
  return html`<nav aria-label="Objects and events">
    ${field(
      "Table",
      choice(
        open.table,
        store.project.tables.map((it) => it.name),
        (table) => reveal("objects", { table }),
      ),
    )}
    ${searchBox("Search objects", state)}
    <div class="list" @keydown=${rove}>${entries}</div>
    ${field(
      "Event",
      choice(open.event, [["", "…"], ...events()], (event) => reveal("objects", { event })),
    )}
  </nav>`;
}

onRefresh("objects", () => {
  const [table, all] = [tableNamed(open.table), things()];
  const thing = open.table === "objects" ? (all.find((it) => it.name === open.object) ?? all.at(0)) : undefined;
  const states = thing?.rows.filter((row) => !isOr(row)).map((row) => row.state) ?? [];
  const body = !table
    ? nothing
    : table.fault
      ? html`<p>This table cannot be shown, as ${table.fault}.</p>`
      : thing
        ? thingView(table, thing)
        : open.table === "objects"
          ? html`<p class="quiet">There are no objects yet. Add one from the palette in the Room panel.</p>`
          : tableView(table);
  const warning =
    table?.sheet &&
    html`<p class="note">
      This is the sheet “${table.sheet}” of the workbook ${table.file}. The studio never writes to a workbook: change it
      in your spreadsheet, or save it as ${table.name}.csv to edit it here.
    </p>`;
  render(
    html`${index(all, thing)}
      <div class="sheet">
        <div class="rows">${warning}${body}</div>
        ${open.event ? wiringView(open.event) : nothing}
      </div>
      ${offers(suggestions(states))}`,
    byId("objects", HTMLElement),
  );
});

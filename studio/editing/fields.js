// The controls that the editors share. An author's text reaches the page only as a template's value.

import { byId } from "../dom.js";
import { refresh } from "../panels.js";
import { html, nothing, render } from "../vendor/lit-html.js";
import { set } from "./changes.js";
import { edit } from "./store.js";

/** @import { Key, Kind } from "../messages.d.ts" */

/**
 * @template T
 * @typedef {(value: T) => unknown} Change
 */

const NAME = "[A-Za-z][A-Za-z0-9_]*";

/**
 * Once the change is over the control shows what the file has, whether or not it was made.
 * @param {(control: HTMLInputElement) => unknown} change
 * @returns {(event: Event) => Promise<void>}
 */
function committing(change) {
  return async ({ target }) => {
    const control = /** @type {HTMLInputElement} */ (target);
    const typed = control.value;
    if (control.reportValidity()) await change(control);
    if (control.type === "checkbox") control.checked = control.dataset.saved === "true";
    else if (control.value === typed) control.value = control.dataset.saved ?? "";
  };
}

/**
 * @param {string} label
 * @param {unknown} control
 * @param {string} [help]
 * @returns {unknown}
 */
export function field(label, control, help) {
  return html`<label class="field" title=${help ?? nothing}><span>${label}</span>${control}</label>`;
}

/**
 * @param {unknown} value
 * @param {Change<string>} change
 * @param {{ list?: string, hint?: string, isWrong?: boolean, isFixed?: boolean }} [options]
 * @returns {unknown}
 */
export function textBox(value, change, { list, hint, isWrong, isFixed } = {}) {
  const text = String(value ?? "").replaceAll("\n", "⏎");
  return html`<input
    .value=${text}
    data-saved=${text}
    list=${list ?? nothing}
    placeholder=${hint ?? nothing}
    autocomplete="off"
    spellcheck="false"
    aria-invalid=${Boolean(isWrong)}
    ?readonly=${isFixed}
    @change=${committing((it) => change(it.value.replaceAll("⏎", "\n").trim()))}
  />`;
}

/**
 * @param {number | undefined} value
 * @param {[least: number, most: number, step?: number]} range
 * @param {Change<number>} change
 * @returns {unknown}
 */
export function numberBox(value, [least, most, step = 1], change) {
  const text = String(value ?? "");
  return html`<input
    type="number"
    required
    min=${least}
    max=${most}
    step=${step}
    .value=${text}
    data-saved=${text}
    @change=${committing((it) => change(it.valueAsNumber))}
  />`;
}

/**
 * @param {string} value
 * @param {(string | [value: string, label: string])[]} choices
 * @param {Change<string>} change
 * @returns {unknown}
 */
export function choice(value, choices, change) {
  const pairs = choices.map((it) => (typeof it === "string" ? [it, it] : it));
  if (!pairs.some(([it]) => it === value)) pairs.unshift([value, value]);
  return html`<select data-saved=${value} @change=${committing((it) => change(it.value))}>
    ${pairs.map(([it, label]) => html`<option value=${it} .selected=${it === value}>${label}</option>`)}
  </select>`;
}

/**
 * @param {string} label
 * @param {unknown} value
 * @param {Change<boolean>} change
 * @param {string} [help]
 * @returns {unknown}
 */
export function tickBox(label, value, change, help) {
  return html`<label class="tick" title=${help ?? nothing}
    ><input
      type="checkbox"
      .checked=${value === true}
      data-saved=${value === true}
      @change=${committing((it) => change(it.checked))}
    />${label}</label
  >`;
}

/**
 * @param {string} label
 * @param {() => unknown} act
 * @param {{ name?: string, isOff?: boolean }} [options] a name is for one whose label is a sign
 * @returns {unknown}
 */
export function action(label, act, { name, isOff } = {}) {
  return html`<button
    type="button"
    aria-label=${name ?? nothing}
    title=${name ?? nothing}
    ?disabled=${isOff}
    @click=${() => act()}
  >
    ${label}
  </button>`;
}

/**
 * @param {string} label
 * @param {{ search: string }} state
 * @param {() => void} [changed]
 * @returns {unknown}
 */
export function searchBox(label, state, changed = refresh) {
  const search = (/** @type {Event} */ { target }) => {
    state.search = /** @type {HTMLInputElement} */ (target).value;
    changed();
  };
  return html`<input type="search" aria-label=${label} placeholder=${label} .value=${state.search} @input=${search} />`;
}

/**
 * @param {string} name
 * @param {string} search
 * @returns {boolean}
 */
export function isFound(name, search) {
  return search
    .toLowerCase()
    .split(/\s+/)
    .every((word) => name.includes(word));
}

/**
 * @param {string} file
 * @param {Key[]} path
 * @param {unknown} [usual] the value that need not be written
 * @returns {Change<unknown>}
 */
export function setter(file, path, usual) {
  return (value) => edit(`Change ${path.at(-1)}`, () => [set(file, path, value === usual ? null : value)]);
}

/**
 * @param {string} title
 * @param {(close: (answer: string) => void, repaint: () => void) => unknown} body
 * @returns {Promise<{ answer: string, form: FormData } | null>} nothing if it is cancelled
 */
export function ask(title, body) {
  const dialog = byId("dialog", HTMLDialogElement);
  const close = (/** @type {string} */ answer) => dialog.close(answer);
  const paint = () =>
    render(
      html`<form method="dialog">
        <h2 id="question">${title}</h2>
        ${body(close, paint)} <button type="button" class="close" aria-label="Cancel" @click=${() => close("")}>×</button>
      </form>`,
      dialog,
    );
  render(nothing, dialog);
  paint();
  Object.assign(dialog, { returnValue: "" }).setAttribute("aria-labelledby", "question");
  dialog.showModal();
  dialog.querySelector("input")?.select();
  return new Promise((resolve) => {
    dialog.onclose = () =>
      resolve(
        dialog.returnValue ? { answer: dialog.returnValue, form: new FormData(dialog.querySelector("form") ?? undefined) } : null,
      );
  });
}

/**
 * @param {string} title
 * @param {string} suggestion
 * @param {unknown} [more] other fields, which have names
 * @param {string} [list] the id of a list of names to offer
 * @returns {Promise<Record<string, string> | null>} `name`, and those
 */
export async function askName(title, suggestion, more = nothing, list) {
  const box = html`<input
    name="name"
    value=${suggestion}
    required
    pattern=${NAME}
    autocomplete="off"
    spellcheck="false"
    list=${list ?? nothing}
    title="A letter, and then letters, digits and _"
  />`;
  const asked = await ask(title, () => html`${field("Name", box)}${more}<button value="ok" class="primary">OK</button>`);
  return asked && Object.fromEntries([...asked.form].map(([key, value]) => [key, String(value)]));
}

/**
 * @param {Kind} kind
 * @param {string} from
 * @param {string} to
 * @returns {Promise<boolean>}
 */
export function rename(kind, from, to) {
  return edit(`Rename ${from}`, () => [{ edit: "rename", kind, from, to }]);
}

/**
 * @param {Kind} kind
 * @param {string} from
 * @param {(name: string) => void} [renamed] gets the new name, in lower case
 * @returns {unknown}
 */
export function renameButton(kind, from, renamed) {
  return action(
    "Rename",
    async () => {
      const to = (await askName(`Rename ${from} wherever it is used`, from))?.name;
      if (to && to !== from && (await rename(kind, from, to))) renamed?.(to.toLowerCase());
      refresh();
    },
    { name: `Rename ${from}` },
  );
}

// The game's files as the studio last sent them, and the way to change them.
//
// Edits go one at a time, and each is worked out only when its turn comes, from the files as the
// one before has left them.

import { send } from "../connection.js";
import { byId } from "../dom.js";
import { showNotice } from "../notice.js";
import { refresh } from "../panels.js";

/** @import { Artwork, Catalogue, Command, Diagnostic, Edit, Game, Project } from "../messages.d.ts" */

const SECRET = "secret";

export const store = {
  /** @type {Project} */
  project: { examples: [], versions: {}, trees: {}, tables: [], talk: [], minds: [], themes: [], history: [null, null] },
  /** @type {Catalogue} */
  catalogue: { sprites: [], flags: [], events: [], nesPalette: [], inks: [], roomLeft: 0, floorLine: 0 },
  /** The game's own. @type {Artwork[]} */
  art: [],
  /** @type {Diagnostic[]} */
  diagnostics: [],
  /** The last build that worked. @type {Game | null} */
  game: null,
  canEdit: true,
};

/** What an editor is holding back, such as typing, that must be written before an undo. @type {(() => void)[]} */
export const flushes = [];
const [undo, redo] = ["undo", "redo"].map((id) => byId(id, HTMLButtonElement));
/** @type {Promise<unknown>} */
let queue = Promise.resolve();
/** @type {((refusal: string | null) => void) | null} */
let answer = null;

/**
 * @param {Partial<typeof store>} news
 * @returns {void}
 */
export function update(news) {
  Object.assign(store, news);
  byId("locked", HTMLElement).hidden = store.canEdit;
  [undo, redo].forEach((button, at) => {
    const label = store.project.history[at];
    Object.assign(button, { disabled: !label, title: label ? `${button.textContent}: ${label}` : "" });
  });
  refresh();
}

/**
 * @param {string | null} refusal
 * @returns {void}
 */
export function finishEdit(refusal) {
  answer?.(refusal);
  answer = null;
}

/** An edit that the page can tell is not possible. */
export class Refusal extends Error {}

/**
 * @param {() => Command | null} command
 * @returns {Promise<boolean>} whether it was done. If not, the author has been told why.
 */
export function write(command) {
  /** @type {Promise<string | null>} */
  const answered = queue
    .then(
      () =>
        new Promise((resolve) => {
          const made = command();
          if (made && send(made)) answer = resolve;
          else resolve(made && "romancer play has stopped.");
        }),
    )
    .catch((error) => (error instanceof Refusal ? error.message : Promise.reject(error)));
  queue = answered.catch(() => {});
  return answered.then((refusal) => {
    if (refusal) showNotice(refusal, true);
    return !refusal;
  });
}

/**
 * @param {string} label what Undo will call it
 * @param {() => Edit[]} make
 * @returns {Promise<boolean>}
 */
export function edit(label, make) {
  return write(() => {
    const edits = make();
    return edits.length > 0 ? { do: "edit", label, edits, seen: store.project.versions } : null;
  });
}

/**
 * @param {"undo" | "redo"} way
 * @returns {void}
 */
function travel(way) {
  flushes.forEach((flush) => flush());
  void write(() => ({ do: way }));
}

/** The secret comes after `#` in the address, and is kept for this address's other tabs. @returns {void} */
export function unlock() {
  if (location.hash.length > 1) {
    localStorage.setItem(SECRET, location.hash.slice(1));
    history.replaceState(null, "", location.pathname);
  }
  send({ do: "unlock", secret: localStorage.getItem(SECRET) ?? "" });
}

addEventListener("hashchange", unlock);
addEventListener("storage", unlock);
undo.addEventListener("click", () => travel("undo"));
redo.addEventListener("click", () => travel("redo"));
addEventListener("keydown", (event) => {
  const [key, { target }] = [event.key.toLowerCase(), event];
  // What is being typed into a field has not been written, and is the browser's to undo.
  const isTyping =
    target instanceof HTMLInputElement &&
    ["text", "number", "search"].includes(target.type) &&
    target.value !== target.dataset.saved;
  if (!(event.ctrlKey || event.metaKey) || !["z", "y"].includes(key) || isTyping) return;
  event.preventDefault();
  travel(key === "y" || event.shiftKey ? "redo" : "undo");
});

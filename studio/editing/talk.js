// The Talk panel: Yarn, which is saved a moment after each change, and played from any node.

import { send } from "../connection.js";
import { focusOnGame } from "../controls.js";
import { byId } from "../dom.js";
import { onRefresh, refresh } from "../panels.js";
import { html, nothing, render } from "../vendor/lit-html.js";
import { addNode } from "./changes.js";
import { action, askName, renameButton } from "./fields.js";
import { freeName, lower, nodes } from "./model.js";
import { open, reveal } from "./places.js";
import { edit, flushes, Refusal, store, write } from "./store.js";

const PAUSE_MILLISECONDS = 600;
const SNIPPETS = {
  Choice: "-> Yes.\n    Good.\n-> No.\n    A pity.\n",
  "If…": '<<if visited("NODE")>>\n    Back again?\n<<else>>\n    Welcome.\n<<endif>>\n',
  Flag: "<<set $asked to true>>\n",
  Event: "<<emit agreed>>\n",
};
/** Each with its class. @type {[string, RegExp][]} */
const TOKENS = [
  ["quiet", /\/\/.*|^\s*(?:---|===)\s*$/],
  ["good", /^\s*title\s*:.*/],
  ["link", /<<.*?>>|\{.*?\}/],
  ["accent", /^\s*->/],
];
const ANY_TOKEN = new RegExp(`(${TOKENS.map((it) => it[1].source).join("|")})`);

const panel = byId("talk", HTMLElement);
/**
 * What has been typed into each file and is not yet in it, with the version that it was typed over.
 * @type {Map<string, { text: string, version: string | undefined, isRefused: boolean }>}
 */
const drafts = new Map();
let timer = 0;

/**
 * @param {string} file
 * @returns {Promise<void>}
 */
async function save(file) {
  let sent = "";
  const isSaved = await write(() => {
    const { text, version } = drafts.get(file) ?? {};
    if (text === undefined) return null;
    return {
      do: "edit",
      label: `Edit ${file}`,
      edits: [{ edit: "talk", file, text: (sent = text) }],
      seen: version ? { [file]: version } : {},
    };
  });
  const draft = drafts.get(file);
  if (isSaved && draft?.text === sent) drafts.delete(file);
  else if (draft) Object.assign(draft, isSaved ? { version: store.project.versions[file] } : { isRefused: true });
  refresh();
}

/** @returns {void} */
function flush() {
  clearTimeout(timer);
  for (const [file, { isRefused }] of drafts) if (!isRefused) void save(file);
}

/**
 * @param {string} file
 * @param {string} text
 * @returns {void}
 */
function type(file, text) {
  drafts.set(file, { version: store.project.versions[file], isRefused: false, ...drafts.get(file), text });
  clearTimeout(timer);
  timer = setTimeout(flush, PAUSE_MILLISECONDS);
  refresh();
}

/** @returns {HTMLTextAreaElement | null} */
function textArea() {
  return panel.querySelector("textarea");
}

/**
 * After the line that has the cursor if that is inside a node, and otherwise at the end of the nearest.
 * @param {string} file
 * @param {string} snippet
 * @returns {void}
 */
function insert(file, snippet) {
  const area = textArea();
  if (!area) return;
  const next = area.value.indexOf("\n", area.selectionStart) + 1 || area.value.length;
  const before = area.value.slice(0, next);
  const isInNode = before.lastIndexOf("\n---") > before.lastIndexOf("\n===");
  const ends = [area.value.indexOf("===", area.selectionStart), area.value.lastIndexOf("==="), next];
  const start = isInNode ? next : (ends.find((at) => at >= 0) ?? next);
  const node = [...area.value.slice(0, start).matchAll(/^title\s*:\s*(\w+)/gim)].at(-1)?.[1] ?? "";
  area.setRangeText(snippet.replace("NODE", node), start, start, "end");
  area.focus();
  type(file, area.value);
}

/**
 * @param {string} line
 * @returns {unknown}
 */
function coloured(line) {
  return line
    .split(ANY_TOKEN)
    .map((part, at) =>
      at % 2 === 0 ? part : html`<span class=${TOKENS.find((it) => it[1].test(part))?.[0] ?? ""}>${part}</span>`,
    );
}

/**
 * @param {string} file
 * @returns {unknown}
 */
function refusedView(file) {
  const settle = (/** @type {boolean} */ isKept) => {
    const draft = drafts.get(file);
    if (isKept && draft) Object.assign(draft, { version: store.project.versions[file], isRefused: false });
    else drafts.delete(file);
    flush();
    refresh();
  };
  return html`<div class="bar note">
    <p>What you typed has not been saved.</p>
    ${action("Save it over the file", () => settle(true))}${action("Go back to the file", () => settle(false))}
  </div>`;
}

/**
 * @param {string} file
 * @param {string} text
 * @returns {unknown}
 */
function fileView(file, text) {
  const faults = store.diagnostics.filter((it) => it.file === file);
  const lines = text.split("\n").map((line, at) => {
    const fault = faults.find((it) => it.line === at + 1);
    return html`<div class=${fault?.severity ?? ""} data-fault=${fault?.message ?? nothing}>${coloured(line)}</div>`;
  });
  const remove = () => edit(`Delete ${file}`, () => [{ edit: "talk", file, text: null }]);
  return html`<div class="bar">
      <h2 class="grow">${file}</h2>
      <span class="quiet">Insert:</span>
      ${Object.entries(SNIPPETS).map(([label, snippet]) => action(label, () => insert(file, snippet)))}
      ${action("Delete file", remove)}
    </div>
    ${drafts.get(file)?.isRefused ? refusedView(file) : nothing}
    <div class="scroller">
      <div id="yarn">
        <div aria-hidden="true">${lines}</div>
        <textarea
          aria-label=${file}
          wrap="off"
          spellcheck="false"
          @blur=${flush}
          @input=${(/** @type {Event} */ { target }) => type(file, /** @type {HTMLTextAreaElement} */ (target).value)}
        ></textarea>
      </div>
    </div>`;
}

/**
 * @param {string | undefined} file
 * @returns {unknown}
 */
function index(file) {
  const add = async () => {
    const name = (
      await askName(
        "A new conversation",
        freeName(
          "Greeting",
          nodes().map((it) => it.name),
        ),
      )
    )?.name;
    const isAdded =
      name &&
      (await edit(`Add ${name}`, () => {
        if (nodes().some((it) => lower(it.name) === lower(name))) throw new Refusal(`There is a node named ${name} already.`);
        return [addNode(name)];
      }));
    if (isAdded) reveal("talk", { talk: `talk/${lower(name)}.yarn`, line: 3 });
  };
  const play = (/** @type {string} */ name) => {
    send({ do: "talk", name });
    focusOnGame();
  };
  const entries = store.project.talk.map(
    ([talk]) =>
      html` <button type="button" aria-current=${talk === file} @click=${() => reveal("talk", { talk })}>
          ${talk.slice("talk/".length)}
        </button>
        ${nodes()
          .filter((it) => it.file === talk)
          .map(
            ({ name, line }) =>
              html`<div class="node">
                ${action("▶", () => play(name), { name: `Play ${name}` })}${action(name, () => reveal("talk", { talk, line }))}
                ${renameButton("node", name)}
              </div>`,
          )}`,
  );
  return html`<nav aria-label="Conversations">
    ${action("New conversation", add)}
    <div class="list">${entries}</div>
  </nav>`;
}

onRefresh("talk", () => {
  const [file, saved] = store.project.talk.find((it) => it[0] === open.talk) ?? store.project.talk.at(0) ?? [];
  const text = drafts.get(file ?? "")?.text ?? saved ?? "";
  const none = html`<p class="quiet">
    There are no conversations yet. Add someone to talk to in the Room panel, or start one here and give some state the
    <code>do</code> of <code>talk</code> and its name.
  </p>`;
  render(
    html`${index(file)}
      <div class="sheet">${file ? fileView(file, text) : none}</div>`,
    panel,
  );
  const area = textArea();
  if (area && area.value !== text) area.value = text;
  if (area && open.line > 0) {
    const [start, line] = [
      text
        .split("\n")
        .slice(0, open.line - 1)
        .join("\n").length + Number(open.line > 1),
      open.line,
    ];
    open.line = 0;
    area.setSelectionRange(start, start);
    area.focus({ preventScroll: true });
    area.previousElementSibling?.children[line - 1]?.scrollIntoView({ block: "center" });
  }
});
flushes.push(flush);
addEventListener("beforeunload", (event) => drafts.size > 0 && event.preventDefault());

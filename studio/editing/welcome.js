// What a folder with no game in it shows: the games to start from.

import { byId } from "../dom.js";
import { openPanel } from "../panels.js";
import { html, nothing, render } from "../vendor/lit-html.js";
import { write } from "./store.js";

/** @import { Example } from "../messages.d.ts" */

/**
 * @param {Example} example
 * @returns {unknown}
 */
function offer({ name, about, cover }) {
  const start = async () => (await write(() => ({ do: "start", name }))) && openPanel("room");
  const picture = cover && `data:image/png;base64,${btoa(cover.map((byte) => String.fromCharCode(byte)).join(""))}`;
  return html`<button type="button" @click=${start}>
    <span class="cover">${picture ? html`<img alt="" src=${picture} />` : nothing}</span><b>${name}</b> <span>${about}</span>
  </button>`;
}

/**
 * @param {Example[]} examples
 * @returns {void}
 */
export function showWelcome(examples) {
  const panel = byId("welcome", HTMLElement);
  panel.hidden = examples.length === 0;
  render(
    html`<h2>Start a game in this folder</h2>
      <p class="quiet">Choose one to begin from. Its files are copied here, and are then yours to change.</p>
      <div>${examples.map(offer)}</div>`,
    panel,
  );
}

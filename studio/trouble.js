// Errors and warnings, and the badge that sums them up.

import { byId } from "./dom.js";
import { placeOf } from "./editing/places.js";
import { html, render } from "./vendor/lit-html.js";

/** @import { Diagnostic } from "./messages.d.ts" */

/**
 * @typedef {object} Health
 * @property {boolean} isConnected
 * @property {boolean} hasGame
 * @property {boolean} isBuilding
 * @property {Diagnostic[]} diagnostics
 * @property {number} more how many others there are
 * @property {string | null} fault
 */

const badge = byId("health", HTMLButtonElement);
let areWarningsOpen = false;

/**
 * @param {number} count
 * @param {string} what
 * @returns {string}
 */
function counted(count, what) {
  return `${count} ${what}${count === 1 ? "" : "s"}`;
}

/**
 * @param {Diagnostic} diagnostic
 * @returns {unknown}
 */
function describe(diagnostic) {
  const show = placeOf(diagnostic);
  return html`<li>
    ${show && html`<button type="button" @click=${show}>Show</button>`}
    <pre>${diagnostic.rendered}</pre>
  </li>`;
}

/**
 * @param {Health} health
 * @returns {void}
 */
export function showHealth(health) {
  const { isConnected, hasGame, isBuilding, diagnostics, more, fault } = health;
  const [errors, warnings] = ["error", "warning"].map((severity) => diagnostics.filter((it) => it.severity === severity));
  const lead = hasGame ? "This is still the last build that worked." : "The game starts as soon as it builds.";
  const listed = areWarningsOpen ? diagnostics : errors;
  const box = byId("trouble", HTMLElement);
  render(
    !isConnected
      ? html`<p>romancer play has stopped. Start it again, and this page will carry on.</p>`
      : html` ${fault && html`<p>${fault}</p>`}
          ${errors.length > 0 ? html`<p><b class="bad">${counted(errors.length, "error")}.</b> ${lead}</p>` : null}
          <ul>
            ${listed.map(describe)}
          </ul>
          ${more > 0 ? html`<p>And ${more} more. <code>romancer check</code> lists them all.</p>` : null}`,
    box,
  );
  box.hidden = isConnected && !fault && listed.length === 0;
  box.classList.toggle("mild", isConnected && !fault && errors.length === 0);
  byId("stale", HTMLElement).hidden = errors.length === 0 || !hasGame;
  const [text, tone] = !isConnected
    ? ["Stopped", "bad"]
    : isBuilding
      ? ["Building", "quiet"]
      : errors.length > 0
        ? [counted(errors.length, "error"), "bad"]
        : warnings.length > 0
          ? [counted(warnings.length, "warning"), "accent"]
          : ["Built", "good"];
  Object.assign(badge, { textContent: text, className: `badge ${tone}`, ariaExpanded: String(areWarningsOpen) });
  badge.title = warnings.length > 0 ? "Show or hide the warnings" : "";
  badge.onclick = () => {
    areWarningsOpen = !areWarningsOpen;
    showHealth(health);
  };
}

// Errors over the picture, warnings in the Live panel, and the badge that sums them up.

import { byId, make, refill } from "./dom.js";

/** @import { Diagnostic } from "./messages.d.ts" */

/**
 * @typedef {object} Health
 * @property {boolean} isConnected
 * @property {boolean} hasGame
 * @property {Diagnostic[] | null} diagnostics null until the first build has ended
 * @property {string | null} fault
 */

const NOTICE_MILLISECONDS = 6000;
let noticeTimer = 0;

/**
 * @param {number} count
 * @param {string} what
 * @returns {string}
 */
function counted(count, what) {
  return `${count} ${what}${count === 1 ? "" : "s"}`;
}

/**
 * @param {Health} health
 * @returns {void}
 */
export function showHealth({ isConnected, hasGame, diagnostics, fault }) {
  const [errors, warnings] = ["error", "warning"].map((severity) =>
    (diagnostics ?? []).filter((it) => it.severity === severity).map((it) => make("pre", "", it.rendered)));
  const lead = hasGame ? "This is still the last build that worked." : "The game starts as soon as it builds.";
  const troubles = !isConnected
    ? [make("p", "", "romancer play has stopped. Start it again, and this page will carry on.")]
    : [
      ...(fault ? [make("p", "", fault)] : []),
      ...(errors.length > 0 ? [make("p", "", make("b", "bad", `${counted(errors.length, "error")}. `), lead)] : []),
      ...errors,
    ];
  const box = byId("trouble", HTMLElement);
  refill(box, troubles);
  box.hidden = troubles.length === 0;
  refill(byId("warnings", HTMLElement), warnings.length > 0 ? [make("h2", "", "Warnings"), ...warnings] : []);
  const [text, tone] = !isConnected ? ["Stopped", "bad"]
    : diagnostics === null ? ["Building", "quiet"]
    : errors.length > 0 ? [counted(errors.length, "error"), "bad"]
    : warnings.length > 0 ? [counted(warnings.length, "warning"), "accent"]
    : ["Built", "good"];
  Object.assign(byId("health", HTMLElement), { textContent: text, className: `badge ${tone}` });
}

/**
 * @param {string} text
 * @param {boolean} isBad
 * @returns {void}
 */
export function showNotice(text, isBad) {
  const notice = byId("notice", HTMLElement);
  Object.assign(notice, { textContent: text, className: isBad ? "bad" : "good" });
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(() => (notice.textContent = ""), NOTICE_MILLISECONDS);
}

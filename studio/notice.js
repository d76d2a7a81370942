// A line that is shown for a while, at the foot of the page.

import { byId } from "./dom.js";

const [MILLISECONDS, MORE_A_LETTER] = [4000, 50];
let timer = 0;

/**
 * @param {string} text
 * @param {boolean} isBad
 * @returns {void}
 */
export function showNotice(text, isBad) {
  const notice = byId("notice", HTMLElement);
  Object.assign(notice, { textContent: text, className: isBad ? "bad" : "good" });
  clearTimeout(timer);
  timer = setTimeout(() => (notice.textContent = ""), MILLISECONDS + MORE_A_LETTER * text.length);
}

// The Sounds panel: each tune and effect, as each machine plays it.

import { send } from "./connection.js";
import { byId } from "./dom.js";
import { store } from "./editing/store.js";
import { onRefresh, refresh } from "./panels.js";
import { playSolo, stopSolo } from "./sound.js";
import { html, render } from "./vendor/lit-html.js";

/** @import { Chip, Sound } from "./messages.d.ts" */

/** @type {[Chip, string][]} */
const CHIPS = [
  ["beeper", "Spectrum 48K"],
  ["ay", "Spectrum 128K"],
  ["nes", "NES"],
];

/** @type {{ sound: number, chip: Chip, isReady: boolean } | null} */
let wanted = null;

/** @returns {void} */
function stop() {
  stopSolo();
  wanted = null;
  refresh();
}

/**
 * @param {Uint8Array<ArrayBuffer>} bytes
 * @returns {void}
 */
export function hearSamples(bytes) {
  if (!wanted) return;
  wanted.isReady = true;
  playSolo(bytes, stop);
  refresh();
}

/**
 * @param {Sound} about
 * @param {number} sound
 * @returns {unknown}
 */
function describe({ name, isTune, seconds }, sound) {
  const buttons = CHIPS.map(([chip, label]) => {
    const own = wanted?.sound === sound && wanted.chip === chip ? wanted : null;
    const toggle = () => {
      stop();
      if (!own && send({ do: "listen", sound, chip })) wanted = { sound, chip, isReady: false };
      refresh();
    };
    return html`<td>
      <button type="button" aria-pressed=${Boolean(own)} aria-label="Play ${name} on the ${label}" @click=${toggle}>
        <span class="sign">${own ? (own.isReady ? "■" : "…") : "▶"}</span> ${label}
      </button>
    </td>`;
  });
  return html`<tr>
    <th scope="row">${name}</th>
    <td class="quiet">${isTune ? "tune" : "effect"}</td>
    <td class="quiet figure">${seconds.toFixed(1)} s</td>
    ${buttons}
  </tr>`;
}

onRefresh("sounds", () => {
  const sounds = store.game?.sounds ?? [];
  render(
    html`<h2>Tunes and effects</h2>
      <p class="quiet">
        ${
          sounds.length > 0
            ? "Each is played by the machine's own driver, in the emulator. They are written in sounds.toml."
            : "The game has none yet. They are written in sounds.toml."
        }
      </p>
      <table>
        ${sounds.map(describe)}
      </table>`,
    byId("sounds", HTMLElement),
  );
});

// The Keep panel: screenshots, GIFs, images and tests.

import { send } from "./connection.js";
import { button, byId } from "./dom.js";
import { leadingMachine, saveScreenshot } from "./screens.js";

/** @import { Game, Status } from "./messages.d.ts" */

const IMAGES = { nes: "NES cartridge", tap: "Spectrum tape", z80: "Spectrum snapshot", rom: "Spectrum cartridge" };

const film = byId("film", HTMLButtonElement);

/**
 * @param {Game} game
 * @returns {void}
 */
export function offerFiles({ name, machines }) {
  const shots = machines.map(({ target, label }, at) =>
    button(`${label.split(" ")[0]} screenshot`, () => saveScreenshot(at, `${name}.${target}.png`)));
  const endings = machines.flatMap((machine) => machine.images);
  byId("shots", HTMLElement).replaceChildren(...shots);
  const images = endings.map((it) => button(`${IMAGES[it]} (.${it})`, () => send({ do: "image", name: it })));
  byId("images", HTMLElement).replaceChildren(...images);
}

/**
 * @param {Status} status
 * @returns {void}
 */
export function showKeeping({ isFilming, canSaveTest }) {
  film.textContent = isFilming ? "Stop, and save the GIF" : "Record a GIF";
  film.onclick = () => send({ do: "film", on: !isFilming, machine: leadingMachine() });
  byId("save-test", HTMLButtonElement).disabled = !canSaveTest;
  byId("test-hint", HTMLElement).textContent = canSaveTest
    ? "It goes in tests/, and checks the room, the hands and the states as they are now."
    : "A test begins at a new game, with no jump or reload since.";
}

byId("test", HTMLFormElement).addEventListener("submit", (event) => {
  event.preventDefault();
  send({ do: "test", name: byId("test-name", HTMLInputElement).value });
});

// The choice of machines, the downloads and the saved games.

import { button, byId, download, make } from "../studio/dom.js";
import { readSave } from "./saves.js";
import { paint } from "./screen.js";

/** @typedef {import("./emulator.js").Bytes} Bytes */
/** @typedef {import("./machine.js").Machine} Machine */

/**
 * @typedef {object} Actions
 * @property {(machine: Machine) => void} play
 * @property {(saves: import("./game").Saves, bytes: Bytes) => void} keep
 * @property {(text: string) => void} tell
 */

const IMAGE_NAMES = { tap: "Spectrum tape", z80: "Spectrum snapshot", rom: "Spectrum cartridge", nes: "NES cartridge" };
const BATTERY_BYTES = 8192;
/** A `.tap` starts with the length of a header, its flag, and then the kind of its file, which is code. */
const SAVED_TAPE_START = [19, 0, 0, 3];

/**
 * The ROM judges what is in it. This only keeps a wrong kind of file from replacing a save.
 * @param {Bytes} bytes
 * @param {boolean} isTape
 * @returns {boolean}
 */
function looksLikeSave(bytes, isTape) {
  if (!isTape) return bytes.length === BATTERY_BYTES;
  return bytes.length <= BATTERY_BYTES && SAVED_TAPE_START.every((byte, at) => bytes[at] === byte);
}

export class Menu {
  #cards;

  /**
   * @param {string} name that of the game's files
   * @param {Record<string, Bytes>} images
   * @param {Machine[]} machines
   * @param {Actions} actions
   */
  constructor(name, images, machines, actions) {
    this.#cards = machines.map((machine) => {
      const [card, canvas, verb] = [button("", () => actions.play(machine)), make("canvas", ""), make("small", "")];
      card.append(canvas, make("strong", "", machine.model.label), verb);
      card.dataset.machine = machine.model.id;
      return { machine, card, canvas, verb };
    });
    byId("machines", HTMLElement).append(...this.#cards.map(({ card }) => card));
    for (const [ending, label] of Object.entries(IMAGE_NAMES).filter(([ending]) => ending in images)) {
      const fetchIt = () => download(`${name}.${ending}`, new Blob([images[ending]]));
      byId("images", HTMLElement).append(button(`${label} (.${ending})`, fetchIt));
    }
    // Both Spectrums have the one tape.
    for (const { saves, spectrum } of new Map(machines.map(({ model }) => [model.saves?.key, model])).values()) {
      if (saves) this.#offerSaves(name, saves, spectrum !== null, actions);
    }
  }

  /**
   * @param {string} name
   * @param {import("./game").Saves} saves
   * @param {boolean} isTape
   * @param {Actions} actions
   * @returns {void}
   */
  #offerSaves(name, saves, isTape, { keep, tell }) {
    const [label, chooser] = [isTape ? "Spectrum" : "NES", make("input", "")];
    Object.assign(chooser, { type: "file", hidden: true });
    chooser.addEventListener("change", async () => {
      const [file] = chooser.files ?? [];
      if (!file) return;
      const bytes = new Uint8Array(await file.slice(0, BATTERY_BYTES + 1).arrayBuffer());
      chooser.value = "";
      if (!looksLikeSave(bytes, isTape)) return tell(`${file.name} is not a game that was saved on the ${label}.`);
      tell(`Choose Load in the game on the ${label} to go on from ${file.name}.`);
      keep(saves, bytes);
    });
    const fetchIt = () => {
      const bytes = readSave(saves.key);
      if (bytes) download(`${name}.save.${saves.ending}`, new Blob([bytes]));
      else tell(`No game has been saved on the ${label} yet.`);
    };
    const buttons = [button(`Download the ${label} save`, fetchIt), button("Replace it with a file", () => chooser.click())];
    byId("saves", HTMLElement).append(make("div", "row", ...buttons, chooser));
    byId("saves", HTMLElement).hidden = false;
  }

  /**
   * Call it once the menu can be seen.
   * @param {Machine} chosen
   * @returns {void}
   */
  refresh(chosen) {
    for (const { machine, card, canvas, verb } of this.#cards) {
      paint(canvas, machine.picture());
      verb.textContent = machine.isInUse ? "Continue" : "Play";
      if (machine === chosen) card.focus({ preventScroll: true });
    }
  }

  /**
   * @param {string} name of a gamepad's button, or of an arrow key's direction
   * @returns {void}
   */
  press(name) {
    const cards = this.#cards.map(({ card }) => card);
    const at = Math.max(0, cards.findIndex((card) => card === document.activeElement));
    if (name === "fire" || name === "start") cards[at].click();
    if (name === "left" || name === "up") cards.at(at - 1)?.focus();
    if (name === "right" || name === "down") cards[(at + 1) % cards.length].focus();
  }
}

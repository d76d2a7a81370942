// A game's ROM in one machine, a frame at a time. The page is its tape deck, or its battery.

import { FRAME_END } from "./emulator.js";
import { readSave } from "./saves.js";

/** @typedef {import("./emulator.js").Bytes} Bytes */
/** @typedef {import("./game").Saves} Saves */

const PICTURE_WIDTH = 256;

export class Machine {
  /** The player has chosen it since it was switched on. */
  isInUse = false;
  /** What the storage held when the ROM began to save or load, until it has finished. @type {Bytes | null} */
  #offered = null;
  #game;
  #emulator;
  #image;
  #keep;

  /**
   * @param {import("./game").Game} game
   * @param {import("./game").Model} model
   * @param {import("./emulator.js").Emulator} emulator one of its own
   * @param {Bytes} image
   * @param {(saves: Saves, bytes: Bytes) => void} keep is given each new save
   */
  constructor(game, model, emulator, image, keep) {
    this.model = model;
    this.sampleRate = emulator.call.sample_rate();
    this.#game = game;
    this.#emulator = emulator;
    this.#image = image;
    this.#keep = keep;
  }

  /** @returns {void} */
  switchOn() {
    const [{ spectrum, beacon }, { call }] = [this.model, this.#emulator];
    this.#emulator.give(this.#image);
    if (spectrum) call.start_spectrum(spectrum.is128k, spectrum.banks, spectrum.entry);
    else call.start_nes();
    call.watch(beacon);
    this.#offered = null;
  }

  /** @returns {boolean} */
  get isUsingStorage() {
    return this.#offered !== null;
  }

  /**
   * @param {number} buttons
   * @returns {Int16Array} its sound, whose length is also the time that it took
   */
  runFrame(buttons) {
    this.#run(buttons);
    return new Int16Array(this.#emulator.take(this.#emulator.call.sound()).buffer);
  }

  /**
   * @param {number} buttons
   * @param {number} frames
   * @returns {void}
   */
  runSilently(buttons, frames) {
    for (let frame = 0; frame < frames; frame++) {
      this.#run(buttons);
      this.#emulator.call.skip_sound();
    }
  }

  /** @returns {ImageData} */
  picture() {
    return new ImageData(new Uint8ClampedArray(this.#emulator.take(this.#emulator.call.picture()).buffer), PICTURE_WIDTH);
  }

  /**
   * @param {number} buttons
   * @returns {void}
   */
  #run(buttons) {
    const [{ beacons }, { saves }, { call }] = [this.#game, this.model, this.#emulator];
    for (let stop = call.run(buttons); stop !== FRAME_END; stop = call.run(buttons)) {
      if (!saves) continue;
      if (stop === beacons.storage) this.#offerSave(saves);
      if (stop === beacons.listen) call.play_tape();
      if (stop === beacons.tick || stop === beacons.banner) this.#collectSave(saves);
    }
  }

  /** @returns {Bytes} */
  #storage() {
    return this.#emulator.take(this.#emulator.call.storage());
  }

  /**
   * It is read at the last moment, as another tab or the other Spectrum may have saved meanwhile.
   * @param {Saves} saves
   * @returns {void}
   */
  #offerSave({ key, start }) {
    const [now, kept] = [this.#storage(), readSave(key)];
    this.#offered = kept ? Uint8Array.from([...now.subarray(0, start), ...kept.subarray(start)]) : now;
    this.#emulator.give(this.#offered);
    this.#emulator.call.insert();
  }

  /**
   * @param {Saves} saves
   * @returns {void}
   */
  #collectSave(saves) {
    if (!this.#offered) return;
    const [before, after] = [this.#offered, this.#storage()];
    this.#offered = null;
    if (before.subarray(saves.start).join() !== after.subarray(saves.start).join()) this.#keep(saves, after);
  }
}

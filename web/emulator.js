// The WebAssembly module that `crates/wasm` makes, and the bytes that are packed into the page.

/**
 * @typedef {object} Exports
 * @property {WebAssembly.Memory} memory
 * @property {(length: number) => void} reserve
 * @property {() => number} buffer_address
 * @property {() => void} start_nes
 * @property {(is128k: boolean, banks: number, entry: number) => void} start_spectrum
 * @property {(address: number) => void} watch
 * @property {(buttons: number) => number} run
 * @property {() => number} picture
 * @property {() => number} sample_rate
 * @property {() => number} sound
 * @property {() => void} skip_sound
 * @property {() => number} storage
 * @property {() => void} insert
 * @property {() => void} play_tape
 */

/** @typedef {Uint8Array<ArrayBuffer>} Bytes */

/** What `run` gives when no beacon came first. */
export const FRAME_END = -1;

/**
 * @param {string} text
 * @returns {Bytes}
 */
export function fromBase64(text) {
  return Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
}

/**
 * @param {import("./game").Packed} packed
 * @returns {Promise<Bytes>}
 */
export async function unpack(packed) {
  const stream = new Blob([fromBase64(packed)]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

export class Emulator {
  /** @param {WebAssembly.Instance} instance */
  constructor(instance) {
    this.call = /** @type {Exports} */ (/** @type {unknown} */ (instance.exports));
  }

  /**
   * Fills the buffer, for the next call to take.
   * @param {Bytes} bytes
   * @returns {void}
   */
  give(bytes) {
    this.call.reserve(bytes.length);
    this.#buffer(bytes.length).set(bytes);
  }

  /**
   * A copy of what a call has left in the buffer.
   * @param {number} length
   * @returns {Bytes}
   */
  take(length) {
    return this.#buffer(length).slice();
  }

  /**
   * @param {number} length
   * @returns {Bytes}
   */
  #buffer(length) {
    return new Uint8Array(this.call.memory.buffer, this.call.buffer_address(), length);
  }
}

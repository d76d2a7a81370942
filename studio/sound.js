// Plays the samples that come with each tick.

import { byId } from "./dom.js";

const SAMPLE_RATE = 44_100;
/** In seconds: how far ahead it starts, and how far behind the picture it may get. */
const [CUSHION, MOST_LAG] = [0.06, 0.4];

const isWanted = byId("sound", HTMLInputElement);
/** @type {AudioContext | null} */
let audio = null;
let next = 0;
/** @type {AudioBufferSourceNode | null} */
let solo = null;

// A browser allows sound only after a key or a click.
for (const gesture of ["keydown", "pointerdown"]) {
  addEventListener(gesture, () => {
    audio ??= new AudioContext({ sampleRate: SAMPLE_RATE });
    void audio.resume();
  });
}

/**
 * @param {AudioContext} context
 * @param {Uint8Array<ArrayBuffer>} bytes
 * @returns {AudioBufferSourceNode}
 */
function sourceOf(context, bytes) {
  const samples = Float32Array.from(new Int16Array(bytes.slice().buffer), (sample) => sample / 65_536);
  const buffer = context.createBuffer(1, samples.length, SAMPLE_RATE);
  buffer.copyToChannel(samples, 0);
  const source = new AudioBufferSourceNode(context, { buffer });
  source.connect(context.destination);
  return source;
}

/**
 * @param {Uint8Array<ArrayBuffer>} bytes
 * @returns {void}
 */
export function playSound(bytes) {
  // With two tabs open, only the one in use is heard.
  if (audio?.state !== "running" || !isWanted.checked || !document.hasFocus() || bytes.length === 0) return;
  if (solo || next > audio.currentTime + MOST_LAG) return;
  // On a whole sample, so that the joins do not click.
  if (next < audio.currentTime) next = Math.ceil((audio.currentTime + CUSHION) * SAMPLE_RATE) / SAMPLE_RATE;
  sourceOf(audio, bytes).start(next);
  next += bytes.length / 2 / SAMPLE_RATE;
}

/** @returns {void} */
export function stopSolo() {
  if (solo) Object.assign(solo, { onended: null }).stop();
  solo = null;
}

/**
 * Plays a tune or an effect, while the game is silent.
 * @param {Uint8Array<ArrayBuffer>} bytes
 * @param {() => void} ended
 * @returns {void}
 */
export function playSolo(bytes, ended) {
  stopSolo();
  if (!audio || bytes.length === 0) return ended();
  solo = Object.assign(sourceOf(audio, bytes), { onended: ended });
  solo.start();
}

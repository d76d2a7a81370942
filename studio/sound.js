// Plays the samples that come with each tick.

import { byId } from "./dom.js";

const SAMPLE_RATE = 44_100;
/** In seconds: how far ahead it starts, and how far behind the picture it may get. */
const [CUSHION, MOST_LAG] = [0.06, 0.4];

const isWanted = byId("sound", HTMLInputElement);
/** @type {AudioContext | null} */
let audio = null;
let next = 0;

// A browser allows sound only after a key or a click.
for (const gesture of ["keydown", "pointerdown"]) {
  addEventListener(gesture, () => {
    audio ??= new AudioContext({ sampleRate: SAMPLE_RATE });
    void audio.resume();
  });
}

/**
 * @param {Uint8Array<ArrayBuffer>} bytes
 * @returns {void}
 */
export function playSound(bytes) {
  // With two tabs open, only the one in use is heard.
  if (audio?.state !== "running" || !isWanted.checked || !document.hasFocus() || bytes.length === 0) return;
  if (next > audio.currentTime + MOST_LAG) return;
  const samples = Float32Array.from(new Int16Array(bytes.slice().buffer), (sample) => sample / 65_536);
  const buffer = audio.createBuffer(1, samples.length, SAMPLE_RATE);
  buffer.copyToChannel(samples, 0);
  const source = new AudioBufferSourceNode(audio, { buffer });
  source.connect(audio.destination);
  // On a whole sample, so that the joins do not click.
  if (next < audio.currentTime) next = Math.ceil((audio.currentTime + CUSHION) * SAMPLE_RATE) / SAMPLE_RATE;
  source.start(next);
  next += buffer.duration;
}

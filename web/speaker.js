// Plays each frame's samples just after the frame before.

/** In seconds: the least and the most that the sound may be behind the picture. */
const [LEAST_DELAY, MOST_DELAY] = [0.05, 0.25];

export class Speaker {
  #context;
  /** The sample at which the next frame is to start. A whole number, so that the joins do not click. */
  #next = 0;

  /** @param {number} sampleRate */
  constructor(sampleRate) {
    this.#context = new AudioContext({ sampleRate });
    // A browser allows sound only after one of these, and a phone may stop it again for a call.
    for (const gesture of ["keydown", "pointerup", "click"]) addEventListener(gesture, () => void this.#context.resume());
  }

  /**
   * @param {Int16Array[]} frames those that have been run since the last call
   * @returns {void}
   */
  play(frames) {
    const { state, currentTime, sampleRate, destination } = this.#context;
    if (state !== "running") return;
    const hasRunDry = this.#next <= currentTime * sampleRate;
    if (hasRunDry) this.#next = Math.ceil((currentTime + LEAST_DELAY) * sampleRate);
    // What was missed in a stall is left out, or all that follows would be as late.
    for (const samples of hasRunDry ? frames.slice(-2) : frames) {
      if (this.#next > (currentTime + MOST_DELAY) * sampleRate) return;
      const buffer = new AudioBuffer({ length: samples.length, sampleRate });
      buffer.copyToChannel(Float32Array.from(samples, (sample) => sample / 2 ** 16), 0);
      const source = new AudioBufferSourceNode(this.#context, { buffer });
      source.connect(destination);
      source.start(this.#next / sampleRate);
      this.#next += samples.length;
    }
  }
}

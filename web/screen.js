// Shows a machine's picture as large as it can be with every pixel the same size.

import { byId, pen } from "../studio/dom.js";

export const screenCanvas = byId("screen", HTMLCanvasElement);
const screenFrame = byId("frame", HTMLElement);

/**
 * @param {HTMLCanvasElement} canvas
 * @param {ImageData} picture
 * @returns {void}
 */
export function paint(canvas, picture) {
  if (canvas.width !== picture.width || canvas.height !== picture.height) {
    [canvas.width, canvas.height] = [picture.width, picture.height];
  }
  pen(canvas).putImageData(picture, 0, 0);
}

/** @returns {void} */
export function fitScreen() {
  const [room, { width, height, style }] = [screenFrame.getBoundingClientRect(), screenCanvas];
  // In the display's own pixels, which are not those of CSS on a phone or a zoomed page.
  const most = Math.min(room.width / width, room.height / height) * devicePixelRatio;
  const scale = (Math.floor(most) || most) / devicePixelRatio;
  [style.width, style.height] = [`${width * scale}px`, `${height * scale}px`];
}

/** @returns {void} */
export function keepScreenFitted() {
  new ResizeObserver(fitScreen).observe(screenFrame);
  // This also comes when the window moves to a display with finer pixels.
  addEventListener("resize", fitScreen);
}

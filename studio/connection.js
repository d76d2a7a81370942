// The socket to `romancer play`, which is opened again if that is restarted.

/** @import { Command, Message } from "./messages.d.ts" */

const RETRY_MILLISECONDS = 1000;

/** @type {WebSocket | null} */
let socket = null;

/**
 * @param {Command} command
 * @returns {boolean} whether there was anyone to send it to
 */
export function send(command) {
  if (socket?.readyState !== WebSocket.OPEN) return false;
  socket.send(JSON.stringify(command));
  return true;
}

/**
 * @param {(message: Message, bytes: Uint8Array<ArrayBuffer>) => void} receive
 * @param {(isConnected: boolean) => void} change
 * @returns {void}
 */
export function connect(receive, change) {
  socket = new WebSocket(`ws://${location.host}/socket`);
  socket.binaryType = "arraybuffer";
  socket.addEventListener("open", () => change(true));
  socket.addEventListener("close", () => {
    change(false);
    setTimeout(() => connect(receive, change), RETRY_MILLISECONDS);
  });
  socket.addEventListener("message", (/** @type {MessageEvent<ArrayBuffer>} */ { data }) => {
    const length = new DataView(data).getUint32(0, true);
    const text = new TextDecoder().decode(new Uint8Array(data, 4, length));
    receive(JSON.parse(text), new Uint8Array(data, 4 + length));
  });
}

// Keeps saved games in the browser.

import { fromBase64 } from "./emulator.js";

/** @typedef {import("./emulator.js").Bytes} Bytes */

/**
 * What the browser refused to store, as it does in a sandboxed frame or when it is full. The
 * window's name holds that instead, which lasts through a reload but not beyond the tab.
 * @returns {URLSearchParams}
 */
function refusedSaves() {
  return new URLSearchParams(window.name);
}

/**
 * @param {string} key
 * @returns {Bytes | null}
 */
export function readSave(key) {
  try {
    const text = refusedSaves().get(key) ?? localStorage.getItem(key);
    return text === null ? null : fromBase64(text);
  } catch {
    return null;
  }
}

/**
 * @param {string} key
 * @param {Bytes} bytes
 * @returns {boolean} whether it will outlast the tab
 */
export function writeSave(key, bytes) {
  const [text, refused] = [btoa(String.fromCharCode(...bytes)), refusedSaves()];
  const wasRefused = refused.has(key);
  try {
    localStorage.setItem(key, text);
    refused.delete(key);
  } catch {
    refused.set(key, text);
  }
  if (wasRefused || refused.has(key)) window.name = refused.toString();
  return !refused.has(key);
}

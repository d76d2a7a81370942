// Choosing, adding, renaming and deleting rooms, for the Room and Map panels.

import { html } from "../vendor/lit-html.js";
import { addRoom, join, removeRoom } from "./changes.js";
import { action, askName, choice, field, renameButton } from "./fields.js";
import { freeName, rooms, WALLS } from "./model.js";
import { chooseRoom, openRoom } from "./places.js";
import { edit } from "./store.js";

/** @import { Wall } from "./files.d.ts" */

const NEW_REGION = { rooms: 12 };

/** @returns {string} */
function newName() {
  return freeName("room", [...rooms().keys()]);
}

/**
 * @param {string} from
 * @param {Wall} [wall] if it is known already
 * @returns {Promise<void>}
 */
export async function askForDoor(from, wall) {
  const more = html`<datalist id="room-names">${[...rooms().keys()].map((it) => html`<option value=${it}></option>`)}</datalist>
    ${field(
      "Wall",
      html`<select name="wall">
        ${WALLS.map((it) => html`<option ?selected=${it === wall}>${it}</option>`)}
      </select>`,
    )}
    <p class="quiet">A name that no room has makes a new room.</p>`;
  const answer = await askName(`A door from ${from} to…`, wall ? newName() : "", more, "room-names");
  if (!answer) return;
  const [to, isNew] = [answer.name.toLowerCase(), !rooms().has(answer.name.toLowerCase())];
  const isJoined = await edit(`Join ${from} to ${to}`, () => join(from, to, /** @type {Wall} */ (answer.wall)));
  if (isJoined && isNew && wall) chooseRoom(to);
}

/** @returns {unknown} */
export function roomTools() {
  const room = openRoom();
  const add = async () => {
    const more = html`<label class="tick"><input type="checkbox" name="region" />A region, whose rooms the ROM creates</label>`;
    const answer = await askName("A new room", newName(), more);
    const [name, size] = [answer?.name.toLowerCase(), answer?.region ? NEW_REGION : undefined];
    if (name && (await edit(`Add ${name}`, () => [addRoom(name, room, size)]))) chooseRoom(name);
  };
  return html`${field("Room", choice(room, [...rooms().keys()].sort(), chooseRoom))}
  ${action("New room", add)}${action("Add a door", () => askForDoor(room))}${renameButton("room", room, chooseRoom)}
  ${action("Delete", () => edit(`Delete ${room}`, () => removeRoom(room)), { name: `Delete ${room} and all that is in it` })}`;
}

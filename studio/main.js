// Hands each message to the parts of the page that show it.

import { connect, send } from "./connection.js";
import { listenForControls } from "./controls.js";
import { showCost } from "./cost.js";
import { chart, lightChart, showProof } from "./diagrams.js";
import { byId, download } from "./dom.js";
import { showMap } from "./editing/map.js";
import { followPlayer, goToWantedRoom } from "./editing/places.js";
import { showPlay, showSurvey } from "./editing/room/index.js";
import "./editing/objects.js";
import "./editing/settings.js";
import "./editing/sprites/index.js";
import { finishEdit, unlock, update } from "./editing/store.js";
import "./editing/talk.js";
import { showWelcome } from "./editing/welcome.js";
import { offerFiles, showKeeping } from "./keeping.js";
import { hearSamples } from "./listening.js";
import { showSteps, showThings } from "./live.js";
import { showNotice } from "./notice.js";
import { switches } from "./overlays.js";
import { openPanel } from "./panels.js";
import { annotate, followTheLead, setUpScreens, showFrames, takeTheLead } from "./screens.js";
import { playSound } from "./sound.js";
import { showHealth } from "./trouble.js";

/** @import { Bookmark, Command, Game, Message, Plot, Proof, Room, Status, Tick } from "./messages.d.ts" */
/** @import { Moment } from "./moment.d.ts" */

/** How long a step of the plot is marked in the room. */
const MARKED_TICKS = 25;
const UNBUILT = { hasGame: false, isBuilding: true, diagnostics: [], more: 0, fault: null };

const time = byId("time", HTMLInputElement);
/** @type {{ game?: Game, room?: Room, plot?: Plot, proof?: Proof, tick?: Tick, status?: Status }} */
let latest = {};
/** @type {import("./trouble.js").Health} */
const health = { isConnected: true, ...UNBUILT };
/** It outlasts the studio that sent it. @type {Bookmark | null} */
let bookmark = null;
let isFirstConnection = true;

/** @returns {Moment | null} */
function moment() {
  const { game, room, plot, tick } = latest;
  if (!game || !room || !tick?.scene || tick.build !== game.build || tick.scene.room !== room.number) return null;
  const recent = plot?.recent.filter((step) => step.tick !== null && step.tick > tick.tick - MARKED_TICKS);
  return { game, room, scene: tick.scene, stepped: new Set(recent?.map((step) => step.object)) };
}

/** @returns {void} */
function showMoment() {
  for (const show of [annotate, showThings, showPlay]) show(moment());
}

/**
 * @param {Partial<import("./trouble.js").Health>} news
 * @returns {void}
 */
function showBuild(news) {
  showHealth(Object.assign(health, news));
  const hasErrors = health.diagnostics.some((it) => it.severity === "error");
  showProof(latest.proof, health.isConnected && health.hasGame && !hasErrors);
}

/**
 * @param {Game} game
 * @returns {void}
 */
function showGame(game) {
  byId("title", HTMLElement).textContent = game.title;
  document.title = `${game.title} · Romancer`;
  for (const show of [setUpScreens, showCost, offerFiles]) show(game);
  if (!health.hasGame && !isFirstConnection) takeTheLead();
  showBuild({ hasGame: true });
  update({ game });
  goToWantedRoom();
}

/**
 * @param {Tick} tick
 * @param {Uint8Array<ArrayBuffer>} bytes
 * @returns {void}
 */
function showTick(tick, bytes) {
  playSound(showFrames(tick, bytes));
  showMoment();
  Object.assign(time, { min: tick.earliest, max: tick.latest });
  // Not while it is being dragged.
  if (!time.matches(":active")) time.valueAsNumber = tick.tick;
  byId("clock", HTMLOutputElement).value = `tick ${tick.tick}`;
}

/**
 * @param {Status} status
 * @returns {void}
 */
function showStatus(status) {
  if (isFirstConnection && !latest.status) followTheLead(status.lead);
  latest.status = status;
  byId("pause", HTMLButtonElement).textContent = status.isPaused ? "Play" : "Pause";
  const doings = [
    status.isSteering && "Working out the controls…",
    status.isOnAutopilot && "The proof is playing; any control takes over",
    status.isFilming && "● Recording",
  ];
  byId("steering", HTMLElement).textContent = doings.filter(Boolean).join(" · ");
  showKeeping(status);
  showBuild({ fault: status.fault, isBuilding: status.isBuilding });
}

/**
 * @param {Message} message
 * @param {Uint8Array<ArrayBuffer>} bytes
 * @returns {void}
 */
function receive(message, bytes) {
  switch (message.type) {
    case "game":
      return showGame((latest.game = message));
    case "tick":
      return showTick((latest.tick = message), bytes);
    case "room":
      return followPlayer((latest.room = message).name);
    case "plot":
      showSteps((latest.plot = message));
      return lightChart(message);
    case "status":
      return showStatus(message);
    case "diagnostics":
      update({ diagnostics: message.list });
      return showBuild({ diagnostics: message.list, more: message.more });
    case "proof":
      latest.proof = message;
      return showBuild({});
    case "map":
      return showMap(message.svg);
    case "chart":
      return chart.draw(message.svg);
    case "notice":
      return showNotice(message.text, message.isBad);
    case "file":
      return download(message.name, new Blob([bytes]));
    case "bookmark":
      return void (bookmark = message);
    case "access":
      return update({ canEdit: message.canEdit });
    case "catalogue":
      return update({ catalogue: message });
    case "project":
      update({ project: message });
      return showWelcome(message.examples);
    case "art":
      return update({ art: message.sprites });
    case "edited":
      return finishEdit(message.refusal);
    case "backdrop":
    case "gauge":
      return showSurvey(message);
    case "samples":
      return hearSamples(bytes);
  }
}

/** The game waits while nobody can see it. @returns {void} */
function sayIfSeen() {
  send({ do: "look", on: !document.hidden });
}

/**
 * @param {boolean} isConnected
 * @returns {void}
 */
function changeConnection(isConnected) {
  if (!isConnected) {
    isFirstConnection = false;
    finishEdit("romancer play has stopped.");
    return showBuild({ isConnected });
  }
  // All that was shown may have come from another run.
  latest = {};
  setUpScreens(null);
  update({ game: null });
  showBuild({ isConnected, ...UNBUILT });
  if (bookmark) send({ ...bookmark, do: "resume" });
  unlock();
  sayIfSeen();
}

/** @type {[string, () => Command][]} */
const BUTTONS = [
  ["pause", () => ({ do: "pause", on: !latest.status?.isPaused })],
  ["back", () => ({ do: "back", ticks: 1 })],
  ["step", () => ({ do: "step" })],
  ["new", () => ({ do: "new" })],
  ["banner", () => ({ do: "title" })],
];
for (const [id, command] of BUTTONS) byId(id, HTMLButtonElement).addEventListener("click", () => send(command()));
for (const box of switches) box.addEventListener("change", showMoment);
time.addEventListener("input", () => send({ do: "seek", tick: time.valueAsNumber }));
document.addEventListener("visibilitychange", sayIfSeen);
addEventListener("resize", showMoment);
byId("verdict", HTMLButtonElement).addEventListener("click", () => openPanel("plot"));
byId("plot", HTMLElement).addEventListener("open", () => chart.centre());
listenForControls();
connect(receive, changeConnection);

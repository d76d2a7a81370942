// The editors by the keyboard alone, in Firefox. Playwright cannot drive Debian's, so this uses Puppeteer.

import assert from "node:assert/strict";
import { test } from "node:test";

import puppeteer from "puppeteer-core";

import { PATIENCE, program, Studio } from "./studio.js";

test("each editor works by the keyboard, in Firefox", async (t) => {
  const studio = Studio.create(t);
  studio.romancer("new");
  await studio.serve();
  const browser = await puppeteer.launch({ browser: "firefox", executablePath: program("firefox-esr"), timeout: PATIENCE });
  t.after(() => browser.close());
  const page = await browser.newPage();
  const { keyboard } = page;
  page.setDefaultTimeout(PATIENCE);
  page.on("pageerror", (error) => studio.errors.push(error));
  await page.setViewport({ width: 1366, height: 700 });
  await page.goto(studio.address);

  const sees = (selector, text) =>
    page.waitForFunction((selector, text) => document.querySelector(selector)?.textContent.includes(text), {}, selector, text);
  const chord = async (held, key) => {
    await keyboard.down(held);
    await keyboard.press(key);
    await keyboard.up(held);
  };
  const reach = async (selector, move = () => keyboard.press("Tab")) => {
    await page.waitForSelector(selector);
    for (let moves = 0; !(await page.evaluate((it) => document.activeElement.matches(it), selector)); moves++) {
      assert.ok(moves < 60, `the keyboard does not reach ${selector}`);
      await move();
    }
  };
  const panel = async (name) => {
    await keyboard.press("Escape");
    await reach("[role=tab]", () => chord("Shift", "Tab"));
    await reach(`[aria-controls=${name}]`, () => keyboard.press("ArrowRight"));
  };

  await sees("#here", "In hall");
  await keyboard.press("k");
  await sees("#pause", "Play");
  const colours = await page.evaluate(() =>
    ["spectrum", "nes"].map(
      (id) =>
        new Set(new Uint32Array(document.getElementById(id).getContext("2d").getImageData(0, 0, 256, 192).data.buffer)).size,
    ),
  );
  assert.ok(
    colours.every((count) => count > 2),
    `${colours} colours`,
  );

  await panel("room");
  await reach('#floor [aria-label="key"]');
  await chord("Shift", "ArrowRight");
  await keyboard.press("PageUp");
  await studio.saves("rooms.toml", /"key", at = \[48, 36, 1\]/);
  await keyboard.press("Enter");
  await page.waitForSelector("#inspector input:focus");
  await sees("#inspector h2", "key");
  await reach("#furnishing input");
  await keyboard.type("torch");
  await reach(".palette button");
  await keyboard.press("Enter");
  await sees("#inspector h2", "torch");
  await keyboard.press("Delete");
  await studio.saves("rooms.toml", /torch/, false);
  await chord("Control", "z");
  await studio.saves("rooms.toml", /graphic = "torch"/);

  await panel("map");
  await reach("#map-tools button:nth-of-type(2)");
  await keyboard.press("Enter");
  await keyboard.type("cellar\n");
  await studio.saves("rooms.toml", /to = "cellar"[^]*\[cellar\]/);

  await panel("objects");
  await reach(".cell.text input");
  await keyboard.type("A brass key.");
  await reach(".flags summary");
  await keyboard.press("Enter");
  await reach(".flags div:nth-child(2) > label input");
  await keyboard.press(" ");
  await studio.saves("objects.csv", /\nkey,loose,key,A brass key\.,,unlock,,take push,/);

  await panel("talk");
  await reach("#talk nav button");
  await keyboard.press("Enter");
  await keyboard.type("Chat\n");
  await page.waitForSelector("#yarn textarea:focus");
  await keyboard.type("Moth: ");
  await studio.saves("talk/chat.yarn", /---\nMoth: Hello\.\n/);

  await panel("art");
  await reach("#art nav button");
  await keyboard.press("Enter");
  await keyboard.type("dash\n");
  await sees("#art h2", "dash");
  await reach("#paper");
  await keyboard.down(" ");
  await keyboard.press("ArrowRight");
  await keyboard.up(" ");
  await studio.saves("gfx/sprites.hex", /sprite dash 16x16\n##\.{14}\n/);
  await sees("#verdict", "Safe");
});

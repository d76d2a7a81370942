// The page that `romancer build --web` writes, in Chromium and Firefox. `cargo test` runs this.

import assert from "node:assert/strict";
import { readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, describe, test } from "node:test";

import { Game, launch, Player, scratch } from "./web.js";

const [RIGHT, LEFT, DOWN, UP, FIRE, SELECT, START] = [1, 2, 4, 8, 16, 32, 64];
const MACHINES = ["spectrum", "nes"];
const PLACES = { "as a file": {}, "in a sandboxed frame": { sandbox: "allow-scripts" } };
const IS_THOROUGH = "ROMANCER_SEEDS" in process.env;

// The first has saves and fits a 48K, and the second has banks.
const names = ["ferry", "wonders", ...(IS_THOROUGH ? ["mouse", "minds", "spells"] : [])];
const games = names.map((name) => new Game(`roms/${name}`));
const [ferry, wonders] = games;
after(() => rmSync(scratch, { recursive: true }));

/** Two plays, of which the second loads what the first has saved. */
function savingAndLoading(machine) {
  const file = join(scratch, `save.${machine}`);
  const saving = ferry.run(machine, "go coin_1\nenter market\nsave\nshot last", "--save", file);
  return [saving, ferry.run(machine, "load\nexpect room market\nwait 200\nshot last", "--load", file), file];
}

test("a short game's page is under 400 KB", () => {
  for (const game of games) assert.ok(statSync(game.file("html")).size < 400_000, game.folder);
});

// Unless the run is thorough, each browser takes one place and one game.
const SHARES = { chromium: { place: "as a file", game: wonders }, firefox: { place: "in a sandboxed frame", game: ferry } };

for (const [name, share] of Object.entries(SHARES)) describe(name, () => {
  let browser;
  before(async () => (browser = await launch(name)));
  after(() => browser.close());

  for (const [place, options] of IS_THOROUGH ? Object.entries(PLACES) : [[share.place, PLACES[share.place]]]) {
    for (const game of IS_THOROUGH ? games : [share.game]) {
      test(`${place}, a recording wins ${game.folder} with the native emulator's last picture`, async (t) => {
        const player = await Player.open(browser, t, game, options);
        for (const machine of IS_THOROUGH && game === ferry ? [...MACHINES, "spectrum128"] : MACHINES) {
          await player.replay(machine, game.win(machine));
          assert.equal(await player.differences(game.win(machine)), 0, machine);
        }
      });
    }

    test(`${place}, a save survives a reload`, async (t) => {
      const player = await Player.open(browser, t, ferry, options);
      for (const machine of MACHINES) await player.replay(machine, savingAndLoading(machine)[0]);
      assert.equal((await player.text("#notice")).includes("will not store"), "sandbox" in options);
      await player.reload();
      for (const machine of MACHINES) {
        const [, loading] = savingAndLoading(machine);
        await player.replay(machine, loading);
        assert.equal(await player.differences(loading), 0, machine);
      }
    });
  }

  if (name !== "chromium" && !IS_THOROUGH) return;

  test("the keyboard and a gamepad press the buttons, and no tap is too quick", async (t) => {
    const player = await Player.open(browser, t, ferry, { sandbox: "allow-scripts" });
    const { keyboard } = player.page;
    await player.choose("spectrum");
    const keys = { ArrowRight: RIGHT, o: LEFT, a: DOWN, ArrowUp: UP, " ": FIRE, z: SELECT, Enter: START };
    for (const [key, bit] of Object.entries(keys)) {
      await keyboard.press(key);
      assert.deepEqual((await player.display(0.1)).slice(0, 3), [bit, bit, 0], key);
    }
    await keyboard.down("p");
    assert.equal(await player.buttons(), RIGHT);
    await player.frame.evaluate(() => dispatchEvent(new Event("blur")));
    assert.equal(await player.buttons(), 0);

    const pad = (axes, ...down) => player.frame.evaluate((axes, down) => {
      const buttons = Array.from({ length: 16 }, (_, number) => ({ pressed: down.includes(number) }));
      navigator.getGamepads = () => [null, { axes, buttons }];
    }, axes, down).then(() => player.buttons());
    assert.equal(await pad([-1, 0.2], 0, 12), LEFT | FIRE | UP);
    assert.equal(await pad([0, 0], 3), undefined, "the menu pauses the game");
    await pad([0, 0], 14);
    assert.equal(await pad([0, 0], 0), 0, "the press that chooses a machine is not for the game");
    assert.equal(await player.text("[data-button=fire]"), "A");
  });

  test("it keeps each machine's speed on any display, and stops while it is hidden", async (t) => {
    const player = await Player.open(browser, t, ferry);
    for (const [machine, rate] of [["spectrum", 50.08], ["nes", 60.1]]) {
      await player.choose(machine);
      for (const hertz of [10, 60, 144]) {
        await player.display(0.5, hertz);
        assert.ok(Math.abs((await player.display(2, hertz)).length - 2 * rate) < 1.5, `${machine} at ${hertz} Hz`);
      }
      assert.equal((await player.display(5, 0.2)).length, 1, "a stall is not made up for");
      await player.press("Escape");
    }
    await player.press("Escape");
    for (const isHidden of [true, false]) {
      await player.frame.evaluate((value) => {
        Object.defineProperty(document, "hidden", { value, configurable: true });
        document.dispatchEvent(new Event("visibilitychange"));
      }, isHidden);
      assert.equal((await player.display(0.5)).length, isHidden ? 0 : 30);
    }
  });

  test("a save is made from the keyboard in a moment, and moves in and out as a file", async (t) => {
    const player = await Player.open(browser, t, ferry);
    await player.choose("spectrum");
    await player.display(2);
    await player.press("Enter", "Enter", " ", "Escape");
    const [name, tape] = await player.download("Spectrum save");
    const [, loading, file] = savingAndLoading("spectrum");
    assert.equal(name, "ferry.save.tap");
    writeFileSync(join(scratch, name), tape);
    ferry.run("spectrum", "enter market\nload\nexpect room quay\nshot last", "--load", join(scratch, name));
    const chooser = await player.frame.$("#saves input");
    for (const [path, answer] of [[file, "Choose Load"], [ferry.file("tap"), "is not a game that was saved"]]) {
      await chooser.uploadFile(path);
      await player.frame.waitForSelector(`#notice::-p-text(${answer})`);
    }
    await player.replay("spectrum", loading);
    assert.equal(await player.differences(loading), 0);
    for (const ending of ["tap", "z80", "nes"]) {
      assert.deepEqual(await player.download(`(.${ending})`), [`ferry.${ending}`, readFileSync(ferry.file(ending))]);
    }
  });

  test("on a phone, two thumbs work the controls, and every pixel is the same size", async (t) => {
    const viewport = { width: 390, height: 844, deviceScaleFactor: 3, hasTouch: name === "chromium" };
    const player = await Player.open(browser, t, ferry, { viewport });
    const { touchscreen } = player.page;
    const at = async (selector, across = 0.5, down = 0.5) => {
      const { x, y, width, height, right, bottom } = await player.box(selector);
      assert.ok(Math.min(width, height) >= 44 && x >= 0 && right <= 390 && bottom <= 844, selector);
      return [x + across * width, y + down * height];
    };
    await touchscreen.tap(...(await at("[data-machine=nes]")));
    await player.frame.waitForSelector("#play:not([hidden])");
    assert.equal(Math.round((await player.box("#screen")).width * 3), 4 * 256);
    const left = await touchscreen.touchStart(...(await at("[data-button=left]")));
    const right = await touchscreen.touchStart(...(await at("[data-button=fire]")));
    assert.equal(await player.buttons(), LEFT | FIRE);
    await left.move(...(await at("#cross", 0.9, 0.1)));
    await right.move(...(await at("[data-button=select]")));
    await right.end();
    assert.equal(await player.buttons(), RIGHT | UP);
    await left.end();
    await touchscreen.tap(...(await at("[data-button=start]")));
    assert.deepEqual((await player.display(0.1)).slice(0, 3), [START, START, 0]);
  });

  // Firefox makes no sound on a computer that has no speaker.
  if (name !== "chromium") return;
  test("each frame's sound follows the last until it is muted, and the page can fill the screen", async (t) => {
    const player = await Player.open(browser, t, ferry);
    await player.frame.evaluate(() => {
      window.heard = [];
      Object.defineProperty(AudioContext.prototype, "currentTime", { get: () => window.heard.length / 61 });
      AudioBufferSourceNode.prototype.start = function (time) {
        window.heard.push([Math.round(time * 44_100), this.buffer.length, Math.max(...this.buffer.getChannelData(0))]);
      };
    });
    await player.choose("nes");
    while ((await player.frame.evaluate(() => window.heard.length)) < 60) await player.display(1);
    // The game's menu beeps as it opens.
    await player.press("Enter", "Enter");
    await player.frame.click("#mute");
    const heard = await player.frame.evaluate(() => window.heard);
    assert.ok(heard.slice(1).every(([start], at) => start === heard[at][0] + heard[at][1]));
    assert.ok(heard.some(([, , peak]) => peak > 0.01));
    assert.equal((await player.display(0.5)).length, 30);
    assert.equal(await player.frame.evaluate(() => window.heard.length), heard.length);
    await player.frame.click("#full");
    await player.frame.waitForSelector(":fullscreen");
  });
});

// The studio's page, in Chromium. `cargo test` runs this.

import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { after, before, test } from "node:test";

import { launch, Studio } from "./studio.js";

const MACHINES = ["spectrum", "nes"];
// The lines of each picture that hold the scroll.
const SCROLLS = { spectrum: [144, 48], nes: [176, 48] };
let browser;
before(async () => (browser = await launch()));
after(() => browser.close());

test("the keyboard moves the wizard on both machines, as it would in a script", async (t) => {
  const studio = await Studio.open(browser, t);
  await studio.startPaused();
  await studio.step(20, "ArrowLeft");
  await studio.step(6, "q");
  for (const target of MACHINES) {
    const shown = await studio.pixels(target);
    // A picture is of the tick before.
    assert.equal(shown, await studio.pixels(studio.shot(target, "wait 1\nhold left 20\nhold up 5")));
    assert.notEqual(shown, await studio.pixels(studio.shot(target, "wait 26")));
  }
});

test("an edited text appears, a broken table is shown over a running game, and play carries on", async (t) => {
  const studio = await Studio.open(browser, t);
  await studio.startPaused();
  await studio.step(30, "ArrowLeft");
  await studio.step(12);
  await studio.step(1, "Space");
  await studio.step(1);
  await studio.sees("#things li", "key loose carried");
  studio.edit("objects.csv", "A heavy iron key.", "<img src=x> & a brass key.");
  await studio.sees("#things li", "<img src=x> & a brass key.");
  await studio.sees("#things li", "key loose carried");
  // Using it shows its text.
  await studio.step(1, "Space");
  await studio.step(40);
  for (const target of MACHINES) {
    const expected = await studio.pixels(studio.shot(target, "take key\nwait 40"), ...SCROLLS[target]);
    assert.equal(await studio.pixels(target, ...SCROLLS[target]), expected);
  }

  await studio.page.keyboard.press("k");
  studio.edit("objects.csv", ",solid,", ",sollid,");
  await studio.sees("#trouble", /there is no flag `sollid`\s+--> objects.csv:3:/);
  await studio.reaches((await studio.tick()) + 10);
  studio.edit("objects.csv", ",sollid,", ",solid,");
  await studio.page.locator("#trouble").waitFor({ state: "hidden" });
  await studio.sees("#things li", "key loose carried");
  await studio.panel("Keep");
  assert.ok(await studio.page.locator("#save-test").isDisabled());
});

test("counters and flags are shown, and outlast an edit", async (t) => {
  const studio = await Studio.open(browser, t, (it) => {
    it.edit("game.toml", "[player]", "[counters]\nsteps = { max = 9 }\n[player]");
    it.edit("objects.csv", "wander,,,,,,", "wander,,after 5,,,steps += 2; woken = true,\n,resting,moth,,,,,,,,");
  });
  await studio.startPaused();
  await studio.step(10);
  await studio.sees("#things li", "woken = true");
  studio.edit("objects.csv", "A heavy iron key.", "A brass key.");
  await studio.sees("#things li", "A brass key.");
  await studio.sees("#things li", "steps = 2");
});

test("what a win assumes is folded away, above the chart", async (t) => {
  const studio = Studio.create(t);
  cpSync("roms/spells", studio.game, { recursive: true });
  await studio.serve();
  await studio.browse(browser);
  await studio.panel("Plot");
  await studio.sees("#assumptions summary", /Its win assumes \d+ things/);
  assert.ok(await studio.page.locator("#assumed").isHidden());
  await studio.page.locator("#assumptions summary").press("Enter");
  await studio.sees("#assumed li", "goblin in guardroom can be beaten");
});

test("a region is shown as its recipe, and played in", async (t) => {
  const studio = await Studio.open(browser, t, (it) => {
    const recipe = '[caves]\nrooms = 8\nseed = "any"\nname = "Deep caves"\nfeatures = ["barrel"]\nthings = { moth = 2 }';
    it.write("rooms.toml", `${it.read("rooms.toml")}doors = [{ wall = "left", to = "caves" }]\n${recipe}`);
  });
  await studio.reaches(3);
  await studio.panel("Room");
  await studio.page.getByRole("combobox", { name: "Room" }).selectOption("caves");
  await studio.sees("#recipe h2", "caves is a region");
  await studio.sees("body", "caves_1");
  await studio.press("Add a door");
  await studio.answer("hall");
  await studio.saves("rooms.toml", /wall = "back", to = "hall", arrive = \d+/);
  await studio.panel("Map");
});

test("rewinding shows an earlier tick again, and what is then played is saved as a test that passes", async (t) => {
  const studio = await Studio.open(browser, t);
  await studio.startPaused();
  await studio.step(30, "ArrowLeft");
  await studio.step(12);
  const pictures = () => Promise.all(MACHINES.map((target) => studio.pixels(target)));
  const earlier = await pictures();
  await studio.page.keyboard.press("k");
  await studio.page.keyboard.down("ArrowRight");
  await studio.reaches(110);
  await studio.page.keyboard.up("ArrowRight");
  assert.notDeepEqual(await pictures(), earlier);
  await studio.page.locator("#time").fill("43");
  await studio.sees("#clock", /^tick 43$/);
  assert.deepEqual(await pictures(), earlier);

  // Neither a step nor a file that is broken and put back loses what was played.
  const latest = await studio.page.locator("#time").getAttribute("max");
  await studio.page.keyboard.press("Escape");
  await studio.step(1);
  await studio.page.keyboard.press(",");
  studio.edit("objects.csv", ",solid,", ",sollid,");
  await studio.sees("#trouble", "sollid");
  await studio.panel("Keep");
  await studio.download(".nes");
  await studio.sees("#notice", "the last build that worked");
  studio.edit("objects.csv", ",sollid,", ",solid,");
  await studio.sees("#verdict", "Safe");
  assert.deepEqual([await studio.tick(), await studio.page.locator("#time").getAttribute("max")], [43, latest]);

  await studio.step(1, "Space");
  await studio.step(5);
  await studio.panel("Keep");
  for (const [name, answer] of [["../up", "letters"], ["WalkThrough", "there already"], ["mine", "Saved tests/mine.play"]]) {
    await studio.page.locator("#test-name").fill(name);
    await studio.page.locator("#test-name").press("Enter");
    await studio.sees("#notice", answer);
  }
  const script = /wait 1\nhold left 30\nwait 12\nhold fire 1\nwait 5\n\nexpect room hall\nexpect carrying key\n$/;
  assert.match(String(studio.read("tests/mine.play")), script);
  assert.match(studio.romancer("test"), /2 passed, 0 failed/);
});

test("the map and the room move the wizard, and the proof plays itself and lights the chart", async (t) => {
  const studio = await Studio.open(browser, t, (it) => it.edit("rooms.toml", "[128, 10]", "[96, 20]"));
  const { page } = studio;
  await studio.panel("Map");
  await page.locator('#map-picture [data-name="crypt"]').click();
  await page.locator('#map-picture .here[data-name="crypt"]').waitFor();
  // Its middle is within reach of the prize.
  await studio.reaches(6);
  await studio.sees("#things li", "chalice lost", page, "attached");
  await studio.panel("Room");
  // The floor's front left corner is as far as it goes.
  await page.locator("#floor").hover({ position: { x: 1, y: (await page.locator("#floor").boundingBox()).height - 1 } });
  await studio.sees("#pointer", "at = [-47, 47]");
  await page.setViewportSize({ width: 1366, height: 320 });
  await studio.panel("Plot");
  await studio.sees("#proof", "Safe");
  await page.getByRole("button", { name: "Play the win" }).click();
  for (const step of ["gate → open", "chalice → found"]) await page.locator(`.done[data-name="${step}"]`).waitFor();
  const card = await page.locator('[data-name="chalice → found"]').boundingBox();
  const chart = await page.locator("#chart-picture").boundingBox();
  assert.ok(card.y > chart.y && card.y + card.height < chart.y + chart.height, "the chart follows the play");
  await page.setViewportSize({ width: 1366, height: 700 });
  await studio.panel("Live");
  await studio.sees("#steps li", "gate locked → open unlock");
  await studio.sees("#here", "On the title or the ending");
  await studio.panel("Map");
  await page.locator('#map-picture [data-name="hall"]').click();
  await studio.sees("#notice", "The game was over");
  await page.locator('.done[data-name="chalice → found"]').waitFor({ state: "detached" });
  await studio.panel("Live");
  await studio.sees("#things li", "key loose carried");

  studio.edit("rooms.toml", ', object = "gate" }', ', object = "gate" }, { wall = "left", to = "pit", oneway = true }');
  studio.edit("rooms.toml", "[crypt]", "[pit]\n[crypt]");
  await studio.sees("#verdict", "Dead end");
  await page.locator("#verdict").click();
  await page.getByRole("button", { name: "Play the dead end" }).click();
  await studio.panel("Live");
  await studio.sees("#here", "In pit");
});

test("what it saves is what the commands write", async (t) => {
  const studio = await Studio.open(browser, t);
  await studio.startPaused();
  await studio.panel("Keep");
  studio.romancer("build");
  for (const ending of [".nes", ".tap", ".z80"]) {
    assert.ok((await studio.download(ending)).equals(studio.read(`out/my gamé${ending}`)), ending);
  }
  assert.equal(await studio.pixels(await studio.download("NES screenshot")), await studio.pixels("nes"));
  // Another tab, which shows both machines, does not change which is filmed.
  await studio.page.locator("#views").selectOption("nes");
  const second = await studio.newTab();
  await second.locator("#views").selectOption("both");
  await second.close();
  await studio.page.locator("#film").click();
  await studio.sees("#steering", "Recording");
  await studio.page.keyboard.press("Escape");
  await studio.step(10, "ArrowRight");
  const gif = await studio.download("save the GIF");
  assert.equal(gif.readUInt16LE(8), 2 * 240);
  const frames = await studio.page.evaluate(async (bytes) => {
    const decoder = new ImageDecoder({ data: new Uint8Array(bytes), type: "image/gif" });
    await decoder.tracks.ready;
    await decoder.completed;
    return decoder.tracks.selectedTrack.frameCount;
  }, [...gif]);
  assert.ok(frames >= 8 && frames <= 11, `${frames} frames`);
});

test("it opens on a broken game, has sound and a gamepad, and shares the game between tabs", async (t) => {
  const studio = await Studio.open(browser, t, (studio) => studio.edit("game.toml", '"hall"', '"hal"'));
  const { page } = studio;
  await studio.sees("#trouble", "The game starts as soon as it builds");
  studio.edit("game.toml", '"hal"', '"hall"');
  await studio.startPaused();
  await page.evaluate(() => {
    navigator.getGamepads = () => [{ axes: [-1, 0], buttons: [] }];
    return new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)));
  });
  await studio.step(11);
  assert.equal(await studio.pixels("nes"), await studio.pixels(studio.shot("nes", "wait 1\nhold left 10")));

  await page.evaluate(() => {
    navigator.getGamepads = () => [];
    const { start } = AudioBufferSourceNode.prototype;
    AudioBufferSourceNode.prototype.start = function (when) {
      window.isHeard ||= this.buffer.getChannelData(0).some((sample) => Math.abs(sample) > 0.02);
      start.call(this, when);
    };
  });
  studio.write("sounds.toml", '[tunes.title]\nstep = 5\nvoices = ["c4 e4 g4"]');
  await studio.sees("#clock", /^tick 1$/);
  await page.locator("#banner").click();
  await page.waitForFunction(() => window.isHeard);
  await studio.sees("#here", "On the title");
  await studio.panel("Sounds");
  await page.locator("#sound").uncheck();
  await page.evaluate(() => (window.isHeard = false));
  await studio.press("Play title on the NES");
  await page.waitForFunction(() => window.isHeard);

  const second = await studio.newTab();
  await page.close();
  await second.keyboard.down("Enter");
  await studio.sees("#here", "In hall", second);
  await studio.reaches(10, second);
});

test("it carries on through a restart, owns up to having no build, and fits small screens", async (t) => {
  const studio = await Studio.open(browser, t, (it) => it.edit("rooms.toml", "[crypt]", "[an_attic_with_a_long_name]\n[crypt]"));
  const { page } = studio;
  await studio.startPaused();
  await studio.step(30, "ArrowLeft");
  await studio.step(12);
  await studio.step(1, "Space");
  await studio.step(1);
  await studio.sees("#things li", "key loose carried");
  await studio.stop();
  await studio.sees("#trouble", "has stopped");
  studio.edit("objects.csv", ",solid,", ",sollid,");
  await studio.serve();
  await studio.sees("#trouble", "The game starts as soon as it builds");
  assert.ok(await page.locator("#verdict").isHidden());
  assert.ok(await page.locator("#locked").isVisible());
  studio.edit("objects.csv", ",sollid,", ",solid,");
  await studio.sees("#clock", /^tick 1$/);
  await studio.sees("#things li", "key loose carried");
  await page.goto(studio.address);
  await page.locator("#locked").waitFor({ state: "hidden" });

  await studio.press("1 warning");
  const width = async (selector) => (await page.locator(selector).first().boundingBox()).width;
  const overflow = (selector) => page.locator(selector).first().evaluate((it) => it.scrollWidth - it.clientWidth);
  await page.setViewportSize({ width: 1366, height: 650 });
  await studio.sees("#trouble", "an_attic_with_a_long_name");
  assert.equal(await overflow("#trouble pre"), 0);
  await page.waitForFunction(() => document.querySelector(".glass").clientWidth === 512);
  await studio.panel("Map");
  await page.waitForFunction(() => document.querySelector(".glass").clientWidth < 512);
  assert.ok((await width(".glass")) >= 320);
  assert.ok((await page.locator('#map [data-name="hall"] text').first().boundingBox()).height >= 12);
  await page.setViewportSize({ width: 390, height: 844 });
  for (const tab of await page.getByRole("tab").all()) {
    await tab.click();
    assert.equal(await overflow("html"), 0, await tab.textContent());
  }
});

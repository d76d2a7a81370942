// Games that are made in the page alone. With ROMANCER_PICTURES=1, it takes the tutorial's pictures.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { after, before, test } from "node:test";

import { launch, Studio } from "./studio.js";

let browser;
before(async () => (browser = await launch()));
after(() => browser.close());

function contents({ game }) {
  const files = readdirSync(game, { recursive: true, withFileTypes: true }).filter((it) => it.isFile());
  return Object.fromEntries(
    files.map(({ parentPath, name }) => [`${parentPath}/${name}`, readFileSync(`${parentPath}/${name}`)]),
  );
}

async function type(field, text) {
  await field.fill(text);
  await field.press("Enter");
}

test("the tutorial: a sprite, a puzzle and a conversation are made, proved and downloaded", async (t) => {
  const studio = Studio.create(t, "my_game");
  await studio.serve();
  const { page } = await studio.browse(browser);
  const picture = async (name) => {
    if (!process.env.ROMANCER_PICTURES) return;
    await page.waitForTimeout(5000);
    await page.screenshot({ path: `docs/tutorial/${name}.png` });
  };
  const furnish = async (role, sprite, across, down) => {
    await page.getByRole("combobox", { name: "Add" }).selectOption(role);
    await page.getByRole("searchbox").fill(sprite);
    await studio.press(sprite, page.locator("#furnishing"));
    await studio.sees("#inspector h2", sprite);
    await studio.drag(page.locator(`#floor [aria-label="${sprite}"]`), across, down);
  };

  await studio.sees("#welcome button", "blank");
  await picture("start");
  await page.getByRole("button", { name: "blank" }).click();
  await studio.reaches(1);
  await studio.press("Pause");

  await studio.panel("Sprites");
  await studio.press("New sprite");
  await studio.answer("charm");
  const cell = (await page.locator("#paper").boundingBox()).width / 16;
  const stroke = async (...points) => {
    const { x, y } = await page.locator("#paper").boundingBox();
    for (const [at, [across, down]] of points.entries()) {
      await page.mouse.move(x + (across + 0.5) * cell, y + (down + 0.5) * cell);
      if (at === 0) await page.mouse.down();
    }
    await page.mouse.up();
  };
  await stroke([7, 4], [2, 9], [7, 14], [8, 14], [13, 9], [8, 4], [10, 2], [9, 1], [6, 1], [5, 2], [7, 4]);
  await studio.press("Shade");
  await studio.press("Fill");
  await stroke([7, 9]);
  await studio.saves("gfx/sprites.hex", /^sprite charm 16x16\n[^]*\n\.\.#{12}\.\.\n[^]*shade\n[^]*\n\.\.\.#{10}\.\.\.\n/);
  await picture("sprite");

  await studio.panel("Room");
  await furnish("a thing to carry", "charm", -100, 16);
  await furnish("someone to talk to", "wraith", 50, 14);
  await furnish("scenery", "banner", -84, -44);
  await studio.saves("rooms.toml", /graphic = "banner", at = \[\d+, 0, \d+\]/);
  await studio.sees("#gauges", /Spectrum\s*\d+% of its time\s*NES\s*\d of 8/);
  await picture("room");

  await studio.panel("Map");
  await studio.sees("#map-picture", "wraith");
  await studio.drag(page.locator('#map-picture [data-name="hall"]'), 0, -70);
  await studio.answer("shrine");
  await page.locator('.here[data-name="shrine"]').waitFor();
  await studio.panel("Room");
  await studio.press("yellow");
  await furnish("the prize", "cup", 30, -14);
  await studio.press("door to hall");
  await studio.press("Put a gate in it");
  await studio.answer("gate_bars");
  await studio.press("States of gate");
  const shut = page.getByRole("group", { name: "The state shut" });
  await type(shut.getByLabel("trigger"), "charm");
  await type(shut.getByLabel("if", { exact: true }), "blessed");
  await studio.sees(".record p", "there is no flag `blessed`");
  assert.equal(await shut.getByLabel("if", { exact: true }).getAttribute("aria-invalid"), "true");
  await studio.press("Who emits and hears charm");
  await studio.sees("#wiring", /Emitted by\s*charm, when loose\s*Heard by\s*gate, when shut/);
  await picture("states");

  await studio.panel("Talk");
  const yarn = /```yarn\n([^`]*)```/.exec(readFileSync("docs/tutorial.md", "utf8"))[1];
  await page.locator("#yarn textarea").fill(yarn);
  await studio.sees("#verdict", "Dead end");
  const silent = await studio.pixels("nes", 176, 48);
  await studio.press("Play Wraith");
  await studio.sees("#here", "In hall", page, "attached");
  await studio.reaches(30);
  assert.notEqual(await studio.pixels("nes", 176, 48), silent);
  await picture("talk");
  await studio.press("Pause");
  await studio.panel("Plot");
  await picture("proof");
  await studio.panel("Talk");
  await page.locator("#yarn textarea").fill(yarn.replace(/<<(end)?once>>\n/g, ""));
  await studio.sees("#verdict", "Safe");

  await studio.panel("Keep");
  const image = await studio.download(".nes");
  assert.match(studio.romancer("check"), /0 errors, 0 warnings/);
  studio.romancer("build", "--target", "nes", "--out", studio.outer);
  assert.ok(image.equals(readFileSync(`${studio.outer}/my_game.nes`)));
});

test("edits in every editor are undone and redone, text stays text, and no other change is overwritten", async (t) => {
  const studio = await Studio.open(browser, t, (it) =>
    it.write("rooms.toml", String(it.read("rooms.toml")).replaceAll("\n", "\r\n")),
  );
  const [{ page }, before] = [studio, contents(studio)];
  await studio.startPaused();
  await studio.panel("Room");
  await studio.drag(page.locator('#floor [aria-label="door to crypt"]'), -32, 9);
  await studio.saves("rooms.toml", /wall = "back", at = 112,/);
  await studio.drag(page.locator('#floor [aria-label="the start"]'), 10, 0);
  await studio.saves("game.toml", /at = \[106, 30\] +# across/);
  await studio.press("moth", page.locator("#floor"));
  await studio.press("Add a stop to its path");
  await studio.drag(page.getByRole("button", { name: "stop 1 of moth", exact: true }), 0, 10);
  await studio.saves("rooms.toml", /path = \[\[240, 30\]\] },\r\n/);
  await studio.press("Back to the room's own fields");
  await page.getByRole("combobox", { name: "Theme" }).selectOption("cave");
  await studio.saves("rooms.toml", /\r\ntheme = "cave"\r\n/);
  await type(page.getByLabel("Width"), "5");
  await studio.saves("rooms.toml", /sections = 5 +# its width[^]*at = \[180, 20, 24\]/);
  await studio.press("Rename hall");
  await studio.answer("porch");
  await studio.saves("game.toml", /room = "porch"/);
  await studio.saves("tests/walkthrough.play", /expect room hall/, false);

  await studio.panel("Map");
  await page.locator('.here[data-name="porch"]').waitFor();
  const [from, to] = await Promise.all(["porch", "crypt"].map((it) => page.locator(`#map [data-name="${it}"]`).boundingBox()));
  await studio.drag(page.locator('#map [data-name="porch"]'), to.x - from.x, to.y - from.y);
  await studio.saves("rooms.toml", /\r\n {2}{ wall = "back", at = 80, to = "crypt", arrive = 96 },\r\n/);
  await page.locator("#map-tools select").selectOption("crypt");
  await studio.press("Delete crypt and all that is in it");
  await studio.saves("objects.csv", /chalice|gate/, false);

  await studio.panel("Objects");
  await type(page.getByRole("textbox", { name: "text" }), '<img src=x> "a", b');
  await studio.sees("#things li", '<img src=x> "a", b', page, "attached");
  await studio.panel("Sprites");
  const dataTransfer = await page.evaluateHandle(
    (bytes) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([new Uint8Array(bytes)], "Big Chest.aseprite"));
      return transfer;
    },
    [...readFileSync("tests/manual/art/chest.aseprite")],
  );
  await page.dispatchEvent("#paper", "drop", { dataTransfer });
  await studio.press("OK");
  await studio.sees("#art h2", "big_chest in gfx/big_chest.aseprite");

  const edited = contents(studio);
  for (const [button, count, expected] of [
    ["#undo", 11, before],
    ["#redo", 11, edited],
  ]) {
    for (let step = 0; step < count; step++) await page.keyboard.press(button === "#undo" ? "Control+z" : "Control+Shift+z");
    await page.locator(`${button}:disabled`).waitFor();
    assert.deepEqual(contents(studio), expected);
  }

  await studio.panel("Talk");
  await studio.press("New conversation");
  await studio.answer("Chat");
  await page.locator("#yarn textarea").waitFor();
  // The other program saves between a key and the pause after it.
  await page.clock.install();
  await page.clock.pauseAt(Date.now() + 3_600_000);
  await page.keyboard.type("Well. ");
  studio.edit("talk/chat.yarn", "title: Chat\n---\nHello.", "title: Theirs\n---\nHello.");
  await studio.sees(".node", "Theirs");
  await page.clock.resume();
  await studio.sees("#notice", "talk/chat.yarn has been changed elsewhere");
  assert.match(await page.locator("#yarn textarea").inputValue(), /Well\. Hello/);
  assert.doesNotMatch(String(studio.read("talk/chat.yarn")), /Well/);
});

test("a region is made from a recipe and proved, and nothing is left of what is deleted", async (t) => {
  const studio = await Studio.open(browser, t);
  const [{ page }, saves] = [studio, (pattern, isWanted) => studio.saves("rooms.toml", pattern, isWanted)];
  const part = (name) => page.getByRole("group", { name, exact: true });
  await studio.startPaused();
  await studio.panel("Room");
  await studio.press("New room");
  await page.getByRole("checkbox", { name: "A region" }).check();
  await studio.answer("caves");
  await studio.sees("#recipe h2", "caves is a region");
  await studio.press("Add a door");
  await studio.answer("hall");
  await type(page.getByRole("spinbutton", { name: "Rooms" }), "14");
  await type(page.getByRole("spinbutton", { name: "Seed" }), "7");
  await type(page.getByRole("spinbutton", { name: "Least width" }), "9");
  await saves(/\[caves\]\nrooms = 14\n[^]*seed = 7\nsections = 9\n/);

  await studio.press("Add furniture");
  await studio.answer("barrel");
  await saves(/features = \["barrel"\]/);
  await type(part("Furniture").getByRole("spinbutton", { name: "Depth" }), "8");
  await saves(/features = \[\{ graphic = "barrel", depth = 8 \}\]/);
  await part("Creatures").getByRole("combobox").selectOption("moth");
  await type(part("Creatures").getByRole("spinbutton"), "3");
  await part("Locks").getByRole("combobox").selectOption("gate");
  await part("Objects").getByRole("combobox").selectOption("chalice");
  await saves(/creatures = \{ moth = 3 \}\nlocks = \[\{ door = "gate", key = "key" \}\]\nobjects = \["chalice"\]/);
  await saves(/name = "chalice"/, false);
  assert.match(studio.romancer("prove"), /safe/i);

  await studio.press("moth", part("Creatures"));
  await studio.press("Delete moth");
  await saves(/moth/, false);
  await studio.panel("Room");
  await part("Leads to").getByRole("combobox").selectOption("crypt");
  await studio.press("crypt", part("Leads to"));
  await studio.press("Delete crypt and all that is in it");
  await saves(/crypt/, false);
  // The gate is now only in the recipe, and the key in the hall too.
  await page.getByRole("combobox", { name: "Room" }).selectOption("caves");
  await studio.press("Remove the lock gate");
  await studio.saves("objects.csv", /^gate/m, false);
  assert.match(String(studio.read("objects.csv")), /^key/m);
  assert.match(studio.romancer("prove"), /safe/i);
});

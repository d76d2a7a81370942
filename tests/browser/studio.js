// A new game, its studio, and a page that shows it.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

import { chromium } from "playwright-core";

const ROMANCER = process.env.ROMANCER ?? "target/debug/romancer";
// Nothing is timed. This is only how long a test waits before it gives up.
export const PATIENCE = Number(process.env.ROMANCER_PATIENCE ?? 120_000);

export function program(name) {
  return process.env.PATH.split(delimiter).map((folder) => join(folder, name)).find(existsSync);
}

export function launch() {
  return chromium.launch({ executablePath: program("chromium"), args: ["--disable-gpu", "--disable-quic"] });
}

export class Studio {
  /** With no game, and no page. */
  static create(test, name = "my gamé") {
    const studio = Object.assign(new Studio(), { outer: mkdtempSync(join(tmpdir(), "studio-")), errors: [] });
    studio.game = join(studio.outer, name);
    test.after(() => studio.close());
    return studio;
  }

  static async open(browser, test, prepare = () => {}) {
    const studio = Studio.create(test);
    studio.romancer("new");
    prepare(studio);
    await studio.serve();
    return studio.browse(browser);
  }

  /** A second time, it is on the same port. */
  async serve() {
    const words = ["play", this.game, "--no-open", "--port", this.address ? new URL(this.address).port : "0"];
    this.process = spawn(ROMANCER, words, { stdio: ["ignore", "pipe", "inherit"] });
    let said = "";
    while (!said.includes("Ctrl-C")) said += await once(this.process.stdout, "data");
    [this.plainAddress, this.address] = said.match(/http\S+/g);
  }

  async stop() {
    this.process.kill();
    await once(this.process, "exit");
  }

  async browse(browser) {
    this.browser = browser;
    this.page = await this.newTab();
    return this;
  }

  async newTab(address = this.address) {
    const page = await this.browser.newPage({ viewport: { width: 1366, height: 700 } });
    page.setDefaultTimeout(PATIENCE);
    page.on("pageerror", (error) => this.errors.push(error));
    // A page goes on trying a studio that has stopped.
    page.on("console", (it) => it.type() === "error" && !it.text().startsWith("WebSocket") && this.errors.push(it.text()));
    await page.goto(address);
    return page;
  }

  async close() {
    const { errors } = this;
    this.errors = [];
    await Promise.all((this.browser?.contexts() ?? []).map((context) => context.close()));
    this.process?.kill();
    rmSync(this.outer, { recursive: true, force: true });
    if (errors.length > 0) throw new Error(`the page had errors: ${errors.join("; ")}`);
  }

  romancer(command, ...rest) {
    return execFileSync(ROMANCER, [command, this.game, ...rest], { encoding: "utf8" });
  }

  read(name) {
    return readFileSync(join(this.game, name));
  }

  edit(name, from, to) {
    const text = String(this.read(name));
    if (!text.includes(from)) throw new Error(`${name} has no ${from}`);
    this.write(name, text.replace(from, to));
  }

  write(name, text) {
    writeFileSync(join(this.game, name), text);
  }

  /** Waits until a file has something in it, or has not. */
  async saves(name, pattern, isWanted = true) {
    const text = () => (existsSync(join(this.game, name)) ? String(this.read(name)) : "");
    for (const end = Date.now() + PATIENCE; pattern.test(text()) !== isWanted; await sleep(20)) {
      if (Date.now() > end) throw new Error(`waited for ${pattern} in ${name}:\n${text()}`);
    }
  }

  press(name, within = this.page) {
    return within.getByRole("button", { name, exact: true }).click();
  }

  /** Answers the question that is open. */
  async answer(name) {
    await this.page.locator("dialog[open] input").first().fill(name);
    await this.page.keyboard.press("Enter");
  }

  /** In the room, the distances are in its own pixels. */
  async drag(element, across, down) {
    const scale = await element.evaluate((it) => (it.closest("#floor")?.clientHeight ?? 144) / 144);
    const { x, y, width, height } = await element.boundingBox();
    await this.page.mouse.move(x + width / 2, y + height / 2);
    await this.page.mouse.down();
    await this.page.mouse.move(x + width / 2 + scale * across, y + height / 2 + scale * down, { steps: 2 });
    await this.page.mouse.up();
  }

  sees(selector, text, page = this.page, state = "visible") {
    return page.locator(selector).filter({ hasText: text }).first().waitFor({ state });
  }

  async tick() {
    return Number((await this.page.locator("#clock").textContent()).split(" ")[1] ?? -1);
  }

  reaches(tick, page = this.page) {
    return page.waitForFunction((tick) => Number(document.getElementById("clock").value.split(" ")[1]) >= tick, tick);
  }

  /** Pauses at the first tick of a new game. */
  async startPaused() {
    await this.reaches(3);
    await this.page.keyboard.press("k");
    await this.sees("#pause", "Play");
    await this.page.keyboard.press("n");
    await this.sees("#clock", /^tick 1$/);
  }

  /** Holds a key, if there is one, for so many single steps. */
  async step(count, key) {
    const end = (await this.tick()) + count;
    if (key) await this.page.keyboard.down(key);
    for (let step = 0; step < count; step++) await this.page.keyboard.press(".");
    if (key) await this.page.keyboard.up(key);
    await this.reaches(end);
  }

  /** Some lines of a machine's canvas, or of a PNG, as text that can be compared. */
  pixels(source, top = 0, lines = 192) {
    return this.page.evaluate(async ([source, top, lines]) => {
      const image = document.getElementById(source) ?? (await createImageBitmap(new Blob([new Uint8Array(source)])));
      const context = new OffscreenCanvas(256, 240).getContext("2d");
      context.drawImage(image, 0, 0);
      const sum = await crypto.subtle.digest("SHA-1", context.getImageData(0, top, 256, lines).data);
      return new Uint8Array(sum).join();
    }, [typeof source === "string" ? source : [...source], top, lines]);
  }

  /** What `romancer run` shows at the end of a script. */
  shot(target, script) {
    writeFileSync(join(this.outer, "shot.play"), `${script}\nshot end`);
    this.romancer("run", "--target", target, "--script", join(this.outer, "shot.play"), "--shots", this.outer);
    return readFileSync(join(this.outer, "end.png"));
  }

  panel(name) {
    return this.page.getByRole("tab", { name }).click();
  }

  async download(button) {
    const click = this.page.getByRole("button", { name: button }).click();
    const [download] = await Promise.all([this.page.waitForEvent("download"), click]);
    return readFileSync(await download.path());
  }
}

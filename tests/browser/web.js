// A game's web page in a browser, with a display that the test drives and a log of each frame.

import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { basename, delimiter, join } from "node:path";
import { pathToFileURL } from "node:url";

// Playwright cannot drive a distribution's Firefox.
import puppeteer from "puppeteer-core";

const ROMANCER = process.env.ROMANCER ?? "target/debug/romancer";
// Nothing is timed. This is only how long a test waits before it gives up.
const PATIENCE = 120_000;

export const scratch = mkdtempSync(join(tmpdir(), "web-"));

function onPath(...names) {
  return process.env.PATH.split(delimiter).flatMap((folder) => names.map((name) => join(folder, name))).find(existsSync);
}

export function launch(name) {
  const args = ["--disable-gpu", "--disable-quic", ...(process.getuid?.() === 0 ? ["--no-sandbox"] : [])];
  const chromium = { executablePath: onPath("chromium"), args };
  const firefox = { browser: "firefox", executablePath: onPath("firefox-esr") };
  return puppeteer.launch({ ...{ chromium, firefox }[name], timeout: PATIENCE });
}

export class Game {
  #runs = new Map();

  constructor(folder) {
    this.folder = folder;
    this.out = mkdtempSync(join(scratch, "out-"));
    execFileSync(ROMANCER, ["build", folder, "--web", "--out", this.out]);
  }

  file(ending) {
    return join(this.out, `${basename(this.folder)}.${ending}`);
  }

  /** Its recording and last picture in the native emulator, which fails unless the script passes. */
  run(machine, script, ...flags) {
    const key = JSON.stringify([machine, script, flags]);
    if (this.#runs.has(key)) return this.#runs.get(key);
    const folder = mkdtempSync(join(this.out, "run-"));
    const [steps, recording] = [join(folder, "steps.play"), join(folder, "recording")];
    writeFileSync(steps, script);
    const target = machine === "spectrum128" ? ["spectrum", "--model", "128"] : [machine];
    const outputs = ["--record", recording, "--shots", folder];
    execFileSync(ROMANCER, ["run", this.folder, "--target", ...target, "--script", steps, ...outputs, ...flags]);
    const picture = readFileSync(join(folder, flags.includes("--ending") ? "@ending.png" : "last.png"));
    this.#runs.set(key, { recording: readFileSync(recording, "utf8"), picture });
    return this.#runs.get(key);
  }

  win(machine) {
    const walkthrough = readFileSync(join(this.folder, "tests/walkthrough.play"));
    return this.run(machine, `${walkthrough}\nexpect won`, "--ending", "10");
  }
}

/** Runs in the page, before its own script. */
function instrument() {
  let [animate, now] = [null, 0];
  window.requestAnimationFrame = (callback) => (animate = callback);
  /** Gives the buttons of each frame that the machine ran meanwhile. */
  window.display = (hertz, seconds) => {
    window.held = [];
    for (let count = 0; count < Math.round(hertz * seconds); count++) animate((now += 1000 / hertz));
    return window.held;
  };
  const { instantiate } = WebAssembly;
  WebAssembly.instantiate = async (module) => {
    const { exports } = await instantiate(module);
    const run = (buttons) => {
      const stop = exports.run(buttons);
      if (stop < 0) window.held?.push(buttons);
      return stop;
    };
    return { exports: { ...exports, run } };
  };
}

/** Serves a page inside a frame, as a site for games does, and gives the address. */
async function host(test, text, sandbox) {
  const outer = `<link rel="icon" href="data:,"><iframe sandbox="${sandbox}" src="game" width="900" height="700"></iframe>`;
  const server = createServer(({ url }, response) => {
    response.setHeader("Content-Type", "text/html").end(url === "/game" ? text : outer);
  });
  test.after(() => server.close().closeAllConnections());
  await once(server.listen(0, "127.0.0.1"), "listening");
  return `http://127.0.0.1:${server.address().port}/`;
}

export class Player {
  /** With a `sandbox`, the page is in a frame that has that attribute. */
  static async open(browser, test, game, { sandbox, viewport = { width: 1000, height: 800 } } = {}) {
    const context = await browser.createBrowserContext();
    const [page, trouble] = [await context.newPage(), []];
    test.after(async () => {
      await context.close();
      if (trouble.length > 0) throw new Error(trouble.join("; "));
    });
    page.setDefaultTimeout(PATIENCE);
    page.on("pageerror", (error) => trouble.push(error));
    await page.setViewport(viewport);
    const text = readFileSync(game.file("html"), "utf8").replace("<style>", `<script>(${instrument})()</script><style>`);
    const address = sandbox ? await host(test, text, sandbox) : pathToFileURL(join(game.out, "played.html")).href;
    if (!sandbox) writeFileSync(new URL(address), text);
    page.on("request", (request) => {
      const isOwn = /^(data|blob):/.test(request.url()) || [address, `${address}game`].includes(request.url());
      if (!isOwn) trouble.push(`it fetched ${request.url()}`);
    });
    await page.goto(address);
    const player = Object.assign(new Player(), { page, frame: page.frames().at(-1) });
    await player.frame.waitForSelector("#machines button");
    return player;
  }

  async reload() {
    await Promise.all([this.frame.waitForNavigation(), this.frame.evaluate(() => void setTimeout(() => location.reload()))]);
    await this.frame.waitForSelector("#machines button");
  }

  async choose(machine) {
    await this.frame.click(`[data-machine=${machine}]`);
  }

  replay(machine, { recording }) {
    return this.frame.evaluate((...both) => window.romancer.replay(...both), machine, recording);
  }

  display(seconds, hertz = 60) {
    return this.frame.evaluate((...both) => window.display(...both), hertz, seconds);
  }

  /** What the machine has been given by the end of a tenth of a second. */
  async buttons() {
    return (await this.display(0.1)).at(-1);
  }

  async press(...keys) {
    for (const key of keys) {
      await this.page.keyboard.press(key);
      await this.display(0.7);
    }
  }

  text(selector) {
    return this.frame.$eval(selector, (element) => element.textContent);
  }

  box(selector) {
    return this.frame.$eval(selector, (element) => element.getBoundingClientRect().toJSON());
  }

  /** How many bytes of the screen are not those of a PNG. */
  differences({ picture }) {
    return this.frame.evaluate(async (png) => {
      const images = [document.getElementById("screen"), await createImageBitmap(new Blob([new Uint8Array(png)]))];
      const [shown, wanted] = images.map((image) => {
        const context = new OffscreenCanvas(256, 240).getContext("2d");
        context.drawImage(image, 0, 0);
        return context.getImageData(0, 0, 256, 240).data;
      });
      return shown.filter((byte, at) => byte !== wanted[at]).length;
    }, [...picture]);
  }

  /** The name and the bytes of what a button downloads. */
  async download(label) {
    const [name, bytes] = await this.frame.evaluate(async (label) => {
      let link;
      HTMLAnchorElement.prototype.click = function () { link = this; };
      [...document.querySelectorAll("button")].find((button) => button.textContent.includes(label)).click();
      return [link.download, [...new Uint8Array(await (await fetch(link.href)).arrayBuffer())]];
    }, label);
    return [name, Buffer.from(bytes)];
  }
}

// Drives one tab of a headless Chromium through the DevTools protocol, over a pipe.
import { spawn } from "node:child_process";
import { EventEmitter, once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Readable, Writable } from "node:stream";
import { pathToFileURL } from "node:url";

export type Viewport = { width: number; height: number; mobile: boolean };
export type ColorScheme = "light" | "dark";

export const PHONE: Viewport = { width: 390, height: 844, mobile: true };
export const DESKTOP: Viewport = { width: 1280, height: 900, mobile: false };

const CHROMIUM_OPTIONS = [
  "--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--no-sandbox",
  "--disable-background-networking", "--disable-component-update", "--disable-sync",
  "--disable-features=BackForwardCache", "--remote-debugging-pipe",
];
const KEYS = {
  Tab: { windowsVirtualKeyCode: 9 },
  Enter: { windowsVirtualKeyCode: 13, text: "\r" },
};

export class Browser {
  // Uncaught exceptions and violations of the content security policy, in all pages so far.
  readonly errors: string[] = [];
  readonly #profileDirectory = mkdtempSync(join(tmpdir(), "chromium-"));
  readonly #process = spawn(
    "chromium",
    [...CHROMIUM_OPTIONS, `--user-data-dir=${this.#profileDirectory}`],
    { stdio: ["ignore", "ignore", "ignore", "pipe", "pipe"] },
  );
  readonly #messages = new EventEmitter(); // replies by id, and events by method
  #lastId = 0;
  #sessionId?: string;

  static async launch(): Promise<Browser> {
    const browser = new Browser();
    browser.#readMessages();
    const { targetId } = await browser.#send("Target.createTarget", { url: "about:blank" });
    const session = await browser.#send("Target.attachToTarget", { targetId, flatten: true });
    browser.#sessionId = session.sessionId;
    browser.#messages.on("Runtime.exceptionThrown", ({ params }) =>
      browser.errors.push(params.exceptionDetails.exception.description));
    browser.#messages.on("Log.entryAdded", ({ params }) => browser.errors.push(params.entry.text));
    for (const domain of ["Page", "Runtime", "Log"]) await browser.#send(`${domain}.enable`);
    return browser;
  }

  #readMessages(): void {
    let buffer = "";
    (this.#process.stdio[4] as Readable).setEncoding("utf8").on("data", (chunk: string) => {
      const texts = (buffer + chunk).split("\0");
      buffer = texts.pop()!;
      for (const message of texts.map((text) => JSON.parse(text)))
        this.#messages.emit(String(message.id ?? message.method), message);
    });
  }

  async #send(method: string, params: object = {}): Promise<any> {
    const id = ++this.#lastId;
    const request = JSON.stringify({ id, method, params, sessionId: this.#sessionId });
    (this.#process.stdio[3] as Writable).write(`${request}\0`);
    const [reply] = await once(this.#messages, String(id));
    if (reply.error) throw new Error(`${method}: ${reply.error.message}`);
    return reply.result;
  }

  async close(): Promise<void> {
    this.#sessionId = undefined;
    await Promise.all([once(this.#process, "exit"), this.#send("Browser.close")]);
    rmSync(this.#profileDirectory, { recursive: true, force: true, maxRetries: 5 });
  }

  async setViewport(viewport: Viewport): Promise<void> {
    await this.#send("Emulation.setDeviceMetricsOverride", { ...viewport, deviceScaleFactor: 1 });
  }

  async setColorScheme(value: ColorScheme): Promise<void> {
    const features = [{ name: "prefers-color-scheme", value }];
    await this.#send("Emulation.setEmulatedMedia", { features });
  }

  // Calls `navigate`, and waits until the page that it opens has loaded.
  async waitForLoad(navigate: () => Promise<unknown>): Promise<void> {
    await Promise.all([once(this.#messages, "Page.loadEventFired"), navigate()]);
  }

  async openPage(path: string, viewport: Viewport = PHONE): Promise<void> {
    await this.setViewport(viewport);
    await this.waitForLoad(() => this.#send("Page.navigate", { url: pathToFileURL(path).href }));
  }

  // Calls `callback` in the page. It can use only `args`, which must be JSON values.
  async evaluate<Args extends unknown[], Value>(
    callback: (...args: Args) => Value,
    ...args: Args
  ): Promise<Value> {
    const expression = `(${callback})(...${JSON.stringify(args)})`;
    const reply = await this.#send("Runtime.evaluate", { expression, returnByValue: true });
    if (reply.exceptionDetails) throw new Error(reply.exceptionDetails.exception.description);
    return reply.result.value;
  }

  async pressKey(key: keyof typeof KEYS): Promise<void> {
    for (const type of ["keyDown", "keyUp"])
      await this.#send("Input.dispatchKeyEvent", { type, key, ...KEYS[key] });
  }

  async typeText(text: string): Promise<void> {
    await this.#send("Input.insertText", { text });
  }

  // Saves at most the first `maxHeight` pixels of the page as a PNG file.
  async saveScreenshot(path: string, maxHeight = 4000): Promise<void> {
    const { width, height } = (await this.#send("Page.getLayoutMetrics")).cssContentSize;
    const clip = { x: 0, y: 0, width, height: Math.min(height, maxHeight), scale: 1 };
    const { data } = await this.#send("Page.captureScreenshot", { clip, captureBeyondViewport: true });
    writeFileSync(path, data, "base64");
  }
}

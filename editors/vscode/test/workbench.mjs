// A real VS Code with the packaged extension: code-server, shown in headless Chromium.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import process from "node:process";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { URL, fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

/** Only a failure waits this long. */
const PATIENCE_MS = 60_000;
/** VS Code gives each piece of injected text a class of its own. */
const HINT = '.view-line span[class*="dyn-rule"]';

const SETTINGS = {
  "security.workspace.trust.startupPrompt": "never",
  "workbench.startupEditor": "none",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "chat.disableAIFeatures": true,
  "files.autoSave": "off",
  "editor.minimap.enabled": false,
  "editor.quickSuggestions": { other: "off" },
};

/** The path of the first of these that is on the PATH. VS Code itself takes the PATH of a login shell. */
export function findProgram(...names) {
  return execFileSync("sh", ["-c", names.map((name) => `command -v ${name}`).join(" || ")]).toString().trim();
}

export class Workbench {
  root = realpathSync(mkdtempSync(join(tmpdir(), "sysm-vscode-")));
  folder = join(this.root, "project");

  write(name, text) {
    const path = join(this.folder, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text);
  }

  /** Sets the settings of the machine that the extension runs on. */
  configure(settings) {
    this.write("../data/Machine/settings.json", JSON.stringify(settings));
  }

  configuration() {
    return readFileSync(join(this.root, "data/Machine/settings.json"), "utf8");
  }

  async start() {
    this.write("../data/User/settings.json", JSON.stringify(SETTINGS));
    const own = (name) => join(this.root, name);
    const options = ["--config", own("config.yaml"), "--user-data-dir", own("data"), "--extensions-dir", own("extensions")];
    const env = { ...process.env, EXTENSIONS_GALLERY: "{}" };
    const vsix = fileURLToPath(new URL("../sysm.vsix", import.meta.url));
    execFileSync("code-server", [...options, "--install-extension", vsix], { env });
    options.push("--auth", "none", "--bind-addr", "127.0.0.1:0", "--disable-telemetry", "--disable-update-check");
    this.server = spawn("code-server", options, { env, detached: true, stdio: ["ignore", "pipe", "ignore"] });
    let address;
    for await (const line of createInterface({ input: this.server.stdout })) {
      address = /listening on (http:\S+)/.exec(line)?.[1];
      if (address) break;
    }
    assert.ok(address, "code-server didn't start");
    this.server.stdout.resume();
    this.browser = await chromium.launch({ executablePath: findProgram("chromium", "chromium-browser", "google-chrome") });
    this.page = await this.browser.newPage({ viewport: { width: 1400, height: 800 } });
    this.page.setDefaultTimeout(PATIENCE_MS);
    await this.page.route((url) => url.hostname !== "127.0.0.1", (route) => route.abort());
    await this.page.goto(`${address}?folder=${this.folder}`);
    await this.page.locator(".explorer-item").first().waitFor();
  }

  async stop() {
    await this.browser?.close();
    if (this.server) {
      process.kill(-this.server.pid);
      await once(this.server, "exit");
    }
    rmSync(this.root, { recursive: true, force: true, maxRetries: 5 });
  }

  async command(name) {
    await this.page.keyboard.press("F1");
    await this.page.locator(".quick-input-box input").fill(`>${name}`);
    await this.page.locator(".quick-input-list .monaco-list-row", { hasText: name }).first().click();
  }

  /** Newer versions show the settings and the trust page in front of the editors. */
  async leaveDialog() {
    const close = this.page.locator(".monaco-modal-editor-block .codicon-close");
    if (await close.count()) await close.first().click();
  }

  async open(name) {
    await this.page.locator(".explorer-item", { hasText: name }).first().dblclick();
    await this.page.locator(".tab.active", { hasText: name }).waitFor();
  }

  /** The text of the active editor, with each hint in angle quotes. */
  shown() {
    return this.page.locator(".editor-instance .view-line").evaluateAll((lines) => {
      const isHint = (span) => span.className.includes("dyn-rule");
      const piece = (span) => (isHint(span) ? `«${span.textContent.trim()}»` : span.textContent);
      const sorted = lines.sort((one, other) => one.offsetTop - other.offsetTop);
      const text = sorted.map((line) => [...line.querySelectorAll("span > span")].map(piece).join("")).join("\n");
      return text.replaceAll("\u00a0", " ").replaceAll("«»", "");
    });
  }

  /** Waits until `read` gives a text that has `wanted`, and gives that. */
  async until(read, wanted) {
    const deadline = Date.now() + PATIENCE_MS;
    for (;;) {
      const text = await read();
      if (text.includes(wanted)) return text;
      assert.ok(Date.now() < deadline, `${JSON.stringify(wanted)} isn't in:\n${text}`);
      await sleep(50);
    }
  }

  shows(wanted) {
    return this.until(() => this.shown(), wanted);
  }

  async texts(selector) {
    return (await this.page.locator(selector).allInnerTexts()).join("\n");
  }

  status(wanted) {
    return this.until(() => this.texts('.statusbar-item[id$="sysm.status"]'), wanted);
  }

  notifications() {
    return this.texts(".notification-list-item-message");
  }

  hint(label, index = 0) {
    return this.page.locator(HINT, { hasText: label }).nth(index);
  }

  /** The place in the middle of a hint, which stays usable while the hint is redrawn. */
  async place(label, index = 0) {
    const box = await this.hint(label, index).boundingBox();
    return box ? [box.x + box.width / 2, box.y + box.height / 2] : this.place(label, index);
  }

  async accept([x, y]) {
    await this.page.keyboard.down("ControlOrMeta");
    await this.page.mouse.move(x - 1, y);
    await this.page.mouse.click(x, y);
    await this.page.keyboard.up("ControlOrMeta");
  }

  /** Holds back the page's messages to its workers, as a busy machine would. VS Code waits for one in each edit. */
  async slowWorkers(milliseconds) {
    await this.page.evaluate((delay) => {
      const { Worker, setTimeout } = globalThis;
      const post = (Worker.promptPost ??= Worker.prototype.postMessage);
      Worker.prototype.postMessage = function (...message) {
        setTimeout(() => post.apply(this, message), delay);
      };
    }, milliseconds);
  }

  /** The text of the hover on a hint, once it has `wanted`. */
  async hover(label, wanted) {
    const [x, y] = await this.place(label);
    await this.page.mouse.move(x, y, { steps: 3 });
    await this.until(() => this.texts(".monaco-hover:visible"), wanted);
    // Its other parts would come a moment later.
    await sleep(500);
    return this.texts(".monaco-hover:visible");
  }
}

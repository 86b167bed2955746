import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import Papa from "papaparse";
import { chromium } from "playwright";
import { afterAll, beforeAll, expect, onTestFinished } from "vitest";
import { CHROMIUM } from "../support/chromium.ts";
import { COMMAND } from "../support/command.ts";

/** Starts `rarefit studio` on a free port. */
export async function serve(...flags) {
  const server = spawn(process.execPath, [COMMAND, "studio", "--port", "0", "--json", ...flags]);
  const [line] = await once(server.stdout, "data");
  return { url: JSON.parse(line).url, stop: () => server.kill() };
}

/** Whether to skip the tests of a browser. */
export function lacks(name, path) {
  if (!path && process.env.RAREFIT_REQUIRE_BROWSER) throw new Error(`There is no ${name} on PATH.`);
  if (!path) console.warn(`Tests in ${name} are skipped: put it on PATH, or name it in ${name.toUpperCase()}.`);
  return !path;
}

/** Playwright itself turns background networking, updates and sync off. */
async function launchChromium() {
  const options = {
    executablePath: CHROMIUM,
    args: ["--disable-quic", "--disable-gpu", "--disable-software-rasterizer"],
  };
  // Each window preloads the address bar's popups, for half a second of CPU. Only the last --disable-features counts,
  // so it must repeat Playwright's, which a launch reveals.
  const probe = await chromium.launchServer({ ...options, host: "127.0.0.1" });
  const defaultFlag = probe.process().spawnargs.find((flag) => flag.startsWith("--disable-features="));
  await probe.close();
  return chromium.launch({
    ...options,
    args: [...options.args, `${defaultFlag},WebUIOmniboxPopup,WebUIOmniboxAimPopup`],
  });
}

/**
 * Returns a function that opens the studio in a fresh profile. Each visit ends by checking that the page and its workers
 * threw nothing, broke no policy, and asked only for the page's own files.
 */
export function visitor() {
  let server, browser;
  beforeAll(async () => {
    server = await serve();
    browser = await launchChromium();
  });
  afterAll(async () => {
    server.stop();
    await browser.close();
  });

  return async ({ url = server.url, initScript, ...options } = {}) => {
    const context = await browser.newContext({ reducedMotion: "reduce", ...options });
    context.setDefaultTimeout(60_000);
    const [requests, faults] = [[], []];
    context.on("request", (request) => /^(?:blob|data):/.test(request.url()) || requests.push(request));
    context.on("weberror", (event) => faults.push(event.error().message));
    context.on("console", (message) => message.type() === "error" && faults.push(message.text()));
    const isOwn = (request) =>
      request.method() === "GET" &&
      request.url().startsWith(url) &&
      existsSync(`dist/studio/${request.url().slice(url.length)}`);
    onTestFinished(async () => {
      await context.close();
      expect([faults, requests.filter((request) => !isOwn(request)).map((request) => request.url())]).toEqual([[], []]);
    });
    if (initScript) await context.addInitScript(initScript);
    const page = await context.newPage();
    await page.goto(url);
    return {
      ...actionsOn(page),
      page,
      url,
      faults,
      fetched: () => requests.map((each) => each.url().slice(url.length)),
    };
  };
}

export function actionsOn(page) {
  const button = (name) => page.getByRole("button", { name, exact: true });
  const press = (name) => button(name).click();
  const see = (text) => page.getByText(text).filter({ visible: true }).first().waitFor();
  const go = (name) => page.getByRole("navigation").getByRole("link", { name }).click();
  async function give(name, file) {
    const [chooser] = await Promise.all([page.waitForEvent("filechooser"), press(name)]);
    await chooser.setFiles(file);
  }
  return {
    press,
    see,
    go,
    give,
    choose: (label, value) => page.getByLabel(label, { exact: true }).selectOption(value),
    /** The text of each cell, for the table that has `text`. */
    table: (text) =>
      page
        .locator("table", { hasText: text })
        .locator("tbody tr")
        .evaluateAll((rows) => rows.map((row) => Array.from(row.cells, (cell) => cell.textContent.trim()))),
    open: async (file) => {
      await give("Choose a file", file);
      await see("Findings");
    },
    example: async (name) => {
      await page.getByRole("button", { name }).click();
      await see("Findings");
    },
    /** Presses a key in the Label step, and waits for the next text. */
    type: async (key) => {
      await page.locator('.desk[aria-busy="false"]').waitFor();
      await page.keyboard.press(key);
      await page.locator('.desk[aria-busy="false"]').waitFor();
    },
    run: async (step) => {
      await go(step);
      await press(step);
    },
    download: async (act) => {
      const [download] = await Promise.all([
        page.waitForEvent("download"),
        typeof act === "string" ? press(act) : act(),
      ]);
      return readFile(await download.path());
    },
  };
}

export const fileOf = (name, content) => ({ name, mimeType: "text/plain", buffer: Buffer.from(content) });

export const parseRecords = (text) => Papa.parse(String(text), { header: true, skipEmptyLines: true }).data;

export const createCsvFile = (name, records) => fileOf(name, Papa.unparse(records, { newline: "\n" }));

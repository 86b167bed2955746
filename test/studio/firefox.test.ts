import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { build } from "esbuild";
import { launch } from "puppeteer-core";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import which from "which";
import { GOLDEN_CASES } from "../support/golden.ts";
import { lacks, serve } from "./support.ts";

const FIREFOX = [process.env.FIREFOX, "firefox-esr", "firefox"]
  .map((name) => name && which.sync(name, { nothrow: true }))
  .find(Boolean);

/** Puppeteer's own profile already turns updates, telemetry and safe browsing off. */
const OFFLINE = {
  "network.captive-portal-service.enabled": false,
  "network.connectivity-service.enabled": false,
  "network.dns.disablePrefetch": true,
  "browser.region.network.url": "",
  "dom.push.connection.enabled": false,
};

describe.skipIf(lacks("Firefox", FIREFOX))("in Firefox", () => {
  let browser;
  beforeAll(async () => {
    browser = await launch({
      browser: "firefox",
      executablePath: FIREFOX,
      extraPrefsFirefox: OFFLINE,
      timeout: 60_000,
    });
  });
  afterAll(() => browser.close());

  test("seeded outputs match their golden hashes", async () => {
    const { outputFiles } = await build({
      entryPoints: ["test/support/golden.ts"],
      bundle: true,
      format: "esm",
      external: ["@huggingface/transformers"],
      write: false,
    });
    const server = createServer(({ url }, response) =>
      url === "/golden.js"
        ? response.setHeader("content-type", "text/javascript; charset=utf-8").end(outputFiles[0].contents)
        : response.setHeader("content-type", "text/html").end("<!doctype html>"),
    ).listen(0, "127.0.0.1");
    await once(server, "listening");
    onTestFinished(() => server.close());
    const page = await browser.newPage();
    await page.goto(`http://127.0.0.1:${server.address().port}/`);
    for (const family of Object.keys(GOLDEN_CASES)) {
      // As a string, since Vitest would rewrite the import.
      const hashes = await page.evaluate(`import("/golden.js").then((module) => module.computeHashes("${family}"))`);
      expect(hashes).toBe(readFileSync(`test/fixtures/golden/${family}.json`, "utf8"));
    }
  });

  test("the studio trains the Bi-LSTM and stores an answer", async () => {
    const { url, stop } = await serve();
    onTestFinished(stop);
    const page = await browser.newPage();
    page.setDefaultTimeout(120_000);
    const click = (selector) => page.locator(selector).click();
    const textOf = async (selector) => (await page.waitForSelector(selector)).evaluate((node) => node.textContent);
    await page.goto(url);
    await click(".examples button:last-child");
    await click('.next a[href="#train"]');
    await page.waitForSelector("form select");
    await page.select("select", "bi-lstm");
    await page.locator("input[type=number]").fill("1");
    await click("form button");
    await page.locator("textarea").fill("My parcel has not arrived");
    await expect.poll(() => textOf("output")).toBe("delivery");
    await click('nav a[href="#label"]');
    await click("button::-p-text(Start labelling)");
    await click(".choices button");
    await expect.poll(() => textOf(".desk h2")).toBe("1 answer");
    await page.reload();
    expect(await textOf(".desk h2")).toBe("1 answer");
  });
});

import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { gzipSync } from "node:zlib";
import Papa from "papaparse";
import { preview } from "vite";
import { describe, expect, onTestFinished, test } from "vitest";
import { CHROMIUM } from "../support/chromium.ts";
import { workplace } from "../support/command.ts";
import { blobs, letterTickets } from "../support/data.ts";
import { lacks, fileOf, visitor } from "./support.ts";

const markup = (name) => `<img src=${name} class=planted>`;

describe.skipIf(lacks("Chromium", CHROMIUM))("the page", () => {
  const visit = visitor();

  test("the first screen takes under 200 kB gzipped", async () => {
    const { page, see, fetched } = await visit();
    await see("Drop a file here");
    await page.waitForLoadState("networkidle");
    const sizes = fetched().map((name) => gzipSync(readFileSync(`dist/studio/${name || "index.html"}`)).length);
    expect(sizes.length).toBeGreaterThan(2);
    expect(sizes.reduce((total, size) => total + size)).toBeLessThan(200_000);
  });

  test("it works below any path of a plain static host", async () => {
    const host = await preview({
      configFile: false,
      base: "/some/where/",
      build: { outDir: "dist/studio" },
      preview: { host: "127.0.0.1", port: 0 },
    });
    onTestFinished(() => host.close());
    const { example, run, see, table } = await visit({ url: host.resolvedUrls.local[0] });
    await example("Support tickets");
    await run("Rebalance");
    await see("Rows by class");
    expect(await table("Before")).toHaveLength(3);
  });

  test("its policy keeps the page and its workers from connecting", async () => {
    let heard = 0;
    const listener = createServer((_, response) => response.end(String(++heard))).listen(0, "127.0.0.1");
    await once(listener, "listening");
    onTestFinished(() => listener.close());
    const { page, example, faults } = await visit();
    await example("Pump failures");
    const send = (url) =>
      fetch(url, { mode: "no-cors" }).then(
        () => "sent",
        () => "refused",
      );
    const target = `http://127.0.0.1:${listener.address().port}/`;
    const outcomes = await Promise.all([page, page.workers().at(-1)].map((place) => place.evaluate(send, target)));
    expect([outcomes, heard]).toEqual([["refused", "refused"], 0]);
    await expect.poll(() => faults.join()).toContain("Content Security Policy");
    await page.close();
    faults.length = 0;
  });

  test.each([
    ["empty.csv", ""],
    ["ragged.csv", "a,b,kind\n1,2,x\n3,4,y\n5,6,x\n7,8,9,y\n1,2,x\n"],
    ["scan.csv", "%PDF-1.7"],
    ["broken.xlsx", "PK\u0003\u0004 and no more"],
  ])("%s gets the command line's message, and the page goes on", async (name, content) => {
    const [{ page, give, example }, { rarefit, path }] = [await visit(), workplace()];
    writeFileSync(path(name), content);
    await give("Choose a file", path(name));
    expect(`error: ${await page.getByRole("alert").textContent()}\n`).toBe(rarefit(["inspect", name]).stderr);
    await example("Pump failures");
    expect(await page.getByRole("alert").count()).toBe(0);
  });

  test("a file that is no model, and a target that is none, are refused with the reason", async () => {
    const { page, example, go, give, press, see } = await visit();
    await example("Pump failures");
    await go("Train");
    await give("Open a model", fileOf("rows.rarefit", "a,b\n1,2\n"));
    expect(await page.getByRole("alert").textContent()).toMatch(/model/);
    await go("Rebalance");
    await page.getByLabel("Target").fill("lots");
    await press("Rebalance");
    expect(await page.getByRole("alert").textContent()).toMatch(/^smote: .*strategy must be/);
    await page.getByLabel("Target").fill("failed=500");
    await press("Rebalance");
    await see("4,000 rows became 4,363");
  });

  test("markup in a file's name, header, cell or label shows as text in every step", async () => {
    const { page, open, go, run, choose, press, see } = await visit();
    const { X, y } = letterTickets([90, 30]);
    const rows = X.map((text, row) => [`${markup("cell")} ${text}`, y[row] ? markup("label") : "plain"]);
    const expectText = async (...names) => {
      for (const name of names) await see(markup(name));
      expect(await page.locator(".planted").count()).toBe(0);
    };
    await open(fileOf(`${markup("file")}.csv`, Papa.unparse([[markup("header"), "class"], ...rows])));
    await expectText("file", "header", "cell", "label");
    await run("Rebalance");
    await expectText("cell", "label");
    await go("Compare");
    await page.getByLabel("naive-bayes").check();
    await press("Compare");
    await see("The ranking");
    await expectText("label");
    await go("Train");
    await choose("Model", "naive-bayes");
    await press("Train");
    await page.getByRole("textbox").fill(X.at(-1));
    await expect.poll(() => page.locator("output").textContent()).toBe(markup("label"));
    await expectText("file", "label");
    await go("Label");
    await press("Start labelling");
    await expectText("cell", "label");
  });

  test("with 100,000 rows it resamples, and each long step can be cancelled while another goes on", async () => {
    const { page, open, run, go, press, see } = await visit();
    const { rows, y } = blobs([98_000, 2000], 10);
    await open(
      fileOf("large.csv", Papa.unparse(rows.map((cells, row) => [...cells.map((cell) => cell.toFixed(3)), y[row]]))),
    );
    await run("Train");
    await run("Compare");
    await press("Cancel");
    await see("No comparison yet");
    await go("Train");
    await press("Cancel");
    await see("No model yet");
    await run("Rebalance");
    await see("100,000 rows became 196,000");
    // Those of the data and of this step are left.
    await expect.poll(() => page.workers().length).toBe(2);
  });

  test("at a phone's width no step scrolls sideways", async () => {
    const { page, example, go, run, choose, press, see } = await visit({
      viewport: { width: 360, height: 740 },
      colorScheme: "dark",
    });
    const widths = [];
    async function measure(text) {
      await see(text);
      widths.push(await page.evaluate(() => document.documentElement.scrollWidth));
    }
    await measure("Drop a file");
    await example("Support tickets");
    await measure("Share");
    await run("Rebalance");
    await measure("Rows by class");
    await go("Compare");
    await page.getByLabel("naive-bayes").check();
    await press("Compare");
    await measure("The ranking");
    await go("Train");
    await choose("Model", "naive-bayes");
    await press("Train");
    await measure("True class");
    await go("Label");
    await press("Start labelling");
    await measure("0 answers");
    await go("Speed");
    await press("Run the benchmark");
    await measure("The figures");
    expect(widths).toEqual(Array(7).fill(360));
  });
});

import { readFileSync, writeFileSync } from "node:fs";
import Papa from "papaparse";
import { describe, expect, test } from "vitest";
import { file as pumps } from "../../src/studio/examples/pumps.ts";
import { file as tickets } from "../../src/studio/examples/tickets.ts";
import { loadModel } from "../../src/workflow/index.ts";
import { CHROMIUM } from "../support/chromium.ts";
import { workplace } from "../support/command.ts";
import { actionsOn, fileOf, lacks, parseRecords, visitor } from "./support.ts";

/** A folder with both examples, in which the command line does what the page does. */
async function terminal() {
  const place = workplace();
  for (const file of [pumps, tickets]) writeFileSync(place.path(file.name), await file.text());
  return { ...place, read: (name) => readFileSync(place.path(name), "utf8") };
}

describe.skipIf(lacks("Chromium", CHROMIUM))("the studio", () => {
  const visit = visitor();

  test("1. a dropped file shows its likely label, its classes and what would mislead a model", async () => {
    const { page, see, table, choose } = await visit();
    const rows = parseRecords(await pumps.text()).map((row) => ({
      repaired: row.outcome === "failed" ? "yes" : "no",
      ...row,
    }));
    await page.evaluate((text) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([text], "leaky.csv"));
      document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
    }, Papa.unparse(rows));
    await see('Left out of models: "repaired", "pump_id".');
    expect(await page.getByLabel("Label", { exact: true }).inputValue()).toBe("outcome");
    const failed = rows.filter(({ outcome }) => outcome === "failed").length;
    await expect.poll(async () => (await table("Share"))[1]?.slice(0, 2)).toEqual(["failed rare", String(failed)]);
    await page.getByRole("checkbox", { name: "repaired" }).check();
    await see('Left out of models: "pump_id".');
    await choose("Label", "site");
    await expect.poll(() => table("Share")).toHaveLength(3);
  });

  test("2. SMOTE shows counts and parents, and gives the command line's file", async () => {
    const [{ page, example, run, see, table, download }, { rarefit }] = [await visit(), await terminal()];
    await example("Pump failures");
    await run("Rebalance");
    await see("Rows by class");
    const [[, most], [, before, after]] = await table("Before");
    expect([before === most, after]).toEqual([false, most]);
    await page.getByRole("img", { name: "Projection" }).press("ArrowRight");
    const parents = (await page.getByText("made from").textContent()).match(/(?<=row )[\d,]+/g);
    const given = parseRecords(await pumps.text());
    expect(parents.map((row) => given[row.replace(",", "") - 1].outcome)).toEqual(["failed", "failed"]);
    const isPainted = (canvas) =>
      canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data.some(Boolean);
    await expect.poll(() => page.locator("canvas").first().evaluate(isPainted)).toBe(true);
    expect(String(await download("Download rows"))).toBe(rarefit("resample pumps.csv --label outcome -o -").stdout);
  });

  test("2. new texts stand beside their sources, and WordNet comes only then", async () => {
    const [{ page, example, run, see, download, fetched }, { rarefit }] = [await visit(), await terminal()];
    const hasWordNet = () =>
      fetched().some((name) => name && readFileSync(`dist/studio/${name}`).includes(";bought:VBD"));
    await example("Support tickets");
    expect(hasWordNet()).toBe(false);
    await run("Rebalance");
    await see("New texts beside their sources");
    const [source, variant] = await page.locator(".variants li").first().locator("p").allTextContents();
    const [given, written] = [await tickets.text(), String(await download("Download rows"))];
    expect([given.includes(source), given.includes(variant), written.includes(variant)]).toEqual([true, false, true]);
    expect(written).toBe(rarefit("augment tickets.csv --label team --method eda -o -").stdout);
    expect(hasWordNet()).toBe(true);
  });

  test("3. results arrive fold by fold, and end in the command line's verdict", async () => {
    const [{ page, open, go, press, see, download }, { rarefit, path }] = [await visit(), workplace()];
    writeFileSync(path("pumps.csv"), Papa.unparse(parseRecords(await pumps.text()).slice(0, 600)));
    await open(path("pumps.csv"));
    await go("Compare");
    await page.getByLabel("gradient-boosting").check();
    await Promise.all([press("Compare"), see(/^After \d+ of 15 folds/)]);
    await page.getByRole("img", { name: "Precision-recall curves" }).waitFor();
    const { verdict } = JSON.parse(
      rarefit("compare pumps.csv --label outcome --model gradient-boosting --json").stdout,
    );
    expect(await page.locator(".report h1").textContent()).toBe(verdict);
    expect(String(await download("Download report"))).toMatch(/^<!doctype html>.*The ranking/s);
  });

  test("4. a model is the command line's, and decides there by the dragged threshold", async () => {
    const { page, open, go, choose, press, table, download, give } = await visit();
    const { rarefit, path, read } = await terminal();
    writeFileSync(path("pumps.csv"), Papa.unparse(parseRecords(await pumps.text()).slice(0, 1500)));
    await open(path("pumps.csv"));
    await go("Train");
    await choose("Model", "random-forest");
    await press("Train");
    rarefit("train pumps.csv --label outcome --model random-forest -o own.rarefit");
    expect((await download("Download model")).equals(readFileSync(path("own.rarefit")))).toBe(true);

    const found = async () => Number((await table("Predicted"))[0][1].match(/^\d+?(?=\d\d\.\d%|100%)/));
    const [tuned, slider] = [await found(), page.getByRole("slider")];
    await slider.hover();
    await page.mouse.down();
    await slider.hover({ position: { x: 100, y: 50 } });
    await page.mouse.up();
    await expect.poll(found).toBeGreaterThan(tuned);
    // A forest knows its training rows by heart, so only unseen ones can be missed.
    expect(await page.locator(".figures .value").last().textContent()).not.toBe("100%");
    const threshold = Number(await slider.getAttribute("aria-valuetext"));
    writeFileSync(path("dragged.rarefit"), await download("Download model"));
    const { decision, rates } = await loadModel(readFileSync(path("dragged.rarefit")));
    expect([decision, rates]).toEqual([{ rule: "threshold", positive: "failed", threshold }, undefined]);
    for (const name of ["own", "dragged"]) rarefit(`predict ${name}.rarefit pumps.csv -o ${name}.csv`);
    expect(read("dragged.csv")).not.toBe(read("own.csv"));
    expect(String(await download(() => give("Predict a file", path("pumps.csv"))))).toBe(read("dragged.csv"));
  });

  test("4. the Bi-LSTM draws its loss, can be cancelled, and answers as in the command line", async () => {
    const [{ page, example, go, choose, press, see, table, download, fetched }, { rarefit, path }] = [
      await visit(),
      await terminal(),
    ];
    const hasTfjs = () => fetched().some((name) => name.includes("tfjs"));
    await example("Support tickets");
    await go("Train");
    await choose("Model", "bi-lstm");
    expect(hasTfjs()).toBe(false);
    await press("Train");
    await page
      .getByRole("img", { name: "Loss by epoch" })
      .locator('[aria-label="line"] path')
      .first()
      .waitFor({ state: "attached" });
    await press("Cancel");
    await see("No model yet");
    expect(hasTfjs()).toBe(true);

    await page.getByLabel("Most epochs").fill("2");
    await press("Train");
    const text = 'Someone "else" used my card, so please block it';
    await page.getByRole("textbox", { name: "text" }).fill(text);
    writeFileSync(path("network.rarefit"), await download("Download model"));
    const [answer] = parseRecords(rarefit("predict network.rarefit - -o -", Papa.unparse([{ text, n: 1 }])).stdout);
    expect([await page.locator("output").textContent(), answer.prediction]).toEqual(["fraud", "fraud"]);
    const [label, chance] = await page.locator(".answer tr").first().locator("th, td").allTextContents();
    expect(Number(chance.replace(/[>%]/g, "")) / 100).toBeCloseTo(Number(answer[`p_${label}`]), 2);
    expect(await table("Predicted")).toHaveLength(3);
  });

  test("4. a model from the command line opens, and is scored only on rows that are new to it", async () => {
    const [{ page, go, give, press, see, example }, { rarefit, path }] = [await visit(), await terminal()];
    writeFileSync(path("half.csv"), Papa.unparse(parseRecords(await tickets.text()).slice(0, 1200)));
    rarefit("train half.csv --label team --model naive-bayes -o team.rarefit");
    await go("Train");
    await give("Open a model", path("team.rarefit"));
    await page.getByRole("textbox", { name: "text" }).fill("My parcel has not arrived");
    await expect.poll(() => page.locator("output").textContent()).toBe("delivery");
    await go("Data");
    await example("Support tickets");
    await go("Train");
    await press("Score the open file");
    await see("Measured on 800 rows");
  });

  test("5. keys label, undo and search; answers survive a reload and a second tab, and feed train", async () => {
    const [{ page, url, example, go, press, see, download }, { rarefit, path }] = [await visit(), await terminal()];
    const teams = new Map(parseRecords(await tickets.text()).map(({ text, team }) => [text, team]));
    const shown = (tab = page) => tab.locator("blockquote").textContent();
    const type = (key, tab = page) => actionsOn(tab).type(key);
    const answer = async (tab = page) => type(teams.get(await shown(tab))[0], tab);
    await example("Support tickets");
    await go("Label");
    await press("Start labelling");
    for (let count = 0; count < 24; count++) await answer();
    const skipped = await shown();
    await type("s");
    await type("u");
    expect(await shown()).toBe(skipped);
    await type("/");
    await page.keyboard.type("hacked");
    await type("Enter");
    for (let count = 0; count < 5; count++) {
      expect(await shown()).toContain("hacked");
      await answer();
    }

    await page.reload();
    await see("29 answers");
    const other = await page.context().newPage();
    await other.goto(`${url}#label`);
    await answer(other);
    await actionsOn(other).see("30 answers");
    await see("30 answers");
    writeFileSync(path("labels.csv"), await download("Download labels"));
    const labelled = parseRecords(readFileSync(path("labels.csv")));
    expect(labelled.filter(({ text, label }) => teams.get(text) === label)).toHaveLength(30);
    expect(rarefit("train labels.csv --label label --text text --model naive-bayes -o m.rarefit").status).toBe(0);

    page.once("dialog", (dialog) => dialog.accept());
    await press("Delete session");
    await see("No texts to label");
    await page.reload();
    await see("No texts to label");
  });

  test("5. a file of texts alone can be labelled", async () => {
    const { page, give, choose, see, press, download } = await visit();
    const texts = parseRecords(await tickets.text()).map(({ text }) => text.replaceAll(",", ""));
    await give("Choose a file", fileOf("texts.csv", ["text", ...texts].join("\n")));
    await choose("Columns", "one");
    await page.getByRole("link", { name: "Label the rows" }).click();
    await press("Start labelling");
    const text = await page.locator("blockquote").textContent();
    await page.keyboard.press("y");
    await see("1 answer");
    expect(parseRecords(await download("Download labels"))).toMatchObject([{ text, label: "yes" }]);
  });

  test("6. the benchmark plots time against size", async () => {
    const { page, go, press, table } = await visit();
    await go("Speed");
    await press("Run the benchmark");
    await page.getByRole("status").waitFor();
    await page.getByRole("status").waitFor({ state: "detached" });
    const times = (await table("Rows")).flatMap((row) => row.slice(1)).filter((cell) => /^[\d.]+ m?s$/.test(cell));
    expect(times.length).toBeGreaterThanOrEqual(9);
    await expect
      .poll(() => page.getByRole("img", { name: "time against" }).locator("circle").count())
      .toBe(times.length);
  });
});

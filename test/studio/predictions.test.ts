import { readFileSync, writeFileSync } from "node:fs";
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { decide } from "../../src/step/decision.ts";
import { getClassThreshold } from "../../src/studio/steps/train/class-threshold.ts";
import { loadModel } from "../../src/workflow/index.ts";
import { CHROMIUM } from "../support/chromium.ts";
import { workplace } from "../support/command.ts";
import { createMeasurements, createMessages } from "./records.ts";
import { createCsvFile, fileOf, lacks, parseRecords, visitor } from "./support.ts";

async function trainModel(tab, records) {
  await tab.open(createCsvFile("rows.csv", records));
  await tab.go("Train");
  await tab.choose("Model", "logistic-regression");
  await tab.choose("Remedy", "none");
  await tab.press("Train");
  return tab.download("Download model");
}

/** What the page downloads for a file, and what the command writes and notes. */
async function predictInBoth(tab, model, file) {
  const { rarefit, path } = workplace();
  writeFileSync(path("model.rarefit"), model);
  writeFileSync(path(file.name), file.buffer);
  const downloaded = String(await tab.download(() => tab.give("Predict a file", file)));
  const { notes } = JSON.parse(rarefit(`predict model.rarefit ${file.name} -o out.csv --json`).stdout);
  return { downloaded, notes, written: readFileSync(path("out.csv"), "utf8") };
}

test("under every rule, a class's threshold is met by its scores, and leaves the other classes' order alone", async () => {
  const classes = ["a", "b", "c", "d"];
  const positiveNumber = fc.integer({ min: 1, max: 1e6 }).map((value) => value / 1e6);
  const list = (item) => fc.array(item, { minLength: 4, maxLength: 4 });
  const decisions = fc.oneof(
    fc.constant({ rule: "highest-score" }),
    list(positiveNumber).map((factors) => ({ rule: "class-factors", factors })),
    list(list(positiveNumber)).map((costs) => ({ rule: "lowest-cost", costs })),
  );
  const thresholds = fc.integer({ min: 1, max: 999 }).map((value) => value / 1000);
  const property = fc.property(decisions, list(positiveNumber), thresholds, (decision, values, threshold) => {
    const model = { classes, decision, calibration: { method: "none" } };
    const total = values.reduce((sum, value) => sum + value);
    const scores = { kind: "dense", rows: 1, cols: 4, data: Float64Array.from(values, (value) => value / total) };
    const { createDecision, computeScores } = getClassThreshold(model, decision, "c");
    const [score] = computeScores(scores);
    fc.pre(Math.abs(score - threshold) > 1e-9);
    const moved = createDecision(threshold);
    const [[before], [after]] = [decision, moved].map((each) => decide(scores, { ...model, decision: each }));
    expect(after === "c").toBe(score > threshold);
    expect([before, "c"].includes(after) || before === "c").toBe(true);
    expect(getClassThreshold(model, moved, "c").threshold).toBeCloseTo(threshold, 9);
  });
  await fc.assert(property, { seed: 0, numRuns: 300 });
});

describe.skipIf(lacks("Chromium", CHROMIUM))("a model in the studio", () => {
  const visit = visitor();

  test("moving one class's threshold keeps the others as tuned, and the figures follow", async () => {
    const tab = await visit();
    const { page, choose, see, press, download } = tab;
    const getDecision = async () => (await loadModel(await download("Download model"))).decision;
    const tuned = (await loadModel(await trainModel(tab, createMeasurements({ a: 300, b: 40, c: 30, d: 15 }))))
      .decision;
    const findChangedClasses = ({ factors }) =>
      ["a", "b", "c", "d"].filter((_, code) => factors[code] !== tuned.factors[code]);
    expect(new Set(tuned.factors).size).toBeGreaterThan(1);
    await see("As tuned");
    const getRecall = async () => Number.parseFloat(await page.locator(".figures .value").last().textContent());
    const tunedRecall = await getRecall();
    await page.getByRole("slider").fill("20");
    expect(await getRecall()).toBeGreaterThan(tunedRecall);
    expect(findChangedClasses(await getDecision())).toEqual(["d"]);
    await choose("Class to watch", "b");
    await page.getByRole("slider").fill("150");
    expect(findChangedClasses(await getDecision())).toEqual(["b", "d"]);

    // The card's score is that of the confusion matrix beside the slider.
    expect(await page.getByText("As tuned").count()).toBe(0);
    const promised = await page.getByText("With your threshold").locator("b").textContent();
    const computeMacroF1 = async () => {
      const counts = await page
        .locator(".matrix tbody tr")
        .evaluateAll((rows) =>
          rows.map((row) =>
            Array.from(row.querySelectorAll("td"), (cell) => Number(cell.firstChild?.textContent ?? 0)),
          ),
        );
      const scores = counts.map(
        (row, code) => (2 * row[code]) / row.reduce((sum, count, other) => sum + count + counts[other][code], 0),
      );
      return (scores.reduce((sum, score) => sum + score) / scores.length).toFixed(3);
    };
    await expect.poll(computeMacroF1).toBe(promised);
    await press("Reset");
    await see("As tuned");
    expect(await getDecision()).toEqual(tuned);
  });

  test("predicting a file gives the command's notes, and is marked once the threshold moves", async () => {
    const tab = await visit();
    const records = createMeasurements({ good: 120, bad: 30 });
    const model = await trainModel(tab, records);
    const unknown = records.slice(0, 20).map((record) => ({ ...record, site: "abroad" }));
    const { downloaded, written, notes } = await predictInBoth(tab, model, createCsvFile("new.csv", unknown));
    expect(downloaded).toBe(written);
    expect(notes.map(({ code }) => code)).toContain("UNSEEN_CATEGORIES");
    for (const { message } of notes) await tab.see(message);
    await tab.see("Predicted 20 rows of new.csv.");
    await tab.page.getByRole("slider").fill("20");
    await tab.see("Out of date: Predicted 20 rows of new.csv, before the threshold changed.");
  });

  test("each row of a file of texts gets one row of clean cells, also where it is or starts with a space", async () => {
    const tab = await visit();
    const model = await trainModel(tab, createMessages(60));
    const texts = ["lunch with family", " ", "prize offer today", " bonus winner"];
    const files = [
      fileOf("column.csv", ["text", ...texts, ""].join("\n")),
      fileOf("table.csv", ["n,text", ...texts.map((text, row) => `${row},${text}`), ""].join("\r\n")),
    ];
    for (const file of files) {
      const { downloaded, written } = await predictInBoth(tab, model, file);
      expect(downloaded).toBe(written);
      expect(parseRecords(downloaded)).toMatchObject(
        texts.map((text) => ({
          text,
          prediction: expect.stringMatching(/^(?:ham|spam)$/),
          p_spam: expect.stringMatching(/^\d/),
        })),
      );
    }
  });
});

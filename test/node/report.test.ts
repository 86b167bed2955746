import { statSync } from "node:fs";
import { pathToFileURL } from "node:url";
import * as fc from "fast-check";
import { parseHTML } from "linkedom";
import { chromium } from "playwright";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { writeReport } from "../../src/cli/report.ts";
import { averagePrecision, confusionMatrix } from "../../src/index.ts";
import { calibrationBins } from "../../src/report/calibration-bins.ts";
import { comparisonReport } from "../../src/report/index.ts";
import { guessingPoints, traceOf } from "../../src/report/rare-cases.ts";
import { compare } from "../../src/workflow/index.ts";
import { CHROMIUM } from "../support/chromium.ts";
import { workplace } from "../support/command.ts";
import { blobs, labels, tickets, times, uniform } from "../support/data.ts";

const QUICK = { models: ["logistic-regression"], remedies: ["class-weight"], repeats: 1, details: true };
const { document } = parseHTML("<html></html>");
const { X, y } = tickets([150, 30]);
const real = await compare(X, y, QUICK);

/** The real comparison, stretched to any classes and rows, with every name and text replaced. */
function stretched(classes, rows, text) {
  const next = uniform(1);
  const names = times(classes, (code) => `${code}${text}`);
  const results = times(40, (place) => ({
    ...real.results[0],
    model: text,
    remedy: place + text,
    gain: real.results[0].score,
  }));
  const truth = Int32Array.from(times(rows, (row) => row % classes));
  const entrants = results.slice(0, 6).map(({ model, remedy }) => ({
    model,
    remedy,
    predicted: truth.map((code) => (next() < 0.7 ? code : Math.floor(next() * classes))),
    probabilities: { kind: "dense", rows, cols: classes, data: new Float64Array(rows * classes).map(next) },
  }));
  return {
    ...real,
    classes: names.map((label) => ({ label, rows })),
    rareClasses: names.slice(Math.floor(classes / 2)),
    results,
    winner: results[0],
    verdict: text,
    notes: names.map((label) => ({ code: label, message: label })),
    details: { truth, entrants, telling: names.map((label) => ({ feature: text, weight: 1, label })), code: text },
  };
}

describe.skipIf(!CHROMIUM)("in a browser", () => {
  let browser;
  beforeAll(async () => void (browser = await chromium.launch({ executablePath: CHROMIUM })), 60_000);
  afterAll(() => browser.close());

  async function open(comparison, title = "tickets.csv") {
    const file = workplace().path("report.html");
    await writeReport(file, comparison, title);
    const page = await browser.newPage({ viewport: { width: 360, height: 700 } });
    onTestFinished(() => page.close());
    const events = [];
    page.on("request", (request) => request.isNavigationRequest() || events.push(request.url()));
    // What the policy blocks is not requested, but logged.
    page.on("console", (message) => events.push(message.text()));
    await page.goto(pathToFileURL(file).href);
    const texts = (selector) => page.locator(selector).allTextContents();
    return { page, events, texts, bytes: statSync(file).size };
  }

  test("the page loads nothing, and shows the comparison's own numbers", async () => {
    const { page, events, texts } = await open(real);
    expect(await texts("h1")).toEqual([real.verdict]);
    expect(await texts(".classes td.number")).toEqual(["150", "83.3%", "30", "16.7%"]);
    const columns = ["macroF1", "balancedAccuracy", "precision", "recall", "averagePrecision", "brierScore"];
    expect(await texts(".results td:not(:last-child)")).toEqual(
      real.results.flatMap(({ metrics }) => columns.map((name) => metrics[name].toFixed(3))),
    );
    expect(await texts("[aria-label$='each entrant'] text")).toContain(real.results[0].score.mean.toFixed(3));
    const { truth, entrants, telling, code } = real.details;
    expect(await texts(".matrix td b")).toEqual(
      confusionMatrix(truth, entrants[0].predicted).counts.flat().map(String),
    );
    expect(await texts(".telling code")).toContain(telling[0].feature);
    expect(await texts("pre")).toEqual([code]);
    expect(await page.locator("meta[http-equiv]").getAttribute("content")).toMatch(/^default-src 'none'/);
    expect(events).toEqual([]);
  });

  test.each(["</title></svg><img src=x>", "<i>&amp;\"'</i>", "شكوى 苦情 🙂"])(
    "%s stays text everywhere",
    async (text) => {
      const { page, events, texts } = await open(stretched(2, 40, text), text);
      expect(await page.title()).toBe(`${text} · rarefit`);
      expect(await page.locator("img, i, script").count()).toBe(0);
      for (const selector of ["h1", ".source", "aside", ".classes", ".results", ".key", ".matrix", ".telling", "pre"])
        expect((await texts(selector)).join()).toContain(text);
      expect((await texts("svg text")).join()).toContain(text.slice(0, 20));
      expect(events).toEqual([]);
    },
  );

  test.each([
    [2, 20_000],
    [7, 700],
    [77, 1000],
  ])("%i classes, %i rows and endless names fit a phone and 300 kB", async (classes, rows) => {
    const { page, bytes } = await open(stretched(classes, rows, "長W".repeat(20_000)), "W".repeat(1000));
    expect(bytes).toBeLessThan(300_000);
    expect(await page.evaluate("document.documentElement.scrollWidth")).toBe(360);
    expect(await page.locator(".mistakes tbody tr").count()).toBe(classes > 7 ? 10 : 0);
  });
});

test("when no model beats guessing, nothing is recommended", async () => {
  const noise = blobs([90, 20], 3, { gap: 0 });
  const html = comparisonReport(await compare(noise.rows, noise.y, QUICK), { document });
  expect(html).toContain("<h1>No model beats guessing");
  expect(html).not.toContain(">recommended<");
});

test.each([NaN, Infinity])("%d is never printed or drawn", (value) => {
  const score = { mean: value, low: -Infinity, high: Infinity };
  const metrics = Object.fromEntries(Object.keys(real.results[0].metrics).map((name) => [name, value]));
  const results = real.results.map((result) => ({
    ...result,
    metrics,
    score,
    gain: { ...score, mean: 0 },
    seconds: value,
  }));
  const entrants = real.details.entrants.map(({ probabilities, ...entrant }) => ({
    ...entrant,
    probabilities: { ...probabilities, data: probabilities.data.map(() => value) },
  }));
  const details = { ...real.details, entrants, telling: [{ feature: "word", weight: value }] };
  expect(comparisonReport({ ...real, results, details }, { document })).not.toMatch(/NaN|Infinity|undefined/);
});

test("a missing document or missing details are named", () => {
  expect(() => comparisonReport(real, {})).toThrow(/needs \{ document \}/);
  expect(() => comparisonReport({ ...real, details: undefined }, { document })).toThrow(/\{ details: true \}/);
});

/** Honest probabilities of a rare class. */
function honestCases(seed, count) {
  const next = uniform(seed);
  const probabilities = new Float64Array(count).map(() => next() ** 12);
  const isTrue = Int32Array.from(probabilities, (probability) => Number(next() < probability));
  return {
    isTrue,
    probabilities,
    isPredicted: Uint8Array.from(probabilities, (probability) => Number(probability > 0.5)),
  };
}

test("a thinned curve keeps its area", async () => {
  await fc.assert(
    fc.property(fc.nat(), fc.integer({ min: 300, max: 20_000 }), (seed, count) => {
      const cases = honestCases(seed, count);
      const { points } = traceOf(cases);
      const area = points
        .slice(1)
        .reduce((total, point, place) => total + point.precision * (point.recall - points[place].recall), 0);
      expect(Math.abs(area - averagePrecision(cases.isTrue, cases.probabilities))).toBeLessThan(0.01);
      expect(points.length).toBeLessThan(325);
    }),
    { numRuns: 10, seed: 1 },
  );
});

test("honest probabilities lie on the diagonal, also below 1%", () => {
  const bins = calibrationBins(honestCases(1, 50_000));
  expect(bins.filter(({ predicted }) => predicted < 0.01).length).toBeGreaterThan(1);
  expect(bins.filter(({ predicted, low, high }) => predicted < low || predicted > high).length).toBeLessThan(3);
});

test("guessing among pooled rare classes starts with the larger one", () => {
  const classes = [7, 1, 2].map((rows, label) => ({ label, rows }));
  const details = { truth: Int32Array.from(labels(7, 1, 2)) };
  expect(guessingPoints({ classes, rareClasses: [1, 2], details })).toEqual([
    { recall: 0, precision: 0.2, falseAlarms: 0 },
    { recall: 2 / 3, precision: 0.2, falseAlarms: 8 / 17 },
    { recall: 1, precision: 0.15, falseAlarms: 1 },
  ]);
});

import { writeFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { CHROMIUM } from "../support/chromium.ts";
import { workplace } from "../support/command.ts";
import { createMeasurements, createMessages } from "./records.ts";
import { createCsvFile, lacks, parseRecords, visitor } from "./support.ts";

const RECORDS = createMeasurements({ good: 120, bad: 30 });
const FILE = createCsvFile("parts.csv", RECORDS);

const getTicks = (page) => page.locator(".columns input").evaluateAll((inputs) => inputs.map(({ checked }) => checked));
const getSettings = (page) => page.getByLabel("Settings of this result").locator("div").allTextContents();
const getStaleMarks = (page) => page.getByText("Out of date:").locator("..").allTextContents();

async function waitForInspection({ page, see }) {
  await see("Findings");
  await page.getByRole("status").waitFor({ state: "detached" });
}

describe.skipIf(lacks("Chromium", CHROMIUM))("the studio runs what it shows", () => {
  const visit = visitor();

  test("the label and the ticks outlast any change to how the file is read", async () => {
    const tab = await visit();
    const { page, open, choose, see } = tab;
    const getChoices = async () => {
      await waitForInspection(tab);
      return [await page.getByLabel("Label", { exact: true }).inputValue(), await getTicks(page)];
    };
    const ticks = [false, true, true, false, true];
    await open(FILE);
    await choose("Label", "site");
    await waitForInspection(tab);
    await page.getByRole("checkbox", { name: "width" }).uncheck();
    await page.getByText("How the file is read").click();
    await choose("First in 01/02/2024", "day");
    expect(await getChoices()).toEqual(["site", ticks]);

    await choose("First row", "false");
    await see('Line 1 has "width"');
    await choose("First row", "");
    expect(await getChoices()).toEqual(["site", ticks]);

    await choose("Columns", "one");
    await see('the file lacks "site", "width"');
    await choose("Columns", "");
    await choose("Learn from", "grade");
    await choose("Learn from", "");
    expect(await getChoices()).toEqual(["site", ticks]);

    // Without a header the columns lose their names, and the choices follow their positions.
    const records = createMessages(150).map((message, row) => ({
      site: RECORDS[row].site,
      grade: RECORDS[row].grade,
      ...message,
    }));
    await tab.give("Open another file", createCsvFile("words.csv", records));
    await see("words.csv");
    await choose("Label", "site");
    await waitForInspection(tab);
    await page.getByRole("checkbox", { name: "grade" }).uncheck();
    await page.locator(".reading").evaluate((details) => (details.open = true));
    await choose("First row", "false");
    expect(await getChoices()).toEqual(["1", [false, false, true, true]]);
  });

  test("Rebalance uses the ticked columns, and no others", async () => {
    const [tab, { rarefit, path }] = [await visit(), workplace()];
    const file = createCsvFile(
      "numbered.csv",
      RECORDS.map((record, row) => ({ position: (row % 75) + 1, ...record })),
    );
    writeFileSync(path(file.name), file.buffer);
    const resample = (flags) => rarefit(`resample numbered.csv --label grade ${flags} -o -`).stdout;
    await tab.open(file);
    expect(await getTicks(tab.page)).toEqual([false, true, true, true, true, false]);
    await tab.run("Rebalance");
    const withoutPosition = String(await tab.download("Download rows"));
    expect(withoutPosition).toBe(resample("--drop position"));

    await tab.go("Data");
    await tab.page.getByRole("checkbox", { name: "position" }).check();
    await tab.page.getByRole("checkbox", { name: "depth" }).uncheck();
    await tab.run("Rebalance");
    const withPosition = String(await tab.download("Download rows"));
    expect(withPosition).toBe(resample("--drop depth --keep position"));
    expect(withPosition).not.toBe(withoutPosition);
  });

  test("rebalanced rows name their settings, and are marked while the controls differ", async () => {
    const { page, open, run, go, choose, see, press, download } = await visit();
    await open(FILE);
    await run("Rebalance");
    await see("150 rows became 240");
    const settings = ["Method smote", "Target auto", "File parts.csv", "Label grade", "Columns 4 ticked"];
    expect([await getSettings(page), await getStaleMarks(page)]).toEqual([settings, []]);
    await choose("Method", "random-under-sampler");
    await page.getByLabel("Target").fill("0.5");
    await see("Method and Target changed");
    await see("These are the rows of smote with the target auto");
    expect(await getSettings(page)).toEqual(settings);

    // A change of columns clears the rows, and leaves the controls.
    await go("Data");
    await page.getByRole("checkbox", { name: "depth" }).uncheck();
    await go("Rebalance");
    await press("Rebalance");
    expect(parseRecords(await download("Download rows"))).toHaveLength(90);
    expect([await getSettings(page), await getStaleMarks(page)]).toEqual([
      ["Method random-under-sampler", "Target 0.5", "File parts.csv", "Label grade", "Columns width, height, site"],
      [],
    ]);
  });

  test("a comparison and a model name their settings, and are marked while those differ", async () => {
    const { page, open, go, choose, see, press, give } = await visit();
    await open(FILE);
    await go("Compare");
    await page.getByLabel("naive-bayes").check();
    await press("Compare");
    await see("The ranking");
    expect([await getSettings(page), await getStaleMarks(page)]).toEqual([
      expect.arrayContaining(["Models naive-bayes", "Goal macro-F1"]),
      [],
    ]);
    await page.getByLabel("smote", { exact: true }).uncheck();
    await choose("Goal", "accuracy");
    await see("Remedies and Goal changed");

    await go("Train");
    await choose("Model", "naive-bayes");
    await press("Train");
    await see("As tuned");
    const settings = await getSettings(page);
    expect(settings).toEqual(expect.arrayContaining(["Model naive-bayes", "Goal accuracy", "File parts.csv"]));
    await choose("Remedy", "none");
    await see("Remedy changed");
    await choose("Remedy", "");
    expect(await getStaleMarks(page)).toEqual([]);
    await go("Data");
    await page.getByRole("checkbox", { name: "depth" }).uncheck();
    await go("Train");
    await see("Out of date: Columns changed");
    await go("Data");
    await give("Open another file", createCsvFile("parts.csv", RECORDS.slice(10)));
    await see("Findings");
    await go("Train");
    await see("Out of date: Model and File changed");
    expect(await getSettings(page)).toEqual(settings);
  });
});

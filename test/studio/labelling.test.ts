import { readFileSync, writeFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { loadModel } from "../../src/workflow/index.ts";
import { expectedRows } from "../../src/workflow/model-file/expected.ts";
import { CHROMIUM } from "../support/chromium.ts";
import { workplace } from "../support/command.ts";
import { createMessages } from "./records.ts";
import { actionsOn, createCsvFile, lacks, parseRecords, visitor } from "./support.ts";

const MESSAGES = createMessages(60);
const KINDS = new Map(MESSAGES.map(({ text, kind }) => [text, kind]));
/** The keys of the classes "ham" and "spam". */
const KEYS = { ham: "1", spam: "2" };

const getText = ({ page }) => page.locator("blockquote").textContent();
const getAnswers = async (tab, button = "Download labels") =>
  parseRecords(await tab.download(button)).map(({ text, label }) => [text, label]);
const getAlerts = ({ page }) => page.getByRole("alert").allTextContents();

async function startSession(tab, file = createCsvFile("messages.csv", MESSAGES)) {
  await tab.open(file);
  await tab.go("Label");
  await tab.press("Start labelling");
  await tab.see("0 answers");
  return tab;
}

async function openSecondTab({ page, url }) {
  const second = await page.context().newPage();
  await second.goto(`${url}#label`);
  await second.locator("blockquote").waitFor();
  return { ...actionsOn(second), page: second };
}

/** Runs in the page. Each tab then acts before it has heard of the other, as it does within the same instant. */
function dropBroadcasts() {
  BroadcastChannel.prototype.postMessage = () => undefined;
}

/** Answers the next dialog, after `beforeAnswer`, and resolves to its message. */
async function acceptDialog(tab, beforeAnswer = async () => undefined) {
  const pressed = tab.press("Delete session");
  const dialog = await tab.page.waitForEvent("dialog");
  await beforeAnswer();
  await dialog.accept();
  await pressed;
  return dialog.message();
}

describe.skipIf(lacks("Chromium", CHROMIUM))("labelling in the studio", () => {
  const visit = visitor();

  test("two tabs follow each other, record what one tab would, and ask before undoing the other's answer", async () => {
    const [first, alone] = await Promise.all([visit().then(startSession), visit().then(startSession)]);
    const tabs = [first, await openSecondTab(first)];
    for (let count = 0; count < 12; count++) {
      const [active, other] = count % 2 === 0 ? tabs : tabs.toReversed();
      const key = KEYS[KINDS.get(await getText(active))];
      await Promise.all([active.type(key), alone.type(key)]);
      await other.see(`${count + 1} answer`);
      expect(await getText(other)).toBe(await getText(active));
    }
    await first.type("u");
    await first.see("was not given in this tab");
    await first.press("Keep it");
    expect(String(await first.download("Download labels"))).toBe(String(await alone.download("Download labels")));
    await first.type("u");
    await first.press("Undo it");
    await tabs[1].see("11 answers");
  });

  test("a skip, a class or an undo in a tab that is behind keeps the other tab's answer, and says so", async () => {
    const first = await startSession(await visit({ initScript: dropBroadcasts }));
    const second = await openSecondTab(first);
    const expected = [];
    async function answerInFirst() {
      expected.push([await getText(first), "ham"]);
      await first.type(KEYS.ham);
    }
    await answerInFirst();
    await second.type("s");
    expect(await getAlerts(second)).toEqual([expect.stringMatching(/^Another tab was first with its answer “ham”/)]);
    await answerInFirst();
    await second.type(KEYS.spam);
    await second.see("You answered “spam” here");

    // The conflict stays on screen through later answers.
    expected.push([await getText(second), "ham"]);
    await second.type(KEYS.ham);
    await first.type(KEYS.ham);
    await answerInFirst();
    await second.type("u");
    await second.see("Nothing was undone");
    expect(await getText(second)).toBe(await getText(first));
    expect(await getAnswers(second)).toEqual(expected);

    await second.press("Change to “spam”");
    await expect.poll(() => getAlerts(second)).toEqual([]);
    expect(await getAnswers(first)).toEqual(expected.with(1, [expected[1][0], "spam"]));
  });

  test("answers to different rows at the same instant are all stored", async () => {
    const first = await startSession(await visit({ initScript: dropBroadcasts }));
    const tabs = [first, await openSecondTab(first)];
    for (const [index, words] of ["lunch, family", "prize, bonus"].entries()) {
      await tabs[index].page.getByRole("searchbox").fill(words);
      await tabs[index].type("Enter");
    }
    const expected = [];
    for (let round = 0; round < 6; round++) {
      const texts = await Promise.all(tabs.map(getText));
      expected.push(...texts.map((text) => `${text}: ${KINDS.get(text)}, search`));
      await Promise.all(tabs.map((tab, index) => tab.type(KEYS[KINDS.get(texts[index])])));
    }
    const stored = parseRecords(await first.download("Download labels"));
    const actual = stored.map(({ text, label, labelling_pick }) => `${text}: ${label}, ${labelling_pick}`);
    expect(new Set(actual)).toEqual(new Set(expected));
    expect(actual).toHaveLength(12);
  });

  test("Delete session names the file and its answers, and deletes nothing else", async () => {
    const first = await startSession(await visit({ initScript: dropBroadcasts }));
    await first.type(KEYS.ham);
    const second = await openSecondTab(first);
    expect(await acceptDialog(second, () => first.type(KEYS.ham))).toContain("messages.csv, with its 1 answer ");
    await second.see("Nothing was deleted");
    await second.see("2 answers");

    expect(await acceptDialog(first)).toContain("messages.csv, with its 2 answers ");
    await first.go("Data");
    await first.give("Open another file", createCsvFile("other.csv", MESSAGES.slice(20)));
    await first.see("Findings");
    await first.go("Label");
    await first.press("Start labelling");
    await first.type(KEYS.spam);
    expect(await acceptDialog(second)).toContain("messages.csv, with its 2 answers ");
    await second.see("Another tab has deleted the session on messages.csv.");
    await second.see("other.csv");
    await first.page.reload();
    await first.see("1 answer");
  });

  test("a double click, or Space or Enter after a click, gives one answer, which stays visible", async () => {
    const tab = await startSession(await visit());
    const { page, type } = tab;
    const text = await getText(tab);
    const button = page.getByRole("button", { name: "2 spam" });
    await button.hover();
    for (const clickCount of [1, 2]) {
      await page.mouse.down({ clickCount });
      await page.mouse.up({ clickCount });
      await page.locator('.desk[aria-busy="false"]').waitFor();
    }
    await type("Space");
    await type("Enter");
    expect(await getAnswers(tab)).toEqual([[text, "spam"]]);
    expect(await page.locator(".last-answer").textContent()).toContain(`spam${text}`);
    await page.getByRole("button", { name: "Undo" }).click();
    await tab.see("0 answers");
    expect(await getText(tab)).toBe(text);

    // A button that the keyboard has reached still answers, once for each press.
    await button.focus();
    for (let repeat = 0; repeat < 3; repeat++) {
      await page.keyboard.down("Enter");
      await page.locator('.desk[aria-busy="false"]').waitFor();
    }
    expect(await getAnswers(tab)).toEqual([[text, "spam"]]);
  });

  test.each(["label", "kind"])("old labels in a column %j are neither the label nor a feature", async (name) => {
    const [tab, { rarefit, path }] = [await visit(), workplace()];
    // Every third old label is wrong, so that they do not look like a leak.
    const records = MESSAGES.map(({ text, kind }, row) => ({ text, [name]: row % 3 === 0 ? "spam" : kind }));
    await startSession(tab, createCsvFile("messages.csv", records));
    for (let count = 0; count < 24; count++) await tab.type(KEYS[KINDS.get(await getText(tab))]);
    writeFileSync(path("labels.csv"), await tab.download("Download labels"));
    await tab.go("Data");
    await tab.give("Open another file", path("labels.csv"));
    await tab.see("Findings");
    expect(await tab.page.getByLabel("Label", { exact: true }).inputValue()).toBe("label");
    const tick = tab.page.getByRole("checkbox", { name: "input_label" });
    expect([await tick.isChecked(), await tick.isDisabled()]).toEqual([false, true]);
    await tab.go("Train");
    await tab.choose("Model", "naive-bayes");
    await tab.press("Train");
    rarefit("train labels.csv --label label --model naive-bayes -o m.rarefit");
    for (const bytes of [await tab.download("Download model"), readFileSync(path("m.rarefit"))])
      expect(expectedRows(await loadModel(bytes)).columns.map((column) => column.name)).toEqual(["text"]);
  });

  test.each([
    ["two classes", ({ kind }) => kind, "ham, spam"],
    ["one class", () => "urgent", "urgent, not urgent"],
  ])("a session starts from 8 rows that are marked with %s", async (_, getMark, classes) => {
    const tab = await visit();
    const records = MESSAGES.map((message, row) => ({
      text: message.text,
      mark: row >= 30 && row < 38 ? getMark(message) : "",
      channel: row % 3 === 0 ? "mail" : "chat",
    }));
    await tab.open(createCsvFile("marked.csv", records));
    await tab.go("Label");
    expect(await tab.page.getByLabel("Classes").inputValue()).toBe(classes);
    await tab.press("Start labelling");
    await tab.see("8 answers");
    expect(await getAnswers(tab)).toEqual(records.slice(30, 38).map(({ text, mark }) => [text, mark]));
  });

  test("with the storage full, it says what was not stored, and the download has it", async () => {
    const tab = await visit();
    const devTools = await tab.page.context().newCDPSession(tab.page);
    const { origin } = new URL(tab.url);
    const setQuota = (quotaSize) => devTools.send("Storage.overrideQuotaForOrigin", { origin, quotaSize });
    await setQuota(1);
    await tab.open(createCsvFile("messages.csv", MESSAGES));
    await tab.go("Label");
    await tab.press("Start labelling");
    await tab.see("The session was not started, because the browser's storage for this site is full.");
    // Chromium caches the free space, and reads the quota again only when writes have used that up.
    await setQuota((await devTools.send("Storage.getUsageAndQuota", { origin })).usage + 12_000);
    await tab.press("Start labelling");
    await tab.see("0 answers");
    await setQuota(1);
    const expected = [];
    while ((await getAlerts(tab)).length === 0 && expected.length < MESSAGES.length) {
      expected.push([await getText(tab), "spam"]);
      await tab.type(KEYS.spam);
    }
    expect(await getAlerts(tab)).toEqual([
      expect.stringMatching(/^Your answer “spam” .* was not stored, .* is full\./),
    ]);
    await tab.see(`${expected.length - 1} answer`);
    expect(await getAnswers(tab, "Download all answers")).toEqual(expected);
    await setQuota(undefined);
    await tab.press("Try again");
    await tab.see(`${expected.length} answer`);
    expect([await getAlerts(tab), await getAnswers(tab)]).toEqual([[], expected]);
  });
});

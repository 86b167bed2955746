import { existsSync, readFileSync, writeFileSync } from "node:fs";
import Papa from "papaparse";
import { expect, test } from "vitest";
import { AUGMENTER_FAMILIES } from "../../src/workflow/names.ts";
import { workplace } from "../support/command.ts";
import { countsOf, times } from "../support/data.ts";

const LINES = [
  ...times(12, (row) => `0${row},"please send the invoice, number ${row}",billing,1.50`),
  `007,"The engine makes a loud noise. It is not safe, [NAME] said.",fault,2.00`,
  `008,A large pipe burst near the big tank. Water covers the floor.,fault,NA`,
];
const FILE = ["code,body,team,cost", ...LINES].join("\r\n");
const rowsOf = (text) => Papa.parse(text.replace(/^\uFEFF/, ""), { header: true, skipEmptyLines: true }).data;

test.each([...AUGMENTER_FAMILIES.rules, ...AUGMENTER_FAMILIES.English, "random-swap+ocr-slips,eda"])(
  "%s adds rows that differ from their source only in the text",
  (method) => {
    const { stdout, status } = workplace().rarefit(`augment - --label team --method ${method} --origin -o -`, FILE);
    const rows = rowsOf(stdout);
    expect([status, countsOf(rows.map(({ team }) => team))]).toEqual([0, { billing: 12, fault: 12 }]);
    expect(
      stdout
        .split("\r\n")
        .slice(1, 15)
        .map((line) => line.split(",original,")[0]),
    ).toEqual(LINES);
    const made = rows.filter(({ origin_kind: kind }) => kind === "synthetic");
    expect(made.length).toBeGreaterThan(0);
    for (const { code, cost, body, origin_source: source } of made) {
      expect(rows[source - 1]).toMatchObject({ code, cost });
      expect(body).not.toBe(rows[source - 1].body);
    }
  },
);

test("--review shows each variant beside its source, with words from the user's dictionary", () => {
  const { rarefit, path } = workplace();
  writeFileSync(path("words.txt"), "# plumbing\r\npipe; tube, bent\r\nengine;motor\r\n");
  const flags =
    "--method dictionary-synonyms --synonyms words.txt --strategy fault=4 --review review.csv -o more.csv --json";
  expect(JSON.parse(rarefit(`augment - --label team --text 2 ${flags}`, FILE).stdout).rows).toBe(16);
  expect(rowsOf(readFileSync(path("review.csv"), "utf8"))).toEqual([
    {
      row: "13",
      label: "fault",
      source: rowsOf(FILE)[12].body,
      variant: rowsOf(FILE)[12].body.replace("engine", "motor"),
    },
    {
      row: "14",
      label: "fault",
      source: rowsOf(FILE)[13].body,
      variant: rowsOf(FILE)[13].body.replace("pipe", "tube, bent"),
    },
  ]);
});

test("a new text never starts a formula, and the user's own stays as it is", () => {
  const file = ["text,y", "=SUM(A) is mine,a", "sum =cmd -now +then,b", "and so on,a"].join("\n");
  const rows = rowsOf(
    workplace().rarefit("augment - --label y --text text --method word-shuffle --per-text 12 -o -", file).stdout,
  );
  const starts = new Set(rows.filter(({ y }) => y === "b").map(({ text }) => text[0]));
  expect([rows[0].text, starts]).toEqual(["=SUM(A) is mine", new Set("s'")]);
});

test.each([
  ["--method edda", /Did you mean "eda"/],
  ["--method eda --rate 2", /eda: --rate must be a number from 0 to 1/],
  ["--method eda --via de", /--via is only for back-translation/],
  ["--method vector-synonyms", /needs --vectors/],
  ["--method eda --per-text 2 --strategy 0.5", /--per-text and --strategy/],
  ["--method eda --review out.csv", /a file of its own/],
])("%s is bad usage, and writes nothing", (flags, message) => {
  const { rarefit, path } = workplace();
  const { status, stderr } = rarefit(`augment - --label team -o out.csv ${flags}`, FILE);
  expect([stderr, status, existsSync(path("out.csv"))]).toEqual([expect.stringMatching(message), 2, false]);
});

test("compare runs augmenters with their flags", () => {
  const flags = "--remedy keyboard-slips,word-shuffle --rate 0.3 --folds 2 --json";
  const { results, notes } = JSON.parse(
    workplace().rarefit(`compare - --label team --text body ${flags}`, FILE).stdout,
  );
  expect(results.map(({ remedy }) => remedy)).toEqual(expect.arrayContaining(["keyboard-slips", "word-shuffle"]));
  expect(notes.map(({ message }) => message)).toContainEqual(
    expect.stringMatching(/^word-shuffle only duplicates rows/),
  );
});

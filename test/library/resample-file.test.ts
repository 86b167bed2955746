// A file that is read in passes must give what it gives when it is read whole: bytes, notes and errors alike.
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { augmentLotwise } from "../../src/augment/lotwise.ts";
import { SeenTexts } from "../../src/augment/seen-texts.ts";
import { randomStream } from "../../src/data/random.ts";
import * as rarefit from "../../src/index.ts";
import { readLabelledCsv, writeResampledCsv } from "../../src/io/index.ts";
import { DistinctCells } from "../../src/io/infer/distinct.ts";
import { lotwise } from "../../src/resample/lots.ts";
import { times } from "../support/data.ts";
import { resampleInPasses, toString } from "../support/files.ts";

const { augment, randomInsertion, randomOverSampler, randomUnderSampler, smoothedBootstrap, smote, wordShuffle } =
  rarefit;
const outcome = (work) => work().catch((error) => ({ error: `${error.code}: ${error.message}` }));

async function expectSame(text, { sampler, augmenter, size = 1 << 16, origin = false, ...given }) {
  const options = { label: "label", ...given };
  const whole = await outcome(async () => {
    const file = readLabelledCsv(text, options);
    const resampled = await sampler.resample(file.X, file.y);
    const lines = [...writeResampledCsv(file, resampled, { origin })].join("");
    return { lines, notes: [...file.notes, ...resampled.notes] };
  });
  const inPasses = await outcome(async () => {
    const batched = augmenter ? augmentLotwise(augmenter, sampler.spec) : lotwise(sampler.spec);
    const { bytes, notes } = await resampleInPasses(text, batched, { ...options, batchRowCount: size, origin });
    return { lines: toString(bytes), notes };
  });
  expect(inPasses).toEqual(whole);
  return whole;
}

const WORDS = "my card was lost größer 東京 again today".split(" ");
const oneOf = (items, draw) => items[Math.floor(draw * items.length)];
/** Each makes a cell from a number in [0, 1), the row and the decimal mark. */
const COLUMNS = {
  price: (draw, _, mark) => (200 * draw - 50).toFixed(draw < 0.5 ? 2 : 3).replace(".", mark),
  long: (draw, _, mark) => String(draw / 7).replace(".", mark),
  tiny: (draw, _, mark) => (draw / 1e9).toExponential(2).replace(".", mark),
  money: (draw) => `$${Math.floor(draw * 900)}`,
  age: (draw) => String(Math.floor(draw * 90)),
  row: (_, row) => String(row + 1),
  index: (_, row) => String((row * 7919) % 1009),
  user_id: (draw) => String(Math.floor(draw * 1e6)),
  code: (_, row) => `c${row}`,
  colour: (draw) => oneOf(["red", "green", " blue ", 'a "b"', "x,y;z", "é"], draw),
  day: (draw) => new Date(1.7e12 + Math.floor(draw * 400) * 864e5).toISOString().slice(0, 10),
  time: (draw) => new Date(1.7e12 + Math.floor(draw * 1e5) * 6e4).toISOString(),
  slashed: (draw) => `${1 + Math.floor(draw * 13)}/0${1 + (Math.floor(draw * 99) % 9)}/24`,
  text: (draw) => times(4, (word) => oneOf(WORDS, (draw * 8 ** word) % 1)).join(draw < 0.2 ? "\n" : " "),
  empty: () => "",
};
const LABELS = [
  ["0", "0", "0", "0", "0", "1"],
  ["no", "no", "no", "No", "no", "yes", "", "may,be"],
  ["EU", "EU", "EU", "US", "NA", "EU", ""],
  ["a", "a", "a", "a", "b", "NA"],
];
const seldom = (arbitrary, otherwise) =>
  fc.oneof({ weight: 3, arbitrary: fc.constant(otherwise) }, { weight: 1, arbitrary });

const files = fc
  .record({
    names: fc.shuffledSubarray(Object.keys(COLUMNS), { minLength: 1, maxLength: 4 }),
    labels: fc.constantFrom(...LABELS),
    labelAt: fc.nat(4),
    rows: fc.integer({ min: 4, max: 70 }),
    seed: fc.nat(),
    syntax: fc.constantFrom([",", "."], [", ", "."], [";", ","], ["\t", "."], ["|", "."]),
    newlines: fc.constantFrom(["\n"], ["\r\n"], ["\n", "\r\n"], ["\r"]),
    gaps: seldom(fc.constantFrom("", "NA", "?")),
    quotesAll: seldom(fc.constant(true), false),
    lastCell: seldom(fc.constantFrom("word", "0.5", "007", "1", "31/02/2024", "2024-01-05 10:30:07", "c3")),
    above: seldom(fc.constantFrom("\uFEFF", "Sales by month\n\n", "\n"), ""),
    within: seldom(fc.constantFrom("header", "", " ", '"open', "short", "Total")),
    below: fc.constantFrom("", "\n", "\n", "\n\n \n", "\n```\n", "\ntotal"),
  })
  .map(({ names, labels, labelAt, rows, seed, syntax: [delimiter, mark], newlines, gaps, quotesAll, ...odd }) => {
    const draw = randomStream(seed);
    const quote = (cell) =>
      quotesAll || /["\n]/.test(cell) || cell.includes(delimiter[0]) ? `"${cell.replaceAll('"', '""')}"` : cell;
    const lineOf = (cells, label) => cells.toSpliced(labelAt, 0, label).map(quote).join(delimiter);
    const cellAt = (row, name, col) => {
      if (row === rows - 1 && col === 0 && odd.lastCell) return odd.lastCell;
      return gaps !== undefined && draw(1e4 + 9 * row + col) < 0.1
        ? gaps
        : COLUMNS[name](draw(9 * row + col), row, mark);
    };
    const header = lineOf(names, "label");
    const lines = times(rows, (row) =>
      lineOf(
        names.map((name, col) => cellAt(row, name, col)),
        oneOf(labels, draw(2e4 + row)),
      ),
    );
    const totals = ["Total", ...names.map(() => "1")].join(delimiter);
    if (odd.within !== undefined) lines.splice(rows >> 1, 0, { header, Total: totals }[odd.within] ?? odd.within);
    const body = lines.map((line, row) => oneOf(newlines, draw(3e4 + row)) + line).join("");
    const text = odd.above + header + body + odd.below.replace("total", totals);
    return { names, text: newlines[0] === "\r" ? text.replaceAll("\n", "\r") : text };
  });
const sizes = fc.constantFrom(1, 3, 17, 1 << 16);
const growing = fc.constantFrom("auto", "minority", "all", 0.7, { percent: 250 }, { counts: { 1: 90 } });
const shrinking = fc.constantFrom("auto", "majority", "all", 0.7, { percent: 150 }, { counts: { 0: 3 } });

test("the samplers write the same bytes, notes and errors in passes as with the whole file", async () => {
  const methods = fc.oneof(
    fc
      .record({ strategy: growing, seed: fc.nat(9), k: fc.constantFrom(1, 5) })
      .map((options) => ({ sampler: smote(options) })),
    growing.map((strategy) => ({ sampler: smote({ strategy, metric: "cosine" }) })),
    growing.map((strategy) => ({ sampler: smoothedBootstrap({ strategy }) })),
    growing.map((strategy) => ({ sampler: randomOverSampler({ strategy }), features: false })),
    shrinking.map((strategy) => ({ sampler: randomUnderSampler({ strategy }), features: false })),
  );
  let [written, refused] = [0, 0];
  await fc.assert(
    fc.property(
      files,
      methods,
      sizes,
      fc.boolean(),
      seldom(fc.constantFrom("drop", "category")),
      async ({ names, text }, method, size, origin, flag) => {
        const { error } = await expectSame(text, { ...method, size, origin, ...(flag && { [flag]: [names[0]] }) });
        if (error) refused++;
        else written++;
      },
    ),
    { numRuns: 400 },
  );
  expect(written).toBeGreaterThan(refused);
});

test("augment writes the same in passes, and no variant equals a text of a common class", async () => {
  const withTexts = files.filter(({ names }) => names.includes("text"));
  const counts = fc.oneof(
    growing.map((strategy) => ({ strategy })),
    fc.constant({ perText: 2 }),
  );
  await fc.assert(
    fc.property(
      withTexts,
      fc.constantFrom(wordShuffle(), randomInsertion()),
      counts,
      sizes,
      async ({ text }, augmenter, options, size) => {
        await expectSame(text, {
          sampler: augment(augmenter, { ...options, column: "text" }),
          augmenter,
          size,
          text: "text",
        });
      },
    ),
    { numRuns: 60 },
  );
  const augmenter = wordShuffle();
  const sampler = augment(augmenter, { column: "text" });
  const { lines } = await expectSame("text,label\nb a,x\nc,x\na b,y\n", { sampler, augmenter, text: "text" });
  expect(lines).toBe("text,label\nb a,x\nc,x\na b,y\na b,y\n");
});

test("rows that are made in several lots are the same as those made at once", async () => {
  const draw = randomStream("lots");
  const names = ["price", "age", "colour", "day", "text"];
  const cells = (row) =>
    names.map((name, col) => `"${COLUMNS[name](draw(9 * row + col), row, ".").replaceAll('"', "")}"`);
  const text = [[...names, "label"], ...times(90, (row) => [...cells(row), row % 9 ? "a" : "b"])].join("\n");
  const strategy = { counts: { a: 200, b: 18_000 } };
  for (const sampler of [smote, smoothedBootstrap, randomOverSampler]) {
    const { lines } = await expectSame(text, { sampler: sampler({ strategy }), origin: true });
    expect(lines.length).toBeGreaterThan(18_000 * 50);
  }
  const augmenter = wordShuffle();
  const sampler = augment(augmenter, { strategy: { counts: { y: 70_000 } }, column: "text" });
  const { notes } = await expectSame("text,label\nb,x\n,y\na b c,y\n,y\n,y\n,y\n,y\n", {
    sampler,
    augmenter,
    text: "text",
  });
  expect(notes[0].code).toBe("TEXTS_COPIED");
});

test("a loose quote beyond the first rows of a TSV file still makes quotes plain characters", async () => {
  const rows = times(50_000, (row) => `${row % 50 ? "a" : "b"}\t"the text of row ${row}"`);
  const text = ["label\ttext", ...rows, 'a\t"so" to say', "a\tmore"].join("\n");
  const { lines } = await expectSame(text, { sampler: randomUnderSampler({ strategy: 0.01 }), features: false });
  expect(lines).toBe(`${text}\n`);
});

test("a file that already has added rows is refused, with a header or without", async () => {
  for (const header of ["x,label,origin_kind,origin_source,origin_partner,origin_fraction\n", ""]) {
    const text = `${header}1,a,original,1,,\n2,a,original,2,,\n3,b,original,3,,\n3,b,copy,3,,\n`;
    expect((await expectSame(text, { sampler: smote(), label: "2" })).error).toMatch(/^LEAK/);
  }
});

test("beyond its budget, the count of different cells is within a few percent", () => {
  const [repeating, different] = times(2, () => new DistinctCells({ slots: 0 }));
  for (let row = 0; row < 100_000; row++) {
    repeating.add(`text ${row % 40_000}`, 1, (cell) => /[0-2]$/.test(cell));
    different.addNumber(row);
  }
  expect(repeating.distinct / 40_000).toBeCloseTo(1, 1);
  expect(repeating.marked / 12_000).toBeCloseTo(1, 0.5);
  expect(different.distinct).toBe(100_000);
});

test("texts count as new exactly once", () => {
  const seen = new SeenTexts(50_000);
  const added = times(100_000, (row) => seen.add(`text ${row % 50_000}`));
  expect([added.indexOf(false), added.lastIndexOf(true)]).toEqual([50_000, 49_999]);
});

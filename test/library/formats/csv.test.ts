import * as fc from "fast-check";
import Papa from "papaparse";
import { expect, test } from "vitest";
import { randomStream } from "../../../src/data/random.ts";
import { RarefitError } from "../../../src/index.ts";
import { toText } from "../../../src/io/batch/cell.ts";
import { createNumberForm, formatNumber } from "../../../src/io/batch/number-form.ts";
import { listCells, NumberVector } from "../../../src/io/batch/vector.ts";
import { detectCsvLayout } from "../../../src/io/formats/csv/dialect.ts";
import { CsvParser } from "../../../src/io/formats/csv/parser.ts";
import { Segment } from "../../../src/io/formats/csv/segment.ts";
import { formatRows } from "../../../src/io/formats/format-rows.ts";
import { parseNumber } from "../../../src/io/infer/numbers.ts";
import { times } from "../../support/data.ts";
import { expectError } from "../../support/expect.ts";
import { convertFile, readFile, toBytes, toString } from "../../support/files.ts";

const COMMAS = { delimiter: ",", hasQuotes: true, newline: "\n" };
const texts = fc
  .array(fc.constantFrom("a", "é", "😀", "東", ",", '"', "\n", " ", "\t", "0123456789abcdefg"), { maxLength: 6 })
  .map((parts) => parts.join(""));

test("cells that papaparse wrote are read back, wherever segments and chunks end", async () => {
  const tables = fc.array(fc.tuple(texts, texts), { minLength: 1, maxLength: 12 });
  const sizes = fc.constantFrom(1, 7, 50, 1000);
  await fc.assert(
    fc.property(
      tables,
      fc.constantFrom(",", ";", "|"),
      fc.constantFrom("\n", "\r\n"),
      sizes,
      sizes,
      (rows, delimiter, newline, segmentBytes, chunkSize) => {
        const records = rows.map((cells, row) => [String(row), ...cells]);
        const bytes = toBytes(Papa.unparse([["n", "x", "y"], ...records], { delimiter, newline }));
        const layout = detectCsvLayout(toBytes(`n${delimiter}x${delimiter}y${newline}`), true, {}, () => false);
        const parser = new CsvParser(layout, {}, segmentBytes);
        const chunks = times(Math.ceil(bytes.length / chunkSize), (index) =>
          bytes.subarray(index * chunkSize, (index + 1) * chunkSize),
        );
        const batches = [
          ...chunks.flatMap((chunk) => [...parser.push(chunk)]),
          ...parser.push(new Uint8Array(0), true),
        ];
        for (const column of [0, 1, 2])
          expect(batches.flatMap((batch) => listCells(batch.getColumn(column)))).toEqual(
            records.map((cells) => cells[column].trim()),
          );
        const lineCounts = records.map((cells) => cells.join().split("\n").length);
        expect(batches.at(-1).getRowNumber(batches.at(-1).rowCount - 1)).toBe(
          lineCounts.slice(0, -1).reduce((total, count) => total + count, 2),
        );
      },
    ),
    { numRuns: 300 },
  );
});

test("the kernel reads a number to the same float as Number, or leaves it to parseNumber", async () => {
  const draw = randomStream("digits");
  const getValue = (row) => ((draw(row) - 0.5) * 7 ** ((row % 29) - 9)) / 3;
  const cells = [
    ...times(20_000, (row) => getValue(row).toFixed(Math.floor(draw(1e6 + row) * 23))),
    ...times(10_000, (row) => getValue(row).toExponential(row % 21)),
    ...(await fc.sample(fc.stringMatching(/^[-+ ]?[0-9.]{0,18}([eE][-+]?[0-9]{0,4})?[ \r]?$/), {
      seed: 1,
      numRuns: 10_000,
    })),
    // Halfway between two floats, where the even one wins.
    ..."562949953421312.0625 562949953421312.1875 -0 0.5 - . 5. .5 1.2.3 007 -007 00.5 1e 18446744073709551616.5".split(
      " ",
    ),
  ];
  const segment = new Segment(toBytes(cells.map((cell) => `${cell},${cell}\n`).join("")), COMMAS, true);
  for (const column of [0, 1]) {
    const { values, otherRows } = segment.readNumbers(column, Int32Array.from(cells.keys()), ".");
    const isOther = new Set(otherRows);
    expect(
      cells.filter((cell, row) => !Object.is(values[row], isOther.has(row) ? NaN : parseNumber(cell.trim(), "."))),
    ).toEqual([]);
    expect(cells.length - otherRows.length).toBeGreaterThan(20_000);
  }
});

test.each([0, 2, 7, 9, 14, Infinity])(
  "the kernel writes numbers with %d decimals as formatNumber does",
  async (decimals) => {
    const rounded = fc.tuple(fc.integer(), fc.constantFrom(8, 1e3, 1e6, 1e10)).map(([a, b]) => a / b);
    const powers = [
      ...times(2098, (index) => 2 ** (index - 1074)),
      ...times(630, (index) => Number(`1e${index - 322}`)),
    ];
    const drawn = await fc.sample(fc.oneof(fc.double(), fc.double({ min: -1e6, max: 1e6 }), rounded), {
      seed: 1,
      numRuns: 5000,
    });
    const values = Float64Array.from([1.005, 9.9999, -0.0001, 2.5, 0.1, -0, NaN, 99_999_999.5, ...powers, ...drawn]);
    const form = { ...createNumberForm(",", decimals), missing: "?" };
    const vector = new NumberVector({ type: "untyped" }, values, { form });
    const lines = toString(formatRows(values.length, [{ vector, formatCell: toText }, "\n"])).split("\n");
    expect(lines.slice(0, -1)).toEqual(Array.from(values, (value) => formatNumber(value, form)));
  },
);

test("any bytes give a table or a RarefitError", async () => {
  const tokens = [
    "a",
    "1",
    "1,5",
    "2.5",
    "label",
    "Total",
    "2024-01-05",
    "é",
    ",",
    ",",
    ";",
    "\t",
    " ",
    '"',
    "\n",
    "\n",
    "\r",
    "\0",
    "```",
    "#",
    "sep=",
    "\uFEFF",
  ];
  const text = fc.array(fc.constantFrom(...tokens), { maxLength: 40, size: "max" }).map((parts) => parts.join(""));
  const inputs = fc.oneof(
    fc.uint8Array({ maxLength: 60 }),
    text,
    text.map((tail) => `x,label\n1,a\n2,b\n${tail}`),
  );
  let tableCount = 0;
  await fc.assert(
    fc.property(inputs, fc.constantFrom("1", "2"), fc.constantFrom("a.csv", "a.jsonl"), async (input, label, name) => {
      const outcome = await convertFile(input, name, { label }).catch((error) => error);
      if (outcome instanceof Uint8Array) tableCount++;
      expect(outcome).toBeInstanceOf(outcome instanceof Uint8Array ? Uint8Array : RarefitError);
    }),
    { numRuns: 1500 },
  );
  expect(tableCount).toBeGreaterThan(30);
});

test.each([
  ["the first line", ",".repeat(3e6)],
  ["a later line", `x,label\n1,a\n2,b\n${",".repeat(3e6)}\n`],
])("millions of commas in %s exceed the column limit", (_, csv) =>
  expectError(() => readFile(csv), "INVALID_FILE", /limit.* 100,?000/),
);

// A table that passes through any two formats is read as it was, and resampling does not depend on the format.
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { randomOverSampler, randomUnderSampler, smote, toRows } from "../../src/index.ts";
import { lotwise } from "../../src/resample/lots.ts";
import { times } from "../support/data.ts";
import { convertFile, getKinds, listRows, readFile, resampleInPasses } from "../support/files.ts";

const NAMES = ["a.csv", "a.tsv", "a.json", "a.jsonl", "a.xlsx", "a.parquet", "a.arrow", "a.arff", "a.dat", "a.csv.gz"];
const ROW_COUNT = 9;

const quote = (cell) => `"${cell.replaceAll('"', '""')}"`;
const toCsv = (columns) =>
  [Object.keys(columns), ...times(ROW_COUNT, (row) => Object.values(columns).map((cells) => cells[row]))]
    .map((cells) => `${cells.map(quote).join()}\n`)
    .join("");
const column = (cells) =>
  fc.tuple(cells, ...times(ROW_COUNT - 1, () => fc.oneof({ weight: 5, arbitrary: cells }, fc.constant(""))));
const labels = fc
  .constantFrom(["no", "yes"], ["0", "1"], ["none", "2"], ["250.1", "250.10"], ["Köln", "東京 'x'"])
  .map(([common, rare]) => times(ROW_COUNT, (row) => (row % 3 === 2 ? rare : common)));
const times2024 = fc.integer({ min: 0, max: 3e7 }).map((seconds) => new Date(1.7e12 + 1000 * seconds).toISOString());
const numbers = {
  price: column(fc.integer({ min: -1e6, max: 1e6 }).map((cents) => String(cents / 100))),
  ratio: column(fc.double({ min: -1e9, max: 1e9, noNaN: true }).map((value) => String(value + 0))),
  count: column(fc.integer({ min: -999, max: 99_999 }).map(String)),
};
const tables = fc
  .record({
    ...numbers,
    day: column(times2024.map((time) => time.slice(0, 10))),
    label: labels,
    time: column(times2024.map((time) => time.slice(0, 19))),
    flag: column(fc.boolean().map(String)),
    code: column(fc.constantFrom("007", "0012")),
    town: column(fc.constantFrom("Bonn", "São Paulo", 'a "b"', "it's", "50% {x}", "a\\b;c", "😀")),
    user_id: column(fc.bigInt({ min: 10n ** 17n, max: 9n * 10n ** 18n }).map(String)),
  })
  .map(toCsv);

async function describeFile(content, drop = []) {
  const file = await readFile(content, { drop });
  return { kinds: getKinds(file), rows: listRows(file), y: file.y };
}

test.each(NAMES.flatMap((first) => NAMES.map((second) => [first, second])))("%s, then %s", async (first, second) => {
  // KEEL has no type for dates and strings, so they become nominal. A long id is a string in xlsx.
  const drop = [first, second].includes("a.dat") ? ["day", "time", "user_id"] : [];
  await fc.assert(
    fc.property(tables, async (csv) => {
      expect(await describeFile(await convertFile(await convertFile(csv, first), second), drop)).toEqual(
        await describeFile(csv, drop),
      );
    }),
    { numRuns: 4, seed: NAMES.indexOf(first) * 100 + NAMES.indexOf(second) },
  );
});

test.each(NAMES)("numbers pass from %s through LIBSVM and back", async (name) => {
  const filled = Object.values(numbers).map((cells) => cells.map((list) => list.map((cell) => cell || "1")));
  await fc.assert(
    fc.property(...filled, async (price, ratio, count) => {
      const csv = toCsv({ price, ratio, count, label: times(ROW_COUNT, (row) => String(row % 2)) });
      const libsvm = await convertFile(await convertFile(csv, name), "a.libsvm");
      const expected = listRows(await readFile(csv));
      expect(toRows((await readFile(libsvm)).X).map((row) => row.slice(1))).toEqual(expected);
      expect(listRows(await readFile(await convertFile(libsvm, name)))).toEqual(expected);
    }),
    { numRuns: 4 },
  );
});

test.each(
  NAMES.flatMap((input, index) => [
    [input, input],
    [input, NAMES[(index + 3) % NAMES.length]],
  ]),
)("resampling %s to %s in passes gives the rows that it gives in memory", async (input, name) => {
  await fc.assert(
    fc.property(tables, fc.constantFrom(smote(), randomOverSampler(), randomUnderSampler()), async (csv, sampler) => {
      const content = await convertFile(csv, input);
      const { bytes } = await resampleInPasses(content, lotwise(sampler.spec), {
        label: "label",
        name,
        batchRowCount: 2,
      });
      expect(await describeFile(bytes)).toEqual(await describeFile(await convertFile(content, name, {}, sampler)));
    }),
    { numRuns: 6 },
  );
});

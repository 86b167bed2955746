import { describe, expect, test } from "vitest";
import { concatenate } from "../../src/data/arrays.ts";
import { readWordVectors, toRows } from "../../src/index.ts";
import { bell, times, uniform } from "../support/data.ts";
import { expectError } from "../support/expect.ts";

const bytesOf = (...parts) =>
  concatenate(
    parts.map((part) => (typeof part === "string" ? new TextEncoder().encode(part) : new Uint8Array(part.buffer))),
  );
const floats = (...values) => Float32Array.from(values);

async function read(source, options) {
  const { words, vectors } = await readWordVectors(typeof source === "string" ? bytesOf(source) : source, options);
  return toRows(vectors).map((row, place) => [words[place], ...row]);
}

async function* inChunks(bytes, size) {
  for (let start = 0; start < bytes.length; start += size) yield bytes.subarray(start, start + size);
}

const GLOVE = "the 0.5 -1\ncafé 2.5e-1 3\n1990 0 .125\n";
const CLEAN = [
  ["the", 0.5, -1],
  ["café", 0.25, 3],
  ["1990", 0, 0.125],
];
const binary = (entries, ending = "") =>
  bytesOf(
    `${entries.length} ${entries[0].length - 1}\n`,
    ...entries.flatMap(([word, ...values]) => [word, " ", floats(...values), ending]),
  );

describe.each([
  ["GloVe", GLOVE],
  ["word2vec text", `3 2\n${GLOVE}`],
])("%s", (_, text) => {
  test.each([
    ["as published", text],
    ["with CRLF", text.replaceAll("\n", "\r\n")],
    ["with CR", text.replaceAll("\n", "\r")],
    ["with a byte-order mark", `\ufeff${text}`],
    ["without a final newline", text.trimEnd()],
    ["with trailing spaces", text.replaceAll("\n", " \n")],
    ["with empty lines", `\n${text.replaceAll("\n", "\n \n")}`],
    ["with tabs", text.replaceAll(" ", "\t")],
    ["indented and aligned", ` ${text.replaceAll(" ", "   ").replaceAll("\n", "\n ")}`],
    ["with plus signs", text.replace("2.5e-1", "+0.025E+1")],
  ])("reads the same %s", async (__, variant) => expect(await read(variant)).toEqual(CLEAN));
});

test.each(["", "\n"])("reads word2vec binary whose entries end with %j", async (ending) => {
  expect(await read(binary(CLEAN, ending))).toEqual(CLEAN);
});

test("reads binary that starts like a line of text, or has a word cut inside a character", async () => {
  const [likeText] = new Float32Array(bytesOf("5\n5?").buffer);
  const entries = [
    ["a", likeText, 1],
    [Uint8Array.of(0x62, 0xc3), 2, 3],
  ];
  expect(await read(binary(entries))).toEqual([entries[0], ["b\ufffd", 2, 3]]);
});

test("takes every kind of source", async () => {
  const bytes = bytesOf(GLOVE);
  for (const source of [bytes.buffer, new Blob([bytes]), new Blob([bytes]).stream(), inChunks(bytes, 1)])
    expect(await read(source)).toEqual(CLEAN);
});

test("keeps words with spaces, a blank word, and the first of repeated words", async () => {
  expect(await read("a 1 2\n. . . 3 4\nat x@y.com 5 6\na 7 8\n  9 10\n\u00a0 11 12")).toEqual([
    ["a", 1, 2],
    [". . .", 3, 4],
    ["at x@y.com", 5, 6],
    [" ", 9, 10],
    ["\u00a0", 11, 12],
  ]);
});

test("words keeps each one's exact match, or else its first in another case; limit counts entries", async () => {
  const text = "Apple 1 1\nPARIS 2 2\napple 3 3\nParis 4 4\nat home 5 5\nat 6 6\n";
  const kept = async (options) => (await read(text, options)).map(([word]) => word);
  expect(await kept({ words: ["apple", "paris", "rome", "apple"] })).toEqual(["PARIS", "apple"]);
  expect(await kept({ words: ["Paris", "at home"] })).toEqual(["Paris", "at home"]);
  expect(await kept({ words: ["apple"], limit: 2 })).toEqual(["Apple"]);
  expect((await readWordVectors(bytesOf(text), { words: [] })).vectors).toMatchObject({ rows: 0, cols: 2 });
});

describe("a file of several windows and blocks", () => {
  const [normal, next] = [bell(0), uniform(0)];
  const spellings = times(5003, () => (normal() * 10 ** Math.floor(30 * next() - 25)).toPrecision(1 + 17 * next()));
  const cells = times(2100 * 500, (cell) => spellings[cell % spellings.length]);
  const rows = times(2100, (row) => [`wörd${row}`, ...cells.slice(500 * row, 500 * (row + 1))]);
  const text = bytesOf(rows.map((row) => row.join(" ")).join("\r\n"));
  const expected = Float32Array.from(cells, Number);

  test.each(["text", "binary"])("as %s gives the numbers that Number does", async (format) => {
    const progress = [];
    const source = inChunks(format === "text" ? text : binary(rows), 70_001);
    const { words, vectors } = await readWordVectors(source, {}, { onProgress: (step) => progress.push(step) });
    expect(words).toEqual(rows.map(([word]) => word));
    expect([vectors.data.length, expected.findIndex((value, cell) => value !== vectors.data[cell])]).toEqual([
      expected.length,
      -1,
    ]);
    expect(progress.at(-1).done).toBe(progress.at(-1).total);
  });

  test("is closed at the limit, on an error and on an abort", async () => {
    let closed = 0;
    const endless = (bytes) => new ReadableStream({ pull: (stream) => stream.enqueue(bytes), cancel: () => closed++ });
    expect(await read(endless(text), { limit: 3 })).toHaveLength(3);
    await expectError(() => read(endless(new Uint8Array(1e5).fill(97))), "INVALID_FILE", /line 1 is longer than/);
    const controller = new AbortController();
    const run = { signal: controller.signal, onProgress: () => controller.abort("enough") };
    await expect(readWordVectors(endless(text), {}, run)).rejects.toBe("enough");
    expect(closed).toBe(3);
  });
});

test.each([
  ["", /holds none/],
  ["a 1 2\nb 3\n", /line 2 has 1 number, but line 1 has 2/],
  ["a 1 2\n\nb 3 4 5\n", /line 3 has 3 numbers, but line 1 has 2/],
  ["2 3\na 1 2\né 3 4\n", /line 2 has 2 numbers, but the header says 3/],
  ["a 1 2\nb nan 4\n", /line 2 has "nan" where a finite number must be/],
  ["a 1 2\nb 3 1e39\n", /line 2 has "1e39"/],
  ["a 1 2\nb 3 1.2.3\n", /line 2 has "1.2.3"/],
  ["a 1 2\nb 3 -\n", /line 2 has "-"/],
  ["a 0,5 0,25\n", /line 1 is "a 0,5 0,25", which has no numbers.*points for decimals/],
  ["3 2\na 1 2\n", /announces 3 words, but the file holds 1/],
  ["1 2\na 1 2\nb 3 4\n", /announces 1 word, but the file holds 2/],
  ["999999999 20000\na 1 2\n", /line 2 has 2 numbers/],
  ["5 4000000000\n", /header on line 1 announces 5 words of 4,000,000,000 numbers/],
  ["-1 2\n", /header on line 1/],
  [bytesOf("a 1 2\ncaf", Uint8Array.of(0xe9), " 3 4"), /line 2 is not UTF-8/],
  [binary(CLEAN).subarray(0, -2), /binary entry 3 is not a word and 2 numbers/],
  [binary([CLEAN[0], ["b", NaN, 1]]), /binary entry 2, "b", has a number that is not finite/],
  [Uint8Array.of(0x1f, 0x8b, 8, 0), /gzip/],
  ["PK\x03\x04", /zip archive/],
  [Uint8Array.of(0xff, 0xfe, 0x61, 0), /UTF-16/],
])("names what is wrong with file %#", (file, message) => expectError(() => read(file), "INVALID_FILE", message));

test("names what is wrong with a source", async () => {
  await expectError(() => readWordVectors("glove.txt"), "INVALID_INPUT", /createReadStream/);
  await expectError(() => readWordVectors(null), "INVALID_INPUT", /but got null/);
  const decoded = new Blob([GLOVE]).stream().pipeThrough(new TextDecoderStream());
  await expectError(() => readWordVectors(decoded), "INVALID_INPUT", /without an encoding/);
  const broken = new ReadableStream({ pull: (stream) => stream.error(new Error("disk gone")) });
  await expectError(() => readWordVectors(broken), "INVALID_FILE", /disk gone/);
});

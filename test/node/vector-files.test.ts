import { execFileSync } from "node:child_process";
import { createReadStream, existsSync, readFileSync } from "node:fs";
import { resolve } from "node:path";
import { describe, expect, test } from "vitest";
import { nearestWords, readWordVectors } from "../../src/index.ts";
import { expectError } from "../support/expect.ts";

const FOLDER = resolve(process.env.RAREFIT_DATA ?? "../shared/data");
const read = (name) => readWordVectors(createReadStream(`${FOLDER}/${name}`));

test("400,000 x 100 GloVe vectors load in under 400 MB, Node itself included", () => {
  const program = `
    import { readWordVectors } from "rarefit";
    const numbers = " -0.41".repeat(100);
    async function* file() {
      for (let first = 0; first < 400_000; first += 100)
        yield Buffer.from(Array.from({ length: 100 }, (_, row) => "word" + (first + row) + numbers + "\\n").join(""));
    }
    const { vectors } = await readWordVectors(file());
    console.log(JSON.stringify({ values: vectors.data.length, peak: process.resourceUsage().maxRSS * 1024 }));`;
  const { values, peak } = JSON.parse(
    execFileSync(process.execPath, ["--input-type=module", "-e", program], { encoding: "utf8" }),
  );
  expect(values).toBe(40_000_000);
  expect(peak).toBeLessThan(400e6);
});

test("a missing file is an error that names it", () =>
  expectError(() => read("missing.vec"), "INVALID_FILE", /no such file.*missing\.vec/));

describe.skipIf(!existsSync(FOLDER))("real files", () => {
  test.each([
    ["glove-100d.txt", 0],
    ["fasttext-toy.vec", 1],
  ])("%s reads as splitting its lines does", async (name, headerLines) => {
    const lines = readFileSync(`${FOLDER}/${name}`, "utf8").trim().split("\n").slice(headerLines);
    const fields = lines.map((line) => line.trim().split(" "));
    const { words, vectors } = await read(name);
    expect(words).toEqual(fields.map(([word]) => word));
    const expected = Float32Array.from(fields.flatMap((line) => line.slice(1)));
    expect(Buffer.from(vectors.data.buffer).equals(Buffer.from(expected.buffer))).toBe(true);
  });

  test("word2vec-toy.bin has the words that its header announces", async () => {
    const { words, vectors } = await read("word2vec-toy.bin");
    expect([words[0], vectors.rows, vectors.cols]).toEqual(["the", 2747, 10]);
  });

  test("in GloVe, the word nearest to three is four", async () => {
    expect(await nearestWords(await read("glove-100d.txt"), "three", { k: 1 })).toMatchObject([{ word: "four" }]);
  });
});

import { execFileSync } from "node:child_process";
import { gzipSync } from "node:zlib";
import { build } from "esbuild";
import { expect, test } from "vitest";

test("smote alone bundles for a browser to under 40 kB gzipped", async () => {
  const stdin = { contents: 'export { smote } from "./dist/index.js";', resolveDir: "." };
  const { outputFiles } = await build({ stdin, bundle: true, minify: true, format: "esm", write: false });
  expect(gzipSync(outputFiles[0].contents).length).toBeLessThan(40_000);
});

test.each([
  ["lemmatize", false],
  ["wordnetSynonyms", true],
])("whether a bundle of %s holds WordNet's synonyms and their notice is %s", async (name, holds) => {
  const stdin = { contents: `export { ${name} } from "./dist/english/index.js";`, resolveDir: "." };
  const [{ text }] = (await build({ stdin, bundle: true, minify: true, format: "esm", write: false })).outputFiles;
  expect([text.includes(";bought:VBD"), text.includes("WordNet 3.1 Copyright")]).toEqual([holds, holds]);
});

test.each([
  [1_500_000, 3],
  [60_000, 256],
])("smote on %i x %i peaks under 1.3 times its input and output, plus 64 MB", (rows, cols) => {
  const program = `
    import { smote } from "rarefit";
    const before = process.memoryUsage().rss;
    const data = new Float64Array(${rows * cols});
    const y = new Int32Array(${rows});
    for (let cell = 0; cell < data.length; cell++) data[cell] = Math.sin(cell * cell);
    for (let row = 0; row < y.length; row += 10) y[row] = 1;
    const output = await smote().resample({ kind: "dense", rows: ${rows}, cols: ${cols}, data }, y);
    const held = [data, y, output.X.data, output.y, ...Object.values(output.origin)].reduce((bytes, array) => bytes + array.byteLength, 0);
    console.log(JSON.stringify({ held, peak: process.resourceUsage().maxRSS * 1024 - before }));`;
  const { held, peak } = JSON.parse(
    execFileSync(process.execPath, ["--input-type=module", "-e", program], { encoding: "utf8" }),
  );
  expect(peak).toBeLessThan(1.3 * held + 64e6);
});

test("after a call on threads, nothing keeps the process alive", () => {
  const program = `
    import { randomForest } from "rarefit";
    let threads = 0;
    process.on("worker", () => threads++);
    const X = Array.from({ length: 20_000 }, (_, row) => [Math.sin(row), Math.cos(row * row)]);
    await randomForest().fit(X, X.map((_, row) => row % 3), { threads: 2 });
    console.log(JSON.stringify({ threads, holding: process.getActiveResourcesInfo() }));`;
  const said = JSON.parse(execFileSync(process.execPath, ["--input-type=module", "-e", program], { encoding: "utf8" }));
  expect(said.threads).toBe(1);
  expect(said.holding.filter((kind) => /Port|Worker|Timeout/.test(kind))).toEqual([]);
});

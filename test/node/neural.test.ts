import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { chromium } from "playwright";
import { build, preview } from "vite";
import { expect, onTestFinished, test } from "vitest";
import { CHROMIUM } from "../support/chromium.ts";
import { workplace } from "../support/command.ts";
import { tickets } from "../support/data.ts";

const FIT = `
  const texts = ["parcel is late", "card was stolen", "parcel is lost", "card was cloned"];
  const model = await biLstm({ units: 5, epochs: 30 }).fit(texts, ["post", "fraud", "post", "fraud"]);
  const result = JSON.stringify([await model.predict(["parcel", "card"]), ...model.state.weights.output]);`;

const inNode = (program) =>
  execFileSync(process.execPath, ["--input-type=module", "-e", program], { encoding: "utf8" }).trim();
const unbundled = () => inNode(`import { biLstm } from "rarefit/neural"; ${FIT} console.log(result);`);

test("it prints nothing, and leaves the process's handlers and tfjs's choice of backend alone", () => {
  const seen = inNode(`
    import tf from "@tensorflow/tfjs";
    import { biLstm } from "rarefit/neural";
    console.warn = console.log;
    process.on("unhandledRejection", (reason) => console.log("mine caught", reason));
    const state = () => [process.listenerCount("uncaughtException"), process.listenerCount("unhandledRejection"), tf.getBackend()];
    console.log(String(state()));
    ${FIT}
    console.log(String(state()));
    tf.enableProdMode();
    console.log(tf.add(1, 2).arraySync(), tf.getBackend());
    Promise.reject("this");`);
  expect(seen.split("\n")).toEqual(["0,1,", "0,1,", "3 cpu", "mine caught this"]);
});

test("it shares a WebAssembly backend that the program started", () => {
  const seen = inNode(`
    import tf from "@tensorflow/tfjs";
    import "@tensorflow/tfjs-backend-wasm";
    import { biLstm } from "rarefit/neural";
    await tf.setBackend("wasm");
    const own = tf.tensor([1, 2]);
    ${FIT}
    console.log(own.mul(own).arraySync().join(), tf.memory().numTensors, result);`);
  expect(seen).toBe(`1,4 2 ${unbundled()}`);
});

test.skipIf(!CHROMIUM)("a Vite build with no configuration trains the same weights in Chromium", async () => {
  const root = mkdtempSync(join(tmpdir(), "rarefit-vite-"));
  onTestFinished(() => rmSync(root, { recursive: true }));
  mkdirSync(join(root, "node_modules"));
  symlinkSync(process.cwd(), join(root, "node_modules/rarefit"), "junction");
  writeFileSync(join(root, "index.html"), '<script type="module" src="./main.js"></script>');
  writeFileSync(
    join(root, "main.js"),
    `import { biLstm } from "rarefit/neural"; async function main() { ${FIT} return result; } globalThis.trained = main();`,
  );
  await build({ root, logLevel: "error" });

  const server = await preview({ root, logLevel: "error", preview: { host: "127.0.0.1", port: 0 } });
  onTestFinished(() => server.close());
  const browser = await chromium.launch({ executablePath: CHROMIUM });
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  await page.goto(server.resolvedUrls.local[0]);
  const result = await page.evaluate(() => globalThis.trained);
  expect([JSON.parse(result)[0], result]).toEqual([["post", "fraud"], unbundled()]);
});

test("compare takes the model and a file of vectors, and names a file that is wrong", () => {
  const { rarefit, path } = workplace();
  const { X, y } = tickets([40, 12]);
  writeFileSync(path("in.csv"), ["text,kind", ...X.map((text, row) => `${text},${y[row]}`)].join("\n"));
  writeFileSync(path("good.txt"), "topic0x1 1 0\ntopic1x1 0 1\n");
  writeFileSync(path("bad.txt"), "a 1 0\nb 0 1\nc 1\n");
  const run = (words) => rarefit(`compare in.csv --label kind --remedy smote --folds 2 --json ${words}`);

  const { results, notes } = JSON.parse(run("--model bi-lstm --vectors good.txt").stdout);
  expect(results.map(({ model }) => model).toSorted()).toEqual(["bi-lstm", "bi-lstm", "majority"]);
  expect(notes.map(({ code }) => code)).toContain("FEW_WORDS_HAVE_VECTORS");
  expect(run("--model bi-lstm --vectors bad.txt")).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/bad.txt: .*[Ll]ine 3.*[^.]\.\n/),
  });
  expect(run("--model bi-lstm --vectors none.txt")).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/none.txt: no such file/),
  });
  expect(run("--vectors good.txt")).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/only for vector-synonyms, bi-lstm/),
  });
});

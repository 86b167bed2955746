// What needs no model. Tests on real ones are in test/pretrained.
import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { maskedReplacement, sentenceEmbeddings, zeroShot } from "../../src/pretrained/index.ts";
import { expectError } from "../support/expect.ts";

function scratch() {
  const folder = mkdtempSync(join(tmpdir(), "rarefit-pretrained-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return folder;
}

const inNode = (program, options) =>
  execFileSync(process.execPath, ["--input-type=module", "-e", program], { encoding: "utf8", ...options });

test("without transformers.js, the entry point loads and a step says what to install", () => {
  const cwd = scratch();
  for (const path of ["dist", "package.json"]) cpSync(path, join(cwd, path), { recursive: true });
  mkdirSync(join(cwd, "node_modules"));
  symlinkSync(realpathSync("node_modules/leven"), join(cwd, "node_modules/leven"), "junction");
  const program = `
    import { sentenceEmbeddings } from "rarefit/pretrained";
    await sentenceEmbeddings().fit(["a"]).catch((error) => console.log(error.code, error.message));`;
  expect(inNode(program, { cwd })).toMatch(/^MISSING_PACKAGE sentenceEmbeddings .*npm install @huggingface\/transf/);
});

test("no entry point's types need transformers.js", () => {
  const { exports } = JSON.parse(readFileSync("package.json", "utf8"));
  const files = new Set(Object.values(exports).filter((path) => path.endsWith(".js")));
  for (const file of files) {
    const types = readFileSync(file.replace(/\.[jt]s$/, ".d.ts"), "utf8");
    expect(types).not.toMatch(/["(]@huggingface/);
    for (const [, path] of types.matchAll(/(?:from |import\()"(\.[^"]+)"/g)) files.add(join(dirname(file), path));
  }
});

test("a folder without a model is named, with what it should hold", () =>
  expectError(
    () => maskedReplacement({ model: "./no/such/model" }).vary(["a text"]),
    "MISSING_MODEL",
    /^maskedReplacement .*"\.\/no\/such\/model".*config\.json/,
  ));

test("a model that is not on the hub is named, and downloads go to RAREFIT_MODELS", () => {
  const RAREFIT_MODELS = scratch();
  const program = `
    import { env } from "@huggingface/transformers";
    import { sentenceEmbeddings } from "rarefit/pretrained";
    env.fetch = async () => new Response("", { status: 404 });
    await sentenceEmbeddings({ model: "no/such" }).fit(["a"]).catch((error) => console.log(error.code, error.message));
    console.log(env.cacheDir);`;
  const [message, cache] = inNode(program, { env: { ...process.env, RAREFIT_MODELS } }).split("\n");
  expect(message).toMatch(/^MISSING_MODEL .*"no\/such"/);
  expect(cache).toBe(RAREFIT_MODELS);
});

test("bad options and input are refused before any model is loaded", async () => {
  await expectError(() => sentenceEmbeddings({ dtype: "fp64" }), "INVALID_OPTION", /dtype must be one of/);
  await expectError(() => sentenceEmbeddings().fit([null]), "INVALID_INPUT", /Row 0/);
  await expectError(() => zeroShot(), "INVALID_OPTION", /descriptions of at least two/);
  const classifier = zeroShot({ descriptions: { spam: "An offer.", ham: "A chat." } });
  await expectError(() => classifier.fit(["a", "b"], ["Spam", "ham"]), "INVALID_OPTION", /none of "Spam"/);
});

// Installs the package as a user does: without the lockfile, so with the newest dependencies that the ranges allow.
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { copyFileSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import MANIFEST from "../../package.json" with { type: "json" };
import FILES from "../fixtures/files.json" with { type: "json" };
import { examplesOf } from "../support/examples.ts";

const scratchDirectory = mkdtempSync(join(tmpdir(), "rarefit-install-"));
const tarball = join(scratchDirectory, `rarefit-${MANIFEST.version}.tgz`);
const SOURCES = { tarball, git: `git+${pathToFileURL(process.cwd()).href}` };
const CSV = "x,kind\n1.5,a\n2.5,a\n3.5,a\n8.5,b\n9.5,b\n";

const run = (cwd, command, ...args) => execFileSync(command, args, { cwd, encoding: "utf8", stdio: "pipe" });
const getProject = (name) => join(scratchDirectory, name);

beforeAll(() => {
  run(".", "npm", "pack", "--silent", "--pack-destination", scratchDirectory);
  for (const [name, source] of Object.entries(SOURCES)) {
    const project = getProject(name);
    mkdirSync(project);
    writeFileSync(join(project, "package.json"), '{ "type": "module" }');
    writeFileSync(join(project, "in.csv"), CSV);
    run(project, "npm", "install", "--no-audit", source);
  }
});
afterAll(() => rmSync(scratchDirectory, { recursive: true }));

test("the tarball's manifest and types are sound", () => {
  expect(run(".", "npx", "publint", "run", "--strict", tarball)).toContain("All good");
  expect(run(".", "npx", "attw", "--profile", "esm-only", tarball)).toContain("rarefit/workflow");
});

test.each(Object.keys(SOURCES))("installed from %s, the command and each entry point run", async (name) => {
  const project = getProject(name);
  const summary = run(
    project,
    "node_modules/.bin/rarefit",
    ..."resample in.csv --label kind -o out.csv --json".split(" "),
  );
  expect(JSON.parse(summary).rows).toBe(6);
  const program = `
    import { smote } from "rarefit";
    import { lemmatize } from "rarefit/english";
    import { biLstm } from "rarefit/neural";
    import { readLabelledCsv } from "rarefit/io";
    import { samplerNamed } from "rarefit/workflow";
    const { X, y } = readLabelledCsv("x,y\\n1,a\\n2,a\\n3,a\\n7,b\\n9,b", { label: "y" });
    console.log((await smote().resample(X, y)).y.join(""), samplerNamed("smote").spec.name);
    const model = await biLstm({ epochs: 30 }).fit(["cat cat", "dog dog"], ["cat", "dog"]);
    console.log(...(await model.predict([lemmatize("dogs")])));`;
  expect(run(project, "node", "--input-type=module", "-e", program)).toBe("aaabbb smote\ndog\n");

  const studio = spawn("node_modules/.bin/rarefit", ["studio", "--port", "0", "--json"], { cwd: project });
  onTestFinished(() => studio.kill());
  const { url } = JSON.parse(await once(studio.stdout, "data"));
  const [, script] = /<script[^>]* src="([^"]+)"/.exec(await (await fetch(url)).text());
  expect((await fetch(new URL(script, url))).headers.get("content-type")).toContain("javascript");
});

describe("in a project that has only the tarball", () => {
  const project = getProject("tarball");
  const readText = (name) => readFileSync(join(project, name), "utf8");

  /** Writes the rows of `input` to `output` and adds none. */
  function convertFile(input, output, label = "kind") {
    const flags = ["--label", label, "--method", "random-over-sampler", "--strategy", "0.01", "-o", output];
    run(project, "node_modules/.bin/rarefit", "resample", input, ...flags);
  }

  function readFixture(name) {
    writeFileSync(join(project, name), Uint8Array.fromBase64(FILES[name]));
    convertFile(name, "fixture.json");
    return JSON.parse(readText("fixture.json"));
  }

  test.each(["tsv", "xlsx", "json", "jsonl", "parquet", "arff", "dat", "csv.gz"])("%s round-trips", (extension) => {
    const csv = "price,town,kind\n1200.5,Köln_x0041_,ok\n,Bonn\u0001,ok\n-0.05,Ulm,fraud\n";
    writeFileSync(join(project, "table.csv"), csv);
    convertFile("table.csv", `table.${extension}`);
    convertFile(`table.${extension}`, "copy.json");
    expect(JSON.parse(readText("copy.json"))).toEqual([
      { price: 1200.5, town: "Köln_x0041_", kind: "ok" },
      { price: null, town: "Bonn\u0001", kind: "ok" },
      { price: -0.05, town: "Ulm", kind: "fraud" },
    ]);
  });

  test("libsvm round-trips", () => {
    const lines = "1 1:0.5 7:2\n1 2:-3\n0 1:4\n";
    writeFileSync(join(project, "in.libsvm"), lines);
    run(
      project,
      "node_modules/.bin/rarefit",
      ..."resample in.libsvm --method random-over-sampler -o out.libsvm".split(" "),
    );
    expect(readText("out.libsvm")).toBe(`${lines}0 1:4\n`);
  });

  test.each(Object.keys(FILES).filter((name) => name.startsWith("pandas")))("%s is read", (name) => {
    expect(readFixture(name).map(Object.values)).toEqual([
      [1.5, "007", "ok"],
      [null, "12", "ok"],
      [3.25, null, "fraud"],
    ]);
  });

  test("Parquet's decimals and timestamps are read", () => {
    expect(readFixture("types.parquet")).toMatchObject([
      { money: -0.05, at: "2024-01-16T10:13:20.123456789Z" },
      { money: 12.3, long: -5 },
    ]);
  });

  test("every entry point type-checks in strict mode, without skipLibCheck", () => {
    const entryPoints = Object.keys(MANIFEST.exports).filter((path) => !path.endsWith(".json"));
    const exports = entryPoints.map((path, index) => `export * as entry${index} from "rarefit${path.slice(1)}";\n`);
    writeFileSync(join(project, "entry-points.ts"), exports.join(""));
    copyFileSync("test/types/usage.ts", join(project, "usage.ts"));
    const flags = "--noEmit --strict --module nodenext entry-points.ts usage.ts".split(" ");
    const { status, stdout } = spawnSync(resolve("node_modules/.bin/tsc"), flags, { cwd: project, encoding: "utf8" });
    expect({ status, stdout }).toEqual({ status: 0, stdout: "" });
  });

  const LAYERS_MODEL = `
    const model = tfjs.sequential({ layers: [tfjs.layers.dense({ units: 1, inputShape: [2], activation: "sigmoid" })] });
    model.compile({ optimizer: "sgd", loss: "binaryCrossentropy" });
    const labels = Array.from({ length: 100 }, (_, row) => Number(row % 5 === 0));
    const numberRows = labels.map((label, row) => [label + row / 100, row % 7]);`;
  const BI_LSTM = `
    const texts = ["cat cat", "dog dog"];
    const model = await (await import("rarefit/neural")).biLstm({ epochs: 1 }).fit(texts, texts);`;

  test.each([
    ["toLayersModel", "docs/bi-lstm.md", `await import("@tensorflow/tfjs-backend-wasm"); ${BI_LSTM}`],
    ["balancedBatches", "docs/samplers.md", `${LAYERS_MODEL} const rows = numberRows;`],
    [
      "balancedBatches",
      "docs/samplers.md",
      `${LAYERS_MODEL} const rows = (await import("rarefit")).toDense(numberRows);`,
    ],
  ])("the manual's %s example runs as printed, and leaks no tensor", (name, page, setup) => {
    const program = `
      import * as tfjs from "@tensorflow/tfjs";
      ${setup}
      const tensorCount = tfjs.engine().state.numTensors;
      ${examplesOf(page, "ts").find((code) => code.includes(`${name}(`))}
      console.log(tfjs.memory().numTensors - tensorCount);`;
    writeFileSync(join(project, "example.ts"), program);
    expect(run(project, "node", "example.ts")).toBe("0\n");
  });
});

// Adds the model files that test/fixtures/models-1.json lacks. Those that it has are never made again: they stand for
// the files that users already have. Run with `node scripts/make-model-files.js`.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { toRows } from "../src/index.ts";
import { saveModel } from "../src/workflow/index.ts";
import { FORMAT } from "../src/workflow/model-file/container.ts";
import { answersOf, CASES, fitCase } from "../test/support/saved-models.ts";

const path = `test/fixtures/models-${FORMAT}.json`;
const files = existsSync(path) ? JSON.parse(readFileSync(path, "utf8")) : {};
for (const name of Object.keys(CASES).filter((each) => !Object.hasOwn(files, each))) {
  const { model, X, fresh } = await fitCase(name);
  const [trained, others] = [X, fresh].map((data) => (Array.isArray(data) ? data : toRows(data)));
  const rows = [trained[0], trained.at(-1), others[5], others[7], others.at(-1)];
  const bytes = Buffer.from(await saveModel(model, { trainedOn: X })).toString("base64");
  files[name] = { bytes, rows, ...(await answersOf(model, rows)) };
}
const lines = Object.entries(files).map(([name, file]) => `${JSON.stringify(name)}: ${JSON.stringify(file)}`);
writeFileSync(path, `{\n${lines.join(",\n")}\n}\n`);

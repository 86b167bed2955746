import { createReadStream, existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { gzipSync } from "node:zlib";
import * as tf from "@tensorflow/tfjs";
import { parseHTML } from "linkedom";
import { describe, expect, test } from "vitest";
import * as english from "../../src/english/index.ts";
import * as rarefit from "../../src/index.ts";
import * as io from "../../src/io/index.ts";
import * as neural from "../../src/neural/index.ts";
import * as pretrained from "../../src/pretrained/index.ts";
import * as report from "../../src/report/index.ts";
import * as workflow from "../../src/workflow/index.ts";
import { workplace } from "../support/command.ts";
import { examplesOf, PAGES, runCommands, runExample } from "../support/examples.ts";
import { fraudCsv, labels, numbers, records, texts, vectorText, writeSampleFiles, Y } from "../support/manual.ts";

/** These need models, a server or a browser, and run with the tests of those. */
const TESTED_ELSEWHERE = new Set(["pretrained", "translation", "queue", "studio"].map((name) => `docs/${name}.md`));
const ENTRY_POINTS = {
  "": rarefit,
  "/english": english,
  "/io": io,
  "/neural": neural,
  "/report": report,
  "/workflow": workflow,
};
const { logisticRegression, pipeline, tfidf, trainTestSplit } = rarefit;
const split = trainTestSplit(texts, labels);

const USUAL = {
  ...Object.assign({}, ...Object.values(ENTRY_POINTS), pretrained),
  ...split,
  X: numbers.X,
  y: numbers.y,
  texts,
  newTexts: texts,
  labels,
  records,
  document: parseHTML("<html>").document,
  upload: new File([fraudCsv.replace("Class", "team")], "teams.csv"),
  fetch: () => new Response(gzipSync(vectorText)),
};

const BY_PAGE = {
  "docs/bi-lstm.md": async () => ({ model: await neural.biLstm({ epochs: 1 }).fit(texts, labels) }),
  "docs/decisions.md": async () => {
    const classifier = logisticRegression();
    return { classifier, model: await classifier.fit(numbers.X, numbers.y), newRows: numbers.X };
  },
  "docs/models.md": async () => ({
    model: await pipeline(tfidf(), logisticRegression()).fit(split.train.X, split.train.y),
  }),
  "docs/multi-label.md": () => ({ Y, names: ["a", "b", "c"], ...rarefit.multiLabelTrainTestSplit(texts, Y) }),
  async "docs/samplers.md"() {
    await neural.biLstm({ epochs: 1 }).fit(texts, labels);
    const model = tf.sequential({ layers: [tf.layers.dense({ units: 1, inputShape: [3], activation: "sigmoid" })] });
    model.compile({ optimizer: "sgd", loss: "binaryCrossentropy" });
    return { rows: numbers.X, labels: numbers.y, model };
  },
  "docs/synonyms.md": () => ({ X: texts, y: labels }),
};

describe.each(PAGES)("%s", (page) => {
  const examples = (language) => (TESTED_ELSEWHERE.has(page) ? [] : examplesOf(page, language));

  test.each(examples("ts").map((code, place) => [place + 1, code]))("program %i runs", async (_, code) => {
    const { path } = workplace();
    writeSampleFiles(path);
    const otherModules = {
      "node:fs": { createReadStream: (file) => createReadStream(path(file)) },
      "@tensorflow/tfjs": tf,
    };
    const load = (name) => otherModules[name] ?? ENTRY_POINTS[name.replace("rarefit", "")];
    await expect(runExample(code, load, { ...USUAL, ...(await BY_PAGE[page]?.()) })).resolves.toBeUndefined();
  });

  // .ci/run has npm's commands.
  const commands = examples("sh").filter((code) => code.includes("rarefit "));
  test.each(commands.map((code, place) => [place + 1, code]))("shell example %i runs", (_, code) => {
    const { folder, path, rarefit: command } = workplace();
    writeSampleFiles(path);
    if (code.includes("tickets.xlsx"))
      command("resample tickets.csv --label team --method random-under-sampler -o tickets.xlsx");
    if (!code.includes("rarefit train"))
      command("train tickets.csv --label team --model naive-bayes -o router.rarefit");
    expect(runCommands(code, folder)).toBe("succeeded");
  });

  test("its links lead somewhere", () => {
    const links = [...readFileSync(page, "utf8").matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)];
    const broken = links.filter(([, file, anchor]) => {
      const target = file === "" ? page : join(dirname(page), file);
      if (!existsSync(target)) return true;
      const titles = readFileSync(target, "utf8").match(/(?<=^#+ ).*/gm) ?? [];
      return (
        anchor !== "" &&
        !titles.some(
          (title) =>
            title
              .toLowerCase()
              .replace(/[^\w -]/g, "")
              .replaceAll(" ", "-") === anchor,
        )
      );
    });
    expect(broken.map(([link]) => link)).toEqual([]);
  });
});

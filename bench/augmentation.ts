// Measures what each augmenter does to macro-F1. `npm run augmentation -- eda` runs those whose name matches.
import { existsSync } from "node:fs";
import {
  augment,
  type Augmenter,
  f1,
  logisticRegression,
  pipeline,
  randomOverSampler,
  type Sampler,
  type Strategy,
  stratifiedKFold,
  type Texts,
  tfidf,
} from "rarefit";
import { modelTranslator } from "rarefit/pretrained";
import { augmenterNamed } from "rarefit/workflow";
import { concatenate, listOf, pick, range, sum } from "../src/data/arrays.ts";
import { encodeLabels, rowsByCode } from "../src/data/labels.ts";
import { randomStream, shuffled } from "../src/data/random.ts";
import { studentQuantile } from "../src/data/student.ts";
import { foldInterval } from "../src/workflow/interval.ts";
import { AUGMENTER_FAMILIES } from "../src/workflow/names.ts";
import { DATA_FOLDER, glove, hasData, readCells } from "./data.ts";

if (!hasData) throw new Error(`There is no ${DATA_FOLDER}. Set RAREFIT_DATA.`);

const [TRIALS, RARE_CLASSES, RARE_TEXTS, COMMON_TEXTS, GROWN_TEXTS] = [5, 20, 5, 35, 20];

interface Part {
  readonly X: Texts;
  readonly y: readonly string[];
}

interface Study {
  readonly trials: readonly { train: Part; test: Part; strategy: Strategy }[];
  /** Half the width of a 95% interval for the mean of one value per trial. */
  readonly margin: (values: number[]) => number;
}

const part = (rows: string[][], text: number, label: number): Part => ({
  X: rows.map((cells) => cells[text]),
  y: rows.map((cells) => cells[label]),
});
const rowsOf = ({ X, y }: Part, rows: Int32Array): Part => ({ X: pick(X, rows), y: pick(y, rows) });
const mean = (values: number[]) => sum(values) / values.length;

function banking(): Study {
  const [all, test] = ["train", "test"].map((name) => part(readCells(`banking77-${name}.csv`).slice(1), 0, 1));
  const labels = encodeLabels(all.y);
  const trials = listOf(TRIALS, (trial) => {
    const rare = shuffled(range(labels.classes.length), randomStream("rare", trial), RARE_CLASSES);
    const kept = rowsByCode(labels).map((rows, code) =>
      shuffled(rows, randomStream(trial, code), rare.includes(code) ? RARE_TEXTS : COMMON_TEXTS),
    );
    const counts = Object.fromEntries(Array.from(rare, (code) => [labels.classes[code], GROWN_TEXTS]));
    return { train: rowsOf(all, concatenate(kept)), test, strategy: { counts } };
  });
  const variance = (values: number[]) => sum(values.map((value) => (value - mean(values)) ** 2)) / (TRIALS - 1);
  return { trials, margin: (values) => studentQuantile(TRIALS - 1, 0.95) * Math.sqrt(variance(values) / TRIALS) };
}

function safety(): Study {
  const all = part(
    readCells("industrial-safety.csv")
      .slice(1)
      .filter((cells) => cells[6] !== "VI"),
    10,
    6,
  );
  const trials = stratifiedKFold(all.X, all.y, { folds: TRIALS }).indices.map(({ train, test }) => ({
    train: rowsOf(all, train),
    test: rowsOf(all, test),
    strategy: 0.6,
  }));
  return { trials, margin: (values) => foldInterval(values, 0.95).high - mean(values) };
}

type Remedy = { sampler?: (strategy: Strategy, seed: number) => Sampler<Texts>; classWeight?: "balanced" };

async function scores({ trials }: Study, { sampler, classWeight }: Remedy): Promise<number[]> {
  const found: number[] = [];
  for (const [seed, { train, test, strategy }] of trials.entries()) {
    const { X, y } = sampler ? await sampler(strategy, seed).resample(train.X, train.y, { threads: 1 }) : train;
    const steps = [
      tfidf({ ngramRange: [1, 2], sublinearTf: true }),
      logisticRegression({ C: 10, classWeight }),
    ] as const;
    const model = await pipeline(...steps, { calibrate: false }).fit(X, y);
    found.push(100 * f1(test.y, await model.predict(test.X), { average: "macro" }));
  }
  return found;
}

const exported = (name: string) => `./.models/${name}`;
const OPTIONS: Record<string, () => object | Promise<object>> = {
  "vector-synonyms": async () => ({ vectors: await glove() }),
  "masked-replacement": () => ({ model: exported("distilbert-base-uncased") }),
  "masked-insertion": () => ({ model: exported("distilbert-base-uncased") }),
  "back-translation": () => ({
    from: "en",
    via: "de",
    translator: modelTranslator({ model: { "en-de": exported("t5-small"), "de-en": exported("flan-t5-small") } }),
  }),
  generation: () => ({ model: exported("flan-t5-small") }),
};

const { rules, English, pretrained } = AUGMENTER_FAMILIES;
if (!existsSync(".models")) console.log('Pretrained models are skipped: "npm run test:pretrained" exports them.');
const names = [...rules, ...English, "vector-synonyms", ...(existsSync(".models") ? pretrained : [])]
  .filter((name) => name !== "translation")
  .filter((name) => new RegExp(process.argv.slice(2).join("|")).test(name));

const studies = [banking(), safety()];
const copies: Remedy = { sampler: (strategy, seed) => randomOverSampler({ strategy, seed }) };
const references = [await scores(studies[0], copies), await scores(studies[1], copies)];

async function printRow(name: string, remedy: Remedy): Promise<void> {
  const cells = [name];
  for (const [place, study] of studies.entries()) {
    const found = await scores(study, remedy);
    const gains = found.map((score, trial) => score - references[place][trial]);
    const gain = `${mean(gains) < 0 ? "" : "+"}${mean(gains).toFixed(1)} ± ${study.margin(gains).toFixed(1)}`;
    cells.push(`${mean(found).toFixed(1)} ± ${study.margin(found).toFixed(1)}`, remedy === copies ? "" : gain);
  }
  console.log(`| ${cells.join(" | ")} |`);
}

const growing = (augmenter: Augmenter): Remedy => ({
  sampler: (strategy, seed) => augment(augmenter, { strategy, seed }),
});

console.log("| remedy | banking77 | over copies | safety | over copies |\n| --- | ---: | ---: | ---: | ---: |");
await printRow("none", {});
await printRow("class weights", { classWeight: "balanced" });
await printRow("copies", copies);
for (const name of names)
  await printRow(`\`${name}\``, growing(await augmenterNamed(name, { ...(await OPTIONS[name]?.()) })));

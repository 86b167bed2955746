// How well rare classes are found from three labelled texts each. The argument is the zero-shot model.
import { readFileSync } from "node:fs";
import Papa from "papaparse";
import {
  type Classifier,
  f1,
  logisticRegression,
  type Matrix,
  pipeline,
  smote,
  type Texts,
  tfidf,
  type Transformer,
} from "rarefit";
import { sentenceEmbeddings, zeroShot, zeroShotFeatures } from "rarefit/pretrained";
import { sum } from "../src/data/arrays.ts";
import { DATA_FOLDER, readCells } from "./data.ts";

const [DRAWS, COMMON_ROWS, RARE_ROWS] = [3, 30, 3];

const sms = Papa.parse<string[]>(readFileSync(`${DATA_FOLDER}/sms-spam.csv`, "latin1"), { skipEmptyLines: true })
  .data.slice(1)
  .map(([label, text]) => [text, label]);

/** Rows are a text and its label. The first class described is the common one. */
const SETS: { name: string; train: string[][]; test: string[][]; descriptions: Record<string, string> }[] = [
  {
    name: "banking77",
    train: readCells("banking77-train.csv"),
    test: readCells("banking77-test.csv"),
    descriptions: {
      card_arrival: "This text is about waiting for a card to arrive.",
      lost_or_stolen_card: "This text is about a lost or stolen card.",
      exchange_rate: "This text is about exchange rates.",
      terminate_account: "This text is about closing an account.",
      request_refund: "This text is about getting a refund.",
    },
  },
  {
    name: "SMS spam",
    train: sms.slice(300),
    test: sms.slice(0, 300),
    descriptions: { ham: "This is a personal message.", spam: "This is an advertisement." },
  },
];

const run = { threads: 1 };
const model = process.argv[2];
const balanced = (features: Transformer<Texts, Matrix>) => pipeline(features, smote(), logisticRegression());
const column = (rows: string[][], col: number) => rows.map((row) => row[col]);

for (const { name, train, test, descriptions } of SETS) {
  const tested = test.filter(([, label]) => label in descriptions);
  const classifiers: Record<string, Classifier<Texts>> = {
    tfidf: balanced(tfidf()),
    sentenceEmbeddings: balanced(sentenceEmbeddings()),
    zeroShot: zeroShot({ model, descriptions }),
    zeroShotFeatures: balanced(zeroShotFeatures({ model, descriptions })),
  };
  for (const [method, classifier] of Object.entries(classifiers)) {
    const scores: number[] = [];
    for (let draw = 0; draw < DRAWS; draw++) {
      const rows = Object.keys(descriptions).flatMap((label, place) => {
        const size = place === 0 ? COMMON_ROWS : RARE_ROWS;
        return train.filter((row) => row[1] === label).slice(draw * size, (draw + 1) * size);
      });
      const fitted = await classifier.fit(column(rows, 0), column(rows, 1), run);
      scores.push(f1(column(tested, 1), await fitted.predict(column(tested, 0), run), { average: "macro" }));
    }
    const [mean, least, most] = [sum(scores) / DRAWS, Math.min(...scores), Math.max(...scores)];
    console.log(`${name}, ${method}: macro-F1 ${mean.toFixed(2)} (${least.toFixed(2)} to ${most.toFixed(2)})`);
  }
}

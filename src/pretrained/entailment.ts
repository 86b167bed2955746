// Asks a natural-language-inference model whether each text entails each description (Yin, Hay and Roth 2019).
import { RarefitError, show, showAll } from "../data/errors.ts";
import type { Texts } from "../data/input.ts";
import { zeros } from "../data/matrix.ts";
import { type Scores, softmaxRows } from "../step/calibration.ts";
import type { Job } from "../step/job.ts";
import { runInBatches } from "./batches.ts";
import { type Loaded, loadModel } from "./load.ts";
import { noteCutTexts, rowsOfTexts } from "./text-rows.ts";
import { firstTokens, frameOf } from "./tokens.ts";
import type { ZeroShotOptions } from "./zero-shot-options.ts";

/** A description must leave this many of the model's tokens for the text. */
const LEAST_ROOM = 32;

/** Loads the model, checks that it suits, and notes which of the texts it would cut. */
export async function checkEntailment(step: string, texts: Texts, options: ZeroShotOptions, job: Job): Promise<void> {
  const { loaded, room } = await start(step, options, job);
  await noteCutTexts(step, loaded, texts, room, job);
}

/** For each text, how the named descriptions share its entailment. */
export async function entailmentScores(
  step: string,
  texts: Texts,
  names: readonly string[],
  options: ZeroShotOptions,
  job: Job,
): Promise<Scores> {
  const { loaded, frames, room, entailment } = await start(step, options, job);
  const cols = frames.length;
  const batching = { batchSize: options.batchSize, batchTokens: 1024, output: "logits" } as const;
  async function fill(some: Texts, rows: readonly Float32Array[]): Promise<void> {
    const premises = some.map((text) => firstTokens(loaded, text, room).ids);
    for (const [col, { around }] of frames.entries()) {
      await runInBatches(loaded, premises.map(around), batching, job, (row, logits) => {
        rows[row][col] = logits[entailment];
      });
    }
  }
  const logits = await rowsOfTexts(texts, { owner: options, stage: "scoring descriptions", cols, fill }, job);

  const described = Object.keys(options.descriptions);
  const scores = zeros(texts.length, names.length);
  for (const [place, name] of names.entries()) {
    const col = described.indexOf(name);
    for (let row = 0; row < texts.length; row++)
      scores.data[row * names.length + place] = logits.data[row * cols + col];
  }
  softmaxRows(scores.data, scores.data, 1, new Float64Array(names.length));
  return scores;
}

async function start(step: string, options: ZeroShotOptions, job: Job) {
  const { descriptions, maxTokens, model } = options;
  const loaded = await loadModel(step, "AutoModelForSequenceClassification", options, job);
  const entailment = entailmentOutput(step, loaded, model);
  const frames = Object.entries(descriptions).map(([name, description]) => {
    const frame = frameOf(loaded, maxTokens, description);
    if (frame.room >= Math.min(maxTokens, LEAST_ROOM)) return frame;
    const problem = `the description of ${show(name)} leaves the model no room for a text`;
    throw new RarefitError("INVALID_OPTION", `${step}: ${problem}. Shorten it to a sentence.`);
  });
  return { loaded, frames, entailment, room: Math.min(...frames.map(({ room }) => room)) };
}

function entailmentOutput(step: string, loaded: Loaded, model: string): number {
  const { id2label = {} } = loaded.model.config as { id2label?: Record<string, string> };
  const found = Object.entries(id2label).find(([, label]) => /^entail/i.test(label));
  if (found) return Number(found[0]);
  throw new RarefitError(
    "INVALID_OPTION",
    `${step} needs a model trained for natural language inference, with the label "entailment", but ${show(model)} has the labels ${showAll(Object.values(id2label))}.`,
  );
}

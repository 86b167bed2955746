import { getColumnName, labelsToTrainOn, type Loaded, withoutColumns } from "../../commands/loaded.ts";
import { recordFileTraining } from "../../commands/training-record.ts";
import { takeRows } from "../../data/take.ts";
import type { BiLstmState } from "../../neural/bi-lstm.ts";
import type { EpochRecord } from "../../neural/train.ts";
import type { Model } from "../../step/classifier.ts";
import type { Note } from "../../step/job.ts";
import type { PipelineState } from "../../validate/stages.ts";
import { compare as compareAll } from "../../workflow/compare.ts";
import type { Comparison, Interim } from "../../workflow/comparison.ts";
import type { ContestOptions } from "../../workflow/contest.ts";
import { saveModel } from "../../workflow/model-file/save.ts";
import { fitOnce, retest, type Tested } from "../../workflow/tested.ts";
import { train as trainBest, type Training } from "../../workflow/train.ts";
import { type Data, load, shownCell, wanted } from "./data.ts";
import { type ModelCard, openModelFile } from "./models.ts";
import { fileOf, shared, stemOf } from "./run.ts";

export type Choices = Partial<Pick<ContestOptions, "models" | "remedies" | "metric">>;

export interface Trained extends ModelCard {
  readonly tested?: Tested & { readonly how: string };
  readonly rare?: string;
  /** A row's cells by column, to start trying the model from. */
  readonly example?: Readonly<Record<string, string>>;
  readonly facts?: Omit<Training<string>, "model" | "notes">;
  readonly history?: readonly EpochRecord[];
  readonly notes?: readonly Note[];
}

async function prepare(data: Data, choices: Choices): Promise<Loaded & { options: Partial<ContestOptions> }> {
  const loaded = await load(data);
  const keep = wanted(data.flags).map((reference) => getColumnName(loaded, reference));
  return { ...loaded, options: { ...choices, keep, seed: shared.seed } };
}

export async function compare(data: Data, choices: Choices, report: (interim: Interim) => void): Promise<Comparison> {
  const { X, y, options } = await prepare(data, choices);
  return compareAll(X, y, { ...options, details: true, onInterim: (interim) => report(interim) }, shared.run);
}

export async function train(data: Data, choices: Choices): Promise<Trained> {
  const loaded = await prepare(data, choices);
  const { X, y, options } = loaded;
  const training = await trainBest(X, labelsToTrainOn(loaded), options, shared.run);
  const { model, notes, ...facts } = training;
  const tested = { ...(await retest(training, X, y, options, shared.run)), how: "each scored out of fold" };
  return { ...(await cardOf(data, loaded, model, facts, facts)), tested, facts, notes };
}

export async function trainNetwork(data: Data, choices: Choices, epochs: number): Promise<Trained> {
  const loaded = await prepare(data, choices);
  const { X, y, options } = loaded;
  const fit = await fitOnce({ model: "bi-lstm", options: { epochs, earlyStopping: true } }, X, y, options, shared.run);
  const { model, tested, notes, trainingRows } = fit;
  const trainedOn = { ...loaded, X: takeRows(X, trainingRows), y: Array.from(trainingRows, (row) => y[row]) };
  return {
    ...(await cardOf(data, trainedOn, model, fit)),
    tested: { ...tested, how: "held out from training" },
    history: ((model.state as PipelineState).model.state as BiLstmState).history,
    notes,
  };
}

async function cardOf(
  data: Data,
  { file, X, y }: Loaded,
  model: Model<never>,
  { leftOut, rareClasses: [rare] }: Pick<Training<string>, "leftOut" | "rareClasses">,
  facts?: unknown,
): Promise<Trained> {
  const used = withoutColumns(X, leftOut);
  const bytes = await saveModel({ ...model, training: recordFileTraining(file, used) }, { facts });
  const columns = used.kind === "table" ? used.columns.filter(({ kind }) => kind !== "text") : [];
  const example = Object.fromEntries(columns.map((column) => [column.name, shownCell(column, y.indexOf(rare))]));
  return { ...(await openModelFile(fileOf(`${stemOf(data.file)}.rarefit`, bytes))), rare, example };
}

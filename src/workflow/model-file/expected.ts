// What rows a model takes, from its file's record of training or else from what its first step learned.
import { isRecord } from "../../data/errors.ts";
import type { ColumnSchema } from "../../data/select-columns.ts";
import type { Joining } from "../../preprocess/join-texts.ts";
import { getColumnSchema, type TableEncoding } from "../../preprocess/table-encoding.ts";
import type { Model } from "../../step/classifier.ts";
import type { LoadedModel } from "./load.ts";
import { kindOf } from "./parts.ts";
import type { TrainedColumn, TrainingRecord } from "./training.ts";

export interface ExpectedColumn extends TrainedColumn, ColumnSchema {
  /** The categories that the model knows; null is a missing cell. */
  readonly levels?: readonly (string | null)[];
}

export interface ExpectedRows extends Pick<TrainingRecord, "form" | "file"> {
  readonly columns: readonly ExpectedColumn[];
  /** The width of a matrix, if it is known. */
  readonly cols?: number;
}

type Step = Pick<Model, "spec" | "state">;

interface FirstState extends Partial<TableEncoding> {
  readonly encoding?: { readonly cols: number; readonly table?: TableEncoding };
  readonly scales?: Float64Array;
  readonly coefficients?: { readonly cols: number };
}

const READERS_OF_TEXTS = new Set([
  "biLstm",
  "cleanEnglish",
  "cleanText",
  "countVectorizer",
  "pooledVectors",
  "sentenceEmbeddings",
  "tfidf",
  "zeroShot",
  "zeroShotFeatures",
]);

export function expectedRows(model: Step & Pick<LoadedModel, "training">): ExpectedRows {
  const steps = firstSteps(model);
  const learned = mergeColumns(steps.flatMap(getLearnedColumns));

  const { training } = model;
  if (training) {
    const columns = training.columns.map((column) => {
      const { levels, isBinary, categoryHashes } = learned.get(column.name) ?? {};
      return { categoryHashes, ...column, levels, isBinary };
    });
    return { ...training, columns };
  }
  if (learned.size > 0) return { form: "table", columns: [...learned.values()] };
  if (steps.some(({ spec }) => READERS_OF_TEXTS.has(spec.name)))
    return { form: "texts", columns: [{ name: "text", kind: "text" }] };
  const { encoding, scales, coefficients } = getFirstState(steps[0]);
  return { form: "matrix", columns: [], cols: encoding?.cols ?? scales?.length ?? coefficients?.cols };
}

function getFirstState({ state }: Step): FirstState {
  return isRecord(state) ? state : {};
}

function getLearnedColumns(step: Step): ExpectedColumn[] {
  if (step.spec.name === "joinTexts") return (step.state as Joining).columns.map((name) => ({ name, kind: "text" }));
  const state = getFirstState(step);
  return ((state.encoding?.table ?? state).features ?? []).map((feature) => ({
    ...getColumnSchema(feature),
    levels: "levels" in feature ? feature.levels : undefined,
    categoryHashes: "rareLevelHashes" in feature ? feature.rareLevelHashes : undefined,
  }));
}

/** The members of an ensemble may each have seen other columns and categories. */
function mergeColumns(columns: readonly ExpectedColumn[]): Map<string, ExpectedColumn> {
  const merged = new Map<string, ExpectedColumn>();
  for (const [name, versions] of Map.groupBy(columns, (column) => column.name)) {
    const hasLevels = versions.some(({ levels }) => levels);
    merged.set(name, {
      name,
      kind: versions.at(-1)!.kind,
      isBinary: versions.every(({ isBinary }) => isBinary),
      levels: hasLevels ? [...new Set(versions.flatMap(({ levels = [] }) => levels))] : undefined,
      categoryHashes: Uint32Array.from(versions.flatMap(({ categoryHashes = [] }) => [...categoryHashes])),
    });
  }
  return merged;
}

/** The steps that get a model's input as it is. */
function firstSteps(step: Step): Step[] {
  const { transformers, model, models, members } = isRecord(step.state) ? step.state : ({} as Record<string, unknown>);
  const inner = [[transformers].flat()[0] ?? [model, models, members]].flat(2).filter(kindOf) as Step[];
  return inner.length > 0 ? inner.flatMap(firstSteps) : [step];
}

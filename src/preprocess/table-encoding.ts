// Learns how a table becomes a matrix, column by column.
import { sum } from "../data/arrays.ts";
import { RarefitError, show, showAll } from "../data/errors.ts";
import { type Data, readInput } from "../data/input.ts";
import type { Matrix } from "../data/matrix.ts";
import { type ColumnSchema, selectColumns } from "../data/select-columns.ts";
import {
  type CategoryColumn,
  checkFiniteCells,
  type Column,
  isMeasured,
  type NumericColumn,
  type StringColumn,
  type Table,
} from "../data/table.ts";
import type { Job } from "../step/job.ts";
import type { Learned } from "../step/transformer.ts";
import type { TfidfOptions } from "../text/options.ts";
import { decodeTerms } from "../text/terms.ts";
import { learnVocabulary, vectorize, type Vocabulary } from "../text/vectorize.ts";
import {
  blockOf,
  type ColumnFeature,
  type FeatureBlock,
  isBinaryFeature,
  joinBlocks,
  namesOf,
  noteNumbersAsCategories,
  widthOf,
} from "./column-features.ts";

interface TextFeature {
  readonly name: string;
  readonly kind: "text";
  readonly vocabulary: Vocabulary;
  /** Where a column is counted in several ways: which of them this is. */
  readonly counting?: number;
}

export interface TableEncoding {
  readonly features: readonly (ColumnFeature | TextFeature)[];
  readonly output: Matrix["kind"];
}

/** With more matrix columns than this for each table column, a sparse matrix is smaller and faster. */
const DENSE_WIDTH_RATIO = 3;

export interface EncodingRules {
  readonly output: "auto" | Matrix["kind"];
  readonly text: readonly TfidfOptions[];
  readonly learnFeature: (column: NumericColumn | CategoryColumn) => ColumnFeature;
}

export async function learnEncoding(
  X: unknown,
  options: EncodingRules,
  job: Job,
): Promise<Required<Learned<Matrix, TableEncoding>>> {
  const table = requireTable(Array.isArray(X) && X.length === 0 ? selectColumns(X, []) : readInput(X));
  if (table.rows === 0)
    throw new RarefitError("TOO_FEW_ROWS", "A table needs at least one row to learn from, but X has none.");
  const features: TableEncoding["features"][number][] = [];
  const blocks: (() => Promise<FeatureBlock>)[] = [];
  for (const column of usableColumns(table, job)) {
    if (isMeasured(column)) {
      const feature = options.learnFeature(column);
      features.push(feature);
      blocks.push(async () => blockOf(feature, column));
      continue;
    }
    for (const [counting, text] of options.text.entries()) {
      const learned = await learnVocabulary(textsOf(column), text, job).catch((error: unknown) => {
        if ((error as RarefitError).code !== "EMPTY_VOCABULARY") throw error;
        job.note("TEXT_LEFT_OUT", `Left out of the model, as it has no terms to count: ${show(column.name)}.`);
      });
      if (!learned) continue;
      const { state, output } = learned;
      features.push({ name: column.name, kind: "text", vocabulary: state, ...(counting > 0 && { counting }) });
      blocks.push(async () => output());
    }
  }
  if (features.length === 0)
    throw new RarefitError("EMPTY_VOCABULARY", "The table has only texts, and no terms to count in them.");
  const width = sum(features.map((feature) => (feature.kind === "text" ? Infinity : widthOf(feature))));
  const output =
    options.output === "auto" ? (width > DENSE_WIDTH_RATIO * features.length ? "sparse" : "dense") : options.output;
  return {
    state: { features, output },
    output: async () => joinBlocks(await Promise.all(blocks.map((make) => make())), table.rows, output),
  };
}

export async function encode(
  X: unknown,
  { features, output }: TableEncoding,
  text: readonly TfidfOptions[],
  job: Job,
): Promise<Matrix> {
  const table = requireTable(selectColumns(X, features.map(getColumnSchema)));
  const blocks: FeatureBlock[] = [];
  for (const [index, feature] of features.entries()) {
    const column = table.columns[index];
    if (feature.kind !== "text") blocks.push(blockOf(feature, column as NumericColumn | CategoryColumn));
    else
      blocks.push(
        await vectorize(textsOf(column as StringColumn), feature.vocabulary, text[feature.counting ?? 0], job),
      );
  }
  return joinBlocks(blocks, table.rows, output);
}

export function encodedNames({ features }: TableEncoding): string[] {
  return features.flatMap((feature) =>
    feature.kind === "text"
      ? decodeTerms(feature.vocabulary.terms).map((term) => `${feature.name}:${term}`)
      : namesOf(feature),
  );
}

export function getColumnSchema(feature: TableEncoding["features"][number]): ColumnSchema {
  return { name: feature.name, kind: feature.kind, isBinary: feature.kind !== "text" && isBinaryFeature(feature) };
}

function requireTable(table: Data): Table {
  if (table.kind !== "table") {
    throw new RarefitError(
      "UNSUPPORTED_INPUT",
      `A table or records are needed here, but X is a ${table.kind} matrix. To scale a matrix, use standardize().`,
    );
  }
  checkFiniteCells(table);
  return table;
}

function usableColumns(table: Table, job: Job): Column[] {
  noteNumbersAsCategories(table, job);
  const ids = table.columns.filter((column) => column.kind === "id").map(({ name }) => name);
  if (ids.length === table.columns.length) {
    const found = ids.length === 0 ? "it has none" : `${showAll(ids)} only identify rows`;
    throw new RarefitError("INVALID_INPUT", `The table needs a column to learn from, but ${found}.`);
  }
  if (ids.length > 0) job.note("IDS_LEFT_OUT", `Left out of the model, as ids: ${ids.map(show).join(", ")}.`);
  return table.columns.filter((column) => column.kind !== "id");
}

function textsOf({ values }: StringColumn): string[] {
  return values.map((text) => text ?? "");
}

import { augment, type AugmentOptions } from "../../augment/augment.ts";
import { textColumn } from "../../augment/text-column.ts";
import { parseTarget, samplerFor } from "../../cli/methods.ts";
import { withRowNumbersAsIds } from "../../commands/row-number-columns.ts";
import { indicesWhere, pick } from "../../data/arrays.ts";
import type { Sparse } from "../../data/matrix.ts";
import type { Table } from "../../data/table.ts";
import { spreadRows } from "../../data/take.ts";
import { getFeatures, type LabelledCsv, toLabelled } from "../../io/labelled-file.ts";
import { writeResampledFile } from "../../io/write-resampled.ts";
import { countClasses, type LabelCount } from "../../report/counts.ts";
import { clipped } from "../../report/words.ts";
import type { Note } from "../../step/job.ts";
import { OriginKind } from "../../step/rows/plan.ts";
import type { Resampled, Sampler } from "../../step/sampler.ts";
import { augmenterNamed } from "../../workflow/augmenters.ts";
import { AUGMENTER_NAMES } from "../../workflow/names.ts";
import { mapResampling, type ResamplingMap } from "../../workflow/resampling-map.ts";
import { type Data, load } from "./data.ts";
import { fileOf, rememberLast, shared, stemOf } from "./run.ts";

export interface Recipe {
  readonly method: string;
  /** As typed after --strategy. */
  readonly strategy?: string;
}

export interface Rebalancing {
  readonly recipe: Recipe;
  readonly counts: readonly LabelCount[];
  readonly seconds: number;
  /** Its rows are counted as in the file, from 1. */
  readonly map: ResamplingMap<string>;
  readonly texts: readonly { readonly label: string; readonly source: string; readonly variant: string }[];
  readonly notes: readonly Note[];
}

type Rows = Resampled<Table | Sparse, string[]>;

const [SHOWN_TEXTS, SHOWN_CHARACTERS] = [40, 500];

const writesTexts = (method: string) => (AUGMENTER_NAMES as readonly string[]).includes(method);

const resample = rememberLast(async (data: Data, { method, strategy }: Recipe) => {
  const { seed, run } = shared;
  const options = { seed, strategy: strategy && parseTarget(strategy) } as Partial<AugmentOptions>;
  const sampler = writesTexts(method)
    ? augment(await augmenterNamed(method), options)
    : samplerFor({ method, strategy, seed });
  // Beside a text, all columns are read as they stand, so that new rows repeat their cells exactly.
  const text = writesTexts(method) ? textColumn((await load(data)).X, data.flags.text).name : undefined;
  const loaded = await load(text === undefined ? data : { ...data, flags: { ...data.flags, text, with: [] } });
  const { sheet, survey } = loaded.file.layout;
  const file = toLabelled(sheet, await withRowNumbersAsIds(sheet, survey, data.flags.keep));
  const [X, began] = [getFeatures(file), performance.now()];
  const rows = await (sampler as Sampler).resample(X, file.y, run);
  return { file, X, rows, seconds: (performance.now() - began) / 1000 };
});

export async function rebalance(data: Data, recipe: Recipe): Promise<Rebalancing> {
  const { file, X, rows, seconds } = await resample(data, recipe);
  const map = await mapResampling(X, file.y, rows, shared.run);
  return {
    recipe,
    seconds,
    counts: countClasses(file.y, rows.y),
    map: { ...map, given: map.given.map((point) => ({ ...point, row: file.layout.labelledRows[point.row] + 1 })) },
    texts: writesTexts(recipe.method) ? someTexts(file, rows) : [],
    notes: rows.notes,
  };
}

export async function rebalancedFile(data: Data, recipe: Recipe, extension: string, origin: boolean): Promise<File> {
  const { file, rows } = await resample(data, recipe);
  const name = `${stemOf(data.file)}-${recipe.method}.${extension}`;
  return fileOf(name, await writeResampledFile(file, rows, { name, origin }));
}

function someTexts(file: LabelledCsv, { X, y, origin }: Rows): Rebalancing["texts"] {
  const [sources, variants] = [file.X, X].map((table) => textColumn(table, undefined).texts);
  const added = indicesWhere(y.length, (row) => origin.kind[row] === OriginKind.synthetic);
  return Array.from(pick(added, spreadRows(added.length, SHOWN_TEXTS)), (row) => ({
    label: y[row],
    source: clipped(sources[origin.source[row]]!, SHOWN_CHARACTERS),
    variant: clipped(variants[row]!, SHOWN_CHARACTERS),
  }));
}

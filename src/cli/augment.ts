import { augment, type AugmentOptions } from "../augment/augment.ts";
import type { Filter } from "../augment/filter.ts";
import { augmentLotwise } from "../augment/lotwise.ts";
import { textColumn } from "../augment/text-column.ts";
import { encodeReview } from "../commands/write-review.ts";
import { RarefitError } from "../data/errors.ts";
import type { Table } from "../data/table.ts";
import type { BatchReader } from "../io/formats/format.ts";
import { type Survey, surveyFile } from "../io/infer/survey.ts";
import { toLabelled } from "../io/labelled-file.ts";
import { getLabelReference } from "../io/options.ts";
import type { Sheet } from "../io/read-file.ts";
import { createEmptyTable } from "../io/table-builder.ts";
import { getOutputFormat } from "../io/write-file.ts";
import { countClasses } from "../report/counts.ts";
import { Job } from "../step/job.ts";
import { wordFilter } from "../workflow/models.ts";
import { type AugmenterFlags, augmenterFor, checkFlagsAreUsed, partsOf } from "./augmenters.ts";
import { getColumnOptions, getReadOptions } from "./input.ts";
import { parseTarget } from "./methods.ts";
import { writeOutput } from "./output.ts";
import {
  checkRewriting,
  prepareRewrite,
  type RewriteFlags,
  rewriteInPasses,
  rewriteInput,
  summarizeClasses,
  writeRewritten,
} from "./rewrite.ts";
import { terminalRun } from "./terminal.ts";

export interface AugmentFlags extends RewriteFlags, AugmenterFlags {
  readonly strategy?: string;
  readonly perText?: number;
  readonly filter?: "classifier" | "embedding";
  readonly review?: string;
}

/** They learn from the texts of all classes. */
const NEED_ALL_TEXTS = ["tfidf-replacement", "generation"];

export async function runAugment(path: string, flags: AugmentFlags): Promise<void> {
  const { method, review, perText, seed } = flags;
  const parts = partsOf(method).flat();
  checkFlagsAreUsed(flags, parts);
  checkRewriting(flags);
  if (review !== undefined) checkReview(review);
  const run = terminalRun(flags.threads);
  const strategy = flags.strategy === undefined ? undefined : parseTarget(flags.strategy);
  const options = { strategy, perText, seed, filter: await filterNamed(flags.filter) } as Partial<AugmentOptions>;
  const augmenter = await augmenterFor(method, flags, run);

  const createSampler = (X: Table) => augment(augmenter, { ...options, column: textColumn(X, undefined).name });

  /** All columns but the text are read as they stand, so that new rows repeat their cells exactly. */
  async function surveyInput(reader: BatchReader): Promise<Survey> {
    const label = getLabelReference(reader.schema, flags.label);
    const survey = (text?: string) =>
      surveyFile(reader, { ...getColumnOptions(flags), label, text, with: [] }, new Job(run));
    return survey(flags.text ?? textColumn(createEmptyTable((await survey()).columns), undefined).name);
  }

  async function inPasses(reader: BatchReader): Promise<void> {
    const survey = await surveyInput(reader);
    const { spec } = createSampler(createEmptyTable(survey.columns));
    return rewriteInPasses(reader, survey, augmentLotwise(augmenter, spec), flags, run);
  }

  async function inMemory(sheet: Sheet): Promise<void> {
    const file = toLabelled(sheet, await surveyInput(sheet));
    const output = await prepareRewrite(sheet, file.layout.survey, flags);
    const resampled = await createSampler(file.X).resample(file.X, file.y, run);
    if (review !== undefined) await writeOutput(review, encodeReview(review, file, resampled));
    return writeRewritten(file, resampled, output, summarizeClasses(countClasses(file.y, resampled.y)), flags);
  }

  const streams = (review ?? flags.filter) === undefined && !parts.some((name) => NEED_ALL_TEXTS.includes(name));
  return rewriteInput(path, getReadOptions(path, flags), run, inMemory, streams ? inPasses : undefined);
}

function checkReview(review: string): void {
  getOutputFormat(review);
  if (review === "-") throw new RarefitError("INVALID_OPTION", "--review needs a file of its own.");
}

async function filterNamed(name: AugmentFlags["filter"]): Promise<Filter | undefined> {
  if (name === "embedding") return (await import("../pretrained/index.ts")).sentenceEmbeddings();
  return name && wordFilter();
}

import { withRowNumbersAsIds } from "../commands/row-number-columns.ts";
import { RarefitError } from "../data/errors.ts";
import { isMeasured, type Table } from "../data/table.ts";
import type { BatchReader } from "../io/formats/format.ts";
import { type Survey, surveyFile } from "../io/infer/survey.ts";
import { getFeatures, toLabelled, toMultiLabelled } from "../io/labelled-file.ts";
import { getLabelReference } from "../io/options.ts";
import type { Sheet } from "../io/read-file.ts";
import { createEmptyTable } from "../io/table-builder.ts";
import type { MultiLabelSampler } from "../multilabel/sampler.ts";
import { countClasses, countLabels, formatCounts } from "../report/counts.ts";
import { lotwise } from "../resample/lots.ts";
import { Job } from "../step/job.ts";
import { getColumnOptions, getReadOptions } from "./input.ts";
import { type MethodFlags, readsCells, samplerFor } from "./methods.ts";
import { splitList } from "./names.ts";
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

export interface ResampleFlags extends RewriteFlags, MethodFlags {
  readonly keep?: readonly string[];
}

export async function runResample(path: string, flags: ResampleFlags): Promise<void> {
  const sampler = samplerFor(flags);
  checkRewriting(flags);
  const isMultiLabel = sampler.kind !== "sampler";
  const options = { ...getColumnOptions(flags), features: readsCells(sampler.spec) };
  const run = terminalRun(flags.threads);
  const batched = lotwise(sampler.spec);

  async function surveyInput(reader: BatchReader): Promise<Survey> {
    const label = getLabelReference(reader.schema, flags.label);
    const survey = await surveyFile(
      reader,
      { ...options, keep: flags.keep, ...(isMultiLabel ? { labels: splitList(label) } : { label }) },
      new Job(run),
    );
    if (options.features && reader.schema.format !== "libsvm")
      checkMeasured(createEmptyTable(survey.columns), flags, isMultiLabel);
    return withRowNumbersAsIds(reader, survey, flags.keep);
  }

  async function inMemory(sheet: Sheet): Promise<void> {
    const survey = await surveyInput(sheet);
    const output = await prepareRewrite(sheet, survey, flags);
    if (sampler.kind === "sampler") {
      const file = toLabelled(sheet, survey);
      const resampled = await sampler.resample(getFeatures(file), file.y, run);
      return writeRewritten(file, resampled, output, summarizeClasses(countClasses(file.y, resampled.y)), flags);
    }
    const file = toMultiLabelled(sheet, survey);
    const names = survey.labelColumns.map((index) => sheet.schema.fields[index].name);
    const resampled = await (samplerFor(flags, names) as MultiLabelSampler).resample(file.X, file.y, run);
    const counts = countLabels(names, file.y, resampled.y);
    const table = formatCounts("label", [...counts.labels, { label: "(none)", ...counts.none }]);
    return writeRewritten(file, resampled, output, { counts, table }, flags);
  }

  const inPasses = async (reader: BatchReader) =>
    rewriteInPasses(reader, await surveyInput(reader), batched!, flags, run);
  const labels = isMultiLabel && flags.label !== undefined ? splitList(flags.label) : undefined;
  return rewriteInput(path, getReadOptions(path, flags, labels), run, inMemory, batched && inPasses);
}

function checkMeasured({ columns }: Table, { method }: ResampleFlags, hasManyLabels: boolean): void {
  if (columns.some(isMeasured)) return;
  const others = hasManyLabels
    ? "multi-label-over-sampler"
    : `random-over-sampler, write new texts with "rarefit augment", or see with "rarefit compare" whether ${method} on TF-IDF helps`;
  throw new RarefitError(
    "UNSUPPORTED_INPUT",
    `${method} needs columns of numbers or categories, but the file has only texts and ids. Use --method ${others}.`,
  );
}

import { estimateRows } from "../commands/estimate-rows.ts";
import { readWhole, type WholeRows } from "../commands/labelled-rows.ts";
import { RarefitError } from "../data/errors.ts";
import { needsSample, type ShareMethod } from "../estimate/methods.ts";
import { formatShares } from "../report/shares.ts";
import { openSource } from "./byte-source.ts";
import { readModelFile } from "./model-file.ts";
import { type NewRowFlags, openRowsOnce } from "./new-rows.ts";
import { printResult, sayNotes, withEncoding } from "./terminal.ts";

export interface EstimateFlags extends NewRowFlags {
  readonly method?: ShareMethod;
  readonly labels?: string;
}

export async function runEstimate(modelPath: string, path: string, flags: EstimateFlags): Promise<void> {
  const { method, labels, by, json, threads } = flags;
  if (path === "-" && labels === "-")
    throw new RarefitError("INVALID_OPTION", "The rows and --labels cannot both come from standard input.");
  const model = await readModelFile(modelPath);
  using source = openSource(path);
  const rows = await openRowsOnce(source, path, model, labels === undefined ? flags : { ...flags, label: undefined });
  // Rates are taken over all groups, so only a sample needs the column.
  const ofLabels = { ...flags, labelled: true, by: needsSample(method ?? "ppi") ? by : undefined };
  async function readLabels(labelsPath: string): Promise<WholeRows> {
    using labelsSource = openSource(labelsPath);
    return await readWhole(await openRowsOnce(labelsSource, labelsPath, model, ofLabels));
  }
  const labelled = labels === undefined ? undefined : await readLabels(labels).catch(inFile(labels));
  const shares = await estimateRows(model, rows, { labelled, method }, { threads });
  sayNotes(shares.notes);
  printResult(json ? JSON.stringify(shares, null, 2) : withEncoding(formatShares(shares, by), shares.notes));
}

/** Two files are read, so an error must say which. */
const inFile = (path: string) => (error: unknown) => {
  throw error instanceof RarefitError ? new RarefitError(error.code, `--labels ${path}: ${error.message}`) : error;
};

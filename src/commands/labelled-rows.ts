// Reads the file of labels that an estimate rests on: a random sample, or what `rarefit label` wrote.
import { concatenate, indicesWhere, pick } from "../data/arrays.ts";
import { counted, RarefitError, show } from "../data/errors.ts";
import { type Data, type Input, readInput } from "../data/input.ts";
import { meansNothing, nameMatcher } from "../data/match-names.ts";
import { takeRows } from "../data/take.ts";
import type { Found } from "../estimate/found.ts";
import { codesAmong, type Hear, type Heard, type Known } from "../estimate/known.ts";
import { isAuditPick, PICK_COLUMN } from "../io/labelling-columns.ts";
import type { Job } from "../step/job.ts";
import type { LoadedModel } from "../workflow/model-file/load.ts";
import type { Batch, NewRows } from "./new-rows.ts";

export type WholeRows = Omit<NewRows, "batches"> & { readonly batches: readonly Batch[] };

export async function readWhole(rows: NewRows): Promise<WholeRows> {
  return { ...rows, batches: await Array.fromAsync(rows.batches) };
}

/** Labels files put ' before a cell that would start a formula. */
export function withoutGuards(X: Input): Data {
  const data = readInput(X);
  if (data.kind !== "table") return data;
  const bare = <T>(cell: T) => (typeof cell === "string" ? cell.replace(/^'(?=\s*[=+\-@])/, "") : cell);
  const columns = data.columns.map((column) =>
    column.kind === "text"
      ? { ...column, values: column.values.map(bare) }
      : column.kind === "category"
        ? { ...column, levels: column.levels.map(bare) }
        : column,
  );
  return { ...data, columns };
}

/** The rows that have a label, and their `places` among all. */
export function labelledIn(
  { classes }: LoadedModel,
  batches: Batch[],
  isWanted = (_row: number) => true,
): Found & { places: Int32Array } {
  const labels = batches.flatMap((batch) => batch.labels);
  const placeOf = nameMatcher(classes);
  const places = indicesWhere(
    labels.length,
    (row) => isWanted(row) && (placeOf(labels[row]) >= 0 || !meansNothing(labels[row])),
  );
  const groups =
    batches[0]?.groups &&
    pick(
      batches.flatMap((batch) => batch.groups!),
      places,
    );
  return { places, codes: codesAmong(classes, pick(labels, places), placeOf), groups };
}

/** The rows that have a label, and of a labelling only those of the audit. */
export async function readKnown(model: LoadedModel, batches: Batch[], hear: Hear<Input>, job: Job): Promise<Known> {
  const labels = batches.flatMap((batch) => batch.labels);
  const picks = batches[0]?.picks && batches.flatMap((batch) => batch.picks!);
  const isDrawn = (row: number) => !picks || isAuditPick(picks[row]);
  const drawn = indicesWhere(labels.length, isDrawn);
  const { places: kept, codes, groups } = labelledIn(model, batches, isDrawn);
  if (kept.length === 0) {
    const problem = picks
      ? `No labelled row has ${show("audit")} in ${show(PICK_COLUMN)}. The others were chosen for being rare or hard, which would bias the estimate. Go on with rarefit label until some are drawn for the audit.`
      : "The file of labels has no labelled row.";
    throw new RarefitError("TOO_FEW_ROWS", problem);
  }
  if (kept.length < drawn.length)
    job.note(
      "UNLABELLED_ROWS",
      `Set aside ${counted(drawn.length - kept.length, "row")} of the sample with no label. If they differ from the rest, the estimate is biased.`,
    );
  if (drawn.length < labels.length)
    job.note(
      "CHOSEN_ROWS",
      `Only the audit sample is random, so the other labelled rows (${labels.length - drawn.length}) only set a floor under each share.`,
    );

  const heard: Heard[] = [];
  for (const { X, explain } of batches) heard.push(await hear(X).catch(explain));
  const data = concatenate(heard.map(({ probabilities }) => probabilities.data));
  return {
    codes,
    groups,
    probabilities: takeRows({ kind: "dense", rows: labels.length, cols: model.classes.length, data }, kept),
    predictions: pick(concatenate(heard.map(({ predictions }) => predictions)), kept),
    isTrained: heard[0].isTrained && pick(concatenate(heard.map(({ isTrained }) => isTrained!)), kept),
  };
}

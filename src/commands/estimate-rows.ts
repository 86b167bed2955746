import { sum } from "../data/arrays.ts";
import { counted, RarefitError, show } from "../data/errors.ts";
import { firstSpelling } from "../data/match-names.ts";
import { ShareEstimator } from "../estimate/estimator.ts";
import type { ShareMethod } from "../estimate/methods.ts";
import type { Shares } from "../estimate/result.ts";
import { getNames } from "../io/batch/schema.ts";
import { PICK_COLUMN } from "../io/labelling-columns.ts";
import { Job, type Run } from "../step/job.ts";
import { hearer } from "../workflow/estimate.ts";
import { fingerprintOf, rowRecognizer } from "../workflow/model-file/fingerprint.ts";
import type { LoadedModel } from "../workflow/model-file/load.ts";
import { labelledIn, readKnown, type WholeRows, withoutGuards } from "./labelled-rows.ts";
import type { NewRows } from "./new-rows.ts";

/** As `estimate`, for the rows of a file, of which only sums are held. `labelled` is a random sample, or a labelling. */
export async function estimateRows(
  model: LoadedModel,
  rows: NewRows,
  { labelled, method: asked }: { readonly labelled?: WholeRows; readonly method?: ShareMethod },
  run: Run,
): Promise<Shares> {
  const job = new Job(run);
  const hear = hearer(model, job);
  const spell = firstSpelling((name, first) =>
    job.note("GROUPS_MERGED", `The group ${show(name)} was read as ${show(first)}.`),
  );
  const batches = labelled?.batches.map((batch) => ({ ...batch, groups: batch.groups?.map(spell) })) ?? [];
  const known = labelled && (await readKnown(model, batches, hear, job));
  const isLabelling = labelled && getNames(labelled.reader.schema).includes(PICK_COLUMN);
  const { classes, rates } = model;
  // Without a record of training, nothing shows that the model did not learn from the audit rows.
  const method = asked ?? (isLabelling && !model.training ? "sample" : undefined);
  const estimator = new ShareEstimator({ classes, method, rates, known, isSample: known !== undefined }, job);

  const recognizers = isLabelling ? batches.map(({ X }) => rowRecognizer(fingerprintOf(withoutGuards(X)))) : [];
  let found = 0;
  for await (const { X, groups, explain } of rows.batches) {
    estimator.add(await hear(X).catch(explain), groups?.map(spell));
    for (const recognize of recognizers) found += sum(recognize(withoutGuards(X)));
  }
  const answers = sum(batches.map((batch) => batch.rows.rowCount));
  if (isLabelling && found < answers) {
    throw new RarefitError(
      "INVALID_INPUT",
      `An audit sample speaks only for the file that it was drawn from, but this one holds ${found} of the ${counted(answers, "labelled row")}. Give the file that was labelled, or label a sample of this one.`,
    );
  }
  job.adopt([...rows.getNotes(), ...(labelled?.getNotes() ?? [])]);
  return estimator.finish(isLabelling ? labelledIn(model, batches) : undefined);
}

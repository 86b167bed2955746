// Judges whether variants still belong to their source's class.
import { pick } from "../data/arrays.ts";
import { isRecord } from "../data/errors.ts";
import { type MatrixInput, readMatrix, type Texts } from "../data/input.ts";
import type { Label, Labels } from "../data/labels.ts";
import { findNeighbors } from "../neighbors/search.ts";
import type { Classifier } from "../step/classifier.ts";
import type { Job } from "../step/job.ts";
import * as option from "../step/option.ts";
import type { Transformer } from "../step/transformer.ts";

export type Filter = Classifier<Texts> | Transformer<Texts, MatrixInput>;

/** Whether each variant may stay. `rows` are the variants' sources. */
export type Judge = (variants: Texts, rows: readonly number[]) => Promise<boolean[]>;

export const filterOption = option.custom<Filter | undefined>(
  undefined,
  "a classifier of texts, or a transformer from texts to vectors",
  (value) => isRecord(value) && (value.kind === "classifier" || value.kind === "transformer"),
);

/**
 * Fits the filter to the training texts. A variant passes if it is placed in its source's class, or where its source is
 * placed: the hard texts of a rare class are the ones most worth varying.
 */
export async function fitJudge(filter: Filter, texts: Texts, labels: Labels, job: Job): Promise<Judge> {
  const classify = await classifierOf(filter, texts, labels, job.quiet());
  return async (variants, rows) => {
    const [now, before] = [await classify(variants), await classify(pick(texts, rows))];
    return rows.map((row, place) => now[place] === labels[row] || now[place] === before[place]);
  };
}

async function classifierOf(
  filter: Filter,
  texts: Texts,
  labels: Labels,
  job: Job,
): Promise<(texts: Texts) => Promise<Label[]>> {
  if (filter.kind === "classifier") {
    const model = await filter.fit(texts, labels, { ...job.control, scoresOnly: true });
    job.adopt(model.notes);
    return (asked) => model.predict(asked, job.control);
  }
  const { fitted, X } = await filter.fitTransform(texts, labels, job.control);
  const points = readMatrix(X, "augment's filter");
  job.adopt(fitted.notes);
  return async (asked) => {
    const queries = readMatrix(await fitted.transform(asked, job.control), "augment's filter");
    const { indices } = await findNeighbors(points, { k: 1, metric: "cosine", queries }, job);
    return Array.from(indices, (row) => labels[row]);
  };
}

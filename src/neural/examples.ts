// The rows that an epoch goes through: the texts, or what a sampler makes of them.
import { rowWeights } from "../classify/class-weight.ts";
import { pick, range, sum } from "../data/arrays.ts";
import { RarefitError } from "../data/errors.ts";
import { type Classes, encodeLabels } from "../data/labels.ts";
import type { Dense } from "../data/matrix.ts";
import type { Job } from "../step/job.ts";
import { OriginKind } from "../step/rows/plan.ts";
import type { Sequences } from "../text/sequences.ts";
import { meanRows } from "../vectors/pooled-vectors.ts";
import type { Examples } from "./batch.ts";
import type { BiLstmOptions } from "./options.ts";

export interface LabelledExamples extends Examples {
  readonly sequences: Sequences;
  readonly codes: Int32Array;
  /** With a mean of 1. */
  readonly weights: Float64Array;
}

export async function trainingExamples(
  sequences: Sequences,
  embeddings: Dense<Float32Array>,
  labels: Classes,
  sampleWeight: Float64Array | undefined,
  { sampler, classWeight }: BiLstmOptions,
  job: Job,
): Promise<LabelledExamples> {
  const { classes, codes } = labels;
  if (!sampler)
    return {
      sequences,
      source: range(codes.length),
      codes,
      weights: withMeanOfOne(rowWeights(classWeight, labels, sampleWeight)),
    };

  const pooled = await meanRows(embeddings, sequences, job);
  const draft = await sampler.draft(pooled, pick(classes, codes), { ...job.control, sampleWeight }, true);
  const { kind, source, partner, fraction } = draft.origin;
  if (kind.some((value, row) => value === OriginKind.synthetic && partner[row] < 0)) {
    throw new RarefitError(
      "INVALID_OPTION",
      `biLstm: ${sampler.spec.name} makes rows that do not lie between two texts, so they have no sequence. Use a sampler that copies, drops or interpolates, such as smote().`,
    );
  }
  job.adopt(draft.notes);
  const drawn = encodeLabels(draft.y);
  const weights = withMeanOfOne(rowWeights(classWeight, drawn, draft.sampleWeight));
  return { sequences, source, partner, fraction, codes: pick(codes, source), weights };
}

function withMeanOfOne(weights: Float64Array): Float64Array {
  const mean = sum(weights) / weights.length;
  return weights.map((weight) => weight / mean);
}

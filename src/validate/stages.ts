// Fits a pipeline's steps in order. Calibration is pipeline.ts's concern.
import type { Input } from "../data/input.ts";
import type { Label } from "../data/labels.ts";
import { type Dataset, holdOut } from "../split/subset.ts";
import type { Scores } from "../step/calibration.ts";
import type { Classifier, Model } from "../step/classifier.ts";
import type { Note, Run } from "../step/job.ts";
import type { Sampler } from "../step/sampler.ts";
import type { Fitted, Transformer } from "../step/transformer.ts";

export type Stage = Sampler | Transformer;

export interface Prepared<L extends Label> {
  readonly data: Dataset<L>;
  readonly transformers: readonly Fitted[];
  readonly notes: readonly Note[];
}

export interface PipelineState<L extends Label = Label> {
  /** The fitted transformers, in order. Samplers leave nothing behind. */
  readonly transformers: readonly Fitted[];
  readonly model: Model<Input, L>;
}

export async function prepare<L extends Label>(
  stages: readonly Stage[],
  given: Dataset<L>,
  control: Run,
): Promise<Prepared<L>> {
  let data = given;
  const transformers: Fitted[] = [];
  const notes: Note[] = [];
  for (const stage of stages) {
    const run = { ...control, sampleWeight: data.sampleWeight, groups: data.groups };
    if (stage.kind === "sampler") {
      const resampled = await stage.resample(data.X, data.y, run);
      notes.push(...resampled.notes);
      data = resampled;
    } else {
      const { fitted, X } = await stage.fitTransform(data.X, data.y, run);
      transformers.push(fitted);
      notes.push(...fitted.notes);
      data = { ...data, X };
    }
  }
  return { data, transformers, notes };
}

export async function transformAll(transformers: readonly Fitted[], X: Input, run?: Run): Promise<Input> {
  let rows = X;
  for (const { transform } of transformers) rows = await transform(rows, run);
  return rows;
}

export async function scoresOf({ transformers, model }: PipelineState, X: Input, run?: Run): Promise<Scores> {
  return model.predictScores(await transformAll(transformers, X, run), run);
}

/** Fits stages and classifier. Rows that the classifier holds out are set aside first, so no sampler sees them. */
export async function fitStages<L extends Label>(
  stages: readonly Stage[],
  classifier: Classifier,
  given: Dataset<L>,
  { seed, scoresOnly }: { readonly seed: number; readonly scoresOnly?: boolean },
  control: Run,
): Promise<PipelineState<L> & { notes: readonly Note[]; heldOut?: Dataset<L> }> {
  const { holdsOut } = classifier.traits;
  const [training, heldOut] = holdsOut ? holdOut(given, holdsOut, seed) : [given];
  const { data, transformers, notes } = await prepare(stages, training, control);
  const model = await classifier.fit(data.X, data.y, {
    ...control,
    sampleWeight: data.sampleWeight,
    groups: data.groups,
    scoresOnly,
    heldOut: heldOut && {
      X: await transformAll(transformers, heldOut.X, control),
      y: heldOut.y,
      sampleWeight: heldOut.sampleWeight,
    },
  });
  return { transformers, model, notes: [...notes, ...model.notes], heldOut };
}

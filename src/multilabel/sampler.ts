// What the multi-label samplers share: checks, targets, output forms, origin, weights and groups.
import { pick, range } from "../data/arrays.ts";
import { showAll } from "../data/errors.ts";
import { countRows, type Input, readInput } from "../data/input.ts";
import { checkLength, encodeLabels } from "../data/labels.ts";
import type { Matrix } from "../data/matrix.ts";
import { isResampled, markResampled } from "../data/resampled.ts";
import { readWeights } from "../data/weights.ts";
import type { Direction } from "../resample/strategy.ts";
import { Job, type Run } from "../step/job.ts";
import { createDomainGetter } from "../step/rows/domain.ts";
import { traceOrigin } from "../step/rows/origin.ts";
import { checkOutputSize } from "../step/rows/output-size.ts";
import type { Plan } from "../step/rows/plan.ts";
import { createRowWriter } from "../step/rows/write.ts";
import { draftWithoutZeroWeights } from "../step/rows/zero-weights.ts";
import { type Draft, hasAddedRows, type Resampled, type SamplerCall } from "../step/sampler.ts";
import { type Definition, type Spec, specify } from "../step/spec.ts";
import {
  type LabelLists,
  type LabelSets,
  type MultiLabels,
  readLabelSets,
  takeLists,
  writeLabels,
} from "./label-sets.ts";
import { findProvenance, recordProvenance } from "./provenance.ts";
import { labelTargets, type MultiLabelOptions } from "./targets.ts";

/** Adds or removes rows that may each have several labels. It is no step of a pipeline. */
export interface MultiLabelSampler<In extends Input = Input> {
  readonly kind: "multi-label sampler";
  readonly spec: Spec;
  readonly resample: <X extends In, Y extends MultiLabels>(X: X, Y: Y, run?: Run) => Promise<Resampled<X, Y>>;
}

/** A sampler's call, in which the two classes of `labels` are the rows without a label and those with one. */
export interface MultiLabelCall<Options = MultiLabelOptions> extends SamplerCall<Options> {
  readonly sets: LabelSets;
  readonly targets: readonly number[];
}

export interface MultiLabelPlan extends Plan {
  /** The labels of the rows in `add`. */
  readonly addedLabels?: readonly LabelLists[];
}

interface MultiLabelDefinition<Options> extends Definition<Options> {
  readonly direction: Direction;
  readonly plan: (call: MultiLabelCall<Options>) => Promise<MultiLabelPlan>;
}

export function defineMultiLabelSampler<Options extends MultiLabelOptions, In extends Input = Input>(
  definition: MultiLabelDefinition<Options>,
): (options?: Partial<Options>) => MultiLabelSampler<In> {
  return (given) => {
    const { spec, options } = specify(definition, given);
    const { name, direction } = definition;

    async function draft<Y extends MultiLabels>(X: Input, Y: Y, sets: LabelSets, run?: Run): Promise<Draft<Y>> {
      const job = new Job(run);
      const data = readInput(X);
      const weights = readWeights(job.run.sampleWeight, data.rows);
      const { groups } = job.run;
      if (groups) checkLength(groups, "groups", data.rows);
      const targets = labelTargets(name, sets, options, direction);
      noteIdleLabels(name, sets, targets, job);

      const labels = encodeLabels(range(data.rows).map((row) => Number(sets.labels[sets.starts[row]] !== sets.none)));
      const checkOutputRows = (rows: number) => {
        checkOutputSize(name, X, labels.codes, data, rows);
        // Labels in rows of their own take up as much as a matrix of numbers.
        const asMatrix = Array.isArray(Y) ? { kind: "dense", rows: 0, cols: sets.none, data: new Float64Array(0) } : Y;
        checkOutputSize(name, Y as Input, labels.codes, asMatrix as Matrix, rows);
      };
      const call = {
        name,
        X: data,
        labels,
        sets,
        targets,
        options,
        job,
        getDomains: createDomainGetter(data),
        checkOutputRows,
      };
      const { keep = range(data.rows), add = [], addedLabels = [] } = await definition.plan(call);
      const origin = traceOrigin(keep, add);
      return {
        y: writeLabels(Y, [takeLists(sets, keep), ...addedLabels]),
        ...(weights && { sampleWeight: pick(weights, origin.source) }),
        ...(groups && { groups: pick(groups, origin.source) }),
        origin,
        notes: job.notes,
        write: createRowWriter(X, call, { keep, add }, origin, { seed: options.seed }),
      };
    }

    async function resample<X extends In, Y extends MultiLabels>(X: X, Y: Y, run?: Run): Promise<Resampled<X, Y>> {
      const sets = readLabelSets(name, Y, countRows(X), options);
      const { write, ...drafted } = await draftWithoutZeroWeights(X, Y, run, (rows, labels, innerRun) =>
        draft(rows, labels, labels === Y ? sets : readLabelSets(name, labels, countRows(rows), options), innerRun),
      );
      const result = { X: (await write()) as X, ...drafted };
      if (hasAddedRows(result.origin) || isResampled(X, Y)) markResampled(result.X, result.y);
      const step = { origin: result.origin, sets, weights: readWeights(run?.sampleWeight, countRows(X)) };
      recordProvenance(result, step, findProvenance(X, Y, sets));
      return result;
    }
    return Object.freeze({ kind: "multi-label sampler", spec, resample });
  };
}

function noteIdleLabels(name: string, { counts, names, none }: LabelSets, targets: readonly number[], job: Job): void {
  const unused = names.filter((_, label) => label !== none && counts[label] === 0);
  if (unused.length > 0) job.note("LABELS_UNUSED", `Labels that no row has play no part: ${showAll(unused)}.`);
  if (targets.every((target, label) => target === counts[label]))
    job.note("STRATEGY_ALREADY_MET", `${name} changed nothing: the labels already meet the strategy.`);
}

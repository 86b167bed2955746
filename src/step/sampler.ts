import { range } from "../data/arrays.ts";
import { type Data, type Input, readInput } from "../data/input.ts";
import { checkLength, type Classes, encodeTrainingLabels, type Labels } from "../data/labels.ts";
import { isResampled, markResampled } from "../data/resampled.ts";
import { readWeights } from "../data/weights.ts";
import { touchAhead } from "../threads/touch-ahead.ts";
import { Job, type Note, type Run } from "./job.ts";
import { recordResampling } from "./resampling-record.ts";
import { createDomainGetter, type Domains } from "./rows/domain.ts";
import { inherit } from "./rows/inherit.ts";
import { traceOrigin } from "./rows/origin.ts";
import { checkOutputSize } from "./rows/output-size.ts";
import { type Origin, OriginKind, type Plan } from "./rows/plan.ts";
import { createRowWriter } from "./rows/write.ts";
import { draftWithoutZeroWeights } from "./rows/zero-weights.ts";
import { type Definition, type Spec, specify } from "./spec.ts";

export interface Resampled<X, Y> {
  readonly X: X;
  readonly y: Y;
  /** Present if the run had them. A new row inherits its source's weight and group. */
  readonly sampleWeight?: Float64Array;
  readonly groups?: Labels;
  readonly origin: Origin;
  readonly notes: readonly Note[];
}

/** A result whose rows are yet to be made. */
export interface Draft<Y> extends Omit<Resampled<unknown, Y>, "X"> {
  /** Makes the given output rows, which must ascend, or else all. They have the input's form. */
  readonly write: (rows?: Int32Array) => Promise<Input>;
}

/** A step that adds or removes rows. In a pipeline it acts while fitting, and never while predicting. */
export interface Sampler<In extends Input = Input> {
  readonly kind: "sampler";
  readonly spec: Spec;
  /** Never set. It lets the compiler read `In`, which a generic method hides. */
  readonly takes?: (X: In) => void;
  readonly resample: <X extends In, Y extends Labels>(X: X, y: Y, run?: Run) => Promise<Resampled<X, Y>>;
  /**
   * What chains and batches build on. With `inParts`, the whole output need not fit in memory. Where `X` is the output of
   * another sampler, `realData` is that one's input, which decides the values that each column allows.
   */
  readonly draft: <Y extends Labels>(
    X: Input,
    y: Y,
    run?: Run,
    inParts?: boolean,
    realData?: Data,
  ) => Promise<Draft<Y>>;
}

export interface SamplerCall<Options> {
  /** The sampler's name, for messages. */
  readonly name: string;
  /** The input, checked. Arrays of numbers arrive as a dense matrix; records and texts as a table. */
  readonly X: Data;
  readonly labels: Classes;
  readonly options: Options;
  readonly job: Job;
  /** The values that each numeric column of a table allows, over the whole input. */
  readonly getDomains: () => Domains;
  /** Throws if so many output rows could not be held. Call it before allocating anything of that size. */
  readonly checkOutputRows: (rows: number) => void;
  /** Tells the exact size of the output before slow work, so that its memory can be made ready meanwhile. */
  readonly expectOutputRows?: (rows: number) => void;
}

export interface SamplerDefinition<Options> extends Definition<Options> {
  readonly plan: (call: SamplerCall<Options>) => Plan | Promise<Plan>;
}

/**
 * Makes a sampler's factory from a function that only chooses rows. Checks, output forms, origin, weights and groups
 * are the same for every sampler.
 *
 * @example
 * const everySecond = defineSampler({
 *   name: "everySecond",
 *   options: {},
 *   plan: ({ X }) => ({ keep: Int32Array.from({ length: Math.ceil(X.rows / 2) }, (_, index) => 2 * index) }),
 * });
 */
export function defineSampler<Options, In extends Input = Input>(
  definition: SamplerDefinition<Options>,
): (options?: Partial<Options>) => Sampler<In> {
  return (given) => {
    const { spec, options } = specify(definition, given);
    const { name } = definition;

    return assembleSampler(spec, async (X, y, run, inParts, realData) => {
      const job = new Job(run);
      const data = readInput(X);
      const labels = encodeTrainingLabels(y, data.rows, name);
      const weights = readWeights(job.run.sampleWeight, data.rows);
      const { groups } = job.run;
      if (groups) checkLength(groups, "groups", data.rows);

      const checkOutputRows = (rows: number) => checkOutputSize(name, X, y, inParts ? undefined : data, rows);
      let readied: ReturnType<typeof touchAhead>;
      const expectOutputRows = (rows: number) => {
        if (data.kind === "dense" && !inParts)
          readied = touchAhead(rows * data.cols * data.data.BYTES_PER_ELEMENT, job);
      };
      const getDomains = createDomainGetter(realData ?? data);
      const call = { name, X: data, labels, options, job, getDomains, checkOutputRows, expectOutputRows };
      const { keep = range(data.rows), add = [] } = await definition.plan(call);
      const origin = traceOrigin(keep, add);
      const buffer = await readied?.();
      const seed = (spec.options.seed as number | undefined) ?? 0;
      return {
        ...inherit({ y, weights, groups }, labels, origin, add),
        origin,
        notes: job.notes,
        write: createRowWriter(X, call, { keep, add }, origin, { seed, realData, buffer }),
      };
    });
  };
}

/** Derives a sampler from `draftWeightedRows`, which drafts its result and never gets a row of weight 0. */
export function assembleSampler<In extends Input>(spec: Spec, draftWeightedRows: Sampler<In>["draft"]): Sampler<In> {
  const draft: Sampler<In>["draft"] = (X, y, run, inParts, realData) =>
    draftWithoutZeroWeights(X, y, run, (rows, labels, innerRun) =>
      draftWeightedRows(rows, labels, innerRun, inParts, realData),
    );

  async function resample<X extends In, Y extends Labels>(X: X, y: Y, run?: Run): Promise<Resampled<X, Y>> {
    const { write, ...drafted } = await draft(X, y, run);
    const result = { X: (await write()) as X, ...drafted };
    if (hasAddedRows(drafted.origin) || isResampled(X, y)) markResampled(result.X, result.y);
    recordResampling(result.y, { spec, inputLabels: y, inputWeights: run?.sampleWeight, origin: result.origin });
    return result;
  }
  return Object.freeze({ kind: "sampler", spec, resample, draft });
}

/** Added rows come last. */
export function hasAddedRows({ kind }: Origin): boolean {
  return (kind.at(-1) ?? OriginKind.original) !== OriginKind.original;
}

import type { Input } from "../data/input.ts";
import type { Labels } from "../data/labels.ts";
import { isResampled, markResampled } from "../data/resampled.ts";
import { Job, type Note, type Run } from "./job.ts";
import { restorable, restoreOptions } from "./restore.ts";
import { type Definition, type Spec, specify } from "./spec.ts";
import { selectWeightedRows, withInputRowIndices } from "./training-data.ts";

export interface Fitted<In extends Input = Input, Out extends Input = Input, State = unknown> {
  readonly spec: Spec;
  /** What was learned, as plain data. */
  readonly state: State;
  readonly notes: readonly Note[];
  readonly transform: (X: In, run?: Run) => Promise<Out>;
  /** The name of each output column, where the step knows them. It is worked out on each call. */
  readonly featureNames: () => string[] | undefined;
}

/** A step that learns from training rows how to turn one form of data into another, row by row. */
export interface Transformer<In extends Input = Input, Out extends Input = Input, State = unknown> {
  readonly kind: "transformer";
  readonly spec: Spec;
  readonly fit: (X: In, y?: Labels, run?: Run) => Promise<Fitted<In, Out, State>>;
  readonly fitTransform: (X: In, y?: Labels, run?: Run) => Promise<{ fitted: Fitted<In, Out, State>; X: Out }>;
}

export interface TransformerCall<Options, In> {
  readonly X: In;
  readonly options: Options;
  readonly job: Job;
}

/** `output` is for a step that can transform its training rows faster from what fitting left behind. */
export interface Learned<Out, State> {
  readonly state: State;
  readonly output?: () => Promise<Out>;
}

export interface TransformerDefinition<Options, In, Out, State> extends Definition<Options> {
  /** Gets only the rows whose weight is above 0. */
  readonly fit: (
    call: TransformerCall<Options, In> & { y?: Labels },
  ) => Learned<Out, State> | Promise<Learned<Out, State>>;
  readonly transform: (call: TransformerCall<Options, In> & { state: State }) => Out | Promise<Out>;
  readonly featureNames?: (state: State) => string[];
}

/**
 * Makes a transformer's factory.
 *
 * @example
 * const lengths = defineTransformer({
 *   name: "lengths",
 *   options: {},
 *   fit: () => ({ state: null }),
 *   transform: ({ X }: { X: readonly string[] }) => X.map((text) => [text.length]),
 * });
 */
export function defineTransformer<Options, In extends Input, Out extends Input, State>(
  definition: TransformerDefinition<Options, In, Out, State>,
): (options?: Partial<Options>) => Transformer<In, Out, State> {
  type Parts = Pick<Fitted<In, Out, State>, "spec" | "state" | "notes">;

  function assemble({ spec, state, notes }: Parts, options: Options): Fitted<In, Out, State> {
    const transform = async (X: In, run?: Run) =>
      withMarkOf(X, await definition.transform({ X, state, options, job: new Job(run) }));
    return Object.freeze({ spec, state, notes, transform, featureNames: () => definition.featureNames?.(state) });
  }
  const restore = (parts: Parts) => assemble(parts, restoreOptions(definition, parts.spec));

  const factory = (given?: Partial<Options>): Transformer<In, Out, State> => {
    const { spec, options } = specify(definition, given);

    async function learn(X: In, y: Labels | undefined, job: Job) {
      const { keptIndices, ...rows } = selectWeightedRows(X, y, job);
      const { state, output } = await withInputRowIndices(keptIndices, () => definition.fit({ ...rows, options }));
      // `output` lacks the rows of weight 0, for which `fitTransform` must return a row too.
      return { fitted: assemble({ spec, state, notes: job.notes }, options), output: keptIndices ? undefined : output };
    }

    return Object.freeze({
      kind: "transformer",
      spec,
      fit: async (X: In, y?: Labels, run?: Run) => (await learn(X, y, new Job(run))).fitted,
      async fitTransform(X: In, y?: Labels, run?: Run) {
        const { fitted, output } = await learn(X, y, new Job(run));
        return { fitted, X: output ? withMarkOf(X, await output()) : await fitted.transform(X, run) };
      },
    });
  };
  return restorable(factory, { name: definition.name, kind: "transformer", restore });
}

function withMarkOf<Out extends Input>(input: Input, output: Out): Out {
  if (isResampled(input)) markResampled(output);
  return output;
}

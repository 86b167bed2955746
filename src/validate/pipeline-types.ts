// Lets the compiler follow data through a pipeline's steps, and reject a step that cannot take what reaches it.
import type { Input } from "../data/input.ts";

type Takes<Step> = Step extends { readonly kind: "sampler"; readonly takes?: (X: infer In) => void }
  ? In
  : Step extends { readonly fit: (X: infer In, ...rest: never[]) => unknown }
    ? In
    : never;

type Gives<Step> = Step extends { readonly fitTransform: (...all: never[]) => Promise<{ X: infer Out }> } ? Out : never;

/** What a pipeline takes: all that its leading samplers and its first other step agree on. */
export type InputOf<Steps, Allowed = Input> = Steps extends readonly [infer First, ...infer Rest]
  ? First extends { readonly kind: "sampler" }
    ? InputOf<Rest, Extract<Allowed, Takes<First>>>
    : Extract<Takes<First>, Allowed> & Input
  : never;

/** The steps as they are if they fit together, and otherwise with a message in place of the first that does not. */
export type CheckedSteps<Steps, Options, Arriving = Input> = Steps extends readonly [infer First, ...infer Rest]
  ? [Extract<Arriving, Takes<First>> | Extract<Takes<First>, Arriving>] extends [never]
    ? readonly ["This step cannot take what the steps before it give", ...Rest]
    : First extends { readonly kind: "classifier" }
      ? readonly [First, Options?]
      : readonly [
          First,
          ...CheckedSteps<
            Rest,
            Options,
            First extends { readonly kind: "sampler" } ? Extract<Arriving, Takes<First>> : Gives<First>
          >,
        ]
  : Steps extends readonly []
    ? readonly ["The last step must be a classifier"]
    : readonly unknown[];

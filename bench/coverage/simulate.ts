import { sum } from "../../src/data/arrays.ts";
import { LABELLING_SCENARIOS } from "./labelling.ts";
import { LURE_SCENARIOS } from "./lure.ts";
import { REGRESSION_SCENARIOS } from "./regression.ts";
import { SHARE_SCENARIOS } from "./shares.ts";
import { diceFor, type Scenario, type Trial } from "./world.ts";

export const SCENARIOS = [...SHARE_SCENARIOS, ...LABELLING_SCENARIOS, ...REGRESSION_SCENARIOS, ...LURE_SCENARIOS];

export interface Outcome {
  readonly estimator: string;
  readonly refused: number;
  /** The rest are means over the trials that were not refused. */
  readonly coverage: number;
  readonly truth: number;
  readonly bias: number;
  readonly naiveBias: number;
  readonly width: number;
}

export async function simulate({ name, run }: Scenario, count: number): Promise<Outcome[]> {
  const all: Record<string, Trial | undefined>[] = [];
  for (let trial = 0; trial < count; trial++) all.push(await run(diceFor(name, trial)));
  return Object.keys(all[0]).map((estimator) => {
    const trials = all.flatMap((each) => each[estimator] ?? []);
    const mean = (figure: (trial: Trial) => number) => sum(trials.map(figure)) / trials.length;
    return {
      estimator,
      refused: count - trials.length,
      coverage: mean(({ low, truth, high }) => Number(low <= truth && truth <= high)),
      truth: mean(({ truth }) => truth),
      bias: mean(({ value, truth }) => value - truth),
      naiveBias: mean(({ naive, truth }) => naive - truth),
      width: mean(({ low, high }) => high - low),
    };
  });
}

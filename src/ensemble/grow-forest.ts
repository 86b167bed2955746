// Grows trees that do not depend on one another, on all threads.
import { sum } from "../data/arrays.ts";
import { Job } from "../step/job.ts";
import { shareWork } from "../threads/share-work.ts";
import type { Share, Task } from "../threads/task.ts";
import type { Tree } from "../trees/forest.ts";
import { type Gains, type GrowthRules, type TrainingRows, withGrower } from "../trees/grower.ts";
import { script } from "../wasm/generated/ensemble-thread.ts";
import { type Draw, drawRows } from "./draws.ts";

interface Nursery {
  readonly training: TrainingRows;
  readonly rules: GrowthRules;
  readonly weights: Float64Array;
  readonly draw: Draw;
  readonly seed: number;
  readonly fold: string | undefined;
}

interface Grown {
  readonly place: number;
  readonly tree: Tree;
  readonly gains: Gains;
}

const ROWS_PER_MILLISECOND = 2000;

export const growing: Task<Nursery, undefined, Grown> = { name: "grow", script, work: growShare };

/** `gains` holds each column's, summed in the order of the trees. */
export async function growForest(
  setting: Nursery,
  total: number,
  job: Job,
): Promise<{ trees: Tree[]; gains: Float64Array }> {
  const { rows, cols } = setting.training.matrix;
  const drawn = sum(setting.draw.pools.map(({ count }) => count)) || rows;
  const milliseconds = (total * (drawn + rows / 50)) / ROWS_PER_MILLISECOND;
  const grown: Grown[] = [];
  const receive = (each: Grown) => void (grown[each.place] = each);
  await shareWork(growing, { setting, total, milliseconds, stage: "growing trees", receive }, job);
  const gains = new Float64Array(cols);
  for (const { columns, amounts } of grown.map((each) => each.gains))
    for (let place = 0; place < columns.length; place++) gains[columns[place]] += amounts[place];
  return { trees: grown.map(({ tree }) => tree), gains };
}

function growShare(
  { training, rules, weights, draw, seed, fold }: Nursery,
  share: Share<undefined, Grown>,
  job: Job,
): Promise<void> {
  const inFold = new Job({ fold });
  return withGrower(training, rules, job, async (grower) => {
    for await (const { start, end } of share.portions) {
      for (let place = start; place < end; place++) {
        const weigh = (drawn: Float64Array) => drawRows(drawn, draw, weights, inFold.random(seed, "rows", place));
        const tree = await grower.growClasses(weigh, inFold.random(seed, "columns", place));
        share.give({ place, tree, gains: grower.takeGains() });
        share.advance(1);
        await job.pause();
      }
    }
  });
}

// Works out how the model that `train` returns will err on new rows.
import { itemsWhere, listOf, pick } from "../data/arrays.ts";
import type { Label } from "../data/labels.ts";
import { takeRows } from "../data/take.ts";
import { saidBy } from "../estimate/known.ts";
import { measureRates, MOST_CLASSES, type Rates } from "../estimate/rates.ts";
import { type Fold, testedIn } from "../split/splits.ts";
import type { Classifier } from "../step/classifier.ts";
import type { Job } from "../step/job.ts";
import type { OutOfFold } from "../validate/out-of-fold.ts";
import { inOrder, runFolds } from "../validate/run-folds.ts";
import { routesOf } from "../validate/shared-stages.ts";
import type { Arena } from "./arena.ts";
import { mix, type Mixture } from "./blend.ts";
import type { Queue } from "./queue.ts";
import { withSharedFits } from "./share-folds.ts";

/** Of a class, so that samplers still find a neighbour. */
const FEWEST_ROWS = 2;

/**
 * A model fitted to all rows is bolder than those of the folds, whose rates alone would overstate a rare share. So the
 * members are fitted once more to folds that are smaller by the same factor again, which shows the trend to continue.
 * `said` is what each member said out of fold.
 */
export async function ratesOfBlend<L extends Label>(
  members: readonly Classifier[],
  said: readonly OutOfFold<L>[],
  mixture: Mixture,
  arena: Arena<L>,
  queue: Queue | undefined,
  job: Job,
): Promise<Rates> {
  const { classes, codes } = arena.labels;
  if (classes.length > MOST_CLASSES) return { lacking: "classes" };
  const [folds] = arena.repeats;
  const count = { stage: "measuring errors", done: 0, total: members.length * folds.length };
  const smaller = folds.map((fold, place) => shrunk(fold, place / folds.length, arena));
  const lesser = await withSharedFits(queue, members, { ...arena, repeats: [smaller] }, job, async (fit) =>
    inOrder(await runFolds(routesOf(members), arena, smaller, job, count, { fit })),
  );
  const rows = testedIn(folds);
  const [ofFolds, ofSmaller] = [said, lesser].map((each) =>
    saidBy(
      { ...mixture, classes },
      mix(
        each.map(({ said: { scores } }) => takeRows(scores, rows)),
        mixture.parts,
      ),
    ),
  );
  return measureRates(ofFolds, pick(codes, rows), ofSmaller);
}

/** Keeps of each class's training rows the share that the fold has of all rows. `phase` varies which. */
function shrunk({ train, test }: Fold, phase: number, { labels: { classes, codes } }: Arena): Fold {
  const share = train.length / codes.length;
  const seen = listOf(classes.length, () => 0);
  const isKept = (row: number) => {
    const place = seen[codes[row]]++;
    return place < FEWEST_ROWS || Math.floor((place + 1) * share + phase) > Math.floor(place * share + phase);
  };
  return { train: itemsWhere(train, isKept), test };
}

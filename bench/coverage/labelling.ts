// Active learning, then a model of all its answers, then the share by default. The model has seen the audit rows.
import { activeLearner, logisticRegression } from "rarefit";
import { estimate, loadModel, saveModel } from "rarefit/workflow";
import { trialsOf } from "./shares.ts";
import { type Dice, drawLabels, rowsOf, type Scenario } from "./world.ts";

const [POOL, BATCHES] = [3000, 4];

function labelling(name: string, answers: number, auditShare: number, isSparse: boolean): Scenario {
  async function run(dice: Dice): ReturnType<Scenario["run"]> {
    const pool = rowsOf(drawLabels(POOL, [0.028], dice), 2.5, dice);
    const seed = Math.floor(1e9 * dice.uniform());
    const learner = await activeLearner(pool.X, { classes: [0, 1], positive: 1, auditShare, seed });
    learner.teach(pool.y.indexOf(1), 1);
    for (let batch = 0; batch < BATCHES; batch++)
      for (const { row } of await learner.query(answers / BATCHES)) learner.teach(row, pool.y[row]);
    const { X, y } = learner.labelled();
    const model = await loadModel(await saveModel(await logisticRegression().fit(X, y), { trainedOn: X }));
    const options = { sample: learner.auditSample(), answers: learner.answers };
    return trialsOf(pool, { "audit sample": () => estimate(model, pool.X, options) });
  }
  return { name, isSparse, run };
}

export const LABELLING_SCENARIOS: readonly Scenario[] = [
  labelling("labelling, 600 audit rows", 800, 0.75, false),
  labelling("labelling, 20 audit rows", 200, 0.1, true),
];

// The share of class 1 among unlabelled rows. Every trial draws new rows, and fits a new model.
import * as rarefit from "rarefit";
import { train } from "rarefit/workflow";
import {
  type Dice,
  drawLabels,
  exactLabels,
  type Rows,
  rowsOf,
  type Scenario,
  shareOfOnes,
  type Trial,
  unlessRefused,
} from "./world.ts";

const POOL = 5000;

type Estimator = () => Promise<rarefit.Shares>;

export async function trialsOf(pool: Rows, estimators: Record<string, Estimator>): ReturnType<Scenario["run"]> {
  const trials: Record<string, Trial | undefined> = {};
  for (const [name, estimator] of Object.entries(estimators)) {
    const found = (await unlessRefused(estimator))?.shares[1];
    trials[name] = found && { ...found, value: found.share, truth: shareOfOnes(pool.y) };
  }
  return trials;
}

interface Setting {
  /** Among labelled rows and, unless `shifted` is given, in the pool. */
  readonly shares: readonly number[];
  readonly shifted?: readonly number[];
  readonly gap?: number;
  readonly classifier?: rarefit.Classifier<rarefit.Dense>;
  /** Exactly so many rare rows among 300 held-out ones. */
  readonly heldOutRare?: number;
  readonly sampleRows?: number;
}

function fitted(name: string, setting: Setting, isSparse = false): Scenario {
  const {
    shares,
    shifted = shares,
    gap = 2.5,
    classifier = rarefit.logisticRegression(),
    heldOutRare,
    sampleRows = 1000,
  } = setting;
  async function run(dice: Dice): ReturnType<Scenario["run"]> {
    const draw = (rows: number, from: readonly number[]) => rowsOf(drawLabels(rows, from, dice), gap, dice);
    const [training, pool, sample] = [draw(1000, shares), draw(POOL, shifted), draw(sampleRows, shifted)];
    const heldOut = heldOutRare ? rowsOf(exactLabels(300 - heldOutRare, heldOutRare), gap, dice) : draw(1000, shares);
    const model = await classifier.fit(training.X, training.y);
    const by = (method: rarefit.ShareMethod, options: object) => () =>
      rarefit.estimateShares(model, pool.X, { method, ...options });
    return trialsOf(pool, {
      ACC: by("acc", { heldOut }),
      PACC: by("pacc", { heldOut }),
      EM: by("em", { heldOut }),
      PPI: by("ppi", { sample }),
    });
  }
  return { name, isSparse, run };
}

/** The rates come from the folds of `train`, and the model is fitted to all rows. */
async function trained(dice: Dice): ReturnType<Scenario["run"]> {
  const draw = (rows: number, share: number) => rowsOf(drawLabels(rows, [share], dice), 2.5, dice);
  const [{ X, y }, alike, shifted] = [draw(1000, 0.028), draw(POOL, 0.028), draw(POOL, 0.1)];
  const { model } = await train(X, y, { models: ["logistic-regression"], remedies: ["class-weight"] });
  const among = (pool: Rows, ending: string) => {
    const by = (method: rarefit.ShareMethod) => () => rarefit.estimateShares(model, pool.X, { method });
    return trialsOf(pool, { [`ACC${ending}`]: by("acc"), [`PACC${ending}`]: by("pacc"), [`EM${ending}`]: by("em") });
  };
  return { ...(await among(alike, "")), ...(await among(shifted, ", shifted")) };
}

const rebalanced = rarefit.pipeline(rarefit.smote(), rarefit.logisticRegression(), { calibrate: false });

export const SHARE_SCENARIOS: readonly Scenario[] = [
  fitted("rare, 2.8%", { shares: [0.028] }),
  fitted("2.8%, SMOTE, uncalibrated", { shares: [0.028], classifier: rebalanced }),
  fitted("shifted, 10% to 30%", { shares: [0.1], shifted: [0.3], gap: 1.5 }),
  fitted("three classes, 5% to 10%", { shares: [0.05, 0.3], shifted: [0.1, 0.15], gap: 2, classifier: rebalanced }),
  { name: "train, 2.8%", run: trained },
  fitted("1 rare row", { shares: [0.028], heldOutRare: 1, sampleRows: 36 }, true),
  fitted("2 rare rows", { shares: [0.028], heldOutRare: 2, sampleRows: 72 }, true),
  fitted("5 rare rows", { shares: [0.028], heldOutRare: 5, sampleRows: 180 }, true),
  fitted("no better than chance", { shares: [0.1], shifted: [0.3], gap: 0 }, true),
];

// Cross-validates average precision beside the peers', at equal settings. `npm run ranking -- forest` runs what matches.
import * as rarefit from "rarefit";
import { sum } from "../src/data/arrays.ts";
import { subsetsOf } from "../src/split/subset.ts";
import { DATA_FOLDER, hasData, type Labelled, TABLES, tfidfOf } from "./data.ts";
import { startPeer } from "./peer.ts";

if (!hasData) throw new Error(`There is no ${DATA_FOLDER}. Set RAREFIT_DATA.`);

const friedman = () => rarefit.gradientBoosting({ method: "gradient", maxDepth: 3, lambda: 0 });
const PAIRINGS: readonly (readonly [name: string, peer: string, make: () => rarefit.Classifier<rarefit.Matrix>])[] = [
  ["gradientBoosting", "xgboost", rarefit.gradientBoosting],
  ["Friedman's", "friedman", friedman],
  ["decisionTree", "tree", rarefit.decisionTree],
  ["randomForest", "forest", rarefit.randomForest],
  ["balancedRandomForest", "balanced forest", rarefit.balancedRandomForest],
  ["adaBoost", "adaboost", rarefit.adaBoost],
  ["rusBoost", "rusboost", rarefit.rusBoost],
  ["balancedBagging", "balanced bagging", rarefit.balancedBagging],
  ["easyEnsemble", "easy ensemble", rarefit.easyEnsemble],
];

const againstRest = ({ X, y }: Labelled<rarefit.Matrix>, code: number) => ({
  X,
  y: y.map((each) => Number(each === code)),
});
const SETS: Record<string, () => Labelled<rarefit.Matrix> | Promise<Labelled<rarefit.Matrix>>> = {
  ...TABLES,
  satimage: () => againstRest(TABLES.satimage(), 3),
  Jigsaw: () => tfidfOf("Jigsaw"),
};
/** Small sets are divided several times, since chance alone moves their average precision by more than 0.01. */
const foldsFor = ({ X, y }: Labelled<rarefit.Matrix>) =>
  (X.rows < 1000 ? [0, 1, 2, 3] : [0]).flatMap(
    (seed) => rarefit.stratifiedKFold(X, y, { seed, folds: X.rows > 20_000 ? 3 : 5 }).indices,
  );

const wanted = new RegExp(process.argv.slice(2).join("|"), "i");
const peer = await startPeer("classic");
console.log(`| data | ${PAIRINGS.map(([name]) => name).join(" | ")} |\n| --- |${" ---: |".repeat(PAIRINGS.length)}`);
for (const [set, load] of Object.entries(SETS)) {
  const { X, y } = await load();
  const folds = foldsFor({ X, y });
  const subset = subsetsOf({ X, y });
  const cells: string[] = [];
  for (const [name, peerName, make] of PAIRINGS) {
    if (!wanted.test(`${set}: ${name}`)) {
      cells.push("");
      continue;
    }
    let total = 0;
    for (const [train, test] of folds.map((fold) => [subset(fold.train), subset(fold.test)])) {
      const model = await make().fit(train.X as rarefit.Matrix, train.y, { scoresOnly: true });
      total += rarefit.averagePrecision(test.y, await model.predictScores(test.X as rarefit.Matrix), {
        classes: model.classes,
      });
    }
    const { summary } = await peer.time("average_precisions", { name: peerName, settings: {}, X, y, folds }, 0);
    const lead = (total - sum(summary)) / folds.length;
    cells.push(`${(total / folds.length).toFixed(3)} (${lead < 0 ? "" : "+"}${lead.toFixed(3)})`);
  }
  if (cells.some(Boolean)) console.log(`| ${set} | ${cells.join(" | ")} |`);
}
peer.stop();

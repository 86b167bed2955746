import { adaBoost, balancedRandomForest, gradientBoosting, randomForest, rusBoost } from "rarefit";
import type { Group } from "../job.ts";
import { classifierGroup } from "./classifiers.ts";

// scikit-learn takes minutes for 100 trees on 100,000 rows.
const fewerIfLarge = (isLarge: boolean) => ({ nEstimators: isLarge ? 20 : 100 });

export const treeGroups: readonly Group[] = [
  classifierGroup("gradientBoosting", 1, { peer: "xgboost", make: gradientBoosting }),
  classifierGroup("randomForest", 3, { peer: "forest", make: randomForest, settings: fewerIfLarge }),
  classifierGroup("balancedRandomForest", 3, {
    peer: "balanced forest",
    make: balancedRandomForest,
    settings: fewerIfLarge,
  }),
  classifierGroup("adaBoost", 3, { peer: "adaboost", make: adaBoost }),
  classifierGroup("rusBoost", 3, { peer: "rusboost", make: rusBoost }),
];

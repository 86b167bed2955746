import { bagging, balancedBagging, easyEnsemble } from "rarefit";
import type { Group } from "../job.ts";
import { classifierGroup } from "./classifiers.ts";

export const baggingGroups: readonly Group[] = [
  classifierGroup("bagging", 3, {
    peer: "bagging",
    make: (settings) => bagging(settings),
    // Each of scikit-learn's trees takes up to two minutes on 100,000 rows.
    settings: (isLarge) => ({ nEstimators: isLarge ? 2 : 10 }),
  }),
  classifierGroup("balancedBagging", 3, { peer: "balanced bagging", make: (settings) => balancedBagging(settings) }),
  classifierGroup("easyEnsemble", 3, { peer: "easy ensemble", make: (settings) => easyEnsemble(settings) }),
];

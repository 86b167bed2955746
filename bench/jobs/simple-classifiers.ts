import { kNeighborsClassifier, linearSvm, naiveBayes } from "rarefit";
import type { Group } from "../job.ts";
import { classifierGroup } from "./classifiers.ts";

const isSparse = (task: string) => /sparse|Jigsaw/.test(task);

export const simpleClassifierGroups: readonly Group[] = [
  classifierGroup("naiveBayes, Gaussian", 2, { peer: "gaussian", make: naiveBayes, takes: (task) => !isSparse(task) }),
  classifierGroup("naiveBayes, multinomial", 2, { peer: "multinomial", make: naiveBayes, takes: isSparse }),
  classifierGroup("naiveBayes, complement", 2, {
    peer: "complement",
    make: () => naiveBayes({ kind: "complement" }),
    takes: isSparse,
  }),
  classifierGroup("linearSvm", 1, { peer: "svm", make: linearSvm }),
  // The search has its own group, at larger sizes.
  classifierGroup("kNeighborsClassifier", 1, {
    peer: "neighbors",
    make: kNeighborsClassifier,
    takes: (task) => !task.startsWith("100,000"),
  }),
];

import type { Group } from "../job.ts";
import { activeGroup } from "./active.ts";
import { augmenters } from "./augmenters.ts";
import { baggingGroups } from "./bagging.ts";
import { compareGroup } from "./compare.ts";
import { files, largeFiles } from "./files.ts";
import { formatGroups } from "./formats.ts";
import { gridSearchGroup } from "./grid-search.ts";
import { logistic } from "./logistic.ts";
import { lstmGroups } from "./lstm.ts";
import { metrics } from "./metrics.ts";
import { neighbors } from "./neighbors.ts";
import { samplerGroups } from "./samplers.ts";
import { simpleClassifierGroups } from "./simple-classifiers.ts";
import { smoteGroups } from "./smote.ts";
import { synonymGroups } from "./synonyms.ts";
import { tfidfGroup } from "./tfidf.ts";
import { treeGroups } from "./trees.ts";
import { vectorGroups } from "./vectors.ts";

export const GROUPS: readonly Group[] = [
  ...neighbors,
  ...smoteGroups,
  ...samplerGroups,
  tfidfGroup,
  augmenters,
  ...vectorGroups,
  ...synonymGroups,
  ...metrics,
  logistic,
  ...simpleClassifierGroups,
  ...treeGroups,
  ...baggingGroups,
  gridSearchGroup,
  activeGroup,
  ...lstmGroups,
  files,
  largeFiles,
  ...formatGroups,
  compareGroup,
];

// Grows one decision tree at a time on binned rows. Forests and boosters differ only in the sums that rows carry.
export { binColumn, useBinning } from "./bins";
export { addOutcomes, logisticSums, sigmoid, softmax, weighClasses } from "./row-sums";
export { growSome, startTree, treeBytes } from "./grow";
export { useColumns, useDense, useRules, useSparse, useSums, useWorkspace } from "./state";

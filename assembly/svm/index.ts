// A support vector machine with a Gaussian kernel, trained by sequential minimal optimisation.
export { optimize, useProblem } from "./optimize";
export { BATCH, GROUP, subtractSimilarities, useRareColumns, useRows } from "./similarity";

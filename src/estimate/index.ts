export type { SarganTest } from "./least-squares.ts";
export { type Draw, type LureOptions, type LureScores, lureScores, lureWeights } from "./lure.ts";
export type { ShareMethod } from "./methods.ts";
export type { RegressionData } from "./regression-input.ts";
export { type Coefficient, type CorrectedRegression, correctedRegression } from "./regression.ts";
export type { GroupShares, Share, Shares } from "./result.ts";
export { estimateShares, type LabelledRows, type SharesOptions } from "./shares.ts";

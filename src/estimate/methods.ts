// The methods' names and words. The command line's help reads this file, so it imports nothing.
export const SHARE_METHODS = ["pacc", "acc", "em", "ppi", "sample"] as const;
export type ShareMethod = (typeof SHARE_METHODS)[number];

export const METHOD_TITLES: Readonly<Record<ShareMethod, string>> = {
  pacc: "probabilistic adjusted count",
  acc: "adjusted count",
  em: "expectation maximisation",
  ppi: "prediction-powered inference",
  sample: "the labelled sample alone",
};

export const needsSample = (method: ShareMethod): boolean => method === "ppi" || method === "sample";

export function assumptionOf(method: ShareMethod, isGrouped: boolean): string {
  return needsSample(method)
    ? "The labelled rows are a uniform random sample of these rows, or of their source. The model may be wrong in any way."
    : `The rows of each class look like that class's labelled rows${isGrouped ? ", in every group" : ""}. Only the shares may have changed.`;
}

// On their own, so that the command's help can list them without loading a learner.
export const QUERY_STRATEGIES = [
  "auto",
  "least-confidence",
  "margin",
  "entropy",
  "vote-entropy",
  "kl-divergence",
  "expected-change",
  "likely-rare",
  "random",
] as const;

export type QueryStrategy = (typeof QUERY_STRATEGIES)[number];

/** The rule-based augmenters that take a `rate`. */
export const RULES = [
  "sentenceShuffle",
  "randomSwap",
  "randomDeletion",
  "randomInsertion",
  "aeda",
  "keyboardSlips",
  "ocrSlips",
  "tfidfReplacement",
] as const;

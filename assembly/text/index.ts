// From UTF-8 to weighted term counts, with no string made for any token.
export {
  CHARACTERS,
  CHARACTERS_IN_WORDS,
  countTexts,
  needsMoreTerms,
  SEQUENCE,
  TOKENS,
  useAnalyzer,
  WORDS,
} from "./count";
export { mergeTerms } from "./merge";
export { gatherTerms, indexTerms, moveSlots, sortTerms, termCount, useTerms } from "./terms";
export { useUnits } from "./units";
export { useWeights, weighRows } from "./weigh";

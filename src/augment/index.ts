export { augment, type AugmentOptions } from "./augment.ts";
export { type Augmenter, type Corpus, defineAugmenter, type VaryOptions } from "./augmenter.ts";
export { inSequence, oneOf, type OneOfOptions, sometimes, type SometimesOptions } from "./compose.ts";
export type { EditOptions } from "./edits.ts";
export { keyboardSlips, type KeyboardSlipsOptions } from "./keyboard-slips.ts";
export { ocrSlips } from "./ocr-slips.ts";
export type { ProtectOptions } from "./protect.ts";
export {
  dictionarySynonyms,
  type DictionarySynonymsOptions,
  type Synonyms,
} from "./synonyms/dictionary-synonyms.ts";
export { vectorSynonyms, type VectorSynonymsOptions } from "./synonyms/vector-synonyms.ts";
export { aeda, randomDeletion, randomInsertion, randomSwap } from "./random-edits.ts";
export { sentenceShuffle } from "./sentence-shuffle.ts";
export { tfidfReplacement } from "./tfidf-replacement.ts";
export { wordShuffle } from "./word-shuffle.ts";

export { maskedInsertion, type MaskedOptions, maskedReplacement } from "./masked.ts";
export type { Dtype, ModelOptions } from "./options.ts";
export { sentenceEmbeddings, type SentenceEmbeddingsOptions } from "./sentence-embeddings.ts";
export { zeroShot, zeroShotModel, type ZeroShotState } from "./zero-shot.ts";
export { zeroShotFeatures, type ZeroShotFeaturesOptions, type ZeroShotFeaturesState } from "./zero-shot-features.ts";
export type { ZeroShotOptions } from "./zero-shot-options.ts";

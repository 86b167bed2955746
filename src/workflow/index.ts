export { compare, type CompareOptions, type Comparison, type ComparisonResult } from "./compare.ts";
export { augmenterNamed } from "./augmenters.ts";
export { AUGMENTER_NAMES, METHOD_NAMES, MODEL_NAMES, REMEDY_NAMES } from "./names.ts";
export { samplerNamed } from "./steps.ts";
export { type LoadedModel, loadModel, type LoadModelOptions } from "./model-file/load.ts";
export { saveModel, type SaveModelOptions } from "./model-file/save.ts";
export type { TrainingRecord } from "./model-file/training.ts";

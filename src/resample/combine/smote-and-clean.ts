import type { MatrixInput, TableInput } from "../../data/input.ts";
import * as option from "../../step/option.ts";
import type { Sampler } from "../../step/sampler.ts";
import { specify } from "../../step/spec.ts";
import { SMOTE_OPTIONS, type SmoteOptions } from "../over/interpolate.ts";
import { smote } from "../over/smote.ts";
import { EDITING_OPTIONS, editedNearestNeighbors, type EditingOptions } from "../under/edited-nearest-neighbors.ts";
import { tomekLinks } from "../under/tomek-links.ts";
import { chainAs } from "./chain.ts";

export interface SmoteEnnOptions extends SmoteOptions, Pick<EditingOptions, "kindSel"> {
  /** How many neighbours judge a row in editing. Default 3. */
  readonly editingK: number;
}

const ENN_OPTIONS = { ...SMOTE_OPTIONS, editingK: option.integer(3), kindSel: EDITING_OPTIONS.kindSel };

/**
 * SMOTE, then edited nearest neighbours on all classes (Batista, Prati and Monard 2004). `strategy` is SMOTE's.
 *
 * @example await smoteEnn().resample(X, y, { signal, onProgress });
 */
export function smoteEnn(given?: Partial<SmoteEnnOptions>): Sampler<MatrixInput | TableInput> {
  const { spec, options } = specify<SmoteEnnOptions>({ name: "smoteEnn", options: ENN_OPTIONS }, given);
  const { editingK, kindSel, ...growing } = options;
  const editing = editedNearestNeighbors({ strategy: "all", k: editingK, kindSel, metric: options.metric });
  return chainAs(spec, [smote(growing), editing]);
}

/**
 * SMOTE, then both ends of each Tomek link removed (Batista, Bazzan and Monard 2003). `strategy` is SMOTE's.
 *
 * @example await smoteTomek().resample(X, y);
 */
export function smoteTomek(given?: Partial<SmoteOptions>): Sampler<MatrixInput | TableInput> {
  const { spec, options } = specify({ name: "smoteTomek", options: SMOTE_OPTIONS }, given);
  return chainAs(spec, [smote(options), tomekLinks({ strategy: "all", metric: options.metric })]);
}

import type { MatrixInput, TableInput } from "../data/input.ts";
import { betweenRows, interpolateEvenly, SMOTE_OPTIONS, type SmoteOptions } from "../resample/over/interpolate.ts";
import { randomCopies } from "../resample/over/random-over-sampler.ts";
import { checkMeasurable } from "../resample/points.ts";
import { growLabels } from "./grow.ts";
import { defineMultiLabelSampler } from "./sampler.ts";
import { type MultiLabelOptions, multiLabelOptions } from "./targets.ts";

export interface MlSmoteOptions extends MultiLabelOptions, Pick<SmoteOptions, "k" | "metric"> {}

/**
 * Adds copies of rows that have a rare label, after ML-ROS (Charte, Rivera, del Jesus and Herrera 2015). It takes any
 * data, texts included.
 *
 * @example const { X: moreTexts, y: moreY } = await multiLabelOverSampler({ strategy: 0.1 }).resample(texts, Y);
 */
export const multiLabelOverSampler = defineMultiLabelSampler<MultiLabelOptions>({
  name: "multiLabelOverSampler",
  direction: "over",
  options: multiLabelOptions("over"),
  plan: (call) => growLabels(call, randomCopies),
});

/**
 * Adds rows between a row with a rare label and one of its `k` nearest with that label: MLSMOTE (Charte, Rivera, del
 * Jesus and Herrera 2015). A new row gets the labels that more than half of its source and those neighbours have.
 *
 * @example const { X: grown, y: grownY, origin } = await mlSmote({ k: 5 }).resample(X, Y);
 */
export const mlSmote = defineMultiLabelSampler<MlSmoteOptions, MatrixInput | TableInput>({
  name: "mlSmote",
  direction: "over",
  options: { ...multiLabelOptions("over"), k: SMOTE_OPTIONS.k, metric: SMOTE_OPTIONS.metric },
  plan(call) {
    checkMeasurable(call);
    const asSmote = { ...call, options: { ...call.options, strategy: "auto" as const } };
    return growLabels(
      call,
      betweenRows(asSmote, (change) => interpolateEvenly(asSmote, change)),
    );
  },
});

import { allocate, range } from "../../data/arrays.ts";
import type { MatrixInput, TableInput } from "../../data/input.ts";
import { NORMAL_LEVELS, normalLevels } from "../../data/normal.ts";
import { randomBelow, scramble } from "../../data/random.ts";
import * as option from "../../step/option.ts";
import type { Copies, Plan, Variations } from "../../step/rows/plan.ts";
import { defineSampler, type SamplerCall } from "../../step/sampler.ts";
import { portableMath } from "../../wasm/math.ts";
import { type ClassChange, growClasses } from "../by-class.ts";
import { checkMeasurable } from "../points.ts";
import { type SamplingOptions, samplingOptions } from "../strategy.ts";
import { classNumbers } from "./class-numbers.ts";

export interface BootstrapOptions extends SamplingOptions {
  /** How much Gaussian noise to add to copies: 0 for none, 1 for the width that suits a normal class. */
  readonly shrinkage: number;
}

/**
 * Adds copies of rare rows, drawn with replacement. It takes any data, texts and NaN included.
 *
 * @example
 * const { X: moreTexts, y: labels } = await randomOverSampler({ strategy: 0.5 }).resample(texts, y);
 */
export const randomOverSampler = defineSampler<BootstrapOptions>({
  name: "randomOverSampler",
  options: { ...samplingOptions("over"), shrinkage: option.nonNegative(0) },
  plan: bootstrap,
});

/**
 * Adds copies of rare rows with Gaussian noise on their numbers: ROSE (Menardi and Torelli 2014). It fills sparse rows.
 *
 * @example await smoothedBootstrap({ shrinkage: 0.5 }).resample(X, y);
 */
export const smoothedBootstrap = defineSampler<BootstrapOptions, MatrixInput | TableInput>({
  name: "smoothedBootstrap",
  options: { ...samplingOptions("over"), shrinkage: option.nonNegative(1) },
  plan: bootstrap,
});

function bootstrap(call: SamplerCall<BootstrapOptions>): Promise<Plan> {
  if (call.options.shrinkage === 0) return growClasses(call, randomCopies);
  checkMeasurable(call);
  return growClasses(call, (change) => noisyCopies(call, change));
}

export function randomCopies({ rows, count, random }: ClassChange): Copies {
  const draws = random("copies");
  const source = allocate(Int32Array, count);
  for (let place = 0; place < count; place++) source[place] = rows[randomBelow(draws, place, rows.length)];
  return { kind: "copies", source };
}

export function noisyCopies(call: SamplerCall<BootstrapOptions>, change: ClassChange): Variations {
  const { exp, log } = portableMath();
  const { columns, variances } = classNumbers(call, change);
  // Silverman's rule of thumb for the width of a kernel density estimate.
  const width = exp(log(4 / ((columns.length + 2) * change.rows.length)) / (columns.length + 4));
  const deviations = variances.map((variance) => call.options.shrinkage * width * Math.sqrt(variance));
  const random = change.random("noise");
  const columnKeys = range(columns.length).map(scramble);
  const levels = normalLevels();
  const vary = (cells: Float64Array, place: number) => {
    // Hashing a row's own number with each column is several times faster than a draw for every cell.
    const key = (random(place) * 0x4000_0000) | 0;
    for (let cell = 0; cell < cells.length; cell++)
      cells[cell] += deviations[cell] * levels[scramble(key ^ columnKeys[cell]) & (NORMAL_LEVELS - 1)];
  };
  return { kind: "variations", source: randomCopies(change).source, columns, vary };
}

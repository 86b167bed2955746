import { allocate } from "../../data/arrays.ts";
import type { MatrixInput, TableInput } from "../../data/input.ts";
import { defineSampler } from "../../step/sampler.ts";
import { drawEvenly, growClasses } from "../by-class.ts";
import { checkMeasurable } from "../points.ts";
import { type SamplingOptions, samplingOptions } from "../strategy.ts";
import { classNumbers } from "./class-numbers.ts";

/**
 * Adds evenly spaced rows on the way from each rare row to the mean of its class: the star topology of Gazzah and Essoukri
 * Ben Amara (2008). It suits a class that is one lump, and it fills sparse rows.
 *
 * @example await polynomFitSmote().resample(X, y);
 */
export const polynomFitSmote = defineSampler<SamplingOptions, MatrixInput | TableInput>({
  name: "polynomFitSmote",
  options: samplingOptions("over"),
  plan(call) {
    checkMeasurable(call);
    return growClasses(call, (change) => {
      const { columns, means } = classNumbers(call, change);
      const source = drawEvenly(change.rows, change.count, change.random("seeds"));
      const fractions = allocate(Float64Array, source.length);
      for (let start = 0, end = 0; start < source.length; start = end) {
        while (end < source.length && source[end] === source[start]) end++;
        for (let place = start; place < end; place++) fractions[place] = (place - start + 1) / (end - start + 1);
      }
      const vary = (cells: Float64Array, place: number) => {
        const fraction = fractions[place];
        for (let cell = 0; cell < cells.length; cell++) cells[cell] += fraction * (means[cell] - cells[cell]);
      };
      return { kind: "variations", source, columns, vary };
    });
  },
});

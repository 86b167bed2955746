import * as Plot from "@observablehq/plot";
import type { Comparison } from "../../workflow/comparison.ts";
import { calibrationBins } from "../calibration-bins.ts";
import type { Drawing } from "../elements.ts";
import { detailsOf, rareCases } from "../rare-cases.ts";
import { ACCENT, DASHED, MUTED, sharesPlot } from "./frame.ts";

/**
 * How often rows are of a rare class, against the probability that the first entrant gave that, as SVG. The axes are
 * square roots, which makes room for small probabilities.
 *
 * @example main.append(calibrationPlot(comparison, { document }));
 */
export function calibrationPlot(comparison: Comparison, { document }: Drawing): Element {
  const bins = calibrationBins(rareCases(comparison, detailsOf(comparison).entrants[0]));
  const top = [0.1, 0.4].find((end) => bins.every(({ predicted, high }) => Math.max(predicted, high) < end)) ?? 1;
  const at = { x: "predicted", y: "observed" };
  const corner = (text: string, frameAnchor: Plot.FrameAnchor, inward: number) =>
    Plot.text([text], { frameAnchor, dx: inward, dy: inward, fill: MUTED });
  return sharesPlot(
    document,
    "Calibration",
    ["Probability given to a rare class", "How often it was that class"],
    [
      Plot.link([top], { x1: 0, y1: 0, x2: top, y2: top, ...DASHED }),
      corner("probability too low", "top-left", 8),
      corner("probability too high", "bottom-right", -8),
      Plot.ruleX(bins, { x: "predicted", y1: "low", y2: "high", stroke: ACCENT, strokeOpacity: 0.6, strokeWidth: 1.5 }),
      Plot.line(bins, { ...at, stroke: ACCENT, strokeWidth: 1 }),
      Plot.dot(bins, { ...at, r: 4, fill: ACCENT }),
    ],
    { type: "sqrt", domain: [0, top], ticks: [0, 0.02, 0.1, 0.25, 0.5, 1].map((share) => share * top) },
  );
}

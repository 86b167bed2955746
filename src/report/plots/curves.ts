// Precision-recall and ROC curves, and the key that they share.
import * as Plot from "@observablehq/plot";
import type { Comparison, Entrant } from "../../workflow/comparison.ts";
import { type Drawing, maker } from "../elements.ts";
import { detailsOf, guessingPoints, type Point, rareCases, type Trace, traceOf } from "../rare-cases.ts";
import { entrantName } from "../words.ts";
import { DASHED, PAPER, plot, sharesPlot } from "./frame.ts";

export interface Curves {
  /** Empty if no rare row was tested. */
  readonly entrants: readonly (Entrant & Trace)[];
  readonly guessing: readonly Point[];
}

/** Shapes tell the entrants apart where colours do not. */
const SYMBOLS = ["circle", "square", "triangle", "diamond", "cross", "star"] as const;

/**
 * The thinned curves of the first six entrants, for the rare classes pooled.
 *
 * @example const curves = curvesOf(await compare(X, y, { details: true }));
 */
export function curvesOf(comparison: Comparison): Curves {
  const entrants = detailsOf(comparison)
    .entrants.slice(0, SYMBOLS.length)
    .flatMap((tested) => {
      const trace = traceOf(rareCases(comparison, tested));
      return trace ? [{ model: tested.model, remedy: tested.remedy, ...trace }] : [];
    });
  return { entrants, guessing: guessingPoints(comparison) };
}

/**
 * Precision against recall, with each entrant's operating point, as SVG.
 *
 * @example main.append(precisionRecallPlot(curvesOf(comparison), { document }));
 */
export function precisionRecallPlot(curves: Curves, { document }: Drawing): Element {
  return sharesPlot(
    document,
    "Precision-recall curves",
    ["Recall: rare rows found", "Precision: alarms that are right"],
    [
      // Precision does not run straight between two thresholds, and average precision is the area under these steps.
      curveMarks(curves, "recall", "precision", "step-before"),
    ],
  );
}

/**
 * Recall against the rate of false alarms, with each entrant's operating point, as SVG.
 *
 * @example main.append(rocPlot(curvesOf(comparison), { document }));
 */
export function rocPlot(curves: Curves, { document }: Drawing): Element {
  return sharesPlot(
    document,
    "ROC curves",
    ["Other rows that raise a false alarm", "Recall: rare rows found"],
    [curveMarks(curves, "falseAlarms", "recall", "linear")],
  );
}

/**
 * Names the curves of both plots. They often lie on one another, where labels would too.
 *
 * @example main.append(curveKey(curves, { document }), rocPlot(curves, { document }));
 */
export function curveKey(curves: Curves, { document }: Drawing): HTMLElement {
  const make = maker(document);
  const item = (name: string, look: string, ...marks: Plot.Markish[]) =>
    make("li", plot(document, look, { width: 30, height: 16, margin: 0, axis: null, marks }), name);
  return make(
    "ul.key",
    curves.entrants.map((curve, place) =>
      item(
        entrantName(curve),
        SYMBOLS[place],
        Plot.ruleY([0], lineStyle(place)),
        Plot.dot([0], { frameAnchor: "middle", ...pointStyle(place) }),
      ),
    ),
    item("guessing", "dashes", Plot.ruleY([0], DASHED)),
  );
}

const colourOf = (place: number) => `var(--series-${place})`;
const lineStyle = (place: number) => ({ stroke: colourOf(place), strokeWidth: place === 0 ? 2.25 : 1.25 });
const pointStyle = (place: number) => ({
  symbol: SYMBOLS[place],
  r: 5,
  fill: colourOf(place),
  stroke: PAPER,
  strokeWidth: 1,
});

/** The first entrant is drawn last, on top. */
function curveMarks(curves: Curves, x: keyof Point, y: keyof Point, curve: Plot.CurveName): Plot.Markish {
  return [
    Plot.line(curves.guessing, { x, y, curve, ...DASHED }),
    curves.entrants.map(({ points }, place) => Plot.line(points, { x, y, curve, ...lineStyle(place) })).toReversed(),
    curves.entrants.map(({ operating }, place) => Plot.dot([operating], { x, y, ...pointStyle(place) })).toReversed(),
  ];
}

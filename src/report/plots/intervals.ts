// Dots and whiskers, one row for each entrant.
import * as Plot from "@observablehq/plot";
import type { Comparison, ComparisonResult } from "../../workflow/comparison.ts";
import type { Interval } from "../../workflow/interval.ts";
import { METRIC_TITLES } from "../../workflow/names.ts";
import type { Drawing } from "../elements.ts";
import { clipped, decimal, isMajority, isSame, remedyName, signed } from "../words.ts";
import { ACCENT, DASHED, INK, MUTED, PAPER, plot } from "./frame.ts";

const [MOST_ROWS, ROW_HEIGHT, NAME_WIDTH, VALUE_WIDTH] = [12, 34, 156, 54];

/** The best, the winner and its model alone. "majority" would squeeze the rest together, unless it is a contender. */
export function plottedResults({ results, winner }: Comparison): ComparisonResult[] {
  const plain = winner && { ...winner, remedy: "none" };
  return results.filter((result, place) =>
    isMajority(result)
      ? !winner || place < results.length - 1
      : place < MOST_ROWS || isSame(result, winner) || isSame(result, plain),
  );
}

/**
 * The best entrants' scores with their intervals, as SVG.
 *
 * @example main.append(scorePlot(comparison, { document }));
 */
export function scorePlot(comparison: Comparison, { document }: Drawing): Element {
  const name = `The ${METRIC_TITLES[comparison.metric]} of each entrant`;
  return intervalPlot(document, name, comparison, ({ score }) => score, decimal);
}

/**
 * What each remedy gains over the same model without one, as SVG. A dot is hollow if its interval holds 0.
 *
 * @example main.append(gainPlot(comparison, { document }));
 */
export function gainPlot(comparison: Comparison, { document }: Drawing): Element {
  return intervalPlot(document, "The gain from each remedy", comparison, ({ gain }) => gain, signed, 0);
}

function intervalPlot(
  document: Document,
  name: string,
  comparison: Comparison,
  intervalOf: (result: ComparisonResult) => Interval | undefined,
  format: (value: number) => string,
  reference?: number,
): Element {
  const rows = plottedResults(comparison).map((result, y) => ({
    y,
    result,
    ...(intervalOf(result) ?? { mean: NaN, low: NaN, high: NaN }),
  }));
  type Row = (typeof rows)[number];
  const drawn = rows.filter(({ mean }) => Number.isFinite(mean));
  const ends = [reference ?? NaN, ...drawn.flatMap(({ mean, low, high }) => [mean, low, high])].filter(Number.isFinite);
  const [least, most] = ends.length > 0 ? [Math.min(...ends), Math.max(...ends)] : [0, 1];
  const padding = Math.max(0.04 * (most - least), 0.002);
  const [left, right] = [least - padding, most + padding];

  const colour = ({ result }: Row) => (isSame(result, comparison.winner) ? ACCENT : INK);
  const isClear = ({ low, high }: Row) => reference === undefined || low > reference || high < reference;
  const isBounded = ({ low, high }: Row) => Number.isFinite(high - low);
  const whisker = { y: "y", stroke: colour, strokeWidth: 1.5 };
  const names = { y: "y", frameAnchor: "left", dx: -NAME_WIDTH } as const;
  const values = { y: "y", frameAnchor: "right", dx: VALUE_WIDTH - 2, fontVariant: "tabular-nums" } as const;
  return plot(document, name, {
    height: ROW_HEIGHT * rows.length + 28,
    marginTop: 2,
    marginRight: VALUE_WIDTH,
    marginBottom: 26,
    marginLeft: NAME_WIDTH,
    x: {
      domain: [left, right],
      ticks: right - left < 0.05 ? 2 : 3,
      tickSize: 0,
      tickPadding: 8,
      grid: true,
      label: null,
    },
    y: { type: "band", domain: rows.map(({ y }) => y), axis: null },
    marks: [
      reference === undefined ? null : Plot.ruleX([reference], DASHED),
      Plot.ruleY(drawn.filter(isBounded), { ...whisker, x1: "low", x2: "high" }),
      Plot.ruleY(
        drawn.filter((row) => !isBounded(row)),
        { ...whisker, x1: left, x2: right, strokeDasharray: "1 4" },
      ),
      Plot.dot(drawn, { x: "mean", y: "y", r: 4, stroke: colour, fill: (row) => (isClear(row) ? colour(row) : PAPER) }),
      Plot.text(rows, { ...names, dy: -7, fill: colour, text: ({ result }) => clipped(result.model, 23) }),
      Plot.text(rows, {
        ...names,
        dy: 6,
        fill: MUTED,
        fontSize: 11,
        text: ({ result }) => clipped(remedyName(result), 25),
      }),
      Plot.text(rows, { ...values, fill: colour, text: ({ mean }) => format(mean) }),
    ],
  });
}

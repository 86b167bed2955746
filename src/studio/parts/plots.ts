import * as Plot from "@observablehq/plot";
import { maker } from "../../report/elements.ts";
import { ACCENT, PAPER, plot } from "../../report/plots/frame.ts";
import { sections } from "../../report/sections.ts";
import { headline, noteList } from "../../report/summary.ts";
import { duration } from "../../report/words.ts";
import type { Comparison } from "../../workflow/comparison.ts";
import type { Timing } from "../engine/benchmark.ts";

export { comparisonReport } from "../../report/page.ts";

export interface Loss {
  readonly epoch: number;
  readonly loss?: number;
  readonly heldOutLoss?: number;
}

const AXIS = { grid: true, tickSize: 0, tickPadding: 8, labelArrow: false };
const MARGINS = { marginTop: 32, marginRight: 24, marginBottom: 44, marginLeft: 56 };

export function reportBody(comparison: Comparison, title: string): Node {
  const make = maker(document);
  const top = headline(make, comparison, title);
  top.querySelector("h1")!.ariaLevel = "2";
  return make("article.report", top, noteList(make, comparison.notes), sections(comparison, { document }));
}

export function lossPlot(losses: readonly Loss[], epochs: number, width: number): Element {
  const [own, heldOut] = (["loss", "heldOutLoss"] as const).map((name) => losses.filter((at) => name in at));
  return plot(document, "Loss by epoch", {
    ...MARGINS,
    width,
    height: 260,
    x: { ...AXIS, label: "Epoch", labelAnchor: "center", domain: [0, epochs], ticks: Math.min(epochs, 5) },
    y: { ...AXIS, label: "Loss", zero: true, nice: true, ticks: 5 },
    marks: [
      // A batch's loss leaps whenever it holds a rare row.
      Plot.line(
        own,
        Plot.binX({ y: "mean" }, {
          x: { value: "epoch", interval: 0.125 },
          y: "loss",
          stroke: ACCENT,
          strokeWidth: 2,
        } as Plot.LineOptions),
      ),
      Plot.line(heldOut, { x: "epoch", y: "heldOutLoss", stroke: "var(--series-1)", strokeWidth: 2, marker: "circle" }),
    ],
  });
}

export function timingPlot(timings: readonly Timing[], sizes: readonly number[], width: number): Element {
  const series = [...new Set(timings.map(({ cols }) => cols))];
  const colour = ({ cols }: Timing) => `var(--series-${series.indexOf(cols)})`;
  const at = { x: "rows", y: "seconds", z: "cols" };
  const tickFormat = (seconds: number) => (seconds < 0.001 ? `${1000 * seconds} ms` : duration(seconds));
  return plot(document, "SMOTE's time against the number of rows", {
    ...MARGINS,
    width,
    height: 360,
    x: {
      ...AXIS,
      type: "log",
      label: "Rows",
      labelAnchor: "center",
      domain: [sizes[0], sizes.at(-1)],
      ticks: sizes,
      tickFormat: "~s",
    },
    y: {
      ...AXIS,
      type: "log",
      label: "Time",
      domain: [1e-4, 10],
      ticks: [1e-4, 1e-3, 0.01, 0.1, 1, 10],
      tickFormat,
      clamp: true,
    },
    marks: [
      Plot.line(timings, { ...at, stroke: colour, strokeWidth: 2 }),
      Plot.dot(timings, { ...at, fill: colour, stroke: PAPER, r: 4.5 }),
    ],
  });
}

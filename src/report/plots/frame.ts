import * as Plot from "@observablehq/plot";

/** Narrow enough that the text stays legible on a phone. Wider screens show two plots side by side. */
const WIDTH = 400;

export const [INK, MUTED, ACCENT, PAPER] = ["currentColor", "var(--muted)", "var(--series-0)", "var(--paper)"];

export function plot(document: Document, ariaLabel: string, options: Plot.PlotOptions): Element {
  const svg = Plot.plot({ document, ariaLabel, width: WIDTH, className: "plot", ...options });
  svg.setAttribute("font-size", "12");
  svg.setAttribute("role", "img");
  return svg;
}

/** A square with a share on each axis. */
export function sharesPlot(
  document: Document,
  name: string,
  [x, y]: readonly [string, string],
  marks: Plot.Markish[],
  scale: Plot.ScaleOptions = { domain: [0, 1], ticks: [0, 0.25, 0.5, 0.75, 1] },
): Element {
  const axis = {
    ...scale,
    grid: true,
    tickSize: 0,
    tickPadding: 8,
    labelArrow: false,
    tickFormat: (share: number) => `${Number((100 * share).toPrecision(3))}%`,
  };
  return plot(document, name, {
    height: 370,
    marginTop: 32,
    marginRight: 20,
    marginBottom: 44,
    marginLeft: 48,
    x: { ...axis, label: x, labelAnchor: "center" },
    y: { ...axis, label: y },
    marks,
  });
}

/** Of a line that a model is judged against. */
export const DASHED = { stroke: MUTED, strokeWidth: 1, strokeDasharray: "4 4" };

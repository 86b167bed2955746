// Draws every ratio in the tables of docs/performance.md, so that chart and tables cannot disagree.
import { readFileSync, writeFileSync } from "node:fs";
import * as Plot from "@observablehq/plot";
import { parseHTML } from "linkedom";

const TICKS = [0.25, 0.5, 1, 2, 5, 10, 20, 50, 100];
const RATIO = /^(?:over )?([\d.]+)x/;

const [, figures] = readFileSync("docs/performance.md", "utf8").split("## Figures on one core");
const points = [...figures.matchAll(/(?:^\|.*\n)+/gm)].flatMap(([table]) => {
  const [header, , ...rows] = table
    .trim()
    .split("\n")
    .map((line) => line.slice(2, -2).split(" | "));
  const job = header[0].split(",")[0];
  const cells = header.includes("ratio")
    ? rows.map((row) => row[header.indexOf("ratio")])
    : rows.flatMap((row) => row.slice(1));
  return cells.filter((cell) => RATIO.test(cell)).map((cell) => ({ job, ratio: Number(RATIO.exec(cell)![1]) }));
});

const chart = Plot.plot({
  document: parseHTML("<html></html>").document,
  width: 820,
  marginLeft: 170,
  marginBottom: 40,
  x: {
    type: "log",
    domain: [TICKS[0], TICKS.at(-1)],
    clamp: true,
    label: "times as fast as the peer (each dot is a job; the bar is the median)",
    labelAnchor: "center",
  },
  y: { label: null, tickSize: 0 },
  style: { background: "#fff", color: "#1c2330", fontSize: "12px" },
  marks: [
    Plot.gridX(TICKS),
    Plot.axisX(TICKS, { text: (ratio: number) => `${ratio}x` }),
    Plot.ruleX([1]),
    Plot.dot(points, {
      x: "ratio",
      y: "job",
      r: 3.5,
      fillOpacity: 0.55,
      fill: ({ ratio }) => (ratio < 1 ? "#c2410c" : "#2563eb"),
    }),
    Plot.tickX(points, Plot.groupY({ x: "median" }, { x: "ratio", y: "job", strokeWidth: 2, sort: { y: "-x" } })),
  ],
});
chart.setAttribute("xmlns", "http://www.w3.org/2000/svg");
writeFileSync("docs/performance.svg", chart.outerHTML.replace(/(\.\d)\d+(?=[",)])/g, "$1"));

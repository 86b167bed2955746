// How often each estimator's 95% interval holds the truth, in 400 seeded simulations, and its bias beside the naive one's.
//
//   npm run coverage                       all of it
//   npm run coverage -- "slope" 2000       the cases whose name matches, so many times
import { SCENARIOS, simulate } from "./coverage/simulate.ts";
import { printRow } from "./print-row.ts";

const [LEAST, MOST] = [0.92, 0.98];
const [pattern, count] = [new RegExp(process.argv[2] ?? ""), Number(process.argv[3] ?? 400)];
const signed = (value: number) => `${value < 0 ? "" : "+"}${value.toFixed(4)}`;

printRow("case", "estimator", "coverage", "truth", "bias", "naive bias", "width", "refused");
printRow("---", "---", ...Array<string>(6).fill("---:"));
const [narrow, wide]: string[][] = [[], []];
for (const scenario of SCENARIOS.filter(({ name }) => pattern.test(name))) {
  for (const { estimator, coverage, truth, bias, naiveBias, width, refused } of await simulate(scenario, count)) {
    const figures = [
      `${(100 * coverage).toFixed(1)}%`,
      truth.toFixed(3),
      signed(bias),
      signed(naiveBias),
      width.toFixed(3),
    ];
    printRow(scenario.name, estimator, ...figures.map((cell) => (refused < count ? cell : "")), String(refused));
    if (coverage < LEAST) narrow.push(`${scenario.name}: ${estimator}`);
    if (coverage > MOST && !scenario.isSparse) wide.push(`${scenario.name}: ${estimator}`);
  }
}
console.log(`\nBelow 92%: ${narrow.join("; ") || "none"}.`);
console.log(`Above 98%, of the cases with enough rare rows: ${wide.join("; ") || "none"}.`);
process.exitCode = narrow.length > 0 ? 1 : 0;

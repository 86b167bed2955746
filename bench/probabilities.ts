// Checks that probabilities stay honest for every pairing of sampler and classifier, on the real tables.
//
//   npm run probabilities                           all of it
//   npm run probabilities -- "pima.*near-miss"      the cases whose "table: sampler: classifier" matches
import { breaches, type Outcome, outcomesMatching } from "./probability-grid.ts";

const SHOWN = 10;
const outcomes: Outcome[] = [];
for await (const outcome of outcomesMatching(new RegExp(process.argv[2] ?? ""))) {
  outcomes.push(outcome);
  if (breaches(outcome)) console.error(line(outcome));
}

function line({ name, share, brier, plainBrier }: Outcome): string {
  return `| ${[name, ...[share, brier, plainBrier].map((ratio) => ratio.toFixed(3))].join(" | ")} |`;
}

function printWorst(title: string, cases: readonly Outcome[], badness: (outcome: Outcome) => number): void {
  console.log(`| ${title} | mean probability / share | Brier / a constant's | the same without the sampler |`);
  console.log("| --- | ---: | ---: | ---: |");
  for (const outcome of cases.toSorted((a, b) => badness(b) - badness(a)).slice(0, SHOWN)) console.log(line(outcome));
  console.log();
}

printWorst("furthest from the share", outcomes, ({ share }) => Math.abs(share - 1));
printWorst(
  "highest Brier score",
  outcomes.filter(({ plainBrier }) => plainBrier < 1),
  ({ brier }) => brier,
);
const failures = outcomes.filter(breaches).length;
console.log(`${outcomes.length - failures} of ${outcomes.length} cases pass.`);
process.exitCode = failures > 0 || outcomes.length === 0 ? 1 : 0;

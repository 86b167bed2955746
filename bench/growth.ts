// Runs every feature at a size and at ten times that size, and flags what grows faster than its method needs.
// Usage: npm run growth -- [regex] [--no-browser]
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { buildSync } from "esbuild";
import manifest from "../package.json" with { type: "json" };
import { openBrowser } from "./growth/browser.ts";
import { type Growth, type Need, NEEDS } from "./growth/case.ts";
import { CASES } from "./growth/cases.ts";
import { COMMANDS, growthOfCommand } from "./growth/commands.ts";
import { printRow } from "./print-row.ts";

/** Caches, fresh pages and garbage collection alone can treble the cost of a row. */
const SLACK = 3;
const BROWSER_SLACK = 2;
/** Smaller costs are mostly noise. */
const [LEAST_MILLISECONDS, LEAST_MEGABYTES] = [10, 10];

const { values, positionals } = parseArgs({ allowPositionals: true, options: { "no-browser": { type: "boolean" } } });
const wanted = new RegExp(positionals[0] ?? "");
const flagged: string[] = [];

function report(name: string, need: Need, { size, small, large }: Growth, inBrowser?: number): void {
  const flags = Object.entries({
    time: large.milliseconds > SLACK * NEEDS[need] * Math.max(small.milliseconds, LEAST_MILLISECONDS),
    memory: large.megabytes > SLACK * NEEDS.linear * Math.max(small.megabytes, LEAST_MEGABYTES),
    browser: (inBrowser ?? 0) > BROWSER_SLACK * Math.max(large.milliseconds, 10 * LEAST_MILLISECONDS),
  }).flatMap(([flag, isRaised]) => (isRaised ? [flag] : []));
  if (flags.length > 0) flagged.push(name);
  printRow(
    name,
    String(size),
    `${small.milliseconds.toFixed(0)}, ${large.milliseconds.toFixed(0)}`,
    `${(large.milliseconds / small.milliseconds).toFixed(1)}x`,
    need,
    `${small.megabytes.toFixed(0)}, ${large.megabytes.toFixed(0)}`,
    inBrowser === undefined ? "" : `${(inBrowser / large.milliseconds).toFixed(1)}x`,
    flags.join(", "),
  );
}

// A bundle starts quickly. It lies inside the package, where it finds the dependencies.
mkdirSync("bench/.work", { recursive: true });
const folder = mkdtempSync("bench/.work/growth-");
const child = join(folder, "child.js");
buildSync({
  entryPoints: ["bench/growth/child.ts"],
  bundle: true,
  format: "esm",
  platform: "node",
  splitting: true,
  external: Object.keys({ ...manifest.dependencies, ...manifest.peerDependencies }),
  outdir: folder,
});
const browser = values["no-browser"] ? undefined : await openBrowser();

const HEADINGS = ["case", "n", "CPU ms at n, 10n", "growth", "needs", "MB at n, 10n", "Chromium / Node", "flags"];
printRow(...HEADINGS);
printRow(...HEADINGS.map(() => "---"));
try {
  for (const { name, need } of CASES.filter((each) => wanted.test(each.name))) {
    const { status, stdout, stderr } = spawnSync(process.execPath, ["--expose-gc", child, name], { encoding: "utf8" });
    if (status !== 0) {
      flagged.push(name);
      printRow(name, /^\w*Error.*/m.exec(stderr)?.[0] ?? "failed");
      continue;
    }
    const growth = JSON.parse(stdout) as Growth;
    report(name, need, growth, await browser?.milliseconds(name, 10 * growth.size, growth.size));
  }
  for (const command of COMMANDS) {
    const name = `rarefit ${command[0].split(" ")[0]}`;
    if (wanted.test(name)) report(name, command[1], growthOfCommand(command, folder));
  }
} finally {
  await browser?.close();
  rmSync(folder, { recursive: true });
}
console.log(`\nFlagged: ${flagged.join("; ") || "none"}`);

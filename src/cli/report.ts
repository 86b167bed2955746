// Import this only when a report is asked for: the plotting library is slow to load.
import { parseHTML } from "linkedom";
import { comparisonReport } from "../report/page.ts";
import type { Comparison } from "../workflow/comparison.ts";
import { writeOutput } from "./output.ts";

/**
 * Writes the HTML report of a comparison with `details`.
 *
 * @example await writeReport("report.html", comparison, "tickets.csv");
 */
export function writeReport(output: string, comparison: Comparison, title: string): Promise<void> {
  const { document } = parseHTML("<html></html>");
  return writeOutput(output, [Buffer.from(comparisonReport(comparison, { title, document }))]);
}

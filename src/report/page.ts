import { RarefitError } from "../data/errors.ts";
import * as option from "../step/option.ts";
import { readOptions, type Schema } from "../step/read-options.ts";
import type { Comparison } from "../workflow/comparison.ts";
import { type Drawing, maker } from "./elements.ts";
import { sections } from "./sections.ts";
import { REPORT_STYLE } from "./style.ts";
import { headline, noteList } from "./summary.ts";
import { clipped } from "./words.ts";

export interface ReportOptions extends Drawing {
  /** What the data is called, such as the name of its file. */
  readonly title?: string;
}

const DOCUMENT = `the browser's document, or in Node linkedom's parseHTML("<html>").document`;

const OPTIONS: Schema<{ title: string; document?: Document }> = {
  title: option.custom("Comparison", "a string", (value) => typeof value === "string"),
  document: option.custom(undefined, DOCUMENT, (value) => typeof (value as Document)?.createElementNS === "function"),
};

const POLICY = "default-src 'none'; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'";

/**
 * One HTML page about a comparison with `details`. It has no script and loads nothing. `document` is not changed.
 *
 * @example const html = comparisonReport(await compare(X, y, { details: true }), { title: "tickets.csv", document });
 */
export function comparisonReport(comparison: Comparison, options: ReportOptions): string {
  const { document, title: given } = readOptions("comparisonReport", OPTIONS, options);
  if (!document) throw new RarefitError("INVALID_OPTION", `comparisonReport needs { document }: ${DOCUMENT}.`);
  const [make, title] = [maker(document), clipped(given, 200)];
  const main = make(
    "main.rarefit",
    headline(make, comparison, title),
    noteList(make, comparison.notes),
    sections(comparison, { document }),
    make("footer.hint", "Made with rarefit."),
  );
  // linkedom does not escape the text of a <title>, so a <span> does it.
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>${make("span", title).innerHTML} · rarefit</title>
<style>body { margin: 0 }${REPORT_STYLE}</style>
</head>
<body>${main.outerHTML}</body>
</html>
`;
}

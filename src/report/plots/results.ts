import type { Metrics } from "../../validate/evaluate.ts";
import type { Comparison, ComparisonResult } from "../../workflow/comparison.ts";
import { METRIC_TITLES } from "../../workflow/names.ts";
import { type Drawing, maker, table, withAttributes } from "../elements.ts";
import { capitalized, clipped, decimal, duration, isMajority, isSame, remedyName } from "../words.ts";

const COLUMNS: readonly (keyof Metrics)[] = [
  "macroF1",
  "balancedAccuracy",
  "precision",
  "recall",
  "averagePrecision",
  "brierScore",
];
const MOST_ROWS = 150;

/**
 * Each entrant's metrics and time, the best first, as a table that scrolls sideways where it must.
 *
 * @example main.append(resultsTable(comparison, { document }));
 */
export function resultsTable({ results, metric, winner }: Comparison, { document }: Drawing): HTMLElement {
  const make = maker(document);
  const columns = [...new Set([metric, ...COLUMNS])];
  const line = (result: ComparisonResult) => {
    const isWinner = isSame(result, winner);
    return make(
      isWinner ? "tr.winner" : "tr",
      make(
        "th",
        make("span", clipped(result.model, 80)),
        " ",
        make("span.hint", remedyName(result)),
        isWinner && [" ", make("span.tag", "recommended")],
      ),
      columns.map((name) => make("td.number", decimal(result.metrics[name]))),
      make("td.number", duration(result.seconds)),
    );
  };
  const shown = results.filter((result, place) => place < MOST_ROWS || isMajority(result) || isSame(result, winner));
  const heads = [...columns.map((name) => capitalized(METRIC_TITLES[name])), "Time per fold"];
  const scroller = make(
    "div.scroller",
    table(
      make,
      "results",
      [make("th", "Model and remedy"), heads.map((head) => make("th.number", head))],
      shown.map(line),
    ),
    shown.length < results.length && make("p.hint", `${results.length - shown.length} that scored worse are left out.`),
  );
  return withAttributes(scroller, { tabindex: 0 });
}

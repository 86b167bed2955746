// Ranks a comparison's results, and says no more than they support.
import { showAll } from "../data/errors.ts";
import { LOSSES, meanOfDefined, type Metrics } from "../validate/evaluate.ts";
import type { Arena } from "./arena.ts";
import type { Comparison, ComparisonResult, Entrant } from "./comparison.ts";
import { foldInterval, intervalAround } from "./interval.ts";
import { METRIC_TITLES } from "./names.ts";

export interface Contender extends Entrant {
  readonly metrics: Metrics;
  readonly perFold: readonly Metrics[];
  readonly seconds: number;
}

/** The chance of calling a model's remedy helpful when none is. Only an interval's low end can err that way. */
const RISK = 0.05;

export function judge(
  contenders: readonly Contender[],
  metric: keyof Metrics,
  { overlap, leakingColumns }: Pick<Arena, "overlap" | "leakingColumns">,
): Pick<Comparison, "results" | "winner" | "verdict"> {
  const sign = LOSSES.includes(metric) ? -1 : 1;
  const merit = ({ metrics }: ComparisonResult) =>
    Number.isNaN(metrics[metric]) ? -Number.MAX_VALUE : sign * metrics[metric];
  const results = contenders
    .map(({ perFold, ...result }): ComparisonResult => {
      const own = contenders.filter(({ model }) => model === result.model);
      const plain = own.find(({ remedy }) => remedy === "none")!;
      const values = perFold.map((metrics) => metrics[metric]);
      const gains = values.map((value, fold) => sign * (value - plain.perFold[fold][metric]));
      // The risk is shared out over the remedies tried.
      const gain = result.remedy !== "none" && {
        gain: foldInterval(gains, 1 - (2 * RISK) / (own.length - 1), overlap),
      };
      return { ...result, ...gain, score: intervalAround(result.metrics[metric], values, overlap) };
    })
    .toSorted((a, b) => merit(b) - merit(a));

  const learners = modelsThatLearn(contenders, overlap);
  const ranked = results.filter(({ model }) => learners.includes(model));
  if (ranked.length === 0) return { results, verdict: explainChanceScore("No model beats guessing", leakingColumns) };
  const plain = ranked.find(({ remedy }) => remedy === "none")!;
  const winner = ranked.find((result) => result.gain && result.gain.low > 0 && merit(result) > merit(plain)) ?? plain;
  return { results, winner: { model: winner.model, remedy: winner.remedy }, verdict: sentence(ranked, winner, metric) };
}

/** Completes `finding`, a clause that reports a chance-level score, with its likeliest cause. */
export function explainChanceScore(finding: string, leakingColumns: readonly string[]): string {
  if (leakingColumns.length === 0)
    return `${finding}: the columns say little about the label, or the rare rows are too few to tell.`;
  const [verb, subject] = leakingColumns.length === 1 ? ["was", "that column"] : ["were", "such a column"];
  return `${finding}: ${showAll(leakingColumns)} ${verb} excluded as a likely leak. If ${subject} is known before the label is, add it to the keep option (--keep).`;
}

/** Guessing at random also raises macro-F1 above the majority's, so whether anything was learned is asked of ROC AUC. */
function modelsThatLearn(contenders: readonly Contender[], overlap: number): string[] {
  const models = [...new Set(contenders.map(({ model }) => model))].filter((model) => model !== "majority");
  return models.filter((name) => {
    const own = contenders.filter(({ model }) => model === name);
    const areas = own[0].perFold.map((_, fold) => meanOfDefined(own.map(({ perFold }) => perFold[fold].rocAuc)));
    return foldInterval(areas, 1 - (2 * RISK) / Math.max(2, models.length), overlap).low > 0.5;
  });
}

function sentence(ranked: readonly ComparisonResult[], winner: ComparisonResult, metric: keyof Metrics): string {
  const score = ({ metrics }: ComparisonResult) => metrics[metric].toFixed(3);
  const title = METRIC_TITLES[metric];
  if (winner.remedy !== "none") {
    const plain = ranked.find(({ model, remedy }) => model === winner.model && remedy === "none")!;
    const moves = LOSSES.includes(metric) ? "lowers" : "raises";
    return `${winner.remedy} helps: it ${moves} the ${title} of ${winner.model} from ${score(plain)} to ${score(winner)}, by more than chance between folds explains.`;
  }
  const [best] = ranked;
  const who = best.model === winner.model ? best.remedy : `${best.model} with ${best.remedy}`;
  const lead =
    score(best) === score(winner)
      ? ""
      : ` ${who} scored ${score(best)}, but its gain is within what chance between folds explains.`;
  return `Nothing beats leaving the data alone, where the ${title} of ${winner.model} is ${score(winner)}.${lead}`;
}

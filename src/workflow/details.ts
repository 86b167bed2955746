// What a report shows beyond the ranking.
import type { LinearModel } from "../classify/linear.ts";
import { lowestScoring, pick, range } from "../data/arrays.ts";
import { RarefitError } from "../data/errors.ts";
import { type Label, positionsIn } from "../data/labels.ts";
import { takeRows } from "../data/take.ts";
import { featureImportances } from "../ensemble/importances.ts";
import { testedIn } from "../split/splits.ts";
import type { Job } from "../step/job.ts";
import type { OutOfFold } from "../validate/out-of-fold.ts";
import type { PipelineState } from "../validate/stages.ts";
import type { Arena } from "./arena.ts";
import type { CompareOptions, Entry } from "./compare.ts";
import type { Comparison, Details, Entrant } from "./comparison.ts";
import type { ModelName } from "./names.ts";
import { assemblePrivate } from "./privacy/assemble-private.ts";
import { programFor } from "./source.ts";

const [MOST_ENTRANTS, MOST_FEATURES] = [4, 24];
/** Other models have neither gains nor coefficients to show, so logistic regression speaks for them. */
const OF_TREES = /tree|forest|boost/;

export async function detailsOf<L extends Label>(
  { results, winner }: Comparison<L>,
  entries: readonly Entry[],
  said: readonly OutOfFold<L>[],
  arena: Arena<L>,
  options: CompareOptions,
  job: Job,
): Promise<Details<L>> {
  const ranked = results.filter(({ model }) => model !== "majority");
  const lead = winner ?? ranked[0];
  const others = ranked.filter(
    ({ model }, place) => model !== lead.model && ranked.findIndex((each) => each.model === model) === place,
  );
  const placeOf = ({ model, remedy }: Entrant) =>
    entries.findIndex((entry) => entry.model === model && entry.remedy === remedy);
  const shown = [...new Set([lead, { model: lead.model, remedy: "none" }, ...others].map(placeOf))].slice(
    0,
    MOST_ENTRANTS,
  );
  const rows = testedIn(arena.repeats[0]);
  return {
    truth: pick(arena.labels.codes, rows),
    entrants: shown.map((place) => ({
      model: entries[place].model,
      remedy: entries[place].remedy,
      predicted: positionsIn(arena.labels.classes, pick(said[place].said.predictions, rows)),
      probabilities: takeRows(said[place].said.probabilities, rows),
    })),
    telling: await tellingFeatures(lead.model as ModelName, arena, options, job),
    code: programFor(entries[shown[0]].classifier.spec, arena, options),
  };
}

async function tellingFeatures<L extends Label>(
  name: ModelName,
  arena: Arena<L>,
  options: CompareOptions,
  job: Job,
): Promise<Details<L>["telling"]> {
  const { X, y, sampleWeight } = arena.data;
  const model = OF_TREES.test(name) || name === "linear-svm" ? name : "logistic-regression";
  // A report is shared like a model file, so it names no word or category that only one row has.
  const classifier = assemblePrivate(X, { model }, { classWeight: "balanced" }, options);
  const fitted = await classifier
    .fit(X, y, { ...job.quiet().control, sampleWeight, scoresOnly: true })
    .catch((error: unknown) => {
      if (!(error instanceof RarefitError) || error.code !== "EMPTY_VOCABULARY") throw error;
    });
  if (!fitted) return [];
  // With one column of texts, its name need not stand before every word.
  const prefix = X.kind === "table" && X.columns.length === 1 ? `${X.columns[0].name}:` : "\0";
  const title = (feature: string | number) =>
    typeof feature === "number"
      ? `column ${feature + 1}`
      : feature.startsWith(prefix)
        ? feature.slice(prefix.length)
        : feature;
  if (OF_TREES.test(name))
    return featureImportances(fitted)
      .slice(0, MOST_FEATURES)
      .map(({ feature, importance }) => ({ feature: title(feature), weight: importance }));

  const { transformers, model: linear } = fitted.state as PipelineState;
  const names = transformers.at(-1)?.featureNames();
  const { rows, cols, data } = (linear.state as LinearModel).coefficients;
  const { classes } = arena.labels;
  const strongest = classes.flatMap((label, code) => {
    // Of two classes, the one row of coefficients speaks for the second, and against the first.
    const against =
      rows === 1
        ? data.map((weight) => (code === 1 ? -weight : weight))
        : data.slice(code * cols, (code + 1) * cols).map((weight) => -weight);
    const top = lowestScoring(range(cols), against, Math.ceil(MOST_FEATURES / classes.length));
    return Array.from(top, (col) => ({ feature: title(names?.[col] ?? col), weight: -against[col], label }));
  });
  return strongest
    .filter(({ weight }) => weight > 0)
    .toSorted((a, b) => b.weight - a.weight)
    .slice(0, MOST_FEATURES);
}

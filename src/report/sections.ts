// The body of the report: each part, with a sentence on how to read it.
import { LOSSES } from "../validate/evaluate.ts";
import type { Comparison } from "../workflow/comparison.ts";
import { METRIC_TITLES } from "../workflow/names.ts";
import { type Content, type Drawing, figure, type Make, maker, userText } from "./elements.ts";
import { calibrationPlot } from "./plots/calibration.ts";
import { classBars } from "./plots/classes.ts";
import { confusionTable, MOST_MATRIX_CLASSES } from "./plots/confusion.ts";
import { curveKey, curvesOf, precisionRecallPlot, rocPlot } from "./plots/curves.ts";
import { gainPlot, plottedResults, scorePlot } from "./plots/intervals.ts";
import { resultsTable } from "./plots/results.ts";
import { tellingBars } from "./plots/telling.ts";
import { detailsOf } from "./rare-cases.ts";
import { capitalized, clipped, decimal, entrantName, isMajority, whole } from "./words.ts";

interface Section {
  readonly title: string;
  readonly hint: Content;
  readonly body?: Content;
}

type Part = (comparison: Comparison, make: Make, drawing: Drawing) => Section | undefined;

const MOST_CODE = 20_000;

const SPLITS: Readonly<Record<Comparison["split"], string>> = {
  stratified: "that each hold the classes in about the same shares",
  group: "that keep the rows of each group together",
  time: "in order of time, so that a model is tested only on later rows than it learned from",
};

const leadName = (comparison: Comparison, make: Make) => make("b", entrantName(detailsOf(comparison).entrants[0]));

const classes: Part = (comparison, _, drawing) => ({
  title: "The classes",
  hint: "The fewer rows a rare class has, the less certain every figure about it is.",
  body: classBars(comparison, drawing),
});

const ranking: Part = (comparison, make, drawing) => {
  const { metric, results } = comparison;
  const [name, plotted, majority] = [METRIC_TITLES[metric], plottedResults(comparison), results.find(isMajority)];
  return {
    title: "The ranking",
    hint: [
      `Every model and remedy was tested on the same unseen rows and ranked by ${name}, where ${LOSSES.includes(metric) ? "lower" : "higher"} is better.`,
      majority && ` Always guessing the largest class scores ${decimal(majority.metrics[metric])}.`,
      plotted.length < results.length - 1 && " The plots show the best, and the table the others too.",
    ],
    body: [
      make(
        "div.pair",
        figure(
          make,
          capitalized(name),
          "The dot is the score, and the line its 95% interval.",
          scorePlot(comparison, drawing),
        ),
        plotted.some(({ gain }) => gain) &&
          figure(
            make,
            "Gain over the same model with no remedy",
            "A remedy helps if its whole line is right of zero; a hollow dot may be chance.",
            gainPlot(comparison, drawing),
          ),
      ),
      figure(
        make,
        "All the figures",
        "These pool the rows of all folds. Higher is better, except for the error of the probabilities (Brier score, log loss) and time.",
        resultsTable(comparison, drawing),
      ),
    ],
  };
};

const curves: Part = (comparison, make, drawing) => {
  const [traced, rare] = [curvesOf(comparison), comparison.rareClasses];
  const title = "Rare rows found, against false alarms";
  if (traced.entrants.length === 0)
    return { title, hint: "There are no curves: they need probabilities for both rare and other rows." };
  return {
    title,
    hint: [
      "Each curve shows what a model could do for ",
      rare.length === 1 ? make("q", userText(make, rare[0])) : `the ${whole(rare.length)} rare classes, pooled,`,
      " at every threshold, and its marker what it does as it stands.",
    ],
    body: [
      curveKey(traced, drawing),
      make(
        "div.pair",
        figure(make, "Precision and recall", "Nearer the top right is better.", precisionRecallPlot(traced, drawing)),
        figure(make, "ROC", "Nearer the top left is better; a rare class flatters it.", rocPlot(traced, drawing)),
      ),
    ],
  };
};

const errors: Part = (comparison, make, drawing) => ({
  title: "Where it goes wrong",
  hint: [
    "These are about ",
    leadName(comparison, make),
    comparison.winner ? "." : ", the best of the models, though it does not beat guessing.",
  ],
  body: make(
    "div.pair",
    figure(
      make,
      "Calibration",
      "Dots on the dashed line mean that the probabilities can be trusted; the axes are stretched near zero.",
      calibrationPlot(comparison, drawing),
    ),
    comparison.classes.length > MOST_MATRIX_CLASSES
      ? figure(
          make,
          "Commonest confusions",
          "Each line counts the tested rows of one class that were taken for another.",
          confusionTable(comparison, drawing),
        )
      : figure(
          make,
          "Confusion matrix",
          "Each line shows where the tested rows of one class went; those on the outlined diagonal went right.",
          confusionTable(comparison, drawing),
        ),
  ),
});

const telling: Part = (comparison, _, drawing) =>
  detailsOf(comparison).telling.some(({ weight }) => Number.isFinite(weight))
    ? {
        title: "Telling words or columns",
        hint: comparison.winner
          ? "A longer bar counts for more; distrust the scores if something here would not be known at the time of a prediction."
          : "A longer bar counts for more, but as no model beats guessing, these may well be noise.",
        body: tellingBars(comparison, drawing),
      }
    : undefined;

const code: Part = (comparison, make) => {
  const program = detailsOf(comparison).code;
  return {
    title: "Run it again",
    hint: [
      "This program builds ",
      leadName(comparison, make),
      program.length > MOST_CODE ? ". It is cut short here, and whole in the comparison's details.code." : ".",
    ],
    body: make("pre", make("code", clipped(program, MOST_CODE))),
  };
};

const method: Part = ({ folds, repeats, split }, make) => ({
  title: "How this was measured",
  hint: "Every score comes from rows that the model had not seen.",
  body: make(
    "ul.method",
    [
      `The rows were divided into ${folds} folds ${SPLITS[split]}${repeats > 1 ? `, and this was done ${repeats} times` : ""}. Encoding, remedy and model were fitted anew on the training rows of each fold.`,
      "The intervals of scores and gains are t intervals over the folds. Folds share training rows, so the variance is widened by Nadeau and Bengio's (2003) correction.",
      "Gains are paired: a remedy is set against the same model on the same fold. Their intervals allow for the number of remedies tried, and can show a gain where the intervals of two scores overlap.",
      "The curves, calibration and confusions use the first division into folds. With several rare classes, the table takes the mean of their figures, while curves and calibration pool them, so a marker can lie off its curve, and guessing by the sizes of the classes lies above the diagonal.",
      "The bars of the calibration plot are Wilson's 95% intervals.",
      "The telling words or columns come from one more fit, on all rows with the classes balanced. Logistic regression speaks for a model that has neither trees nor coefficients.",
    ].map((sentence) => make("li", sentence)),
  ),
});

export function sections(comparison: Comparison, drawing: Drawing): Content {
  const make = maker(drawing.document);
  return [classes, ranking, curves, errors, telling, code, method].map((part) => {
    const section = part(comparison, make, drawing);
    return section && make("section", make("h2", section.title), make("p.lead", section.hint), section.body);
  });
}

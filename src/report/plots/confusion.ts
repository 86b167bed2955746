import { sum } from "../../data/arrays.ts";
import { type ConfusionMatrix, confusionMatrix } from "../../metrics/confusion.ts";
import type { Comparison } from "../../workflow/comparison.ts";
import { type Drawing, type Make, maker, table, userText, withAttributes } from "../elements.ts";
import { detailsOf } from "../rare-cases.ts";
import { percent, whole } from "../words.ts";

export const MOST_MATRIX_CLASSES = 7;
const MOST_CONFUSIONS = 10;
/** About as many letters fit across the heads of the columns. */
const HEAD_LETTERS = 36;

/**
 * The first entrant's confusion matrix as a shaded table, or with more than seven classes its commonest mistakes.
 *
 * @example main.append(confusionTable(comparison, { document }));
 */
export function confusionTable(comparison: Comparison, { document }: Drawing): HTMLElement {
  const { truth, entrants } = detailsOf(comparison);
  const { classes: codes, counts } = confusionMatrix(truth, entrants[0].predicted);
  const classes = codes.map((code) => comparison.classes[code].label);
  return drawConfusion({ classes, counts }, { document }, comparison.classes.length);
}

/**
 * As `confusionTable`, for any counts.
 *
 * @example main.append(drawConfusion(confusionMatrix(truth, predictions), { document }));
 */
export function drawConfusion(
  confusion: ConfusionMatrix,
  { document }: Drawing,
  classes = confusion.classes.length,
): HTMLElement {
  return (classes > MOST_MATRIX_CLASSES ? mistakes : matrix)(maker(document), confusion);
}

function matrix(make: Make, { classes, counts }: ConfusionMatrix): HTMLElement {
  const isLettered = classes.some((label) => String(label).length * classes.length > HEAD_LETTERS);
  const letter = (code: number) => make("span.letter", String.fromCodePoint(65 + code));
  const cell = (count: number, share: number, isRight: boolean) =>
    withAttributes(
      make(isRight ? "td.right" : "td", make("b", whole(count)), count > 0 && make("small", percent(share))),
      { style: `--share:${(share || 0).toFixed(2)}` },
    );
  return table(
    make,
    "matrix",
    [
      make("th.corner", make("div", "Predicted →"), make("div", "True class ↓")),
      classes.map((label, code) => make("th", isLettered ? letter(code) : userText(make, label))),
    ],
    counts.map((row, truth) =>
      make(
        "tr",
        make("th", isLettered && [letter(truth), " "], userText(make, classes[truth])),
        row.map((count, guess) => cell(count, count / sum(row), guess === truth)),
      ),
    ),
  );
}

function mistakes(make: Make, { classes, counts }: ConfusionMatrix): HTMLElement {
  const worst = counts
    .flatMap((row, truth) => {
      const rows = sum(row);
      return row.flatMap((count, guess) => (count > 0 && guess !== truth ? [{ truth, guess, count, rows }] : []));
    })
    .toSorted((a, b) => b.count - a.count || a.rows - b.rows)
    .slice(0, MOST_CONFUSIONS);
  if (worst.length === 0) return make("p", "Every tested row was put in its own class.");
  return table(
    make,
    "mistakes",
    [make("th", "True class"), make("th", "Taken for"), make("th.number", "Rows")],
    worst.map(({ truth, guess, count, rows }) =>
      make(
        "tr",
        make("td", userText(make, classes[truth])),
        make("td", userText(make, classes[guess])),
        make("td.number", whole(count), make("span.hint", ` of ${whole(rows)}`)),
      ),
    ),
  );
}

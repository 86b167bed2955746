// The top of the report: what someone who reads nothing else should know.
import { sum } from "../data/arrays.ts";
import type { Note } from "../step/job.ts";
import type { Comparison } from "../workflow/comparison.ts";
import { METRIC_TITLES } from "../workflow/names.ts";
import { type Content, type Make, userText } from "./elements.ts";
import { detailsOf } from "./rare-cases.ts";
import { capitalized, clipped, decimal, entrantName, isSame, percent, whole } from "./words.ts";

const [OPEN_NOTES, MOST_NOTES] = [4, 40];

export function headline(make: Make, comparison: Comparison, title: string): HTMLElement {
  const { verdict, classes } = comparison;
  const [first, ...rest] = clipped(verdict, 2000).split(/(?<=[.:]) /);
  const rows = sum(classes.map((each) => each.rows));
  return make(
    "header",
    make("p.source", make("b", make("bdi", title)), ` · ${whole(rows)} rows · ${whole(classes.length)} classes`),
    make("h1", first, rest.length > 0 && [" ", make("span", rest.join(" "))]),
    keyFigures(make, comparison),
  );
}

function keyFigures(make: Make, comparison: Comparison): Content {
  const { results, winner, metric, rareClasses } = comparison;
  const lead = results.find((result) => isSame(result, detailsOf(comparison).entrants[0]));
  if (!winner || !lead) return undefined;
  const { score, metrics } = lead;
  const item = (name: string, value: string, hint: Content) =>
    make("div", make("dt", name), make("dd.value", value), make("dd.hint", hint));
  const isOne = rareClasses.length === 1;
  const rare = () => (isOne ? make("q", userText(make, rareClasses[0])) : "a rare class");
  const mean = !isOne && ", on average";
  return make(
    "div.card",
    make("p", make("span.tag", "recommended"), " ", make("b", entrantName(lead))),
    make(
      "dl",
      item(
        capitalized(METRIC_TITLES[metric]),
        decimal(metrics[metric]),
        Number.isFinite(score.high - score.low)
          ? `95% interval: ${decimal(score.low)} to ${decimal(score.high)}`
          : "too few folds for an interval",
      ),
      item("Recall", percent(metrics.recall), ["of the rows of ", rare(), " are found", mean]),
      item("Precision", percent(metrics.precision), ["of the predictions of ", rare(), " are right", mean]),
    ),
  );
}

/** Notes of one kind tend to come by the dozen, so the first of each kind is shown, and the others are folded away. */
export function noteList(make: Make, notes: readonly Note[]): Content {
  const distinct = [...new Map(notes.map((note) => [note.message, note])).values()];
  if (distinct.length === 0) return undefined;
  const kinds = [...new Set(distinct.map(({ code }) => code))].slice(0, OPEN_NOTES);
  const open =
    distinct.length <= OPEN_NOTES ? distinct : kinds.map((kind) => distinct.find(({ code }) => code === kind)!);
  const folded = distinct.filter((note) => !open.includes(note));
  const items = (some: readonly Note[]) => some.map(({ message }) => make("li", clipped(message, 500)));
  return make(
    "aside",
    make("h2", "Keep in mind"),
    make("ul", items(open)),
    folded.length > 0 &&
      make(
        "details",
        make("summary", `${whole(folded.length)} more`),
        make(
          "ul",
          items(folded.slice(0, MOST_NOTES)),
          folded.length > MOST_NOTES && make("li", `${whole(folded.length - MOST_NOTES)} others are left out.`),
        ),
      ),
  );
}

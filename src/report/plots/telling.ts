import type { Comparison } from "../../workflow/comparison.ts";
import { bar, type Content, type Drawing, maker, table, userText } from "../elements.ts";
import { detailsOf } from "../rare-cases.ts";
import { decimal } from "../words.ts";

const [MOST_LISTS, MOST_IN_LIST] = [6, 10];

/**
 * The words or columns that the first entrant leans on, as tables with bars: one for each class that they speak for,
 * unless those are many.
 *
 * @example main.append(tellingBars(comparison, { document }));
 */
export function tellingBars(comparison: Comparison, { document }: Drawing): HTMLElement {
  const make = maker(document);
  const telling = detailsOf(comparison).telling.filter(({ weight }) => Number.isFinite(weight));
  const strongest = telling.reduce((most, { weight }) => Math.max(most, Math.abs(weight)), 0);
  const isRare = (label: unknown) => comparison.rareClasses.some((rare) => rare === label);
  const list = (title: Content, items: typeof telling, namesClasses: boolean) =>
    table(
      make,
      "telling",
      [make("th", title), namesClasses && make("th", "Speaks for"), make("th.number", "Weight"), make("td")],
      items.map(({ feature, weight, label }) =>
        make(
          "tr",
          make("td", make("code", userText(make, feature))),
          namesClasses && make("td", userText(make, label ?? ""), isRare(label) && [" ", make("span.tag", "rare")]),
          make("td.number", strongest >= 0.1 && strongest < 1000 ? decimal(weight) : weight.toPrecision(3)),
          bar(make, Math.abs(weight) / strongest, label === undefined || isRare(label)),
        ),
      ),
    );
  const labels = [...new Set(telling.map(({ label }) => label))].toSorted(
    (a, b) => Number(isRare(b)) - Number(isRare(a)),
  );
  if (labels.length > MOST_LISTS) return list("Word or column", telling.slice(0, 2 * MOST_IN_LIST), true);
  return make(
    labels.length > 1 ? "div.pair" : "div",
    labels.map((label) =>
      list(
        label === undefined ? "Word or column" : ["Speaks for ", make("b", userText(make, label))],
        telling.filter((item) => item.label === label).slice(0, MOST_IN_LIST),
        false,
      ),
    ),
  );
}

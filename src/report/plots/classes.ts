import { sum } from "../../data/arrays.ts";
import type { Comparison } from "../../workflow/comparison.ts";
import { bar, type Drawing, maker, table, userText, withAttributes } from "../elements.ts";
import { percent, whole } from "../words.ts";

const [LARGEST, SMALLEST] = [4, 6];

/**
 * The rows of each class, or of the largest and the smallest among many. It is a table with bars, in which a long
 * label can wrap.
 *
 * @example main.append(classBars(comparison, { document }));
 */
export function classBars(
  { classes, rareClasses }: Pick<Comparison, "classes" | "rareClasses">,
  { document }: Drawing,
): HTMLElement {
  const make = maker(document);
  const sorted = classes.toSorted((a, b) => b.rows - a.rows);
  const rowsIn = (some: typeof classes) => sum(some.map(({ rows }) => rows));
  const line = ({ label, rows }: (typeof classes)[number]) => {
    const isRare = rareClasses.includes(label);
    return make(
      "tr",
      make("td", userText(make, label), isRare && [" ", make("span.tag", "rare")]),
      make("td.number", whole(rows)),
      make("td.number", percent(rows / rowsIn(classes))),
      bar(make, rows / sorted[0].rows, isRare),
    );
  };
  const between = sorted.slice(LARGEST, -SMALLEST);
  const gap = make("td.hint", `${whole(between.length)} more classes, with ${whole(rowsIn(between))} rows in all`);
  return table(
    make,
    "classes",
    [make("th", "Class"), make("th.number", "Rows"), make("th.number", "Share"), make("td")],
    between.length < 3
      ? sorted.map(line)
      : [
          sorted.slice(0, LARGEST).map(line),
          make("tr", withAttributes(gap, { colspan: 4 })),
          sorted.slice(-SMALLEST).map(line),
        ],
  );
}

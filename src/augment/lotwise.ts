import { sum } from "../data/arrays.ts";
import type { Lotwise } from "../resample/lots.ts";
import type { Spec } from "../step/spec.ts";
import type { AugmentOptions } from "./augment.ts";
import type { Augmenter } from "./augmenter.ts";
import { SeenTexts } from "./seen-texts.ts";
import { textColumn } from "./text-column.ts";
import { augmentedCounts, variantLots } from "./variant-lots.ts";

/** `augment`, of which this is the spec, for a file beyond memory. The augmenter's corpus is only the classes that grow. */
export function augmentLotwise(augmenter: Augmenter, { name, options }: Spec): Lotwise<AugmentOptions> {
  return {
    name,
    options: options as unknown as AugmentOptions,
    intend(outline) {
      const targets = augmentedCounts(outline);
      const seen = new SeenTexts(sum(targets));
      const count = sum(outline.labels.counts);
      return {
        targets,
        watch: { column: textColumn(outline.X, outline.options.column).name, see: (text) => seen.add(text) },
        grow: (call, places) => variantLots(augmenter, call, { count, seen, placeOf: (row) => places[row] }),
      };
    },
  };
}

// Draws a class's variants a lot at a time, so that a file can be written without holding them all.
import { itemsWhere, pick, range, sum } from "../data/arrays.ts";
import { counted, show } from "../data/errors.ts";
import { type ClassChange, evenDrawer, repeater } from "../resample/by-class.ts";
import type { Grower } from "../resample/lots.ts";
import { type Counted, targetCounts } from "../resample/strategy.ts";
import type { Addition } from "../step/rows/plan.ts";
import type { SamplerCall } from "../step/sampler.ts";
import type { AugmentOptions } from "./augment.ts";
import type { Augmenter } from "./augmenter.ts";
import { textColumn } from "./text-column.ts";
import { type AllTexts, VariantDrawer } from "./variants.ts";

/** So many variants are drawn at once. Failed draws are repeated lot by lot, so this is part of what a seed gives. */
const [MOST_ROWS, MOST_CHARACTERS] = [1 << 16, 1 << 23];
/** More are drawn in lots that many times smaller, whose strings are then collected young. */
const SMALLER = 32;

export function augmentedCounts(call: Counted & { readonly options: AugmentOptions }): number[] {
  const { perText } = call.options;
  if (perText === undefined) return targetCounts(call, "over");
  const targets = Array.from(call.labels.counts, (count) => count * (1 + perText));
  call.checkOutputRows?.(sum(targets));
  return targets;
}

/** A class's variants come first, and then copies of the texts that yielded too few. */
export function variantLots(augmenter: Augmenter, call: SamplerCall<AugmentOptions>, all: AllTexts): Grower {
  const { X, labels, options, job } = call;
  const { texts, rowsWith } = textColumn(X, options.column);
  const corpus = { texts: texts.map((text) => text ?? ""), labels: pick(labels.classes, labels.codes) };
  const drawer = new VariantDrawer(augmenter, corpus, all, options, job);

  async function* lotsOf({ code, title, rows, count, random }: ClassChange): AsyncGenerator<Addition> {
    const characters = rows.reduce((total, row) => total + corpus.texts[row].length, 1);
    const most = Math.min(MOST_ROWS, (MOST_CHARACTERS * rows.length) / characters);
    const lotRows = count <= most ? count : Math.ceil(most / SMALLER);
    const nextPlaces = evenDrawer(range(rows.length), count, random("sources"));
    const failures = new Int32Array(rows.length);
    for (let first = 0; first < count; first += lotRows) {
      const places = nextPlaces(Math.min(lotRows, count - first));
      const sources = pick(rows, places);
      const variants = await drawer.draw(sources);
      for (let draw = 0; draw < places.length; draw++) if (variants[draw] === undefined) failures[places[draw]]++;
      const source = itemsWhere(sources, (_, draw) => variants[draw] !== undefined);
      const made = variants.filter((variant) => variant !== undefined);
      yield { kind: "rows", X: rowsWith(source, made), code, source };
    }
    const copied = sum(failures);
    if (copied === 0) return;
    job.note(
      "TEXTS_COPIED",
      `augment copied ${copied} of the ${counted(count, "new row")} of ${title}: ${augmenter.spec.name} found no new variant of texts such as ${show(texts[rows[failures.findIndex(Boolean)]])}.`,
    );
    const nextCopies = repeater(rows, (place) => failures[place]);
    for (let first = 0; first < copied; first += lotRows)
      yield { kind: "copies", source: nextCopies(Math.min(lotRows, copied - first)) };
  }
  return { lotsOf, finish: () => drawer.noteDropped() };
}

import { indicesWhere, range } from "../data/arrays.ts";
import { showAll } from "../data/errors.ts";
import { shuffled } from "../data/random.ts";
import { defineMultiLabelSampler } from "./sampler.ts";
import { type MultiLabelOptions, multiLabelOptions } from "./targets.ts";

/**
 * Drops random rows whose labels are all above their targets, after ML-RUS (Charte, Rivera, del Jesus and Herrera
 * 2015). A rare label therefore loses no row. It takes any data, texts included.
 *
 * @example const { X: fewer, y: fewerY } = await multiLabelUnderSampler().resample(texts, Y);
 */
export const multiLabelUnderSampler = defineMultiLabelSampler<MultiLabelOptions>({
  name: "multiLabelUnderSampler",
  direction: "under",
  options: multiLabelOptions("under"),
  async plan({ X, sets: { starts, labels, counts, names }, targets, options, job }) {
    const spare = counts.map((count, label) => count - targets[label]);
    const order = shuffled(range(X.rows), job.random(options.seed, "dropped"));
    const isDropped = new Uint8Array(X.rows);
    await job.inRanges("dropping rows", X.rows, (start, end) => {
      for (let place = start; place < end; place++) {
        const row = order[place];
        let entry = starts[row];
        while (entry < starts[row + 1] && spare[labels[entry]] > 0) entry++;
        if (entry < starts[row + 1]) continue;
        isDropped[row] = 1;
        while (entry > starts[row]) spare[labels[--entry]]--;
      }
    });
    const above = names.filter((_, label) => spare[label] > 0);
    if (above.length > 0) {
      job.note(
        "LABELS_ABOVE_TARGET",
        `Some labels stay above their targets, since their rows also have a label with none to spare: ${showAll(above)}.`,
      );
    }
    return { keep: indicesWhere(X.rows, (row) => isDropped[row] === 0) };
  },
});

import { show } from "../data/errors.ts";
import type { ClassChange, Grow } from "../resample/by-class.ts";
import { haveSameDiscreteCells } from "../step/rows/domain.ts";
import type { Addition, Blends } from "../step/rows/plan.ts";
import { type LabelLists, rowsByLabel, takeLists } from "./label-sets.ts";
import type { MultiLabelCall, MultiLabelPlan } from "./sampler.ts";

/**
 * Asks `grow` for the rows that each label lacks, treating the label's input rows as a class. The rarest goes first,
 * since its new rows often bring commoner labels along, which then need fewer of their own.
 */
export async function growLabels(call: MultiLabelCall, grow: Grow): Promise<MultiLabelPlan> {
  const { sets, targets, options, job } = call;
  const counts = [...sets.counts];
  const members = rowsByLabel(sets);
  const order = [...counts.keys()].filter((label) => targets[label] > counts[label]);
  const add: Addition[] = [];
  const addedLabels: LabelLists[] = [];
  let rows = call.X.rows;
  for (const [place, label] of order.toSorted((a, b) => counts[a] - counts[b]).entries()) {
    await job.checkpoint("growing labels", place, order.length);
    const count = targets[label] - counts[label];
    if (count <= 0) continue;
    call.checkOutputRows((rows += count));
    const change: ClassChange = {
      code: label,
      title: `label ${show(sets.names[label])}`,
      rows: members[label],
      count,
      random: (purpose) => job.random(options.seed, purpose, label),
    };
    for (const addition of [await grow(change)].flat()) {
      const lists = addition.kind === "blends" ? votedLabels(call, addition) : takeLists(sets, addition.source);
      for (let entry = 0; entry < lists.labels.length; entry++) counts[lists.labels[entry]]++;
      add.push(addition);
      addedLabels.push(lists);
    }
  }
  return { add, addedLabels };
}

/**
 * The labels of more than half of a source and its neighbours. They all have the label that is being grown. In a table,
 * only neighbours with the source's discrete cells vote, so a real row with those cells has each elected label.
 */
function votedLabels({ X, sets, getDomains }: MultiLabelCall, { source, voters }: Blends): LabelLists {
  const { starts, labels, counts } = sets;
  const votes = new Int32Array(counts.length);
  const [ends, elected] = [[0], [] as number[]];
  // Rows of one source are adjacent, and share its vote.
  const ballotOf = new Int32Array(source.length);
  for (let place = 0; place < source.length; place++) {
    if (place === 0 || source[place] !== source[place - 1]) {
      const rows = [source[place], ...voters!(place)].filter(
        (row) => X.kind !== "table" || haveSameDiscreteCells(X, getDomains(), source[place], row),
      );
      const named: number[] = [];
      for (const row of rows)
        for (let entry = starts[row]; entry < starts[row + 1]; entry++)
          if (votes[labels[entry]]++ === 0) named.push(labels[entry]);
      for (const label of named.toSorted((a, b) => a - b)) {
        if (2 * votes[label] > rows.length) elected.push(label);
        votes[label] = 0;
      }
      ends.push(elected.length);
    }
    ballotOf[place] = ends.length - 2;
  }
  return takeLists({ starts: new Int32Array(ends), labels: new Int32Array(elected) }, ballotOf);
}

// Sums up what a model says of rows that come in batches: for all of them, and for each group.
import { listOf } from "../data/arrays.ts";
import { counted, RarefitError } from "../data/errors.ts";
import type { Label } from "../data/labels.ts";
import type { Said } from "./rates.ts";

export interface Sums {
  rows: number;
  /** How often each class was predicted. */
  readonly predicted: number[];
  readonly probabilities: number[];
  /** Each row's probabilities, if they are kept. */
  readonly kept: number[];
}

const [MOST_GROUPS, MOST_KEPT] = [10_000, 40_000_000];

export class Tally {
  readonly all: Sums;
  readonly groups = new Map<Label, Sums>();
  readonly #classes: number;
  readonly #keepsRows: boolean;

  constructor(classes: number, keepsRows: boolean) {
    this.#classes = classes;
    this.#keepsRows = keepsRows;
    this.all = this.#empty();
  }

  add({ probabilities: { rows, cols, data }, predictions }: Said, groups?: ArrayLike<Label>): void {
    if (this.#keepsRows && this.all.kept.length + data.length > MOST_KEPT) {
      throw new RarefitError(
        "OUT_OF_MEMORY",
        `The method "em" holds at most ${counted(MOST_KEPT, "probability", "probabilities")}. "pacc" takes any number of rows.`,
      );
    }
    const addTo = (sums: Sums, row: number) => {
      sums.rows++;
      sums.predicted[predictions[row]]++;
      for (let col = 0; col < cols; col++) {
        sums.probabilities[col] += data[row * cols + col];
        if (this.#keepsRows) sums.kept.push(data[row * cols + col]);
      }
    };
    for (let row = 0; row < rows; row++) {
      addTo(this.all, row);
      if (groups) addTo(this.groups.get(groups[row]) ?? this.#open(groups[row]), row);
    }
  }

  #open(group: Label): Sums {
    if (this.groups.size < MOST_GROUPS) return this.groups.set(group, this.#empty()).get(group)!;
    throw new RarefitError(
      "INVALID_OPTION",
      `There are more than ${counted(MOST_GROUPS, "group")} to estimate by. Choose a column with fewer values, such as the year.`,
    );
  }

  #empty(): Sums {
    const zeros = () => listOf(this.#classes, () => 0);
    return { rows: 0, predicted: zeros(), probabilities: zeros(), kept: [] };
  }
}

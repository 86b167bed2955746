import type { Input } from "../data/input.ts";
import type { Run } from "../step/job.ts";
import type { ActiveLearner } from "./learner.ts";

/** The order in which a person is asked, one row at a time: a search's hits, and then the learner's own rows. */
export class Questions {
  readonly #learner: ActiveLearner<Input, string>;
  /** The next is last. */
  #hits: number[] = [];

  constructor(learner: ActiveLearner<Input, string>) {
    this.#learner = learner;
  }

  get hitsLeft(): number {
    return this.#hits.length;
  }

  /** Undefined once the pool has run out. */
  async next(run?: Run): Promise<number | undefined> {
    return this.#hits.at(-1) ?? (await this.#learner.query(1, run)).at(0)?.row;
  }

  /** Without a label, the row is skipped. */
  answer(row: number, label: string | undefined): void {
    if (label === undefined) this.#learner.skip(row);
    else this.#learner.teach(row, label);
    const index = this.#hits.lastIndexOf(row);
    if (index >= 0) this.#hits.splice(index, 1);
  }

  /** Returns the row that is asked again. */
  async undo(): Promise<number | undefined> {
    const row = this.#learner.undo();
    // The learner asks a drawn row again by itself.
    if (row !== undefined) this.#hits = (await this.#learner.query()).at(0)?.row === row ? [] : [...this.#hits, row];
    return row;
  }

  /** Words have commas between them. With none, the hits of an earlier search end. */
  search(typed: string): void {
    const words = typed.split(",").filter((word) => /[^\s*]/.test(word));
    const hits = words.length > 0 ? this.#learner.search(words) : [];
    this.#hits = hits.map(({ row }) => row).toReversed();
  }
}

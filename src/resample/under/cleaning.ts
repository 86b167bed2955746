// What the samplers share that remove rows by a rule, and not down to a count.
import { indicesWhere, isList } from "../../data/arrays.ts";
import { show, showAll } from "../../data/errors.ts";
import { isLabel, type Label, valuesByClass } from "../../data/labels.ts";
import { metricOption } from "../../neighbors/search.ts";
import * as option from "../../step/option.ts";
import type { Schema } from "../../step/read-options.ts";
import type { Plan } from "../../step/rows/plan.ts";
import type { SamplerCall } from "../../step/sampler.ts";
import type { MetricOption } from "../space.ts";
import { chosenClasses, CLASS_CHOICES, type ClassChoice } from "../strategy.ts";

export interface CleaningOptions extends MetricOption {
  /** The classes that may lose rows, by name or as a list. Default "auto": all but the smallest, if sizes differ. */
  readonly strategy: ClassChoice | readonly Label[];
}

export type CleaningCall = SamplerCall<CleaningOptions>;

export const CLEANING_OPTIONS: Schema<CleaningOptions> = {
  strategy: {
    ...option.custom(
      "auto",
      `${showAll(CLASS_CHOICES)} or a list of labels, since this sampler removes rows by a rule and has no target counts`,
      (value) => CLASS_CHOICES.includes(value as ClassChoice) || (isList(value) && Array.from(value).every(isLabel)),
    ),
    choices: CLASS_CHOICES,
  },
  metric: metricOption,
};

/** For each class, whether it may lose rows. */
export function cleanedClasses({ name, labels: { classes, counts }, options: { strategy } }: CleaningCall): boolean[] {
  if (typeof strategy !== "string") {
    const named = Object.fromEntries(Array.from(strategy, (label) => [String(label), 1]));
    return valuesByClass(named, classes, `${name}: strategy`).map(Boolean);
  }
  // After over-sampling, "the smallest" would be the first of equals, and so often the class that was the largest.
  const isLevel = strategy === "auto" && counts.every((count) => count === counts[0]);
  return chosenClasses(isLevel ? "all" : strategy, counts, "under");
}

/** The rows that are left, from which rules remove others without ever emptying a class. */
export class Survivors {
  readonly isLeft: Uint8Array;
  readonly counts: Int32Array;
  /** Whether a removal was refused, since it would have emptied a class. */
  sparedAClass = false;
  readonly #call: SamplerCall<unknown>;

  constructor(call: SamplerCall<unknown>) {
    this.#call = call;
    this.isLeft = new Uint8Array(call.X.rows).fill(1);
    this.counts = call.labels.counts.slice();
  }

  /** `rows` must be distinct, and still left. */
  remove(rows: Int32Array): this {
    const { name, labels, job } = this.#call;
    const losses = new Int32Array(this.counts.length);
    for (let place = 0; place < rows.length; place++) losses[labels.codes[rows[place]]]++;
    for (const [code, loss] of losses.entries()) {
      if (loss < this.counts[code]) continue;
      losses[code] = 0;
      this.sparedAClass = true;
      job.note("CLASS_SPARED", `${name} would have emptied class ${show(labels.classes[code])}, which keeps its rows.`);
    }
    for (let place = 0; place < rows.length; place++)
      if (losses[labels.codes[rows[place]]] > 0) this.isLeft[rows[place]] = 0;
    for (const [code, loss] of losses.entries()) this.counts[code] -= loss;
    return this;
  }

  plan(): Plan {
    return { keep: indicesWhere(this.isLeft.length, (row) => this.isLeft[row] === 1) };
  }
}

/** The commonest class among `neighbors[start..end)`, with `extra` as one more vote. Ties go to the first class. */
export function commonestClass(
  codes: Int32Array,
  neighbors: Int32Array,
  start: number,
  end: number,
  extra = -1,
): number {
  let best = extra;
  let most = Number(extra >= 0);
  for (let place = start; place < end; place++) {
    const code = codes[neighbors[place]];
    let votes = Number(code === extra);
    for (let other = place; other < end; other++) votes += Number(codes[neighbors[other]] === code);
    if (votes > most || (votes === most && code < best)) {
      best = code;
      most = votes;
    }
  }
  return best;
}

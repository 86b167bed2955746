import { argMin, itemsWhere } from "../../data/arrays.ts";
import type { MatrixInput, TableInput } from "../../data/input.ts";
import * as option from "../../step/option.ts";
import type { Schema } from "../../step/read-options.ts";
import type { Plan } from "../../step/rows/plan.ts";
import { defineSampler, type SamplerCall } from "../../step/sampler.ts";
import { Space } from "../space.ts";
import { CLEANING_OPTIONS, cleanedClasses, type CleaningOptions, commonestClass, Survivors } from "./cleaning.ts";
import { RemainingNeighbors } from "./remaining-neighbors.ts";

export interface EditingOptions extends CleaningOptions {
  /** How many neighbours judge a row. Default 3. */
  readonly k: number;
  /** A row stays if "all" of its neighbours are of its class (the default), or if that is their "mode". */
  readonly kindSel: "all" | "mode";
}

export const EDITING_OPTIONS: Schema<EditingOptions> = {
  ...CLEANING_OPTIONS,
  k: option.integer(3),
  kindSel: option.oneOf("all", ["all", "mode"]),
};

/** Repeated editing finds this many more neighbours than it needs, so that few rows must be searched again. */
const SPARE_NEIGHBORS = 3;

/**
 * Removes rows whose `k` nearest neighbours disagree with their class (Wilson 1972).
 *
 * @example await editedNearestNeighbors({ kindSel: "mode" }).resample(X, y);
 */
export const editedNearestNeighbors = defineSampler<EditingOptions, MatrixInput | TableInput>({
  name: "editedNearestNeighbors",
  options: EDITING_OPTIONS,
  async plan(call) {
    const editor = new Editor(call, call.options.k);
    await editor.edit(call.options.k);
    return editor.plan();
  },
});

/**
 * Edits again and again (Tomek 1976), until nothing changes or a class has become smaller than the smallest was.
 *
 * @example await repeatedEditedNearestNeighbors({ maxIter: 10 }).resample(X, y);
 */
export const repeatedEditedNearestNeighbors = defineSampler<
  EditingOptions & { readonly maxIter: number },
  MatrixInput | TableInput
>({
  name: "repeatedEditedNearestNeighbors",
  options: { ...EDITING_OPTIONS, maxIter: option.integer(100) },
  async plan(call) {
    const { k, maxIter } = call.options;
    const editor = new Editor(call, k + SPARE_NEIGHBORS);
    for (let round = 0; round < maxIter; round++) if ((await editor.edit(k)) === 0 || editor.wentTooFar()) break;
    return editor.plan();
  },
});

/**
 * Edits with 1 neighbour, then 2, and so on up to `k` (Tomek 1976). Unless `allowMinority`, it stops once a class has
 * become smaller than the smallest was.
 *
 * @example await allKnn({ k: 5 }).resample(X, y);
 */
export const allKnn = defineSampler<EditingOptions & { readonly allowMinority: boolean }, MatrixInput | TableInput>({
  name: "allKnn",
  options: { ...EDITING_OPTIONS, allowMinority: option.flag(false) },
  async plan(call) {
    const { k, allowMinority } = call.options;
    const editor = new Editor(call, k + 1);
    for (let judges = 1; judges <= Math.min(k, call.X.rows); judges++) {
      await editor.edit(judges);
      if (editor.wentTooFar(allowMinority)) break;
    }
    return editor.plan();
  },
});

class Editor {
  readonly #call: SamplerCall<EditingOptions>;
  readonly #survivors: Survivors;
  readonly #neighbors: RemainingNeighbors;

  constructor(call: SamplerCall<EditingOptions>, depth: number) {
    const isCleaned = cleanedClasses(call);
    const space = new Space(call);
    const judged = itemsWhere(space.rows, (row) => isCleaned[call.labels.codes[row]]);
    this.#call = call;
    this.#survivors = new Survivors(call);
    this.#neighbors = new RemainingNeighbors(space, judged, depth);
  }

  /** One round. Returns how many rows it found against. */
  async edit(judges: number): Promise<number> {
    const { codes } = this.#call.labels;
    const { rows, k, neighbors } = await this.#neighbors.among(this.#survivors.isLeft, judges);
    const disputed = itemsWhere(rows, (row, place) => {
      const [start, end] = [place * k, (place + 1) * k];
      for (let entry = start; entry < end; entry++) {
        if (codes[neighbors[entry]] === codes[row]) continue;
        return this.#call.options.kindSel === "all" || commonestClass(codes, neighbors, start, end) !== codes[row];
      }
      return false;
    });
    this.#survivors.remove(disputed);
    return disputed.length;
  }

  wentTooFar(allowMinority = false): boolean {
    const before = this.#call.labels.counts;
    const smallest = argMin(before);
    const { counts, sparedAClass } = this.#survivors;
    return (
      sparedAClass || (!allowMinority && counts.some((count, code) => code !== smallest && count < before[smallest]))
    );
  }

  plan(): Plan {
    return this.#survivors.plan();
  }
}

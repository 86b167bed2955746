// Chooses a method that is valid for what is known, takes rows in batches, and works out their shares.
import { sum } from "../data/arrays.ts";
import { counted, RarefitError, show } from "../data/errors.ts";
import { compareLabels, type Label } from "../data/labels.ts";
import { type Estimate, shareOf } from "../metrics/score-intervals.ts";
import type { Job } from "../step/job.ts";
import { adjustedShares } from "./adjust.ts";
import { maximizeExpectation } from "./em.ts";
import { type Found, withinFound } from "./found.ts";
import { GIVE_SAMPLE, type Grounds, usableRates } from "./grounds.ts";
import type { Heard } from "./known.ts";
import { assumptionOf, needsSample, type ShareMethod } from "./methods.ts";
import { poweredShares, type SampledRow, sampledRows, sampleShares } from "./powered.ts";
import type { MeasuredRates } from "./rates.ts";
import type { GroupShares, Shares } from "./result.ts";
import { type Sums, Tally } from "./tally.ts";

/** With more training rows than this among the rows, the model's errors are not those of held-out rows. */
const MOST_TRAINED = 0.1;

export class ShareEstimator<L extends Label> {
  readonly #grounds: Grounds<L>;
  readonly #job: Job;
  readonly #tally: Tally;
  readonly #rates: MeasuredRates | undefined;
  #method: ShareMethod;
  #trainedRows = 0;

  constructor(grounds: Grounds<L>, job: Job) {
    const { classes, isSample, method = isSample ? "ppi" : "pacc" } = grounds;
    if (needsSample(method) && !isSample)
      throw new RarefitError("INVALID_OPTION", `The method ${show(method)} needs ${GIVE_SAMPLE}.`);
    this.#grounds = grounds;
    this.#job = job;
    this.#method = method;
    this.#rates = needsSample(method) ? undefined : usableRates(grounds);
    this.#tally = new Tally(classes.length, method === "em");
  }

  add(heard: Heard, groups?: ArrayLike<Label>): void {
    this.#tally.add(heard, groups);
    this.#trainedRows += sum(heard.isTrained ?? []);
  }

  /** `found` are the labelled rows among those that were added. */
  async finish(found?: Found): Promise<Shares<L>> {
    const { all, groups } = this.#tally;
    if (all.rows === 0) throw new RarefitError("TOO_FEW_ROWS", "There are no rows to estimate shares among.");
    this.#checkTraining();
    const { known } = this.#grounds;
    const sample = known && !this.#rates ? sampledRows(known) : [];
    const codes = Array.from(found?.codes ?? []);
    const [samples, certain] = [grouped(sample, known?.groups), grouped(codes, found?.groups)];

    const overall = await this.#sharesOf(all, sample, codes);
    if (overall.shares.every(({ low, high }) => high - low > 0.9))
      this.#job.note(
        "UNINFORMATIVE",
        "The intervals say next to nothing: the model barely tells the classes apart, or the labelled rows are too few.",
      );
    const byGroup = [];
    for (const group of [...groups.keys()].toSorted(compareLabels)) {
      byGroup.push({
        group,
        ...(await this.#sharesOf(groups.get(group)!, samples.get(group) ?? [], certain.get(group) ?? [])),
      });
      await this.#job.pause();
    }
    const [method, isGrouped] = [this.#method, groups.size > 0];
    const assumes = assumptionOf(method, isGrouped);
    return { method, assumes, ...overall, ...(isGrouped && { groups: byGroup }), notes: this.#job.notes };
  }

  /** A model does better on its training rows. Some of those are to be expected anywhere, if rows repeat. */
  #checkTraining(): void {
    const { known, method } = this.#grounds;
    const usual = this.#trainedRows / this.#tally.all.rows;
    const [trained, rows] = [sum(known?.isTrained ?? []), known?.codes.length ?? 0];
    const least = trained === rows ? 1 : shareOf(trained / rows, rows).low;
    if (trained > 0 && least > usual && this.#method !== "sample") {
      const found = `The model was trained on ${trained === rows ? "all" : trained} of the ${counted(rows, "labelled row")}, so they cannot show its errors.`;
      if (method !== undefined || this.#rates)
        throw new RarefitError(
          "LEAK",
          `${found} Give rows that it never saw, or for a random sample the method "sample".`,
        );
      this.#method = "sample";
      this.#job.note("SAMPLE_WAS_TRAINED_ON", `${found} The estimate rests on their labels alone.`);
    }
    if (this.#rates && usual > MOST_TRAINED)
      this.#job.note(
        "TRAINING_ROWS",
        `${counted(this.#trainedRows, "row")} of these equal a training row. The model errs less on those than the correction assumes, so leave them out.`,
      );
  }

  async #sharesOf(sums: Sums, sample: readonly SampledRow[], found: readonly number[]): Promise<GroupShares<L>> {
    const { classes } = this.#grounds;
    const { rows } = sums;
    const [naive, mean] = [sums.predicted, sums.probabilities].map((totals) => totals.map((total) => total / rows));
    const estimates = this.#rates
      ? await this.#adjusted(this.#rates, sums, this.#method === "acc" ? naive : mean)
      : this.#method === "ppi"
        ? poweredShares(sample, mean, rows)
        : sampleShares(sample, classes.length);
    return {
      rows,
      labelledRows: this.#rates ? sum(this.#rates.counts) : sample.length,
      shares: withinFound(estimates, found, rows).map(({ value, low, high }, code) => ({
        label: classes[code],
        share: value,
        low,
        high,
        naive: naive[code],
      })),
    };
  }

  async #adjusted(rates: MeasuredRates, { rows, kept }: Sums, plainMean: number[]): Promise<Estimate[]> {
    const { mean, adjustment } =
      this.#method === "em"
        ? await maximizeExpectation(kept, rates, this.#job)
        : { mean: plainMean, adjustment: this.#method === "acc" ? rates.acc : rates.pacc };
    if (!adjustment) {
      throw new RarefitError(
        "UNDEFINED_METRIC",
        `On held-out rows the model does not tell all classes apart, so the method ${show(this.#method)} cannot correct it. ${this.#method === "acc" ? 'Try "pacc", or give' : "Give"} ${GIVE_SAMPLE}.`,
      );
    }
    const { shares, strays } = adjustedShares(adjustment, mean, rows);
    if (strays)
      this.#job.note(
        "UNLIKE_LABELLED_ROWS",
        `No mixture of the classes explains what the model says of these rows, so they are unlike the labelled ones and the intervals may not hold. Give ${GIVE_SAMPLE}.`,
      );
    return shares;
  }
}

function grouped<T>(items: readonly T[], groups: ArrayLike<Label> = []): Map<Label, T[]> {
  const byGroup = new Map<Label, T[]>();
  for (const [place, item] of items.slice(0, groups.length).entries())
    (byGroup.get(groups[place]) ?? byGroup.set(groups[place], []).get(groups[place])!).push(item);
  return byGroup;
}

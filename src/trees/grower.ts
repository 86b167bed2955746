// Grows any number of trees on rows that are binned once.
import { rowWeights } from "../classify/class-weight.ts";
import { indicesWhere, pick } from "../data/arrays.ts";
import type { Classes } from "../data/labels.ts";
import type { Matrix } from "../data/matrix.ts";
import type { Random } from "../data/random.ts";
import type { Job } from "../step/job.ts";
import { type Exports, kernel } from "../wasm/generated/grow-tree.ts";
import type { Block } from "../wasm/heap.ts";
import type { Instance } from "../wasm/kernel.ts";
import { loadBins, MAX_BINS } from "./bins.ts";
import type { Tree } from "./forest.ts";

export interface TrainingRows {
  readonly matrix: Matrix;
  readonly categories: readonly number[];
  readonly labels: Classes;
}

export interface GrowthRules {
  /**
   * What a leaf votes for: each class by its share, its heaviest class, or a booster's step. A "newton" tree is also split
   * by the loss's curvature, and a "gradient" tree by its gradient alone.
   */
  readonly kind: "shares" | "winner" | "newton" | "gradient";
  readonly maxDepth?: number;
  readonly minSamplesLeaf?: number;
  readonly minChildWeight?: number;
  readonly gamma?: number;
  readonly lambda?: number;
  readonly maxDeltaStep?: number;
  readonly featuresPerTree?: number;
  readonly featuresPerNode?: number;
  /** A sparse column with fewer entries is known never to be used. */
  readonly leastEntries?: number;
}

export interface Gains {
  readonly columns: Int32Array;
  readonly amounts: Float64Array;
}

/** Histograms that would not fit in this are summed anew for each node. */
const HISTOGRAM_BYTES = 256e6;
const MAX_LEVELS = 32;
const CELLS_PER_PAUSE = 4e6;
/** A split with its children's places and its categories takes four nodes, and a row at most one more vote. */
const WORDS_PER_ROW = 5 * 4;
/** Gains below this are rounding. */
const LEAST_GAIN = 1e-9;

export class Grower {
  readonly instance: Instance<Exports>;
  /** For every row, also those without weight: its leaf's class or step in the last tree, unless leaves hold shares. */
  readonly outcomes: Block<Float64Array>;
  readonly #weights: Block<Float64Array>;
  readonly #gains: Block<Float64Array>;
  readonly #tree: Block<Int32Array>;
  readonly #rules: GrowthRules;
  readonly #matrix: Matrix;
  readonly #job: Job;

  constructor(
    instance: Instance<Exports>,
    { matrix, labels }: TrainingRows,
    rules: GrowthRules,
    bins: number,
    job: Job,
  ) {
    const { wasm, heap } = instance;
    const { rows, cols } = matrix;
    const { kind, maxDepth = rows, minSamplesLeaf = 1, gamma = 0, maxDeltaStep = Infinity } = rules;
    const holdsClasses = kind === "shares" || kind === "winner";
    const classCount = labels.classes.length;
    const isWide = holdsClasses && (classCount > 2 || minSamplesLeaf > 1);
    const sumBytes = isWide ? 16 * (1 + Math.ceil(classCount / 2)) : 16;
    const bytes = (length: number) => heap.reserve(Uint8Array, length).pointer;
    const zeroBytes = (length: number) => heap.zeros(Uint8Array, length).pointer;

    const rowSums = bytes(16 * rows);
    const leafSums = holdsClasses ? 0 : kind === "newton" ? rowSums : bytes(16 * rows);
    wasm.useSums(rowSums, leafSums, heap.copy(Int32Array, labels.codes).pointer, classCount, sumBytes);
    // A tree of classes also makes splits that gain nothing, since the next ones may.
    const leastGain = holdsClasses ? -1 : Math.max(gamma, LEAST_GAIN);
    const [depth, leastRows] = [Math.min(maxDepth, rows), Math.min(minSamplesLeaf, rows)];
    wasm.useRules(
      depth,
      leastRows,
      rules.minChildWeight ?? 0,
      leastGain,
      rules.lambda ?? 0,
      maxDeltaStep,
      kind === "winner",
    );
    const histograms = Math.min(depth, MAX_LEVELS, Math.floor(HISTOGRAM_BYTES / (bins * sumBytes)));
    wasm.useWorkspace(
      bytes(8 * rows),
      bytes(2 * rows),
      bytes(4 * cols),
      zeroBytes(cols),
      zeroBytes(bins * sumBytes),
      zeroBytes(bins + MAX_BINS),
      bytes((2 * MAX_BINS + 2 * MAX_LEVELS) * sumBytes),
      bytes(histograms * bins * sumBytes),
      histograms,
    );
    this.outcomes = heap.reserve(Float64Array, rows);
    this.#weights = heap.reserve(Float64Array, rows);
    this.#gains = heap.zeros(Float64Array, cols);
    this.#tree = heap.reserve(Int32Array, WORDS_PER_ROW * Math.min(rows, depth < 20 ? classCount << depth : rows));
    this.instance = instance;
    this.#rules = rules;
    this.#matrix = matrix;
    this.#job = job;
  }

  /** For each column, the gain of its splits in all trees so far. */
  gains(): Float64Array {
    return this.#gains.view().slice();
  }

  /** The columns that have gained since the last call, and how much. */
  takeGains(): Gains {
    const all = this.#gains.view();
    const columns = indicesWhere(all.length, (col) => all[col] > 0);
    const gains = { columns, amounts: pick(all, columns) };
    all.fill(0);
    return gains;
  }

  /** Grows a tree of classes on the rows that `weigh` gives weight. */
  growClasses(weigh: (weights: Float64Array) => void, random: Random): Promise<Tree> {
    weigh(this.#weights.view());
    this.instance.wasm.weighClasses(this.#weights.pointer);
    return this.grow(0, random);
  }

  /** Grows a tree on the sums that rows carry now. A booster's votes for `output`. */
  async grow(output: number, random: Random): Promise<Tree> {
    const { wasm } = this.instance;
    const { rows, cols, data } = this.#matrix;
    const { kind, featuresPerTree = cols, featuresPerNode = cols } = this.#rules;
    const outcomes = kind === "shares" ? 0 : this.outcomes.pointer;
    wasm.startTree(
      this.#tree.pointer,
      outcomes,
      this.#gains.pointer,
      output,
      keyOf(random),
      featuresPerTree,
      featuresPerNode,
    );
    const rowsPerPause = Math.ceil(CELLS_PER_PAUSE / (8 + data.length / rows));
    while (wasm.growSome(rowsPerPause)) await this.#job.pause();
    return this.#tree.view().slice(0, wasm.treeBytes() / 4);
  }
}

export function keyOf(random: Random): number {
  return random(0) * 0x1_0000_0000;
}

/** Bins the rows, and lends `work` a grower for them. */
export function withGrower<T>(
  training: TrainingRows,
  rules: GrowthRules,
  job: Job,
  work: (grower: Grower) => Promise<T>,
): Promise<T> {
  const { matrix, categories, labels } = training;
  // With all classes weighing the same, bins are finest where the rare rows lie.
  const binning = {
    categories,
    masses: rowWeights("balanced", labels, undefined),
    leastEntries: rules.leastEntries ?? 1,
  };
  return kernel.borrow(async (instance) => {
    const bins = await loadBins(instance, matrix, binning, job);
    return work(new Grower(instance, training, rules, bins, job));
  });
}

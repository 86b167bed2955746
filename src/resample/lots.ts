// The samplers that need only the classes that grow, and can make their rows a lot at a time: for files beyond memory.
import { range } from "../data/arrays.ts";
import { chosenPlaces } from "../data/random.ts";
import type { Addition } from "../step/rows/plan.ts";
import type { SamplerCall } from "../step/sampler.ts";
import type { Spec } from "../step/spec.ts";
import { type ClassChange, classChange, evenDrawer, type Grow } from "./by-class.ts";
import { betweenRows, interpolate, neighborsWithin, type SmoteCall } from "./over/interpolate.ts";
import { type BootstrapOptions, noisyCopies, randomCopies } from "./over/random-over-sampler.ts";
import { checkMeasurable } from "./points.ts";
import type { Neighborhoods } from "./space.ts";
import { type SamplingOptions, targetCounts } from "./strategy.ts";

export interface Grower {
  /** Together they are the rows that the sampler adds to the class. */
  readonly lotsOf: (change: ClassChange) => AsyncIterable<Addition>;
  readonly finish?: () => void;
}

/** What a sampler will do, as far as the columns and the classes' sizes tell. */
export interface Intent<Options> {
  readonly targets: readonly number[];
  /** Asked once about each labelled row, in order. By default all stay. */
  readonly keeps?: (code: number) => boolean;
  /** To be shown this column's cell in each labelled row. */
  readonly watch?: { readonly column: string; readonly see: (cell: string) => void };
  /** Whether new rows have new numbers. `grow` then also gets the leading rows that constraints are learned from. */
  readonly changesNumbers?: boolean;
  /** Gets the rows of the classes that grow, and their places among all labelled rows. */
  readonly grow?: (call: SamplerCall<Options>, places: Int32Array) => Grower;
}

export interface Lotwise<Options = SamplingOptions> {
  readonly name: string;
  readonly options: Options;
  /** The call has the whole input's columns and counts, but no rows. */
  readonly intend: (call: SamplerCall<Options>) => Intent<Options>;
}

/** A lot has about this many cells, which stay in the cache, unless its rows would be too few to pay for it. */
const [LOT_CELLS, LEAST_LOT_ROWS] = [1 << 16, 64];

const INTENTS: Partial<Record<string, (call: never) => Intent<never>>> = {
  smote: intendSmote,
  randomOverSampler: intendCopies,
  smoothedBootstrap: intendCopies,
  randomUnderSampler: intendRandomRows,
};

/** Undefined for a sampler that needs all rows at once. */
export function lotwise({ name, options }: Spec): Lotwise | undefined {
  return INTENTS[name] && ({ name, options, intend: INTENTS[name] } as unknown as Lotwise);
}

function intendSmote(outline: SmoteCall): Intent<SmoteCall["options"]> {
  checkMeasurable(outline);
  const grow = (call: SmoteCall): Grower => ({
    lotsOf(change) {
      const nextSeeds = evenDrawer(range(change.rows.length), change.count, change.random("seeds"));
      let near: Neighborhoods | undefined;
      const between: Grow = async (lot) =>
        interpolate(call, lot, (near ??= await neighborsWithin(call, change)), nextSeeds(lot.count));
      return inLots(call, change, betweenRows(call, between));
    },
  });
  return { targets: targetCounts(outline, "over"), changesNumbers: true, grow };
}

function intendCopies(outline: SamplerCall<BootstrapOptions>): Intent<BootstrapOptions> {
  const isNoisy = outline.options.shrinkage !== 0;
  if (isNoisy) checkMeasurable(outline);
  const grow = (call: SamplerCall<BootstrapOptions>): Grower => ({
    lotsOf(change) {
      if (!isNoisy) return inLots(call, change, randomCopies);
      const noise = noisyCopies(call, { ...change, count: 0 });
      return inLots(call, change, (lot, first) => ({
        ...noise,
        source: randomCopies(lot).source,
        vary: (cells, place) => noise.vary(cells, first + place),
      }));
    },
  });
  return { targets: targetCounts(outline, "over"), changesNumbers: isNoisy, grow };
}

function intendRandomRows(outline: SamplerCall<SamplingOptions>): Intent<SamplingOptions> {
  const targets = targetCounts(outline, "under");
  const chosen = Array.from(outline.labels.counts, (count, code) => {
    const { random } = classChange(outline, code, range(0), targets[code]);
    return targets[code] < count ? chosenPlaces(count, random("kept"), targets[code]) : undefined;
  });
  const passed = new Int32Array(targets.length);
  return { targets, keeps: (code) => chosen[code]?.(passed[code]++) ?? true };
}

/** Each lot is a smaller change, whose random streams go on where the last one's ended. */
async function* inLots(
  { X }: SamplerCall<unknown>,
  change: ClassChange,
  grow: (lot: ClassChange, first: number) => ReturnType<Grow>,
): AsyncGenerator<Addition> {
  const cols = X.kind === "table" ? X.columns.length : X.cols;
  const lotRows = Math.max(LEAST_LOT_ROWS, Math.floor(LOT_CELLS / (cols + 4)));
  for (let first = 0; first < change.count; first += lotRows) {
    const random = (purpose: string) => {
      const stream = change.random(purpose);
      return (place: number) => stream(first + place);
    };
    yield* [await grow({ ...change, count: Math.min(lotRows, change.count - first), random }, first)].flat();
  }
}

// Detects the classes that SMOTE or a variant has enlarged, and finds the rows that it added.
import { concatenate, indicesWhere, itemsExcept, itemsWhere, pick, range } from "../data/arrays.ts";
import { showAll } from "../data/errors.ts";
import type { Data } from "../data/input.ts";
import { type Classes, rowsByCode } from "../data/labels.ts";
import { randomStream, shuffled } from "../data/random.ts";
import { spreadRows } from "../data/take.ts";
import type { Job } from "../step/job.ts";
import { countRowsBefore, findAppendedBlock, hasRiseAt } from "./appended-block.ts";
import { listControlClasses } from "./control-classes.ts";
import type { Detection } from "./resampling-signs.ts";
import { computeCoordinates, type Coordinates } from "./segment-coordinates.ts";
import { findSegments, type Segments } from "./segments.ts";

type Odds = Pick<Segments, "odds" | "pairOdds">;

/** A class's distinct rows, with the odds of interpolation for a sample of them. */
interface ClassSample extends Odds {
  readonly rows: Int32Array;
  readonly coordinates: Coordinates;
}

interface FlaggedClass {
  readonly code: number;
  readonly sample: ClassSample;
  readonly control: ClassSample;
}

const SAMPLE_ROW_COUNT = 200;
const SUBSET_ROW_COUNT = 24;
const MIN_ROW_COUNT = 12;
const MIN_HIT_COUNT = 8;
/**
 * A class is flagged if `minFraction` of its sample reaches `minOdds`, on top of `CONTROL_FACTOR` times the fraction in
 * any control. Coarse rounding leaves only low odds, which more rows must then reach.
 */
const SIGN_LEVELS = [
  { minOdds: 1e4, minFraction: 0.03 },
  { minOdds: 100, minFraction: 0.05 },
  { minOdds: 30, minFraction: 0.08 },
  { minOdds: 10, minFraction: 0.12 },
  { minOdds: 3, minFraction: 0.4 },
];
const CONTROL_FACTOR = 3;
const [MIN_EXCLUSION_ODDS, CERTAIN_ODDS] = [0.05, 100];
const MAX_ROUND_COUNT = 12;

/** `rowsByClass` holds distinct rows only. */
export async function detectInterpolation(
  X: Data,
  labels: Classes,
  rowsByClass: readonly Int32Array[],
  callerJob: Job,
): Promise<Detection | undefined> {
  const job = callerJob.quiet();
  const samples: Promise<ClassSample | undefined>[] = [];
  const getSample = (code: number) => (samples[code] ??= sampleClass(X, rowsByClass[code], job));
  const flagged: FlaggedClass[] = [];
  for (const code of labels.classes.keys()) {
    const controls = listControlClasses(labels, code);
    const sample = controls.length > 0 ? await getSample(code) : undefined;
    if (!sample) continue;
    let subsets: Odds | undefined;
    // The class whose rows end first has none appended, and is the likeliest to be unchanged.
    for (const other of controls.toSorted((a, b) => rowsByClass[a].at(-1)! - rowsByClass[b].at(-1)!)) {
      // Equal counts are no evidence by themselves, but they make weaker evidence sufficient.
      const isEqualSize = labels.counts[code] === labels.counts[other];
      const isBeyondChance = (baselines: readonly Odds[]) => {
        const exceeds = (key: keyof Odds) =>
          exceedsChance(
            sample[key],
            baselines.map((baseline) => baseline[key]),
          );
        // Smooth tracks raise only `pairOdds`, and dependent columns mostly `odds`. SMOTE raises both.
        return isEqualSize ? exceeds("pairOdds") || exceeds("odds") : exceeds("pairOdds") && exceeds("odds");
      };
      const start = countRowsBefore(sample.rows, rowsByClass[other].at(-1)!);
      const hasBlock = isEqualSize && (await hasInterpolatedBlock(sample, start, job));
      if (!hasBlock && !isBeyondChance([])) continue;
      const control = await getSample(other);
      if (!control) continue;
      const baselines = [control, (subsets ??= await scoreSubsets(sample, job))];
      if (!hasBlock && !isBeyondChance(baselines)) continue;
      flagged.push({ code, sample, control });
      break;
    }
  }
  if (flagged.length === 0) return undefined;

  // Once resampling is established, any excess of certain hits shows that a class gained a few rows too.
  const [{ control }] = flagged;
  for (const code of labels.classes.keys()) {
    const sample = await samples[code];
    if (!sample || flagged.some((each) => each.code === code)) continue;
    const baselines = [control.pairOdds, (await scoreSubsets(sample, job)).pairOdds];
    if (computeExcess(sample.pairOdds, baselines, CERTAIN_ODDS) > 0) flagged.push({ code, sample, control });
  }
  return {
    kind: "segments",
    message: `Rows of ${showAll(flagged.map(({ code }) => labels.classes[code]))} lie on lines between other rows of their class, as those of SMOTE do.`,
    async findRows() {
      const allRows = rowsByCode(labels);
      const parts: Int32Array[] = [];
      for (const each of flagged) parts.push(await findAddedRows(allRows[each.code], each, job));
      return concatenate(parts);
    },
  };
}

async function sampleClass(X: Data, rows: Int32Array, job: Job): Promise<ClassSample | undefined> {
  const coordinates = rows.length >= MIN_ROW_COUNT ? computeCoordinates(X, rows) : undefined;
  return coordinates && { rows, coordinates, ...(await scoreSample(coordinates, rows.length, job)) };
}

/** Searches among the first `rowCount` rows only. */
function scoreSample(coordinates: Coordinates, rowCount: number, job: Job): Promise<Odds> {
  return findSegments(coordinates, { rows: range(rowCount), queries: spreadRows(rowCount, SAMPLE_ROW_COUNT) }, job);
}

/**
 * The odds within small subsets of the class. Those break up the segments of SMOTE, but stay collinear where the columns
 * depend on one another, so they are a second control.
 */
async function scoreSubsets({ rows, coordinates }: ClassSample, job: Job): Promise<Odds> {
  const size = Math.min(SUBSET_ROW_COUNT, rows.length >> 2);
  const order = shuffled(range(rows.length), randomStream("subsets"), Math.min(rows.length, SAMPLE_ROW_COUNT));
  const parts: Odds[] = [];
  for (let start = 0; start + size <= order.length; start += size) {
    const subset = order.subarray(start, start + size).toSorted();
    parts.push(await findSegments(coordinates, { rows: subset, queries: range(size) }, job));
  }
  return {
    odds: concatenate(parts.map(({ odds }) => odds)),
    pairOdds: concatenate(parts.map(({ pairOdds }) => pairOdds)),
  };
}

function computeHitRate(odds: Float64Array, minOdds: number): number {
  return odds.filter((value) => value > minOdds).length / odds.length;
}

function computeQuantile(odds: Float64Array, fraction: number): number {
  return odds.toSorted()[Math.floor(fraction * odds.length)] ?? 0;
}

/** The hit rate beyond what the `baselines` explain. */
function computeExcess(odds: Float64Array, baselines: readonly Float64Array[], minOdds: number): number {
  const chanceRate = Math.max(0, ...baselines.map((baseline) => computeHitRate(baseline, minOdds)));
  return computeHitRate(odds, minOdds) - CONTROL_FACTOR * chanceRate;
}

function exceedsChance(odds: Float64Array, baselines: readonly Float64Array[]): boolean {
  return SIGN_LEVELS.some(
    ({ minOdds, minFraction }) =>
      computeExcess(odds, baselines, minOdds) >= Math.max(minFraction, MIN_HIT_COUNT / odds.length),
  );
}

/** Whether the rows from `start` on have higher odds than those before, which detects even very coarsely rounded rows. */
async function hasInterpolatedBlock({ rows, coordinates }: ClassSample, start: number, job: Job): Promise<boolean> {
  if (Math.min(start, rows.length - start) < MIN_ROW_COUNT) return false;
  const before = spreadRows(start, SAMPLE_ROW_COUNT);
  const after = spreadRows(rows.length - start, SAMPLE_ROW_COUNT).map((index) => start + index);
  const { odds } = await findSegments(
    coordinates,
    { rows: range(rows.length), queries: concatenate([before, after]) },
    job,
  );
  const median = computeQuantile(odds, 0.5);
  return hasRiseAt(
    Uint8Array.from(odds, (value) => Number(value > median)),
    before.length,
  );
}

/** `classRows` are all rows of the class. Interpolation between equal rows makes copies, so those count as added too. */
async function findAddedRows(classRows: Int32Array, flagged: FlaggedClass, job: Job): Promise<Int32Array> {
  const { sample, control } = flagged;
  const { rows, coordinates } = sample;
  // Coarse rounding makes real rows resemble synthetic ones. Losing some of them is safer than keeping those.
  const controlOdds = Math.max(MIN_EXCLUSION_ODDS, computeQuantile(control.odds, 0.5));
  // With precise values, nearly all synthetic rows have far higher odds than that, and no real row needs to be lost.
  const lowOdds = computeQuantile(
    sample.pairOdds.filter((odds) => odds > controlOdds),
    0.25,
  );
  const minOdds = Math.max(controlOdds, Math.min(CERTAIN_ODDS, lowOdds / 1000));
  const chanceRate = computeHitRate(control.odds, minOdds);

  // Siblings crowd the endpoints out of a row's neighbours, so the search repeats on the rows that remain.
  let remaining = range(rows.length);
  for (let round = 0; round < MAX_ROUND_COUNT; round++) {
    const segments = await findSegments(coordinates, { rows: remaining, queries: range(remaining.length) }, job);
    const start = round === 0 ? await findBlockStart(flagged, segments.odds, minOdds, job) : undefined;
    if (start !== undefined) return itemsWhere(classRows, (row) => row >= rows[start]);
    if (round > 0 && computeHitRate(segments.odds, minOdds) <= chanceRate / 2) break;
    remaining = removeInteriorRows(remaining, segments, minOdds);
  }
  return itemsExcept(classRows, pick(rows, remaining), classRows.at(-1)! + 1);
}

/** The index in `sample.rows` from which all rows were appended by a sampler, if the file is in that order. */
async function findBlockStart(
  { sample, control }: FlaggedClass,
  odds: Float64Array,
  minOdds: number,
  job: Job,
): Promise<number | undefined> {
  const earliest = countRowsBefore(sample.rows, control.rows.at(-1)!);
  // Real rows among many synthetic ones reach `minOdds` too, but rarely the median.
  const threshold = Math.max(minOdds, Math.min(CERTAIN_ODDS, computeQuantile(odds, 0.5)));
  const start = findAppendedBlock(
    Uint8Array.from(odds, (value) => Number(value > threshold)),
    earliest,
  );
  if (start !== undefined || Math.min(earliest, odds.length - earliest) < MIN_ROW_COUNT) return start;
  // In few columns they do reach it, but not without the rows that follow the control's last row.
  const before = await scoreSample(sample.coordinates, earliest, job);
  return 2 * computeHitRate(before.odds, threshold) < computeHitRate(odds, threshold) ? earliest : undefined;
}

/** Removes the hits, best first. A real row can seem to lie between its own children, so a weak hit needs both endpoints. */
function removeInteriorRows(rows: Int32Array, { odds, endpoints }: Segments, minOdds: number): Int32Array {
  const isRemoved = new Uint8Array(rows.at(-1)! + 1);
  const hits = indicesWhere(rows.length, (index) => odds[index] > minOdds);
  for (const index of hits.toSorted((a, b) => odds[b] - odds[a] || a - b)) {
    const hasEndpoints = isRemoved[endpoints[2 * index]] + isRemoved[endpoints[2 * index + 1]] === 0;
    if (hasEndpoints || odds[index] > CERTAIN_ODDS) isRemoved[rows[index]] = 1;
  }
  return itemsWhere(rows, (row) => isRemoved[row] === 0);
}

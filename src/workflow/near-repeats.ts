// Detects augmented texts: those that share most of their words with another text of their class.
import { concatenate, itemsExcept, itemsWhere, pick, range } from "../data/arrays.ts";
import { DisjointSets } from "../data/disjoint-sets.ts";
import { show, showAll } from "../data/errors.ts";
import { type Classes, rowsByCode } from "../data/labels.ts";
import type { StringColumn } from "../data/table.ts";
import { spreadRows } from "../data/take.ts";
import type { Job } from "../step/job.ts";
import { countRowsBefore, findAppendedBlock } from "./appended-block.ts";
import { listControlClasses } from "./control-classes.ts";
import type { Detection } from "./resampling-signs.ts";
import { WordIndex } from "./word-index.ts";

/** The fractions of some texts that have a relative with the same words in another order, or with most of them. */
interface Rates {
  readonly shuffled: number;
  readonly near: number;
  /** Like `near`, but only for texts with few relatives. A template has many. */
  readonly inSmallFamily: number;
}

interface ClassSample {
  readonly index: WordIndex;
  readonly overall: Rates;
  /** Of the last texts, where an augmenter appends. */
  readonly last: Rates;
}

const [SAMPLE_TEXT_COUNT, LAST_TEXT_COUNT, MIN_SAMPLE_TEXT_COUNT] = [100, 40, 10];
/** Shorter texts are similar by chance. */
const MIN_WORD_COUNT = 5;
/** In a shuffled class, later texts have earlier relatives more often too, but not nearly always. */
const MIN_BLOCK_RATE = 0.9;
const MIN_SHUFFLED_RATE = 0.4;
const MIN_NEAR_RATE = 0.85;
const MAX_CONTROL_RATE = 0.5;
const MAX_FAMILY_SIZE = 10;

/** `rowsByClass` holds distinct rows only. */
export async function detectAugmentation(
  { name, values }: StringColumn,
  labels: Classes,
  rowsByClass: readonly Int32Array[],
  job: Job,
): Promise<Detection | undefined> {
  const codes = [...labels.classes.keys()];
  const samples = new Map<number, ClassSample>();
  const addSamples = async (selected: readonly number[]) => {
    for (const code of selected)
      if (!samples.has(code)) samples.set(code, await sampleClass(pick(values, rowsByClass[code]), job));
  };
  await addSamples(codes.filter((code) => listControlClasses(labels, code).length > 0));
  const selectClasses = (isFlagged: (sample: ClassSample, code: number) => boolean) =>
    codes.filter((code) => samples.has(code) && isFlagged(samples.get(code)!, code));
  const findShuffled = () =>
    selectClasses(({ overall, last }) => Math.max(overall.shuffled, last.shuffled) >= MIN_SHUFFLED_RATE);
  // Among many classes of short texts, some end in similar ones by nature, but added rows end the file.
  const lastCode = labels.codes[values.length - 1];
  const findNear = () =>
    selectClasses(
      ({ overall, last }, code) => overall.near >= MIN_NEAR_RATE || (code === lastCode && last.near >= MIN_NEAR_RATE),
    );
  if (findShuffled().length + findNear().length === 0) return undefined;

  await addSamples(codes);
  const shuffled = findShuffled();
  // Texts from templates are similar in every class, but have many relatives, and keep their word order.
  const isUnusual =
    selectClasses(
      ({ overall }) =>
        overall.near < MAX_CONTROL_RATE || overall.shuffled > 0.1 || overall.inSmallFamily >= MIN_NEAR_RATE,
    ).length > 0;
  if (shuffled.length === 0 && !isUnusual) return undefined;
  const named = shuffled.length > 0 ? shuffled : findNear();
  const affected = new Set([
    ...shuffled,
    ...selectClasses(({ overall, last }) => Math.max(overall.near, last.near) >= MIN_NEAR_RATE),
  ]);
  const change = shuffled.length > 0 ? "their words in another order" : "a few words changed";
  return {
    kind: shuffled.length > 0 ? "shuffled-texts" : "near-texts",
    message: `In ${show(name)}, texts of ${showAll(pick(labels.classes, named))} are other texts with ${change}.`,
    async findRows() {
      const allRows = rowsByCode(labels);
      const parts: Int32Array[] = [];
      // The largest class is not augmented up to itself, so its last row precedes any appended one.
      const control = codes
        .filter((code) => !affected.has(code))
        .toSorted((a, b) => labels.counts[b] - labels.counts[a] || rowsByClass[a].at(-1)! - rowsByClass[b].at(-1)!)
        .at(0);
      for (const code of codes.filter((each) => each !== control)) {
        const rows = rowsByClass[code];
        const { isVariant, hasEarlierRelative } = await linkRelatives(samples.get(code)!.index, rows.length, job);
        const earliest = control === undefined ? rows.length : countRowsBefore(rows, rowsByClass[control].at(-1)!);
        const start = findAppendedBlock(hasEarlierRelative, earliest, MIN_BLOCK_RATE);
        if (start !== undefined) parts.push(itemsWhere(allRows[code], (row) => row >= rows[start]));
        else if (affected.has(code)) {
          const firstRows = itemsWhere(rows, (_, text) => isVariant[text] === 0);
          parts.push(itemsExcept(allRows[code], firstRows, values.length));
        }
      }
      return concatenate(parts);
    },
  };
}

async function sampleClass(texts: readonly (string | null)[], job: Job): Promise<ClassSample> {
  const index = new WordIndex();
  await job.inRanges(undefined, texts.length, (start, end) => {
    for (let text = start; text < end; text++) index.addText(texts[text] ?? "");
  });
  const lastStart = Math.max(texts.length - LAST_TEXT_COUNT, Math.ceil(texts.length / 2));
  return {
    index,
    overall: computeRates(index, spreadRows(texts.length, SAMPLE_TEXT_COUNT), false),
    last: computeRates(index, range(texts.length).subarray(lastStart), true),
  };
}

function computeRates(index: WordIndex, sample: Int32Array, onlyEarlier: boolean): Rates {
  const texts = itemsWhere(sample, (text) => index.countDistinctWords(text) >= MIN_WORD_COUNT);
  let [shuffled, near, inSmallFamily] = [0, 0, 0];
  for (const text of texts) {
    const relatives = index.findRelatives(text).filter((other) => !onlyEarlier || other < text);
    if (relatives.some((other) => index.isPermutation(text, other))) shuffled++;
    if (relatives.length > 0) near++;
    if (relatives.length > 0 && relatives.length <= MAX_FAMILY_SIZE) inSmallFamily++;
  }
  const total = texts.length < MIN_SAMPLE_TEXT_COUNT ? Infinity : texts.length;
  return { shuffled: shuffled / total, near: near / total, inSmallFamily: inSmallFamily / total };
}

/** A variant is any text but the first of a connected family of relatives. */
async function linkRelatives(
  index: WordIndex,
  textCount: number,
  job: Job,
): Promise<{ isVariant: Uint8Array; hasEarlierRelative: Uint8Array }> {
  const families = new DisjointSets(textCount);
  const hasEarlierRelative = new Uint8Array(textCount);
  await job.inRanges(undefined, textCount, (start, end) => {
    for (let text = start; text < end; text++) {
      for (const other of index.findRelatives(text)) {
        families.mergeSets(text, other);
        hasEarlierRelative[Math.max(text, other)] = 1;
      }
    }
  });
  return {
    isVariant: hasEarlierRelative.map((_, text) => Number(families.findRoot(text) !== text)),
    hasEarlierRelative,
  };
}

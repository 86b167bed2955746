// Chooses the features that a node may use, and how their bins are summed.
import { at, get, set } from "../shared/memory";
import { below, randomBits } from "../shared/random";
import { entriesPerRow, fillScratch, fillWhole, FOUND } from "./histogram";
import { bestFeature, tryFromScratch, tryFromWhole } from "./split";
import {
  candidates,
  columnStarts,
  featureCount,
  featureMarks,
  firstBins,
  histogramCount,
  histograms,
  leafSums,
  sumBytes,
  winnerTakesAll,
} from "./state";
import { binsOf, subtract } from "./sums";

let candidateCount: i32;
let perNode: i32;
let key: u32;
let draws: i32;

export function chooseFeatures(treeKey: u32, featuresPerTree: i32, featuresPerNode: i32): void {
  key = treeKey;
  draws = 0;
  candidateCount = featureCount;
  for (let feature = 0; feature < featureCount; feature++) set<i32>(candidates, feature, feature);
  // Of equally good splits the first wins. In a deep tree many are, and trees that all chose alike would err alike.
  const isDeep = !leafSums && !winnerTakesAll && featuresPerNode >= featureCount;
  if (isDeep || featuresPerTree < featureCount) drawFeatures(0, featuresPerTree);
  candidateCount = 0;
  for (let place = 0; place < featuresPerTree; place++) {
    const feature = get<i32>(candidates, place);
    if (binsOf(feature) > 1) set<i32>(candidates, candidateCount++, feature);
  }
  perNode = featuresPerNode;
}

/** Moves a random choice of the candidates from `start` on to the places up to `end`. */
function drawFeatures(start: i32, end: i32): void {
  for (let place = start; place < end; place++) {
    const other = place + below(randomBits(key, draws++), candidateCount - place);
    const feature = get<i32>(candidates, other);
    set<i32>(candidates, other, get<i32>(candidates, place));
    set<i32>(candidates, place, feature);
  }
}

/**
 * Whether a node has more cells than there are bins. It then pays to keep a histogram of all bins, from which its larger
 * child's follows by subtraction.
 */
export function wantsHistogram(rows: i32, level: i32): bool {
  const cells = <f64>rows * (columnStarts ? entriesPerRow() : <f64>featureCount);
  return perNode >= candidateCount && level < histogramCount && cells >= <f64>get<i32>(firstBins, featureCount);
}

function histogramBytes(): usize {
  return <usize>get<i32>(firstBins, featureCount) * sumBytes;
}

function histogramAt(level: i32): usize {
  return histograms + <usize>level * histogramBytes();
}

export function makeHistogram(level: i32, rows: usize, count: i32): void {
  memory.fill(histogramAt(level), 0, histogramBytes());
  fillWhole(histogramAt(level), rows, count, candidates, candidateCount, 1);
}

/** Takes the smaller child's rows out of a level's histogram. Returns whether that left one of them on the next level. */
export function splitHistogram(level: i32, rows: usize, count: i32): bool {
  if (!wantsHistogram(count, level + 1)) {
    fillWhole(histogramAt(level), rows, count, candidates, candidateCount, -1);
    return false;
  }
  makeHistogram(level + 1, rows, count);
  subtract(histogramAt(level), histogramAt(level + 1), histogramBytes());
  return true;
}

/** At the root, it strikes off the features that are too rare to split any node. */
export function searchHistogram(level: i32, isRoot: bool): void {
  const histogram = histogramAt(level);
  let kept = 0;
  for (let place = 0; place < candidateCount; place++) {
    const feature = get<i32>(candidates, place);
    if (tryFromWhole(histogram, feature) || !isRoot) set<i32>(candidates, kept++, feature);
  }
  candidateCount = kept;
}

/** Where none of the drawn features can split the node, it draws again. */
export function searchRows(level: i32, rows: usize, count: i32): void {
  for (let start = 0; start < candidateCount && bestFeature < 0; start += perNode) {
    const end = min(candidateCount, start + perNode);
    if (perNode < candidateCount) drawFeatures(start, end);
    fillScratch(rows, count, level, at<i32>(candidates, start), end - start);
    for (let place = start; place < end; place++) {
      const feature = get<i32>(candidates, place);
      if (!columnStarts || get<u8>(featureMarks, feature) == FOUND) tryFromScratch(feature);
      set<u8>(featureMarks, feature, 0);
    }
  }
}

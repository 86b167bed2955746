// Isotonic regression of the truth on probabilities, by pooling adjacent violators (Zadrozny and Elkan 2002).
import { listOf } from "../data/arrays.ts";
import { sweep } from "../metrics/ranking.ts";
import type { Curve } from "../step/calibration.ts";
import { classAgainstRest, type Evidence } from "./evidence.ts";

/** Neighbouring scores that get one probability. */
interface Block {
  readonly highest: number;
  readonly lowest: number;
  readonly positives: number;
  readonly total: number;
}

const shareIn = ({ positives, total }: Block) => positives / total;

/** For each class against the rest, the rising curve that lies nearest to the truth. */
export function fitCurves(evidence: Evidence): Curve[] {
  return listOf(evidence.scores.cols, (code) => {
    const binary = classAgainstRest(evidence, code);
    if (!binary) return { from: [0, 1], to: [0, 1] };
    const blocks: Block[] = [];
    sweep("calibrated", binary, ({ thresholds, positives, negatives }) => {
      let [found, seen] = [0, 0];
      for (const [cut, lowest] of thresholds.entries()) {
        const reached = positives[cut] + negatives[cut];
        // A weight can be too small to change the sum.
        if (reached === seen) continue;
        let block: Block = { highest: lowest, lowest, positives: positives[cut] - found, total: reached - seen };
        [found, seen] = [positives[cut], reached];
        while (blocks.length > 0 && shareIn(blocks.at(-1)!) <= shareIn(block)) block = pool(blocks.pop()!, block);
        blocks.push(block);
      }
    });
    blocks.reverse();
    return {
      from: blocks.flatMap(({ lowest, highest }) => [lowest, highest]),
      to: blocks.flatMap((block) => [shareIn(block), shareIn(block)]),
    };
  });
}

function pool(above: Block, below: Block): Block {
  const [positives, total] = [above.positives + below.positives, above.total + below.total];
  return { highest: above.highest, lowest: below.lowest, positives, total };
}

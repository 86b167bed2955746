// A checksum shows accidents, but anyone can work one out. Kernels trust what they are given, and could loop on it.
import type { KNeighborsModel } from "../../classify/k-neighbors.ts";
import { isRecord } from "../../data/errors.ts";
import { isLabel } from "../../data/labels.ts";
import { checkMatrix, type Matrix } from "../../data/matrix.ts";
import type { NetworkWeights } from "../../neural/weights.ts";
import type { Calibration } from "../../step/calibration.ts";
import type { Decision } from "../../step/decision.ts";
import type { Restorer } from "../../step/restore.ts";
import type { Terms } from "../../text/terms.ts";
import type { Forest } from "../../trees/forest.ts";
import { kindOf } from "./parts.ts";

// In words of 4 bytes; see assembly/shared/node.ts.
const [NODE_WORDS, FEATURE, LINK, BY_CATEGORY, CATEGORY_WORDS] = [4, 2, 3, 2, 8];
const FLOATS = ["idf", "intercepts", "logPriors", "means", "peaks", "scales", "sharpnesses"];
const [ANY_NODE, VOTE] = [1, 2];

function need(holds: boolean, what: string): asserts holds {
  if (!holds) throw new Error(`wrong ${what}`);
}

const isNumbers = (value: unknown, length?: number) =>
  Array.isArray(value) && value.length === (length ?? value.length) && value.every((item) => typeof item === "number");

/** Checks what all fitted steps have. */
export function checkParts(parts: Record<string, unknown>, kind: Restorer["kind"]): void {
  const { notes, classes } = parts;
  need(Array.isArray(notes) && notes.every((note) => isRecord(note) && typeof note.message === "string"), "notes");
  if (kind !== "classifier") return;
  need(Array.isArray(classes) && classes.length > 0 && classes.every(isLabel), "classes");
  const { slope, offsets, curves } = parts.calibration as Calibration;
  const { length } = classes;
  need(slope === undefined || (typeof slope === "number" && isNumbers(offsets, length)), "calibration");
  need(!curves || (curves.length === length && curves.every(({ from, to }) => isNumbers(to, from.length))), "curves");
  const decision = parts.decision as Decision;
  need(
    decision.rule === "highest-score" ||
      (decision.rule === "threshold" && classes.includes(decision.positive) && isNumbers([decision.threshold])) ||
      (decision.rule === "class-factors" && isNumbers(decision.factors, length)) ||
      (decision.rule === "lowest-cost" && decision.costs.every((costs) => isNumbers(costs, length))),
    "decision",
  );
}

/** Checks the state of one of the library's steps, part by part. Nested steps are checked already. */
export function checkState(state: unknown, classes: number): void {
  if (Array.isArray(state)) for (const item of state) if (typeof item === "object") checkState(item, classes);
  if (!isRecord(state) || kindOf(state)) return;
  for (const key of FLOATS) need(!state[key] || state[key] instanceof Float64Array, key);
  need(!state.rareLevelHashes || state.rareLevelHashes instanceof Uint32Array, "rareLevelHashes");
  if ("logPriors" in state) need((state.logPriors as Float64Array).length === classes, "priors");
  if ("intercepts" in state) need((state.intercepts as Float64Array).length > 0, "intercepts");
  if ("codes" in state) checkNeighbors(state as unknown as KNeighborsModel, classes);
  if ("units" in state) checkNetwork(state as unknown as NetworkWeights, classes);
  if ("rows" in state && "data" in state) checkMatrix(state as unknown as Matrix, "a matrix");
  if ("bytes" in state || "starts" in state) checkTerms(state as unknown as Terms);
  if ("forest" in state) checkForest(state.forest as Forest, (state.encoding as { cols: number }).cols, classes);
  // A grid's parameters have names of the user's choice.
  for (const [key, value] of Object.entries(state)) if (key !== "parameters") checkState(value, classes);
}

function checkNeighbors({ X, k, codes, weights, ...state }: KNeighborsModel, classes: number): void {
  need(state.classes === classes && Number.isInteger(k) && k > 0 && k <= X.rows, "neighbours");
  need(codes.length === X.rows && weights.length === X.rows, "neighbours");
}

function checkNetwork({ units, embeddings, directions, output }: NetworkWeights, classes: number): void {
  const fits = ({ kernel, recurrent, bias }: NetworkWeights["directions"][number]) =>
    bias.length === 4 * units &&
    kernel.length === 4 * units * embeddings.cols &&
    recurrent.length === 4 * units * units;
  need(units > 0 && directions.length === 2 && directions.every(fits), "layers");
  need(output.length === (2 * units + 1) * classes, "layers");
}

function checkTerms({ bytes, starts }: Terms): void {
  need(bytes instanceof Uint8Array && starts instanceof Int32Array, "terms");
  need(starts[0] === 0 && starts.at(-1)! <= bytes.length, "terms");
  for (let term = 1; term < starts.length; term++) need(starts[term] >= starts[term - 1], "terms");
}

/** Every link must lead forwards and stay in its tree, so that every walk ends. */
function checkForest({ nodes, roots, weights, outputs }: Forest, cols: number, classes: number): void {
  need(nodes instanceof Int32Array && roots instanceof Int32Array && weights.length === roots.length, "trees");
  need(Number.isInteger(outputs) && outputs > 0 && outputs <= classes && Number.isInteger(cols), "trees");
  const reached = new Uint8Array(Math.ceil(nodes.length / NODE_WORDS));
  for (const [tree, root] of roots.entries()) {
    const [start, end] = [root / 4, (roots[tree + 1] ?? nodes.byteLength) / 4];
    need(
      start >= 0 && start < end && end <= nodes.length && (start | end) % NODE_WORDS === 0 && root % 4 === 0,
      "trees",
    );
    reached[start / NODE_WORDS] = ANY_NODE;
    for (let node = start; node < end; node += NODE_WORDS) {
      const role = reached[node / NODE_WORDS];
      if (role === 0) continue;
      const [feature, link] = [nodes[node + FEATURE], nodes[node + LINK]];
      const next = node + (link >> 4) * NODE_WORDS;
      if (feature < 0) {
        need(~feature < outputs && link >= 0 && link % 16 === 0 && next < end, "votes");
        reached[next / NODE_WORDS] |= VOTE;
      } else {
        const last = next + 2 * NODE_WORDS + (link & BY_CATEGORY ? CATEGORY_WORDS : 0);
        need(role === ANY_NODE && feature < cols && next > node && last <= end, "splits");
        reached[next / NODE_WORDS] |= ANY_NODE;
        reached[next / NODE_WORDS + 1] |= ANY_NODE;
      }
    }
  }
}

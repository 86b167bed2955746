// Pools what the members of a bagged ensemble say.
import { type Input, countRows } from "../data/input.ts";
import { positionsIn } from "../data/labels.ts";
import { zeros } from "../data/matrix.ts";
import { selectColumns } from "../data/select-columns.ts";
import type { Scores } from "../step/calibration.ts";
import type { Model, ScoreCall } from "../step/classifier.ts";
import type { Run } from "../step/job.ts";
import { joinTrees } from "../trees/forest.ts";
import { type BaggedModel, isRecords } from "./members.ts";
import { type TreeModel, votesFor } from "./tree-model.ts";

const forests = new WeakMap<BaggedModel, TreeModel>();

/** The mean of the members' scores. */
export async function meanScores({ X, state, job }: ScoreCall<unknown, Input, BaggedModel>): Promise<Scores> {
  const forest = asForest(state);
  if (forest) return votesFor(X, forest, job);

  const { members, classes, kinds } = state;
  const schema = kinds.map(([name, kind]) => ({ name, kind }));
  const rows = isRecords(X) && schema.length > 0 ? selectColumns(X, schema) : X;
  const mean = zeros(countRows(rows), classes.length);
  for (const [place, member] of members.entries()) {
    const scores = await scoresOrVotes(member, rows, { ...job.control, onProgress: undefined });
    addScores(mean, scores, positionsIn(classes, member.classes));
    await job.checkpoint("predicting", place + 1, members.length);
  }
  for (let cell = 0; cell < mean.data.length; cell++) mean.data[cell] /= members.length;
  return mean;
}

/** A member with a tuned decision votes, since its scores would not show the tuning. */
async function scoresOrVotes(member: Model, X: Input, run: Run): Promise<Scores> {
  if (member.decision.rule === "highest-score") return member.predictScores(X, run);
  const codes = positionsIn(member.classes, await member.predict(X, run));
  const votes = zeros(codes.length, member.classes.length);
  for (let row = 0; row < codes.length; row++) votes.data[row * votes.cols + codes[row]] = 1;
  return votes;
}

function addScores(total: Scores, { rows, cols, data }: Scores, places: Int32Array): void {
  for (let row = 0; row < rows; row++)
    for (let col = 0; col < cols; col++) total.data[row * total.cols + places[col]] += data[row * cols + col];
}

/** Single trees on one matrix are walked as a forest, which checks and loads the rows once for all. */
function asForest(state: BaggedModel): TreeModel | undefined {
  const { members, classes } = state;
  if (forests.has(state)) return forests.get(state);
  const isTree = (member: Model) => member.spec.name === "decisionTree" && member.classes.length === classes.length;
  const trees = members.map((member) => member.state as TreeModel);
  if (!members.every(isTree) || trees[0].encoding.table) return undefined;
  const nodes = trees.map(({ forest }) => forest.nodes);
  const weights = new Float64Array(trees.length).fill(1 / trees.length);
  forests.set(state, { ...trees[0], forest: joinTrees(nodes, weights, classes.length, []) });
  return forests.get(state);
}

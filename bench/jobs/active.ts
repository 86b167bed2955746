import assert from "node:assert/strict";
import { activeLearner, tfidf } from "rarefit";
import { flagsAt, listOf, range } from "../../src/data/arrays.ts";
import { randomStream, shuffled } from "../../src/data/random.ts";
import { TEXTS, withData } from "../data.ts";
import { contest, type Group } from "../job.ts";

const POOL = 100_000;

/** More texts than Jigsaw has, of the same length: each is one comment's first half and another's second. */
function largePool(): { texts: string[]; y: Int32Array } {
  const { X, y } = TEXTS.Jigsaw();
  const partsOf = (row: number) => [row % X.length, (row + 1 + Math.floor(row / X.length)) % X.length];
  const texts = listOf(POOL, (row) => {
    const [first, second] = partsOf(row).map((part) => X[part]);
    return `${first.slice(0, first.length / 2)} ${second.slice(second.length / 2)}`;
  });
  return { texts, y: range(POOL).map((row) => Math.max(...partsOf(row).map((part) => y[part]))) };
}

export const activeGroup: Group = {
  name: "activeLearner",
  eachGoal: 3,
  jobs: withData(
    [100, 1000, 5000].map((answers) => ({
      name: `teach and query, ${POOL.toLocaleString("en")} texts, ${answers.toLocaleString("en")} answers`,
      async prepare() {
        const { texts, y } = largePool();
        const known = shuffled(range(POOL), randomStream("answers"), answers);
        const isGiven = flagsAt(POOL, known.subarray(0, -1));
        let asked = known[answers - 1];
        const labels = listOf(POOL, (row) => (isGiven[row] ? y[row] : null));
        const learner = await activeLearner(texts, { labels, auditShare: 0 });
        const { X } = await tfidf({ sublinearTf: true }).fitTransform(texts);
        return contest({
          peer: "teach_and_query",
          inputs: { X, y, known },
          // The session goes on while it is timed, as the peer's does.
          async run() {
            learner.teach(asked, y[asked]);
            [{ row: asked }] = await learner.query();
            return asked;
          },
          check: (row, theirs) => assert.ok(Math.abs(theirs[row] - 0.5) < 0.02, "modAL's model is sure about that row"),
        });
      },
    })),
  ),
};

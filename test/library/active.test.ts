import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { QUERY_STRATEGIES } from "../../src/active/names.ts";
import { packedScores, packPool } from "../../src/active/packed-pool.ts";
import {
  entropy,
  expectedChange,
  leastConfidence,
  margin,
  meanDivergence,
  voteEntropy,
} from "../../src/active/strategies.ts";
import { classScores } from "../../src/classify/logistic-regression.ts";
import { range } from "../../src/data/arrays.ts";
import { wasChosen } from "../../src/data/chosen.ts";
import * as rarefit from "../../src/index.ts";
import { readLabelledCsv, readSheet, writeLabelsCsv } from "../../src/io/index.ts";
import { Job } from "../../src/step/job.ts";
import { blobs, customers, tickets } from "../support/data.ts";
import { expectClose, expectError } from "../support/expect.ts";

const { activeLearner, logisticRegression, pipeline, simulate, smote, tfidf, toDense } = rarefit;
const { X: texts, y } = tickets([950, 50]);
const keywords = ["topic1x0"];
const rowsOf = (queries) => queries.map(({ row }) => row);
const found = (learner, label = 1) => learner.answers.filter((given) => given.label === label).length;

async function answer(learner, truth, rounds, batch = 1) {
  for (let round = 0; round < rounds; round++)
    for (const { row } of await learner.query(batch)) learner.teach(row, truth[row]);
  return learner;
}

describe("strategies", () => {
  test("each measure follows its formula", () => {
    const [scores, other] = [toDense([[0.5, 0.3, 0.2]]), toDense([[0.1, 0.9, 0]])];
    const log = Math.log;
    expectClose(leastConfidence(scores), [0.5]);
    expectClose(margin(scores), [-0.2]);
    expectClose(margin(toDense([[0.3, 0.7]])), [-0.4]);
    expectClose(entropy(other), [-0.1 * log(0.1) - 0.9 * log(0.9)]);
    expectClose(expectedChange(toDense([[0.2, 0.8]]), [3]), [Math.SQRT2 * 2 * 0.2 * 0.8 * 3]);
    expectClose(voteEntropy([scores, other]), [log(2)], 1e-5);
    const divergences =
      0.5 * log(0.5 / 0.3) + 0.3 * log(0.3 / 0.6) + 0.2 * log(2) + 0.1 * log(0.1 / 0.3) + 0.9 * log(1.5);
    expectClose(meanDivergence([scores, other]), [divergences / 2]);
  });

  test.each(QUERY_STRATEGIES.filter((name) => name !== "random"))(
    "%s finds three times the rare rows of chance",
    async (strategy) => {
      expect(found(await answer(await activeLearner(texts, { strategy, keywords }), y, 20, 4))).toBeGreaterThan(3 * 4);
    },
  );

  test("the packed pool scores like the linear kernel", async () => {
    const { X } = await tfidf().fitTransform([...texts, ""]);
    const signed = { ...X, data: X.data.map((value, entry) => (entry % 3 ? value : -5 * value)) };
    const coefficients = toDense([Array.from({ length: X.cols }, (_, col) => Math.sin(col))]);
    const exact = await classScores({ coefficients, intercepts: Float64Array.of(0.3) }, signed, new Job());
    expectClose(
      (await packedScores(packPool(signed), range(X.cols), coefficients.data, 0.3, new Job())).data,
      exact.data,
      1e-5,
    );
  });

  test("a matrix, records and three classes of texts all work", async () => {
    for (const { X, y: truth } of [blobs([600, 30], 4, { gap: 3 }), customers([600, 30]), tickets([600, 200, 30])]) {
      const rare = Math.max(...truth);
      const labels = Array.from(truth, (label, row) => (truth.indexOf(label) === row ? label : null));
      expect(found(await answer(await activeLearner(X, { labels, positive: rare }), truth, 80), rare)).toBeGreaterThan(
        9,
      );
    }
  });

  test("a pipeline's leading transformer is fitted once, and its sampler at every query", async () => {
    const sizes = [];
    const spy = rarefit.defineTransformer({
      name: "spy",
      options: {},
      fit: ({ X }) => ({ state: sizes.push(X.length) }),
      transform: ({ X }) => X,
    });
    const classifier = pipeline(spy(), tfidf(), smote(), logisticRegression());
    expect(found(await answer(await activeLearner(texts, { classifier, keywords }), y, 40))).toBeGreaterThan(10);
    expect(sizes).toEqual([texts.length]);
  });

  test("a classifier that needs more rows than there are does not stop the session", async () => {
    const classifier = pipeline(tfidf(), rarefit.tunedThreshold(logisticRegression()));
    expect((await answer(await activeLearner(texts, { classifier, keywords }), y, 15)).answers).toHaveLength(15);
  });

  test("of ten copies of the least certain row, a batch holds one", async () => {
    const pool = ["red red", "blue blue", ...Array(10).fill("red blue"), "red green", "blue pink", "red red blue"];
    const learner = await activeLearner(pool, { labels: pool.map((_, row) => ["a", "b"][row]), auditShare: 0 });
    expect(rowsOf(await learner.query(4)).filter((row) => pool[row] === "red blue")).toEqual([2]);
  });

  test("a batch prefers a different row to a near copy", async () => {
    const pool = ["red", "blue", "one two three four five", "one two three four six", "seven eight"];
    const learner = await activeLearner(pool, { labels: ["a", "b", null, null, null], auditShare: 0 });
    expect(rowsOf(await learner.query(2))).toEqual([2, 4]);
  });
});

describe("the cold start", () => {
  const pool = [
    "Storms and FLOODS",
    "a flood",
    "floodlight",
    "New\n York storm flood",
    "我喜欢这本书",
    "c++ café",
    "nothing",
  ];
  const first = async (options, count = 1) =>
    rowsOf(await (await activeLearner(pool, { auditShare: 0, ...options })).query(count));

  test("search matches whole words, phrases, endings and unspaced scripts", async () => {
    const learner = await activeLearner(pool);
    const search = (words) => rowsOf(learner.search(words));
    expect(search("flood")).toEqual([1, 3]);
    expect(search("flood*")).toEqual([0, 1, 2, 3]);
    expect(search("flood, new york")).toEqual([3, 1]);
    expect([search(["喜欢"]), search(["C++"]), search(["cafe\u0301"]), search("caf"), search("")]).toEqual([
      [4],
      [5],
      [5],
      [],
      [],
    ]);
  });

  test("keywords, topics, examples, embeddings and prior scores each lead to their rows", async () => {
    const lengths = rarefit.defineTransformer({
      name: "lengths",
      options: {},
      fit: () => ({ state: null }),
      transform: ({ X }) => X.map((text) => [1, text.length - 7]),
    });
    expect(await first({ keywords: ["storm", "flood"] }, 2)).toEqual([3, 1]);
    expect(await first({ keywords: { light: ["floodlight"], code: ["c++"] } }, 2)).toEqual([2, 5]);
    expect(await first({ description: "news from york" })).toEqual([3]);
    expect(await first({ examples: [1] }, 2)).toEqual([1, 3]);
    expect(await first({ examples: ["ten letter"], embeddings: lengths() })).toEqual([2]);
    expect(await first({ priorScores: [0, 0, 0, 0, 5, 9, 1] }, 2)).toEqual([5, 4]);
  });

  test("keywords without a hit are noted", async () => {
    expect((await activeLearner(pool, { keywords: ["zebra"] })).notes).toMatchObject([{ code: "NO_HITS" }]);
  });

  test("after twenty negative answers it keeps exploring", async () => {
    const learner = await answer(
      await activeLearner(texts, { positive: 1 }),
      y.map(() => 0),
      20,
    );
    expect((await learner.stoppingAdvice()).stop).toBe(false);
    expect(found(await answer(learner, y, 120))).toBeGreaterThan(20);
  });
});

describe("a session", () => {
  test("resuming from JSON at any point changes no query", async () => {
    const actions = fc.array(fc.constantFrom("teach", "teach", "batch", "skip", "undo", "search", "resume"), {
      minLength: 30,
      maxLength: 50,
    });
    const play = async (script, seed, resumes) => {
      let learner = await activeLearner(texts, { keywords, seed, auditShare: 0.3 });
      for (const action of script) {
        if (action === "resume" && resumes)
          learner = await activeLearner(texts, { state: JSON.parse(JSON.stringify(learner.save())) });
        if (action === "teach" || action === "batch") await answer(learner, y, 1, action === "batch" ? 12 : 1);
        if (action === "skip") learner.skip((await learner.query(3))[1].row);
        if (action === "undo") learner.undo();
        if (action === "search") for (const { row } of learner.search("word3").slice(0, 1)) learner.teach(row, y[row]);
      }
      return [await learner.query(5), learner.answers];
    };
    const property = fc.property(actions, fc.nat(), async (script, seed) => {
      expect(await play(script, seed, true)).toEqual(await play(script, seed, false));
    });
    await fc.assert(property, { numRuns: 8 });
  });

  test("an undone answer leaves no trace", async () => {
    const learner = await answer(await activeLearner(texts, { keywords }), y, 40);
    const [[{ row }], before] = [await learner.query(), learner.save()];
    learner.teach(row, 1 - y[row]);
    await learner.query(3);
    expect([learner.undo(), learner.save()]).toEqual([row, before]);
  });

  test("given labels are answers that cannot be undone, and teaching a row again corrects it", async () => {
    const learner = await activeLearner(["a1", "b1", "c1"], { labels: ["x", null, "y"] });
    expect(learner.undo()).toBeUndefined();
    learner.teach(0, "y");
    expect(learner.answers).toEqual([0, 2].map((row) => ({ row, pick: "given", probability: NaN, label: "y" })));
  });

  test("queries at once draw each row once, and an answer in between is heeded", async () => {
    const learner = await answer(await activeLearner(texts, { keywords }), y, 10);
    const queries = [learner.query(3), learner.query(5)];
    const [{ row }] = learner.search("word1");
    learner.teach(row, y[row]);
    const [few, more] = await Promise.all(queries);
    expect(more.slice(0, 3)).toEqual(few);
    expect(new Set([row, ...rowsOf(more)]).size).toBe(6);
  });

  test("a pool is used up, copies included, and then there is nothing to ask", async () => {
    const learner = await answer(await activeLearner(["aa", "aa", "bb", "bb", "cc"]), [0, 0, 1, 1, 0], 7);
    expect([learner.counts.left, await learner.query(), (await learner.stoppingAdvice()).reason]).toEqual([
      0,
      [],
      "exhausted",
    ]);
  });

  test("it advises stopping once the rare rows are found", async () => {
    const learner = await answer(await activeLearner(texts, { keywords }), y, 50, 10);
    expect(await learner.stoppingAdvice()).toMatchObject({ stop: true });
  });

  test("an aborted query rejects, and the session goes on", async () => {
    const learner = await activeLearner(texts);
    const controller = new AbortController();
    await expect(
      learner.query(50, { signal: controller.signal, onProgress: () => controller.abort("enough") }),
    ).rejects.toBe("enough");
    expect(await learner.query(50)).toHaveLength(50);
  });

  test("misuse is refused with its cause", async () => {
    const learner = await answer(await activeLearner(texts, { classes: [0, 1] }), y, 2);
    const state = learner.save();
    await expectError(() => learner.teach(1000, 1), "INVALID_INPUT", /no row 1000/);
    await expectError(() => learner.teach(3, "1"), "INVALID_LABELS", /one of the classes 0, 1/);
    await expectError(() => learner.teach(3, null), "INVALID_LABELS", /skip/);
    await expectError(() => learner.query(0), "INVALID_OPTION", /whole number from 1/);
    await expectError(() => activeLearner([]), "TOO_FEW_ROWS", /no rows/);
    await expectError(() => activeLearner([[1], [2]], { keywords }), "UNSUPPORTED_INPUT", /needs texts/);
    await expectError(() => activeLearner(texts, { priorScores: [1] }), "SHAPE_MISMATCH", /priorScores has 1 value/);
    await expectError(() => activeLearner(texts.toReversed(), { state }), "SHAPE_MISMATCH", /reordered/);
    await expectError(() => activeLearner(texts, { state, seed: 4 }), "INVALID_OPTION", /began with 0/);
    await expectError(() => activeLearner(texts, { state: { ...state, format: 2 } }), "INVALID_OPTION", /Update/);
    await expectError(
      () => activeLearner(texts, { state: { ...state, events: [{ row: -1 }] } }),
      "INVALID_OPTION",
      /damaged/,
    );
  });
});

describe("the audit sample", () => {
  test("it is the same permutation's prefix whatever the answers, with earlier answers reused", async () => {
    const [small, truth] = [texts.slice(0, 120), y.slice(0, 120)];
    const whole = (await answer(await activeLearner(small, { auditShare: 1 }), truth, 1, 120)).auditSample().rows;
    for (const labels of [truth, truth.map((_, row) => row % 2)]) {
      const learner = await answer(await activeLearner(small, { auditShare: 0.4 }), labels, 90);
      const { rows, X, y: given } = learner.auditSample();
      expect([rows, X[5], given[5]]).toEqual([whole.slice(0, rows.length), small[rows[5]], labels[rows[5]]]);
      const marked = learner.answers.filter(({ pick }) => pick.startsWith("audit"));
      expect(new Set(rowsOf(marked))).toEqual(new Set(rows));
      expect(marked.map(({ pick }) => pick)).toContain("audit-reused");
    }
  });

  test("the model does not learn from it", async () => {
    const sessions = [false, true].map(async (lies) => {
      const learner = await activeLearner(texts, { keywords, positive: 1, auditShare: 0.3 });
      for (let round = 0; round < 40; round++)
        for (const { row, pick } of await learner.query())
          learner.teach(row, lies && pick === "audit" ? 1 - y[row] : y[row]);
      return rowsOf(learner.answers);
    });
    expect(await sessions[0]).toEqual(await sessions[1]);
  });

  test("a skipped row is counted and left out, and a waiting row ends it", async () => {
    const learner = await activeLearner(texts, { auditShare: 1 });
    const rows = rowsOf(await learner.query(4));
    learner.skip(rows[0]);
    for (const row of [rows[1], rows[3]]) learner.teach(row, 0);
    expect([...learner.auditSample().rows]).toEqual([rows[1]]);
    expect(learner.counts).toMatchObject({ answered: 2, skipped: 1, audit: 1, auditSkipped: 1 });
    expect([learner.labelled(), learner.auditSample()].map(({ X }) => wasChosen(X))).toEqual([true, false]);
  });

  test("at each place of a batch, one over the chance averages to the number of rows left", async () => {
    const pool = toDense(Array.from({ length: 10 }, (_, row) => [row]));
    const labels = [0, 0, 0, null, null, null, null, null, 1, 1];
    const totals = [0, 0, 0];
    for (let seed = 0; seed < 1500; seed++) {
      const queries = await (await activeLearner(pool, { labels, auditShare: 0.6, seed })).query(3);
      for (const [place, { probability }] of queries.entries()) totals[place] += 1 / probability / 1500;
    }
    expectClose(totals, [5, 4, 3], 0.07);
  });

  test("without an audit no chance is claimed, unless picks are random", async () => {
    const chance = async (strategy) =>
      (await (await activeLearner(texts, { strategy, auditShare: 0 })).query())[0].probability;
    expect([await chance("margin"), await chance("random")]).toEqual([NaN, 1 / 1000]);
  });

  test("it is not enough until it has ten rare rows, however wide the margin", async () => {
    const learner = await answer(await activeLearner(texts, { auditShare: 1, positive: 1 }), y, 1, 60);
    expect(learner.auditAdvice({ margin: 0.5 })).toMatchObject({ rows: 60, enough: false });
    expect((await answer(learner, y, 1, 400)).auditAdvice().enough).toBe(true);
    expect(learner.auditAdvice({ margin: 0.005 }).needed).toBeGreaterThan(800);
  });
});

test("simulate shows the learner ahead of random labelling", async () => {
  const result = await simulate(texts, y, { keywords, answers: 60, repeats: 2 });
  expect(result.active.found.at(-1)).toBeGreaterThan(4 * result.random.found.at(-1));
  expect(result.active.averagePrecision.at(-1)).toBeGreaterThan(result.random.averagePrecision.at(-1));
  expect(String(result).split("\n")).toHaveLength(11);
});

test("the labels file starts no formula, and its record of picks is no feature", async () => {
  const sheet = await readSheet(new TextEncoder().encode('text;size;Label\n=1+1;-1,5;a\n"two;\nlines";2,25;b\n'));
  const csv = writeLabelsCsv(sheet, [
    { row: 1, label: "yes", pick: "audit", probability: 0.25 },
    { row: 0, label: "no", pick: "search", probability: NaN },
  ]);
  expect(csv).toBe(
    'text;size;input_label;label;labelling_row;labelling_pick;labelling_probability\n"two;\nlines";2,25;b;yes;2;audit;0,25\n\'=1+1;-1,5;a;no;1;search;\n',
  );
  expect(readLabelledCsv(csv, { label: "label" }).layout.unused).toEqual([
    "input_label",
    "labelling_row",
    "labelling_pick",
    "labelling_probability",
  ]);
});

import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import * as rarefit from "../../src/index.ts";
import { biLstm } from "../../src/neural/index.ts";
import { scoreAnswers } from "../../src/workflow/evaluation.ts";
import { evaluate, loadModel, saveModel } from "../../src/workflow/index.ts";
import { BUILT_IN, ENTRY_POINTS } from "../../src/workflow/model-file/built-in.ts";
import { pack, unpack } from "../../src/workflow/model-file/container.ts";
import { stepsIn } from "../../src/workflow/model-file/load.ts";
import OLD_FILES from "../fixtures/models-1.json";
import { blobs, codesOf, customers, tickets, times, uniform } from "../support/data.ts";
import { expectClose, expectError } from "../support/expect.ts";
import { answersOf, CASES, fitCase, STEPS } from "../support/saved-models.ts";

const { pipeline, logisticRegression, tfidf, RarefitError } = rarefit;
const bytesOf = (name) => Uint8Array.fromBase64(OLD_FILES[name].bytes);
const rowsOf = (name) =>
  OLD_FILES[name].rows.map((row) => (row.joined ? { ...row, joined: new Date(row.joined) } : row));
const textOf = (bytes) => new TextDecoder().decode(bytes);

const keeper = (state) =>
  rarefit.defineClassifier({
    name: "keeper",
    options: { share: rarefit.option.share(0.5) },
    fit: () => ({ state }),
    scores: ({ X, options: { share } }) => rarefit.toDense(X.map(() => [1 - share, share])),
  });
const saveKept = async (state) => saveModel(await keeper(state)({ share: 0.9 }).fit([[0], [1]], [false, true]));

describe("saving and loading", () => {
  test.each(Object.keys(CASES))("%s comes back with the same answers, and saves to the same bytes", async (name) => {
    const { model, X, fresh } = await fitCase(name);
    const bytes = await saveModel(model, { trainedOn: X, facts: { name } });
    const loaded = await loadModel(bytes, { steps: STEPS });
    expect(await answersOf(loaded, fresh)).toEqual(await answersOf(model, fresh));
    expect([loaded.spec.name, loaded.notes, loaded.facts]).toEqual([model.spec.name, model.notes, { name }]);
    expect(textOf(await saveModel(loaded))).toBe(textOf(bytes));
  });

  test.each(Object.keys(OLD_FILES))("the file of %s in format 1 still gives its answers", async (name) => {
    const model = await loadModel(bytesOf(name).buffer, { steps: STEPS });
    const [found, expected] = [await answersOf(model, rowsOf(name)), OLD_FILES[name]];
    expect(found.predictions).toEqual(expected.predictions);
    expectClose(found.scores, expected.scores, 1e-6);
    expectClose(found.probabilities, expected.probabilities, 1e-6);
  });

  test.each(["logistic", "table", "words"])(
    "the file of %s in format 1 still knows its training rows",
    async (name) => {
      const model = await loadModel(bytesOf(name));
      expect((await evaluate(model, rowsOf(name), OLD_FILES[name].predictions)).trainedRows).toBe(2);
    },
  );

  test("every step that needs no download has a stored file", () => {
    const stored = new Set(Object.keys(OLD_FILES).flatMap((name) => stepsIn(unpack(bytesOf(name)))));
    const names = [...BUILT_IN.map(({ name }) => name), ...ENTRY_POINTS.keys()];
    const unstored = names.filter((name) => !stored.has(name) && ENTRY_POINTS.get(name) !== "pretrained");
    expect(unstored).toEqual([]);
  });

  test("a user's step keeps any plain state, and its options", async () => {
    const odd = [NaN, -0, Infinity, -Infinity, undefined, "\uD800", { $: "number" }, JSON.parse('{"__proto__":1}')];
    const typed = [new Float64Array([NaN, -0]), new Uint8Array([1, 2, 3]).subarray(1), new BigInt64Array([-1n])];
    const check = async (state) => {
      const loaded = await loadModel(await saveKept(state), { steps: [keeper()] });
      expect(loaded.state).toEqual(state);
      expect(await loaded.predict([[0]])).toEqual([true]);
    };
    await check({ odd, typed, words: times(100, String) });
    await fc.assert(fc.property(fc.anything({ withTypedArray: true }), check), { seed: 1, numRuns: 50 });
  });

  test("arrays and word lists that steps share are stored once", async () => {
    const shared = { numbers: new Float64Array(1000), words: times(1000, String) };
    expect((await saveKept([shared, shared, shared])).length).toBeLessThan(1.05 * (await saveKept(shared)).length);
  });

  test("what only training needed stays out of the file", async () => {
    const { X, y } = tickets([14, 8]);
    const sampler = rarefit.augment(rarefit.dictionarySynonyms({ synonyms: [["absent", "confidential"]] }));
    const words = pipeline(sampler, tfidf(), logisticRegression(), { calibrate: false });
    const searched = rarefit.gridSearch(({ step }) => step, { step: [words] }, { folds: 2 });
    const model = await searched.fit(X, y);
    expect(codesOf(model)).toContain("TEXTS_COPIED");
    const saved = textOf(await saveModel(model));
    expect(["confidential", ...X].filter((text) => saved.includes(text.slice(0, 20)))).toEqual([]);

    const vectors = await rarefit.word2vec(X, { vectorSize: 4 });
    const lstm = await biLstm({ vectors, units: 4, epochs: 1 }).fit(X, y);
    const loaded = await loadModel(await saveModel(lstm), { steps: [biLstm] });
    expect(loaded.spec.options.vectors).toBeUndefined();
    expect(await answersOf(loaded, X)).toEqual(await answersOf(lstm, X));
  });

  test("what cannot be saved is named", async () => {
    const { X, y } = tickets([6, 4]);
    const model = await pipeline(tfidf({ tokenizer: (text) => text.split(" ") }), logisticRegression()).fit(X, y);
    await expectError(() => saveModel(model), "INVALID_OPTION", "the option tokenizer of tfidf is a function");
    await expectError(() => saveKept({ seen: new Map() }), "INVALID_OPTION", "state.seen is an instance of Map");
    const loop = { self: {} };
    loop.self = loop;
    await expectError(() => saveKept(loop), "INVALID_OPTION", "holds itself");
    await expectError(() => saveModel(logisticRegression()), "INVALID_INPUT", "needs a fitted model");
  });

  test("a step that was not passed is named, with its source", async () => {
    await expectError(() => loadModel(bytesOf("lstm")), "MISSING_STEP", /steps: \[biLstm\].*"rarefit\/neural"/);
    await expectError(async () => loadModel(await saveKept(null)), "MISSING_STEP", "steps: [keeper]");
    await expectError(() => loadModel(bytesOf("lstm"), { steps: [biLstm()] }), "INVALID_OPTION", "not [biLstm()]");
  });
});

describe("a bad file", () => {
  const good = bytesOf("logistic");

  test.each([
    ["is empty", new Uint8Array(0)],
    ["not a rarefit model file", new TextEncoder().encode("a,b\n1,2\n")],
    ["cut short", good.subarray(0, 20)],
    ["cut short", good.subarray(0, -1)],
    ["altered", good.with(99, good[99] ^ 1)],
    ["altered", new Uint8Array([...good, 10])],
    ["newer format 2", good.with(8, 2)],
  ])("says that it %s", (message, bytes) => expectError(() => loadModel(bytes), "INVALID_FILE", message));

  test("cannot ask for more memory than its size", async () => {
    const arrays = [{ [Symbol.toStringTag]: "Float64Array", buffer: new ArrayBuffer(8), byteOffset: 0, byteLength: 8 }];
    const sizes = [8e12, 8, 8, 8, 8];
    Object.defineProperty(arrays[0], "byteLength", { get: () => sizes.shift() });
    await expectError(() => loadModel(pack({ header: {}, arrays })), "INVALID_FILE", "lists more data than it holds");
  });

  test.each(Object.keys(OLD_FILES))("of %s with a right checksum gives answers or a RarefitError", async (name) => {
    const next = uniform(1);
    const anyOf = (items) => items[Math.floor(next() * items.length)];
    const fieldsOf = (node) =>
      Object.entries(node).flatMap(([key, value]) => [
        [node, key],
        ...(value instanceof Object ? fieldsOf(value) : []),
      ]);
    const errors = [];
    for (let trial = 0; trial < 30; trial++) {
      const { header, arrays } = unpack(bytesOf(name));
      const [holder, key] = trial % 3 === 0 ? anyOf(fieldsOf(arrays)) : anyOf(fieldsOf(header.model));
      holder[key] = anyOf(trial % 3 === 0 ? [-16, 0, 16, 2e9] : [-1, 0, 1.5, 2e9, null, "x", [], {}]);
      await loadModel(pack({ header, arrays: arrays.filter((array) => ArrayBuffer.isView(array)) }), { steps: STEPS })
        .then((model) => answersOf(model, rowsOf(name)))
        .catch((error) => errors.push(error));
    }
    expect(errors.filter((error) => !(error instanceof RarefitError))).toEqual([]);
  });

  test("whose tree leads back to its root is refused", async () => {
    const contents = unpack(bytesOf("adaBoost"));
    contents.arrays[contents.header.model.value.state.forest.nodes.value][3] = 0;
    await expectError(() => loadModel(pack(contents)), "INVALID_FILE", "wrong splits");
  });
});

describe("evaluate", () => {
  test("agrees with the metrics, and scores new rows apart from training rows", async () => {
    const [train, other] = [customers([60, 20]), customers([30, 10], 1)];
    const fitted = await rarefit.naiveBayes().fit(train.X, train.y);
    const model = await loadModel(await saveModel(fitted, { trainedOn: train.X }));
    const [X, y] = [other.X.concat(train.X.slice(0, 7)), other.y.concat(train.y.slice(0, 7))];
    const result = await evaluate(model, X, y);
    const predictions = await model.predict(X);
    expect(result.metrics.macroF1.value).toBeCloseTo(rarefit.f1(y, predictions, { average: "macro" }), 12);
    expect(result.metrics.balancedAccuracy.value).toBeCloseTo(rarefit.balancedAccuracy(y, predictions), 12);
    expect(result.perClass[1].averagePrecision.value).toBe(rarefit.averagePrecision(y, await model.predictScores(X)));
    expect(result.confusion).toEqual(rarefit.confusionMatrix(y, predictions));
    expect(result.trainedRows).toBe(7);
    expect(result.onNewRows.metrics).toEqual((await evaluate(fitted, other.X, other.y)).metrics);
    expect((await evaluate(fitted, X, y)).trainedRows).toBeNull();
  });

  test("matches labels despite their spelling, and counts unseen classes as errors", async () => {
    const { rows, y } = blobs([20, 3], 2, { gap: 20 });
    const names = y.map((code) => ["not spam", "spam"][code]);
    const model = await logisticRegression().fit(rows, names);
    const result = await evaluate(model, rows, names.map((name) => ` ${name.toUpperCase()}`).with(y.indexOf(0), "new"));
    expect([result.unseenClasses, result.metrics.accuracy.value]).toEqual([["new"], 22 / 23]);
    expect(codesOf(result)).toContain("UNSEEN_CLASSES");
    // Wilson's bound for 3 of 3.
    expect(result.perClass[1].recall).toEqual({ value: 1, low: expect.closeTo(0.4385, 4), high: 1 });
    await expectError(() => evaluate(model, rows, y), "INVALID_LABELS", "Is it the right column");
  });

  test.each([0.025, 0.3])("intervals hold the truth about 95 times in 100 when the rare share is %f", (share) => {
    const [next, recall, alarms] = [uniform(2), 0.8, 0.03];
    const [tp, errors] = [share * recall, share * (1 - recall) + (1 - share) * alarms];
    const tn = 1 - tp - errors;
    const truth = {
      macroF1: tp / (2 * tp + errors) + tn / (2 * tn + errors),
      balancedAccuracy: (recall + 1 - alarms) / 2,
    };
    const results = times(300, () => {
      const y = times(200, () => Number(next() < share));
      const predictions = y.map((code) => Number(next() < (code ? recall : alarms)));
      return scoreAnswers([0, 1], y, { predictions, scores: rarefit.toDense(predictions.map((p) => [1 - p, p])) });
    });
    for (const [name, value] of Object.entries(truth)) {
      const held = results.filter(({ metrics }) => metrics[name].low <= value && value <= metrics[name].high);
      expect(held.length / results.length).toBeGreaterThan(0.92);
    }
  });
});

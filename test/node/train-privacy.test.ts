import { describe, expect, test } from "vitest";
import { f1, toRows, toSparse, toTable } from "../../src/index.ts";
import { biLstm } from "../../src/neural/index.ts";
import { decodeTerms } from "../../src/text/terms.ts";
import { compare, loadModel, MODEL_NAMES, saveModel, train } from "../../src/workflow/index.ts";
import { assemblePrivate } from "../../src/workflow/privacy/assemble-private.ts";
import { readRemedies } from "../../src/workflow/remedies.ts";
import { checkRevives, lightFactories, revive } from "../../src/workflow/revive.ts";
import { fitOnce } from "../../src/workflow/tested.ts";
import { blobs, codesOf, letterTickets, times } from "../support/data.ts";

const ONE_THREAD = { threads: 1 };

/** Every object, array and string that is reachable from `value`. */
function* walk(value) {
  if (typeof value === "string" || ArrayBuffer.isView(value)) yield value;
  else if (typeof value === "object" && value !== null) {
    yield value;
    for (const child of Object.values(value)) yield* walk(child);
  }
}

/** Trains and saves as the command does, and loads the file again. */
async function trainAndLoad(X, y, options, run: object = ONE_THREAD) {
  const { model, notes, ...facts } = await train(X, y, { folds: 2, ...options }, run);
  const bytes = await saveModel(model, { trainedOn: X, facts });
  const loaded = await loadModel(bytes, { steps: [biLstm] });
  return { ...facts, notes, loaded, nodes: [...walk(loaded)], fileText: Buffer.from(bytes).toString().toLowerCase() };
}

const getTerms = (nodes) => nodes.filter((node) => node.bytes && node.starts).flatMap(decodeTerms);

describe("tokens", () => {
  const { X: commonTexts, y } = letterTickets([24, 12]);
  const createName = (prefix, row) => `${prefix}${String.fromCodePoint(97 + (row % 26), 97 + Math.floor(row / 26))}zq`;
  const secretWords = y.map((_, row) => createName("secret", row));
  // Each text repeats its secret, so that a count of occurrences would keep it.
  const texts = commonTexts.map((text, row) => `${secretWords[row]} ${text} ${secretWords[row]}`);
  const owners = y.map((_, row) => (row % 3 === 0 ? createName("person", row) : `team${row % 2}`));
  const secrets = [...secretWords, ...owners.filter((owner) => owner.startsWith("person"))];
  const records = y.map((label, row) => ({ owner: owners[row], amount: 2 + label + Math.sin(row) }));
  const INPUTS = {
    texts,
    table: toTable(records, { kinds: { owner: "category" } }),
    both: toTable(
      records.map((record, row) => ({ ...record, body: texts[row] })),
      { kinds: { owner: "category" } },
    ),
  };

  async function expectNoSingleRowToken(input, options, run?) {
    const { nodes, fileText } = await trainAndLoad(INPUTS[input], y, options, run);
    const terms = getTerms(nodes);
    expect(secrets.filter((secret) => fileText.includes(secret))).toEqual([]);
    expect(terms.filter((term) => texts.filter((text) => text.includes(term)).length < 2)).toEqual([]);
    expect(terms.length > 0).toBe(input !== "table");
    expect(fileText.includes("team1")).toBe(input !== "texts" && options.models?.[0] !== "bi-lstm");
  }

  test.each(Object.keys(INPUTS))("a default model of the input %s stores no token of only one row", (input) =>
    expectNoSingleRowToken(input, {}),
  );

  test.each(MODEL_NAMES)("%s stores no token of only one row, although an over-sampler copies rows", (name) =>
    expectNoSingleRowToken("both", { models: [name], remedies: ["random-over-sampler"] }),
  );

  test.each([
    ["logistic-regression", "word-shuffle", "texts"],
    ["decision-tree", "tfidf-replacement", "both"],
    ["naive-bayes", "keyboard-slips", "texts"],
    ["naive-bayes", "random-insertion", "both"],
    ["naive-bayes", "bagging", "both"],
    ["naive-bayes", "tuned-threshold", "both"],
    ["bi-lstm", "word-shuffle", "texts"],
    ["decision-tree", "smote", "table"],
  ])("%s with %s stores no token of only one row of the input %s", (name, remedy, input) =>
    expectNoSingleRowToken(input, { models: [name], remedies: [remedy] }),
  );

  test.each(["decision-tree", "naive-bayes"])("for %s, a row of weight 0 is not a token's second row", async (name) => {
    const duplicated = [0, 3].map((row) => ({ ...records[row], amount: 9, body: texts[row] }));
    const X = [...records.map((record, row) => ({ ...record, body: texts[row] })), ...duplicated];
    const run = { ...ONE_THREAD, sampleWeight: [...y.map(() => 1), 0, 0] };
    const { fileText } = await trainAndLoad(X, [...y, 0, 1], { models: [name], remedies: ["word-shuffle"] }, run);
    expect(secrets.filter((secret) => fileText.includes(secret))).toEqual([]);
  });

  test("the Bi-LSTM that the studio trains with fitOnce stores no token of only one row", async () => {
    const { model } = await fitOnce({ model: "bi-lstm", options: { epochs: 1, earlyStopping: true } }, texts, y);
    const terms = getTerms([...walk(model)]);
    expect(terms).not.toEqual([]);
    expect(terms.filter((term) => secrets.includes(term))).toEqual([]);
  });

  test("the top features of a report include no token of only one row", async () => {
    const options = { models: ["logistic-regression"], remedies: ["none"], repeats: 1, details: true };
    const { details } = await compare(
      ["apple", "pear"].flatMap((word, label) => times(6, (row) => `${word} ${secretWords[6 * label + row]}`)),
      times(12, (row) => row >= 6),
      options,
    );
    expect(details.telling.map(({ feature }) => feature).toSorted()).toEqual(["apple", "pear"]);
  });

  test.each(["kernel-logistic-regression", "naive-bayes"] as const)(
    "%s with an augmenter gives the same model after its spec is sent to a worker",
    async (model) => {
      const settings = { metric: "macroF1", seed: 0 } as const;
      const [remedy] = (await readRemedies(["word-shuffle"], settings)).values();
      const classifier = assemblePrivate(INPUTS.both, { model }, remedy, settings);
      checkRevives(classifier.spec, lightFactories());
      const revived = revive(structuredClone(classifier.spec), lightFactories());
      expect(await saveModel(await revived.fit(INPUTS.both, y))).toEqual(
        await saveModel(await classifier.fit(INPUTS.both, y)),
      );
    },
  );

  test("texts that share no word are classified by their character n-grams", async () => {
    const codes = y.map((label, row) => createName(["inv", "ord"][label], row));
    const { model } = await train(codes, y, { folds: 2 }, ONE_THREAD);
    expect(await model.predict(["invzzz", "ordzzz"])).toEqual([0, 1]);
  });

  test("texts that share no character are an error that names the rule", async () => {
    await expect(train(["aa", "bb", "cc", "dd"], [0, 1, 0, 1], { folds: 2 })).rejects.toMatchObject({
      code: "EMPTY_VOCABULARY",
      message: expect.stringContaining("at least 2 rows"),
    });
  });

  test.each(["logistic-regression", "gradient-boosting"])("%s treats a new category as a rare one", async (name) => {
    const labels = times(120, (row) => Number(row % 4 === 0));
    const X = labels.map((label, row) => ({ shop: label ? createName("shop", row) : `chain${row % 3}` }));
    const { model } = await train(X, labels, { models: [name], folds: 2, keep: ["shop"] }, ONE_THREAD);
    const [trained, unseen, common, respelled] = toRows(
      await model.predictProba([X[0], { shop: "new" }, { shop: "chain1" }, { shop: "CHAIN1" }]),
    );
    expect([unseen, respelled]).toEqual([trained, common]);
    expect([unseen[1] > 0.5, common[1] > 0.5]).toEqual([true, false]);
  });
});

describe("rows", () => {
  /** The indices of the rows that some array holds as consecutive values, either unchanged or standardised. */
  function findStoredRows(nodes, rows) {
    const scalings = [{ means: rows[0].map(() => 0), scales: rows[0].map(() => 1) }];
    scalings.push(...nodes.filter((node) => node.means && node.scales));
    const arrays = nodes.filter((node) => node instanceof Float64Array || node instanceof Float32Array);
    const isStored = (values) =>
      arrays.some((array) =>
        array.some((_, start) => values.every((value, col) => Math.abs(array[start + col] - value) < 1e-5)),
      );
    return [...rows.keys()].filter((row) =>
      scalings.some(({ means, scales }) => isStored(rows[row].map((value, col) => (value - means[col]) / scales[col]))),
    );
  }

  function createSphere(rowCount, seed) {
    const { rows } = blobs([rowCount, 0], 5, { seed });
    return { rows, y: rows.map((row) => Math.hypot(...row) < 1.6) };
  }

  test("a default model stores no row, and learns a smooth boundary better than nearest neighbours", async () => {
    const [{ rows, y }, unseen] = [createSphere(240, 1), createSphere(1000, 2)];
    const byDefault = await trainAndLoad(rows, y, {});
    const neighbors = await trainAndLoad(rows, y, { models: ["k-neighbors-classifier"] });
    const computeF1 = async ({ loaded }) => f1(unseen.y, await loaded.predict(unseen.rows), { average: "macro" });

    expect(findStoredRows(byDefault.nodes, rows)).toEqual([]);
    expect(codesOf(byDefault)).not.toContain("MODEL_CONTAINS_ROWS");
    expect(byDefault.members[0].model).toBe("kernel-logistic-regression");
    expect(await computeF1(byDefault)).toBeGreaterThan(await computeF1(neighbors));
    expect(findStoredRows(neighbors.nodes, rows)).toHaveLength(240);
    expect(codesOf(neighbors)).toContain("MODEL_CONTAINS_ROWS");
  });

  test.each([
    ["dense matrix", (rows) => rows],
    ["sparse matrix", toSparse],
    ["table", (rows) => rows.map(([a, b, c]) => ({ a, b, c }))],
  ])("naive Bayes does not store the only row of a class of a %s as its mean", async (_, convert) => {
    const { rows, y } = blobs([20, 10, 1], 3);
    const options = { models: ["naive-bayes"], remedies: ["random-over-sampler"] };
    const { nodes, loaded } = await trainAndLoad(convert(rows), y, options);
    expect(findStoredRows(nodes, rows)).toEqual([]);
    expect(loaded.classes).toEqual([0, 1, 2]);
  });
});

import { expect, test } from "vitest";
import {
  augment,
  defineAugmenter,
  inSequence,
  logisticRegression,
  oneOf,
  option,
  pipeline,
  randomDeletion,
  randomSwap,
  smote,
  sometimes,
  tfidf,
  wordShuffle,
} from "../../src/index.ts";
import { AUGMENTER_NAMES, augmenterNamed, compare } from "../../src/workflow/index.ts";
import { blobs, codesOf, countsOf, tickets, times } from "../support/data.ts";
import { expectError } from "../support/expect.ts";

const append = defineAugmenter({
  name: "append",
  options: { mark: option.custom("", "a string", () => true) },
  vary: ({ texts, options }) => texts.map((text) => text + options.mark),
});
const [a, b, c] = ["a", "b", "c"].map((mark) => append({ mark }));
const outcomesOf = async (augmenter) => countsOf((await augmenter.vary(times(4000, () => ""))).texts);
const about = (count) => expect.toSatisfy((found) => Math.abs(found - count) < 100);

test("augmenters compose in order, by weight and by chance", async () => {
  expect(await outcomesOf(inSequence(a, b, a))).toEqual({ aba: 4000 });
  expect(await outcomesOf(oneOf(a, b, { weights: [3, 1] }))).toEqual({ a: about(3000), b: about(1000) });
  expect(await outcomesOf(sometimes(a, { probability: 0.2 }))).toEqual({ a: about(800), "": about(3200) });
});

test("nested choices are independent of each other", async () => {
  const outcomes = await outcomesOf(inSequence(oneOf(a, b), sometimes(c), sometimes(c)));
  expect(outcomes).toEqual(
    Object.fromEntries(
      ["a", "ac", "acc", "b", "bc", "bcc"].map((text) => [text, about(text.length === 2 ? 1000 : 500)]),
    ),
  );
});

test("a second swap does not undo the first, and a text's variant does not depend on its batch", async () => {
  const twice = inSequence(randomSwap(), randomSwap());
  const texts = times(200, () => "one two three four five six seven eight");
  const all = (await twice.vary(texts, { seed: 3 })).texts;
  expect(all.filter((text) => text === texts[0]).length).toBeLessThan(20);
  expect((await twice.vary([texts[7]], { seed: 3, positions: [7] })).texts).toEqual([all[7]]);
});

test("a composite's spec is plain data, and mistakes are named", async () => {
  const { spec } = augment(oneOf(a, sometimes(b)), { filter: tfidf() });
  expect(JSON.parse(JSON.stringify(spec)).options.augmenter).toEqual(spec.options.augmenter);
  expect(spec.options.filter.name).toBe("tfidf");
  await expectError(() => inSequence(), "INVALID_OPTION", /got none/);
  await expectError(() => oneOf(a, smote()), "INVALID_OPTION", /argument 2/);
  await expectError(() => inSequence(randomSwap), "INVALID_OPTION", /a function/);
  await expectError(() => oneOf(a, b, { weights: [1] }), "INVALID_OPTION", /1 for 2/);
});

test("only a composite that keeps all words gets the note on word order", async () => {
  const { X, y } = tickets([40, 10]);
  const notesWith = async (augmenter) =>
    codesOf(await pipeline(augment(augmenter), tfidf(), logisticRegression()).fit(X, y));
  expect(await notesWith(oneOf(wordShuffle(), randomSwap()))).toContain("WORD_ORDER_IGNORED");
  expect(await notesWith(oneOf(wordShuffle(), randomDeletion()))).not.toContain("WORD_ORDER_IGNORED");
});

const defector = defineAugmenter({
  name: "defector",
  options: {},
  vary: ({ texts, random }) =>
    texts.map(
      (text, place) => (random(place)(0) < 0.4 ? "sunny beach holiday" : text) + "!".repeat(1 + 500 * random(place)(1)),
    ),
});

test.each([
  ["classifier", pipeline(tfidf(), logisticRegression({ classWeight: "balanced" }))],
  ["transformer", tfidf()],
])("a %s as filter drops the variants that changed class, and counts stay exact", async (_, filter) => {
  const X = [...times(30, (row) => `sunny beach holiday day${row}`), ...times(5, (row) => `fire alarm floor${row}`)];
  const y = X.map((text) => text.startsWith("fire"));
  const defectors = ({ X: texts }) => texts.slice(35).filter((text) => text.startsWith("sunny")).length;
  expect(defectors(await augment(defector()).resample(X, y))).toBeGreaterThan(3);
  const filtered = await augment(defector(), { filter }).resample(X, y);
  expect([defectors(filtered), filtered.X.length, codesOf(filtered)]).toEqual([0, 60, ["VARIANTS_DROPPED"]]);
});

test("compare takes augmenters by name and as steps, and they see no test row", async () => {
  const { X, y } = tickets([120, 20]);
  const corpora = [];
  const spy = defineAugmenter({
    name: "spyGlass",
    options: {},
    prepare: ({ corpus }) => corpora.push(corpus.texts.length),
    vary: ({ texts }) => texts,
  });
  const { results } = await compare(X, y, {
    remedies: ["eda", spy(), smote({ k: 2 }), smote({ k: 3 })],
    folds: 4,
    repeats: 1,
  });
  expect(new Set(results.map(({ remedy }) => remedy))).toEqual(
    new Set(["none", "eda", "spy-glass", "smote", "smote-2"]),
  );
  expect(corpora).toEqual([105, 105, 105, 105]);
  const table = blobs([30, 10]);
  await expectError(() => compare(table.X, table.y, { remedies: ["eda"] }), "UNSUPPORTED_INPUT", /augment needs texts/);
});

test.each(AUGMENTER_NAMES)("the name %s leads to its factory", async (name) => {
  const factory = name.replace(/-./g, (pair) => pair[1].toUpperCase());
  await expectError(
    () => augmenterNamed(name, { nonsense: 1 }),
    "INVALID_OPTION",
    new RegExp(`^${factory} has no option`),
  );
});

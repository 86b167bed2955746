import * as fc from "fast-check";
import { expect, test } from "vitest";
import { countVectorizer, tfidf, toRows } from "../../src/index.ts";
import fixture from "../fixtures/vectorizers.json";
import { countsOf, times } from "../support/data.ts";
import { expectClose, expectError } from "../support/expect.ts";
import { slowTerms } from "../twins/text.ts";

const termsOf = async (texts, options = {}) => (await countVectorizer(options).fit(texts)).featureNames();

function countedTerms({ fitted, X }) {
  const names = fitted.featureNames();
  return times(X.rows, (row) =>
    Object.fromEntries(
      times(X.indptr[row + 1] - X.indptr[row], (place) => [
        names[X.indices[X.indptr[row] + place]],
        X.data[X.indptr[row] + place],
      ]),
    ),
  );
}

test.each(fixture.cases)(
  "$step($options) gives scikit-learn's numbers",
  async ({ step, options, names, data, indices, indptr }) => {
    const factory = { tfidf, countVectorizer }[step];
    const { fitted, X } = await factory(options).fitTransform(fixture.texts.slice(0, fixture.fitted));
    const all = await fitted.transform(fixture.texts);
    expect([fitted.featureNames(), [...all.indices], [...all.indptr]]).toEqual([names, indices, indptr]);
    expectClose(all.data, data);
    expect(toRows(X)).toEqual(toRows(all).slice(0, fixture.fitted));
  },
);

test("in any script, the counts are those of a plain tokeniser", async () => {
  const pieces = fc.constantFrom(
    "a",
    "B",
    "ab",
    "7",
    "_",
    " ",
    " ",
    "\n",
    ".",
    "\0",
    "é",
    "e\u0301",
    "Ж",
    "ß",
    "कि",
    "猫",
    "犬",
    "は",
    "ก่",
    "😀",
    "☹",
    "🇩",
    "🏽",
    "\u00ad",
    "\u200b",
    "\ufe0f",
    "𝒜",
    "\u200c",
    "\u00a0",
    "Ⱥ",
    "abcdefghijklmnop",
  );
  const texts = fc.array(fc.string({ unit: pieces, maxLength: 30, size: "max" }), { maxLength: 8 });
  const settings = fc.constantFrom(
    { analyzer: "word", ngramRange: [1, 1] },
    { analyzer: "word", ngramRange: [1, 3] },
    { analyzer: "word", ngramRange: [1, 2], stopWords: ["ab", "は"] },
    { analyzer: "char", ngramRange: [1, 9] },
  );
  await fc.assert(
    fc.property(texts, settings, async (some, options) => {
      const all = [...some, "one word"];
      expect(countedTerms(await countVectorizer(options).fitTransform(all))).toEqual(
        all.map((text) => countsOf(slowTerms(text, options))),
      );
    }),
    { numRuns: 300 },
  );
});

test("long texts, long words and a large vocabulary make the tables grow without loss", async () => {
  const texts = [
    times(60_000, (word) => `w${(word * 7919) % 40_000}`).join(" "),
    `${"x".repeat(100_000)}a ${"x".repeat(100_000)}b`,
    ...times(5000, (row) => `w${row} new${row}`),
  ];
  const options = { analyzer: "word", ngramRange: [1, 2] };
  const result = await countVectorizer(options).fitTransform(texts);
  expect(countedTerms(result)).toEqual(texts.map((text) => countsOf(slowTerms(text, options))));
  expect(result.fitted.featureNames()).toEqual(result.fitted.featureNames().toSorted());
  expect((await result.fitted.transform(texts)).indices.join()).toBe(result.X.indices.join());
});

test.each([
  ["marks belong to their word", "मुझे किताब पसंद है", ["किताब", "पसंद", "मुझे", "है"]],
  ["unspaced scripts give characters and pairs", "猫が好", ["が", "が好", "好", "猫", "猫が"]],
  ["composed and decomposed letters are one", "café cafe\u0301", ["café"]],
  ["a final capital sigma becomes a final small one", "ΟΔΟΣ οδος", ["οδος"]],
  ["there is no stop list by default", "not good, fire in the system", ["fire", "good", "in", "not", "system", "the"]],
  ["JavaScript's own names are ordinary words", "constructor __proto__", ["__proto__", "constructor"]],
  ["half a surrogate pair is no letter", "ab\ud800cd", ["ab", "cd"]],
])("%s", async (_, text, terms) => {
  expect(await termsOf([text])).toEqual(terms);
});

test("a custom tokenizer gets lower-case text, and its tokens form n-grams", async () => {
  const options = { tokenizer: (text) => text.split("/"), ngramRange: [1, 2], stopWords: ["X"] };
  expect(await termsOf(["A/x/c++"], options)).toEqual(["a", "a c++", "c++"]);
});

test("two fitted vectorizers can take turns", async () => {
  const [fruit, pets] = await Promise.all(
    [["apple pear"], ["cat dog eel"]].map((texts) => countVectorizer().fit(texts)),
  );
  const rows = [];
  for (const fitted of [fruit, fruit, pets, fruit]) rows.push(toRows(await fitted.transform(["pear dog dog"]))[0]);
  expect(rows).toEqual([
    [0, 1],
    [0, 1],
    [0, 2, 0],
    [0, 1],
  ]);
  expect((await pets.transform([])).rows).toBe(0);
});

test("bad input is named", async () => {
  await expectError(() => tfidf().fit(["ok", null]), "INVALID_INPUT", /Row 1 of X is null/);
  await expectError(() => tfidf().fit("one text"), "INVALID_INPUT", /Wrap a single text/);
  await expectError(() => tfidf().fit(["a", "!"]), "EMPTY_VOCABULARY", /two letters/);
  await expectError(() => tfidf({ minDf: 5 }).fit(["some words"]), "EMPTY_VOCABULARY", /minDf 5/);
  await expectError(() => tfidf({ ngramRange: [2, 1] }), "INVALID_OPTION", /ngramRange.*\[2, 1\]/);
  await expectError(() => tfidf({ analyzer: "char_wb" }), "INVALID_OPTION", /Did you mean "charWb"/);
  await expectError(
    () => tfidf({ analyzer: "char", stopWords: ["a"] }),
    "INVALID_OPTION",
    /stopWords needs analyzer "word"/,
  );
  await expectError(() => tfidf({ tokenizer: (text) => text }).fit(["ab"]), "INVALID_OPTION", /array of strings/);
  await expectError(() => tfidf().fit(["a".repeat(10_000_001)]), "INVALID_INPUT", /limit/);
});

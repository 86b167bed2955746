import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { eda, wordnetSynonyms } from "../../src/english/index.ts";
import { augment, dictionarySynonyms, vectorSynonyms } from "../../src/index.ts";

/** The distinct variants among many draws. */
const variantsOf = async (augmenter, text) =>
  Array.from(new Set((await augmenter.vary(Array(80).fill(text))).texts), String).toSorted();

/** Words on the unit circle, each at its angle. */
function circle(angles) {
  const data = Float32Array.from(Object.values(angles).flatMap((angle) => [Math.cos(angle), Math.sin(angle)]));
  return { words: Object.keys(angles), vectors: { kind: "dense", rows: data.length / 2, cols: 2, data } };
}

const vectors = circle({
  fee: 0,
  Fee: 0.01,
  not: 0.02,
  "isn't": 0.03,
  "12": 0.04,
  two: 0.05,
  "--": 0.06,
  the: 0.07,
  "a@b.org": 0.08,
  charge: 0.2,
  cost: 0.3,
  price: 0.4,
  frog: 1.7,
  喜欢: 3,
  喜爱: 3.1,
});

describe("dictionarySynonyms", () => {
  test.each([
    [{ fee: ["charge", "cost"] }, "A  Fee,\ta charge", ["A  Charge,\ta charge", "A  Cost,\ta charge"]],
    [[["fee", "charge"]], "CHARGE!", ["FEE!"]],
    [new Map([["fee", ["Fee", "toll"]]]), "fee, coffee, fees", ["toll, coffee, fees"]],
    [{ top: ["peak"], "top up": ["reload"] }, "Top\nup now", ["Reload now"]],
    [{ "top up": ["reload"] }, "top, up", ["top, up"]],
    [{ "pay 2 win": ["cheat"] }, "pay 2 win", ["pay 2 win"]],
    [{ "caf\u00e9": ["bar"] }, "un cafe\u0301", ["un bar"]],
    [{ 喜欢: ["喜爱"] }, "我喜欢这本书", ["我喜爱这本书"]],
    [{ 喜欢: ["喜爱"] }, "我不喜欢这本书", ["我不喜欢这本书"]],
    [{ クレジットカード: ["カード"] }, "私のクレジットカードです", ["私のカードです"]],
    [{ ชอบ: ["รัก"] }, "ฉันชอบหนังสือ", ["ฉันรักหนังสือ"]],
    [
      JSON.parse('{ "constructor": ["builder"], "__proto__": ["parent"] }'),
      "constructor toString",
      ["builder toString"],
    ],
  ])("with %j, %j becomes %j", async (synonyms, text, expected) => {
    expect(await variantsOf(dictionarySynonyms({ synonyms }), text)).toEqual(expected);
  });

  test("without protection, negated words and __proto__ are replaced like any other", async () => {
    const synonyms = JSON.parse('{ "__proto__": ["parent"], "good": ["fine"] }');
    const augmenter = dictionarySynonyms({ synonyms, protect: false, rate: 1 });
    expect(await variantsOf(augmenter, "not good __proto__")).toEqual(["not fine parent"]);
  });

  test.each([
    [0, 1],
    [0.1, 2],
    [0.5, 10],
    [1, 20],
  ])("a rate of %f edits %i of 20 words", async (rate, count) => {
    const { texts } = await dictionarySynonyms({ synonyms: { fee: ["toll"] }, rate }).vary(["fee ".repeat(20)]);
    expect(texts[0].match(/toll/g)).toHaveLength(count);
  });

  test.each([
    [undefined],
    [{}],
    [{ fee: "charge" }],
    [["fee", "charge"]],
    [{ fee: [" "] }],
    [{ fee: ["toll"], "!!": ["wow"] }],
    ["fee"],
  ])("%j is refused", (synonyms) =>
    expect(() => dictionarySynonyms({ synonyms })).toThrow(/dictionarySynonyms: .*synonyms/),
  );
});

describe("vectorSynonyms", () => {
  test("a word becomes one of its k nearest, other than itself, negations, numbers, signs and stop words", async () => {
    expect(await variantsOf(vectorSynonyms({ vectors, k: 2 }), "The Fee?")).toEqual(["The Charge?", "The Cost?"]);
  });

  test("words without a near enough neighbour, or without a vector, stay", async () => {
    expect(await variantsOf(vectorSynonyms({ vectors, minSimilarity: 0.97 }), "fee")).toEqual(["charge"]);
    expect(await variantsOf(vectorSynonyms({ vectors }), "two frog toads")).toEqual(["two frog toads"]);
  });

  test("the vectors' words are found in text without spaces", async () => {
    expect(await variantsOf(vectorSynonyms({ vectors }), "我喜欢书")).toEqual(["我喜爱书"]);
  });

  test("missing or broken vectors are refused", () => {
    expect(() => vectorSynonyms()).toThrow(/needs vectors/);
    expect(() => vectorSynonyms({ vectors: circle({ fee: NaN }) })).toThrow(/NaN/);
  });
});

describe("wordnetSynonyms", () => {
  test.each([
    ["She purchased it", "She bought it"],
    ["She purchases it", "She buys it"],
    ["Purchasing it", "Buying it"],
    ["I SELECTED it", "I CHOSE it"],
    ["I have selected it", "I have chosen it"],
    ["It is happening", "It is occurring"],
    ["the kids", "the children"],
    ["the largest", "the biggest"],
    ["An error", "A mistake"],
    ["a mistake", "an error"],
    ["A MISTAKE", "AN ERROR"],
  ])("%j can become %j", async (text, variant) => {
    expect(await variantsOf(wordnetSynonyms(), text)).toContain(variant);
  });

  test("the word before tells a noun from a verb", async () => {
    expect(await variantsOf(wordnetSynonyms(), "I purchase it")).toEqual(["I buy it"]);
    expect(await variantsOf(wordnetSynonyms(), "my purchase")).not.toContain("my buy");
  });

  test.each([
    "it can be",
    "two or three",
    "not a mistake",
    "at Error Inc",
    "[ERROR] error@example.org",
    "the ice cream",
    "constructor's __proto__",
  ])("%j stays as it is", async (text) => expect(await variantsOf(wordnetSynonyms({ rate: 1 }), text)).toEqual([text]));

  test("it grows a class in augment", async () => {
    const { X } = await augment(wordnetSynonyms()).resample(["ok", "fine", "She purchased it"], [0, 0, 1]);
    expect(X.at(-1)).toBe("She bought it");
  });
});

test("eda makes each variant by one of its four edits", async () => {
  expect(await variantsOf(eda(), "I purchased")).toEqual([
    "I",
    "I bought",
    "I bought purchased",
    "I purchased bought",
    "bought I purchased",
    "purchased",
    "purchased I",
  ]);
});

describe.each([
  dictionarySynonyms({ synonyms: [["fee", "error", "喜欢"]] }),
  vectorSynonyms({ vectors }),
  wordnetSynonyms(),
  eda(),
])("$spec.name", (augmenter) => {
  const piece = fc.oneof(
    fc.constantFrom(" ", " a ", " fee ", " error ", "喜欢", " not "),
    fc.string({ unit: "grapheme", maxLength: 3 }),
  );
  const texts = fc.array(
    fc.array(piece).map((pieces) => pieces.join("")),
    { minLength: 1, maxLength: 4 },
  );

  test("a variant is never emptied, keeps its digits, and does not depend on its batch", async () => {
    const property = fc.property(texts, async (batch) => {
      const together = (await augmenter.vary(batch)).texts;
      for (const [place, text] of batch.entries()) {
        expect((await augmenter.vary([text], { positions: [place] })).texts).toEqual([together[place]]);
        expect(together[place].trim() === "").toBe(text.trim() === "");
        expect(together[place].match(/\d/g)).toEqual(text.match(/\d/g));
      }
    });
    await fc.assert(property, { seed: 1 });
  });
});

import * as fc from "fast-check";
import { expect, test } from "vitest";
import { cleanEnglish, ENGLISH_STOP_WORDS, lemmatize } from "../../src/english/index.ts";
import { cleanText, countVectorizer, logisticRegression, pipeline, tfidf } from "../../src/index.ts";
import { foldWord } from "../../src/preprocess/characters.ts";
import { expectError } from "../support/expect.ts";

const cleaned = async (step, text) => (await step.fitTransform([text])).X[0];
const REPORT = "  The 2 Pumps ISN’T\ton: fire/smoke (v2.1)! ";

test.each([
  [{}, "the 2 pumps isn't on fire smoke v2 1"],
  [{ lowercase: false }, "The 2 Pumps ISN'T on fire smoke v2 1"],
  [{ removeSpecialCharacters: false }, "the 2 pumps isn't on: fire/smoke (v2.1)!"],
  [{ removeDigits: true }, "the pumps isn't on fire smoke v"],
  [{ removeDigits: true, removeSpecialCharacters: false }, "the pumps isn't on: fire/smoke (v.)!"],
  [{ stopWords: ["THE", "isn't"], lowercase: false }, "2 Pumps on fire smoke v2 1"],
  [{ lemmatizer: (word) => (word.length > 3 ? word.slice(0, 3) : "") }, "pum isn fir smo"],
])("each switch acts alone: %o", async (options, expected) => {
  expect(await cleaned(cleanText(options), REPORT)).toBe(expected);
});

test.each([
  ["मुझे किताब पसंद है। ४२", "मुझे किताब पसंद है"],
  ["CAFE\u0301 café", "café café"],
  ["ΟΔΟΣ İstanbul Straße 𐐀𐐁", "οδος istanbul straße 𐐨𐐩"],
  ["我喜欢，这本书。ฉันชอบ", "我喜欢 这本书 ฉันชอบ"],
  ["'snake_case' ❤️ 😀 ٣", "snake case"],
  ["constructor __proto__", "constructor proto"],
  ["", ""],
])("any script works: %s", async (text, expected) => {
  expect(await cleaned(cleanText({ removeDigits: true }), text)).toBe(expected);
});

test("cleaning changes no term that the tokeniser finds, and cleaning twice changes nothing", async () => {
  const pieces = fc.constantFrom(..."aBéΩж7 .-'猫書\u00ad\u200b\n".match(/./gsu), "कि");
  const texts = await fc.sample(fc.string({ unit: pieces, maxLength: 30 }), { seed: 1, numRuns: 500 });
  const { X } = await cleanText().fitTransform(texts);
  const [before, after] = await Promise.all([texts, X].map((each) => countVectorizer().fitTransform(each)));
  expect(after.fitted.featureNames()).toEqual(before.fitted.featureNames());
  expect(after.X).toEqual(before.X);
  expect((await cleanText().fitTransform(X)).X).toEqual(X);
});

test("a lemmatizer sees each word once, and no stop word", async () => {
  const seen = [];
  const lemmatizer = (word) => word.slice(0, seen.push(word));
  await cleanText({ lemmatizer, stopWords: ["the"] }).fitTransform(["the red wall", "red red"]);
  expect(seen).toEqual(["red", "wall"]);
});

test.each([
  [{}, "the workers were not wearing gloves"],
  [{ stopWords: true }, "workers wearing gloves"],
  [{ stopWords: ["the"], lemmas: true }, "worker were not wearing glove"],
  [{ lemmas: ["verb", "noun"] }, "the worker be not wear glove"],
])("cleanEnglish(%o) survives a trip through JSON", async (options, expected) => {
  const saved = JSON.parse(JSON.stringify(cleanEnglish(options).spec));
  expect(await cleaned(cleanEnglish(saved.options), "The workers were NOT wearing gloves.")).toBe(expected);
});

test("lemmas are of nouns by default, and spare words that only look like plurals", () => {
  const words = ["injuries", "feet", "worker's", "falling", "was", "us", "boss", "constructor", "__proto__"];
  const lemmas = ["injury", "foot", "worker", "falling", "was", "us", "boss", "constructor", "__proto__"];
  expect(words.map((word) => lemmatize(word))).toEqual(lemmas);
  expect(lemmatize("uses")).toBe("use");
  expect(lemmatize("hotter", "adjective")).toBe("hot");
  expect(new Set(ENGLISH_STOP_WORDS).size).toBe(198);
});

test("a pipeline cleans when it predicts too", async () => {
  const steps = pipeline(cleanEnglish({ lemmas: true }), tfidf(), logisticRegression());
  const model = await steps.fit(["one foot", "one tooth"], ["leg", "mouth"]);
  expect(await model.predict(["TEETH!", "FEET!"])).toEqual(["mouth", "leg"]);
});

test("mistakes are named", async () => {
  await expectError(() => cleanText().fit(["a", null]), "INVALID_INPUT", /Row 1/);
  await expectError(() => cleanText({ stopWords: true }), "INVALID_OPTION", /an array of words/);
  await expectError(() => cleaned(cleanText({ lemmatizer: () => null }), "cats"), "INVALID_OPTION", /null for "cats"/);
  await expectError(() => cleanEnglish({ lemmas: ["adverb"] }), "INVALID_OPTION", /"noun", "verb"/);
  await expectError(() => lemmatize("cats", "n"), "INVALID_OPTION", /"noun", "verb"/);
});

test("a word is folded alike whether or not it takes the short way for plain letters", () => {
  // An apostrophe is no plain letter, and composes with nothing.
  const differing = Array.from({ length: 0xd800 - 0x80 }, (_, place) => String.fromCharCode(0x80 + place))
    .flatMap((letter) => [`é${letter}`, `가${letter}`])
    .filter((word) => `'${foldWord(word)}` !== foldWord(`'${word}`));
  expect(differing).toEqual([]);
});

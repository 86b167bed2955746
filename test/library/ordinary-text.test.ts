// Texts as people write them: with emoji, invisible characters, HTML references, and in other languages than English.
import { describe, expect, test } from "vitest";
import { eda } from "../../src/english/index.ts";
import * as rarefit from "../../src/index.ts";
import { biLstm } from "../../src/neural/index.ts";
import { findLanguageCode } from "../../src/pretrained/language-codes.ts";
import { compare } from "../../src/workflow/index.ts";
import { times, uniform } from "../support/data.ts";
import { expectError } from "../support/expect.ts";
import { RULES } from "../support/rules.ts";

const getTerms = async (text) => (await rarefit.countVectorizer().fit([text])).featureNames();
const getBestMacroF1 = ({ results }) => Math.max(...results.map(({ metrics }) => metrics.macroF1));
const QUICK_COMPARISON = { models: ["logistic-regression"], remedies: ["class-weight"], repeats: 1 };

describe("tokenisation", () => {
  test.each([
    ["fine👍thanks", ["fine", "thanks", "👍"]],
    ["👎🏽 👎🏿👎", ["👎"]],
    ["❤\ufe0f ❤", ["❤"]],
    ["🇩🇪🇫🇷", ["🇩🇪", "🇫🇷"]],
    ["👩\u200d💻", ["👩", "💻"]],
    ["Acme® Acme™", ["acme"]],
    ["re\u00adfund re\u200bfund re\u200dfund re\u2060fund re\u200efund re\ufefffund", ["refund"]],
    ["می\u200cخواهم", ["می\u200cخواهم"]],
  ])("%j has the terms %j", async (text, expected) => {
    expect(await getTerms(text)).toEqual(expected);
  });

  test("cleanText does not split a word at an invisible character", async () => {
    expect((await rarefit.cleanText().fitTransform(["Re\u00adfund mo\u200bney"])).X).toEqual(["refund money"]);
  });

  const next = uniform(0);
  const y = times(120, (row) => Number(row % 5 === 0));
  const texts = y.map((label, row) => {
    const words = times(5, () => `word${Math.floor(20 * next())}`).join(" ");
    return words + ["", " "][row % 2] + ["👍", "👎"][label] + ["", "🏽", "\ufe0f"][row % 3];
  });

  test("compare learns a class that only emoji mark", async () => {
    expect(getBestMacroF1(await compare(texts, y, QUICK_COMPARISON))).toBeGreaterThan(0.9);
  });

  test("biLstm learns a class that only emoji mark", async () => {
    const model = await biLstm({ vectors: "random", vectorSize: 8, units: 8, learningRate: 0.02 }).fit(texts, y);
    expect(await model.predict(["word1 word2 word3 👎🏿", "word1 word2 word3 👍🏿"])).toEqual([1, 0]);
  });
});

describe("a column of short, distinct strings", () => {
  const MERCHANTS = ["BETCO", "FUELSTOP", "Cityrail", "café", "GROCER-MART"];
  const createRecords = (format) =>
    times(150, (row) => ({ amount: (row * 37) % 101, description: format(MERCHANTS[row % 5], 100_000 + 7919 * row) }));

  test.each([
    ["NAME 123456", (name, number) => `${name} ${number}`],
    ["NAME #123456", (name, number) => `${name} #${number}`],
    ["NAME*7K2QX", (name, number) => `${name}*7${number.toString(36)}`],
    ["123456 NAME", (name, number) => `${number} ${name}`],
  ])("is a feature if it has the form %s", async (_, format) => {
    const records = createRecords(format);
    const y = records.map((__, row) => Number(row % 5 === 0));
    const comparison = await compare(records, y, QUICK_COMPARISON);
    expect(comparison.leftOut).not.toContain("description");
    expect(getBestMacroF1(comparison)).toBeGreaterThan(0.9);
  });

  test.each([
    ["INV-000123", (_, number) => `INV-0${number}`],
    ["a UUID", (_, number) => `${number.toString(16).padStart(8, "a")}-1234-4abc-8def-0123456789ab`],
  ])("is an id if it has the form of %s", (_, format) => {
    expect(rarefit.toTable(createRecords(format)).columns[1].kind).toBe("id");
  });
});

describe.each([...RULES.filter((name) => name !== "sentenceShuffle"), "wordShuffle", "eda"])("%s", (name) => {
  async function createVariants(text) {
    const augmenter = { ...rarefit, eda }[name](name === "wordShuffle" ? {} : { rate: 0.5 });
    const { texts: variants } = await augmenter.vary([...Array(30).fill(text), "some other words to choose from"]);
    expect(variants.slice(0, 30).some((variant) => variant !== text)).toBe(true);
    return variants.slice(0, 30);
  }

  test.each([
    ["Wir haben heute leider kein Paket von Ihnen bekommen", "kein Paket"],
    ["Das neue Gerät funktioniert nicht richtig seit gestern", "nicht richtig"],
    ["Le colis est pas arrivé chez moi hier soir", "pas arrivé"],
    ["O pacote ainda não chegou aqui em casa", "não chegou"],
  ])("keeps the negation in %j", async (text, negation) => {
    for (const variant of await createVariants(text)) expect(variant).toContain(negation);
  });

  test("keeps HTML character references whole", async () => {
    const references = ["&amp;", "&quot;lovely&quot;", "caf&eacute;", "cold&hellip;", "&gt;", "&frac12;", "it&#39;s"];
    for (const variant of await createVariants(references.map((each) => `big fish ${each}, cold chips`).join(" ")))
      expect(variant.match(/\w*(?:&#?\w+;\w*)+|&/g)).toEqual(references);
  });
});

describe("a translation model with several codes for a language", () => {
  const MARIAN = ["cmn", "cmn_Hans", "cmn_Hant", "ara", "ara_Latn"];
  const NLLB = ["zho_Hans", "zho_Hant", "arb_Arab", "arb_Latn", "hin_Deva"];

  test.each([
    ["zh", "cmn_Hans", "zho_Hans"],
    ["zh-TW", "cmn_Hant", "zho_Hant"],
    ["ar", "ara", "arb_Arab"],
    ["ar-Latn", "ara_Latn", "arb_Latn"],
  ])("reads %s as %s or %s", (language, ...expected) => {
    expect([MARIAN, NLLB].map((codes) => findLanguageCode(codes, language))).toEqual(expected);
  });

  test("lists the codes if none is in the language's script", () =>
    expectError(() => findLanguageCode(["ara_Latn", "ara_Hebr"], "ar"), "INVALID_OPTION", /"ara_Latn", "ara_Hebr"/));
});

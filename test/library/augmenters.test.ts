import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { editCount, matchCase } from "../../src/augment/edits.ts";
import * as rarefit from "../../src/index.ts";
import { times } from "../support/data.ts";
import { expectError } from "../support/expect.ts";
import { RULES } from "../support/rules.ts";

const {
  aeda,
  keyboardSlips,
  ocrSlips,
  randomDeletion,
  randomInsertion,
  randomSwap,
  sentenceShuffle,
  tfidfReplacement,
} = rarefit;

const variantsOf = async (augmenter, text, options) =>
  new Set(
    (
      await augmenter.vary(
        times(300, () => text),
        options,
      )
    ).texts,
  );
const SCRIPTS = [
  "The pump leaks oil. Please send help!",
  "我喜欢这本书。请帮助我们。",
  "カードをなくしました。助けてください。",
  "ฉันชอบหนังสือเล่มนี้ ช่วยด้วยครับ",
  "मुझे किताब पसंद है। कृपया मदद कीजिए।",
  "أُحِبُّ هذا الكتاب. هل تساعدني؟",
  "카드를 잃어버렸어요. 도와 주세요.",
  "Карта пропала вчера. Помогите мне!",
  "𠮷野家 fire👨‍👩‍👧 now. cafe\u0301 😀 𐐷𐐸𐐹 closed.",
];
const PROTECTED = [
  "not good",
  "isn't a very safe",
  "[FIRST. NAME]",
  "{{ id }}",
  "$5.20",
  "a@b.org",
  "https://x.io/中国",
  "不喜欢",
];
const PLAIN = ["pump", "Oil", "leaks,", "(fast)", "stop.", "why?", "😀", "किताब", "我们的书", "หนังสือ"];
const pieces = fc.array(
  fc.tuple(fc.constantFrom(...PROTECTED, ...PLAIN, ...PLAIN), fc.constantFrom(" ", "  ", "\n", "\t")),
);
const anyText = fc.oneof(
  fc.string({ unit: "binary" }),
  fc.string({ unit: "grapheme" }),
  fc.string({ unit: fc.constantFrom(...Array.from(`ab5 .'[]\n我。เกा\u0301😀𠮷`)) }),
);
const rates = fc.constantFrom(0, 0.1, 0.5, 1);
const holds = (...parts) => fc.assert(fc.property(...parts), { seed: 1, numRuns: 60 });
const occurrences = (text, part) => text.split(part).length - 1;

describe.each([...RULES, "wordShuffle"])("%s", (name) => {
  const make = (rate, protect) => rarefit[name](name === "wordShuffle" ? { protect } : { rate, protect });

  test("any text stays well formed, and blank only if it was", () =>
    holds(fc.array(anyText), rates, fc.boolean(), async (texts, rate, protect) => {
      const varied = await make(rate, protect).vary(Object.freeze(texts), { labels: texts.map(() => 0) });
      expect(varied.texts.map((text) => text.trim() === "")).toEqual(texts.map((text) => text.trim() === ""));
      expect(varied.texts.filter((text) => !text.isWellFormed())).toEqual([]);
    }));

  test("what is protected stays whole, and so do line breaks and tabs", () =>
    holds(pieces, rates, fc.nat(), async (parts, rate, seed) => {
      const text = parts.flat().join("");
      const [variant] = (await make(rate).vary([text], { seed })).texts;
      for (const part of [...PROTECTED, "\n", "\t", "😀"])
        expect(occurrences(variant, part)).toBe(occurrences(text, part));
    }));

  test.each(SCRIPTS)("edits are made, and marks stay on their letters: %s", async (text) => {
    const variants = await variantsOf(make(0.3), text);
    expect(variants.has(text) && name !== "wordShuffle").toBe(false);
    const marked = [...variants].flatMap((variant) => variant.match(/.?\p{M}+|[เ-ไ].|.?\u200d.?/gu) ?? []);
    expect(marked.filter((cluster) => !text.includes(cluster))).toEqual([]);
  });

  test("a variant depends on seed and position, not on its batch", async () => {
    const texts = times(70, (row) => `${SCRIPTS[row % 9]} ${SCRIPTS[0]} That is all.`);
    const vary = async (some, options) => (await make(0.2).vary(some, { corpus: { texts }, ...options })).texts;
    const all = await vary(texts);
    expect(await vary([texts[69], texts[3]], { positions: [69, 3] })).toEqual([all[69], all[3]]);
    expect(await vary(texts, { seed: 1 })).not.toEqual(all);
  });

  test("a long text is varied", async () => {
    const text = `${SCRIPTS.join(" ")} `.repeat(500);
    const [variant] = (await make(0.1).vary([text])).texts;
    expect(variant === text).toBe(false);
    expect(variant.length / text.length).toBeCloseTo(1, 0);
  });
});

test.each([
  [randomSwap, "Red,  (green) 5 blue", ["green,  (Red) 5 blue", "blue,  (green) 5 Red", "Red,  (blue) 5 green"]],
  [randomSwap, "go go home", ["home go go", "go home go"]],
  [
    randomDeletion,
    "my card, (now lost).",
    ["card, (now lost).", "my, (now lost).", "my card, (lost).", "my card, (now)."],
  ],
  [randomDeletion, "not a [NAME] fan today", ["not a [NAME] fan"]],
  [randomDeletion, "ok!", ["ok!"]],
  [randomDeletion, "cat和dog", ["和dog", "cat dog", "cat和"]],
  [randomInsertion, "not good, pump", ["not good, pump pump"]],
  [randomInsertion, "123", ["123"]],
  [aeda, "not good", Array.from(".;?:!,", (mark) => `${mark} not good`)],
  [keyboardSlips, "Q 42", ["W 42", "A 42"]],
  [keyboardSlips, "й", ["ц", "ф"]],
  [keyboardSlips, "喜欢", ["欢喜", "喜欢欢"]],
  [ocrSlips, "my 10", ["rny 10", "mv 10"]],
  [ocrSlips, "土", ["士"]],
  [sentenceShuffle, " Dr. J. Lee paid $5.20.  Why?\n", [" Why?  Dr. J. Lee paid $5.20.\n"]],
  [sentenceShuffle, "Title\n\nIt is not\nGood and\nwraps.", ["It is not\nGood and\nwraps.\n\nTitle"]],
  [sentenceShuffle, "Good idea. Why not", ["Good idea. Why not"]],
])("these are all the variants %#", async (make, text, variants) => {
  expect(await variantsOf(make(), text)).toEqual(new Set(variants));
});

test("the rate sets the number of edits", async () => {
  const words = times(25, (place) => `wor${String.fromCharCode(97 + place)}`);
  const outcomes = async (make, measure) => [
    ...new Set(Array.from(await variantsOf(make({ rate: 0.15 }), words.join(" ")), (text) => measure(text.split(" ")))),
  ];
  const changed = (edited) => edited.filter((word, place) => word !== words[place]).length;
  expect(await outcomes(randomSwap, changed)).toEqual([6]);
  for (const make of [keyboardSlips, ocrSlips, tfidfReplacement]) expect(await outcomes(make, changed)).toEqual([3]);
  expect(await outcomes(randomInsertion, ({ length }) => length)).toEqual([28]);
  expect(new Set(await outcomes(aeda, ({ length }) => length))).toEqual(new Set([26, 27, 28]));
  expect(await outcomes(randomDeletion, ({ length }) => length)).toEqual([22]);
  expect([editCount(0, 9), editCount(0.1, 19), editCount(0.29, 100)]).toEqual([1, 1, 29]);
  expect(await variantsOf(randomDeletion({ rate: 1 }), "red old wall")).toEqual(new Set(["red", "old", "wall"]));
});

test("the layout decides which keys are neighbours", async () => {
  const slipsOf = (layout) => variantsOf(keyboardSlips({ layout }), "z");
  expect(await Promise.all(["qwerty", "qwertz", "azerty"].map(slipsOf))).toEqual(
    ["asx", "ghtu", "aeqs"].map((keys) => new Set(keys)),
  );
});

test("a slip makes no negation, unless protection is off", async () => {
  expect(await variantsOf(keyboardSlips(), "bot")).not.toContain("not");
  expect(await variantsOf(keyboardSlips({ protect: false }), "bot")).toContain("not");
});

test("inserted words come from the text's class, and are never protected ones", async () => {
  const corpus = { texts: ["fire 911 not safe", "refund"], labels: ["danger", "billing"] };
  const variants = await variantsOf(randomInsertion(), "help", { corpus, labels: times(300, () => "danger") });
  expect(variants).toEqual(new Set(["fire help", "help fire"]));
});

test("common words replace common words, in their case, and keywords stay", async () => {
  const corpus = { texts: ["fire", "flood", "theft", "leak"].map((keyword) => `the ${keyword} is my`) };
  expect(await variantsOf(tfidfReplacement(), "The fire", { corpus })).toEqual(new Set(["Is fire", "My fire"]));
});

test("a replacement takes the original's case", () => {
  const originals = ["big", "Big", "BIG", "I", "iPad", "大"];
  expect(originals.map((word) => matchCase(word, "élan"))).toEqual(["élan", "Élan", "ÉLAN", "Élan", "élan", "élan"]);
});

test("mistakes are named", async () => {
  await expectError(() => randomSwap({ rate: 10 }), "INVALID_OPTION", /rate must be a number from 0 to 1/);
  await expectError(() => keyboardSlips({ layout: "dvorak" }), "INVALID_OPTION", /"qwertz"/);
  await expectError(() => tfidfReplacement().vary(["a"], { corpus: { texts: [1] } }), "INVALID_INPUT", /corpus.texts/);
});

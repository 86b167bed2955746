import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { augment } from "../../src/index.ts";
import { maskedInsertion, maskedReplacement } from "../../src/pretrained/index.ts";
import { expectError } from "../support/expect.ts";

const model = "./.models/distilbert-base-uncased";
const SLIP = "The worker slipped on the wet floor and hurt his left hand.";
const vary = async (augmenter, texts, options?) => (await augmenter.vary(texts, options)).texts;
const copies = (text, count) => Array.from({ length: count }, () => text);

test("a replacement fits its context, is a whole word, and takes the original's case", async () => {
  const variants = await vary(maskedReplacement({ model, topK: 5 }), copies("[A] [B] Monday, [C].", 1));
  expect(variants[0]).toMatch(/^\[A\] \[B\] (?!Monday)[A-Z][a-z]+, \[C\]\.$/);
  const [month] = await vary(maskedReplacement({ model, topK: 1 }), ["12 March 1987"]);
  expect(month).toMatch(/^12 (January|February|April|May|June|July|August|[A-Z][a-z]+ber) 1987$/);
});

test("rate sets the number of edits", async () => {
  const words = SLIP.split(" ");
  const [replaced] = await vary(maskedReplacement({ model, rate: 0.5 }), [SLIP]);
  expect(replaced.split(" ").filter((word, place) => word !== words[place])).toHaveLength(6);
  const [longer] = await vary(maskedInsertion({ model, rate: 0.5 }), [SLIP]);
  expect(longer.split(" ")).toHaveLength(18);
});

test("only words change, whatever lies between them", async () => {
  const word = fc.constantFrom("card", "Café", "LOST", "my", "[MASK]", "[SEP]", "42", "not");
  const between = fc.constantFrom(" ", "  ", "\t", "\r\n", ", ", " 😀 ", "\u00a0", "! ");
  const text = fc.array(fc.tuple(word, between), { maxLength: 6 }).map((parts) => parts.flat().join(""));
  const texts = await fc.sample(text, 30);
  const outline = (some) => some.replace(/(?<!\[)\b\p{L}+/gu, "w");
  expect((await vary(maskedReplacement({ model, rate: 0.5 }), texts)).map(outline)).toEqual(texts.map(outline));
});

describe.each([
  ["maskedReplacement", maskedReplacement],
  ["maskedInsertion", maskedInsertion],
])("%s", (_, masked) => {
  test("a variant depends on the seed and the position, not on the batch", async () => {
    const texts = ["My card is lost.", SLIP, "Where is my parcel now?"];
    const together = await vary(masked({ model }), texts, { seed: 3 });
    expect(await vary(masked({ model, batchSize: 1 }), texts, { seed: 3 })).toEqual(together);
    expect(await vary(masked({ model }), [texts[2]], { seed: 3, positions: [2] })).toEqual([together[2]]);
    expect(await vary(masked({ model }), texts, { seed: 4 })).not.toEqual(together);
  });

  test("it writes no negation, even where one is likeliest and nothing is protected", async () => {
    const variants = await vary(masked({ model, protect: false }), copies("I do really know", 40));
    for (const variant of variants) expect(variant).toMatch(/^[a-z]+( [a-z]+){3,4}$/i);
    expect(variants.join(" ")).not.toMatch(/\b(not|never|no|don|didn|hardly)\b/i);
  });

  test("protected words stay, and so does a mask token in the text", async () => {
    const [variant] = await vary(masked({ model, rate: 1 }), ["I will not pay 500 to bob@x.org for [MASK] today"]);
    expect(variant).toMatch(/ not pay 500 .+ bob@x\.org .+ \[MASK\] [a-z]+/);
  });

  test("a text far longer than the model's window is edited to its end", async () => {
    const lines = copies(SLIP, 300);
    const [variant] = await vary(masked({ model, rate: 0.005 }), [lines.join("\n")]);
    expect(variant.split("\n")).toHaveLength(300);
    expect(variant.split("\n").slice(200)).not.toEqual(lines.slice(200));
  });

  test("texts with no words, or in a script that the model cannot read, stay as they are", async () => {
    const texts = ["", " \n", "?!", "Моя карта была украдена вчера", "我的卡昨天被偷了"];
    expect(await masked({ model }).vary(texts)).toMatchObject({ texts, notes: [{ code: "UNKNOWN_SCRIPT" }] });
  });

  test("augment balances classes with it", async () => {
    const texts = [SLIP, "all fine", "all good", "all well"];
    const { X } = await augment(masked({ model })).resample(texts, ["hurt", "ok", "ok", "ok"]);
    expect(new Set(X).size).toBe(6);
  });
});

test("a model that fills no masks is refused", () =>
  expectError(() => vary(maskedInsertion({ model: "Xenova/all-MiniLM-L6-v2" }), [SLIP]), "INVALID_OPTION", /task/));

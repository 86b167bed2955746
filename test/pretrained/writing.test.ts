import { mkdtempSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { T5ForConditionalGeneration } from "@huggingface/transformers";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { augment } from "../../src/index.ts";
import { backTranslation, generation, modelTranslator, translation } from "../../src/pretrained/index.ts";
import { expectError } from "../support/expect.ts";

const [T5, FLAN, SMOL] = ["t5-small", "flan-t5-small", "SmolLM2-135M-Instruct"].map((name) => `./.models/${name}`);
const translator = modelTranslator({ model: { "en-de": T5, "en-fr": T5, "de-en": FLAN, "fr-en": FLAN } });

/** A model's folder, with some of its JSON files edited. */
function edited(model, edits) {
  const folder = mkdtempSync(join(tmpdir(), "rarefit-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const file of readdirSync(model)) {
    if (edits[file]) writeFileSync(join(folder, file), edits[file](readFileSync(join(model, file), "utf8")));
    else symlinkSync(resolve(model, file), join(folder, file));
  }
  return folder;
}
const setting = (values) => (text) => JSON.stringify({ ...JSON.parse(text), ...values });

describe("translation", () => {
  test("T5 gets its prefix, and every sentence of a long text is translated", async () => {
    const long = "The house is small. ".repeat(40).trim();
    const [short, whole] = await translator.translate(["The house is small.", long], { from: "en", to: "de" });
    expect(short).toBe("Das Haus ist klein.");
    expect(whole).toBe("Das Haus ist klein. ".repeat(40).trim());
  });

  test("numbers, addresses, placeholders and emoji survive", async () => {
    const text = "I paid £20.50 to [NAME]. Write to ann@example.com!\n\nThanks 😀";
    const { texts } = await translation({ from: "en", to: "de", translator, temperature: 0 }).vary([text]);
    expect(texts[0]).toMatch(/^Ich .*£20\.50.*\[NAME\].*ann@example\.com.*\n\n.*Dank.* 😀$/);
  });

  test("a pair that the model lacks is refused, and a script that it lacks gives no translation", async () => {
    const call = (model, from, to) => modelTranslator({ model }).translate(["The house is small."], { from, to });
    await expectError(() => call(T5, "de", "en"), "INVALID_OPTION", /translates "en-de", "en-fr", "en-ro", but not/);
    await expectError(() => call({ "en-de": T5 }, "de", "en"), "INVALID_OPTION", /none for "de-en"/);
    await expectError(() => call("./.models/{from}-{to}", "en", "hi"), "MISSING_MODEL", /\.models\/en-hi/);
    expect(await call(FLAN, "en", "hi")).toEqual([undefined]);
  });

  test("a multilingual model is given its own code for the target language", async () => {
    // T5's weights behind NLLB's tokenizer class: only what the model is told is checked.
    const rename = (text) => text.replaceAll("<extra_id_0>", "eng_Latn").replaceAll("<extra_id_1>", "hin_Deva");
    const model = edited(T5, {
      "tokenizer.json": rename,
      "tokenizer_config.json": (text) => setting({ tokenizer_class: "NllbTokenizer" })(rename(text)),
    });
    const generate = vi.spyOn(T5ForConditionalGeneration.prototype, "generate");
    onTestFinished(() => generate.mockRestore());
    const call = (to) => modelTranslator({ model }).translate(["Hello."], { from: "en", to });
    await call("hi");
    expect(generate.mock.lastCall[0]).toMatchObject({ src_lang: "eng_Latn", forced_bos_token_id: 32_098 });
    await expectError(() => call("de"), "INVALID_OPTION", /no language "de"/);
  });

  test("back-translation gives several variants of a text, the same for the same seed", async () => {
    const run = async (seed) => {
      const sampler = augment(backTranslation({ from: "en", via: ["de", "fr"], translator }), { perText: 3, seed });
      return (await sampler.resample(["I did not get the 2 books that I ordered.", "The house is small."], [0, 1])).X;
    };
    const X = await run(1);
    expect(new Set(X).size).toBe(8);
    expect(X.filter((text) => /\b2\b/.test(text) && /\b(not?|never)\b|n't/i.test(text))).toHaveLength(4);
    expect(await run(1)).toEqual(X);
  });
});

describe("generation", () => {
  const texts = [
    "My parcel is a week late.",
    "When will the parcel be delivered?",
    "The delivery has still not come.",
    "I forgot my password.",
    "How do I reset the password?",
    "My password does not let me log in.",
  ];
  const labels = [0, 0, 0, 1, 1, 1];
  const descriptions = { 0: "a late parcel", 1: "a forgotten password" };
  const topics = [/parcel|deliver|package|late|arriv/i, /password|log|account/i];
  const withTemplate = (chat_template) => edited(SMOL, { "tokenizer_config.json": setting({ chat_template }) });

  test.each([
    ["T5", () => FLAN],
    ["plain GPT", () => withTemplate(null)],
    ["chat", () => withTemplate(readFileSync(join(SMOL, "chat_template.jinja"), "utf8"))],
  ])("a %s model writes new texts of the class, whatever the batch", async (_, folder) => {
    const model = folder();
    const vary = async (batchSize, seed, count = texts.length) => {
      const options = { labels: labels.slice(0, count), seed, corpus: { texts, labels } };
      return (await generation({ model, descriptions, batchSize }).vary(texts.slice(0, count), options)).texts;
    };
    const written = await vary(8, 0);
    // So small a model strays now and then, and six texts alone would pass or fail by their seed.
    const all = [...written, ...(await vary(8, 2)), ...(await vary(8, 3))];
    const about = (topicOf) =>
      all.filter((text, place) => !texts.includes(text) && topics[topicOf(labels[place % texts.length])].test(text));
    expect(about((own) => own).length).toBeGreaterThanOrEqual(all.length / 2);
    expect(about((own) => 1 - own).length).toBeLessThanOrEqual(2);
    expect(all.join()).not.toContain("\n");
    expect(await vary(1, 0, 2)).toEqual(written.slice(0, 2));
    expect(await vary(8, 1, 2)).not.toEqual(written.slice(0, 2));
  });

  test("an echo of the prompt is no variant", async () => {
    const options = { model: FLAN, prompt: "Repeat this sentence: {examples}", examples: 1, temperature: 0 };
    const { texts: written } = await generation(options).vary(["the house is small"], { labels: ["a"] });
    expect(written).toEqual(["the house is small"]);
  });

  test("a long example and an unused description are noted, and a run can be aborted", async () => {
    const augmenter = generation({ model: FLAN, descriptions: { typo: "nothing" } });
    const { notes } = await augmenter.vary(["My parcel is late. ".repeat(5000)], { labels: ["post"] });
    expect(notes.map(({ code }) => code)).toEqual(["DESCRIPTIONS_UNUSED", "EXAMPLES_CUT"]);
    const running = augmenter.vary(texts, { labels }, { signal: AbortSignal.timeout(5) });
    await expect(running).rejects.toMatchObject({ name: "TimeoutError" });
  });
});

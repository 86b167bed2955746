import { pipeline as referencePipeline } from "@huggingface/transformers";
import { expect, test } from "vitest";
import { crossValidate, logisticRegression, pipeline, smote } from "../../src/index.ts";
import { zeroShot, zeroShotFeatures, zeroShotModel } from "../../src/pretrained/index.ts";
import { expectClose, expectError } from "../support/expect.ts";

const model = "./.models/deberta-v3-xsmall-zeroshot-v1.1-all-33";
const descriptions = { post: "This text is about a delivery.", fraud: "This text is about a theft." };
const FRAUD = ["Someone stole my card", "A thief took my wallet", "I was robbed last night"];
const POST = ["My parcel is late", "The courier never came", "Track my shipment", "When will the package arrive?"];
const texts = [...FRAUD, ...POST];
const labels = texts.map((text) => (FRAUD.includes(text) ? "fraud" : "post"));

test("descriptions alone give a model, with the scores of transformers.js's own pipeline", async () => {
  const ready = await zeroShotModel({ model, descriptions });
  expect(ready.classes).toEqual(["fraud", "post"]);
  expect(await ready.predict(texts)).toEqual(labels);
  const reference = await referencePipeline("zero-shot-classification", model, { dtype: "fp32" });
  const sentences = [descriptions.fraud, descriptions.post];
  const results = await reference(texts, sentences, { hypothesis_template: "{}" });
  const expected = results.flatMap((result) => sentences.map((one) => result.scores[result.labels.indexOf(one)]));
  expectClose((await ready.predictScores(texts)).data, expected, 1e-4);
});

test("it can be cross-validated, with labels of any type", async () => {
  const classifier = zeroShot({ model, descriptions: { 10: descriptions.fraud, 9: descriptions.post } });
  const y = labels.map((label) => (label === "fraud" ? 10 : 9));
  expect((await crossValidate(classifier, texts, y, { folds: 3 })).metrics.macroF1).toBe(1);
});

test("a long text is cut, but its description is not", async () => {
  const long = [FRAUD, POST].map((some) => `${some.join(". ")}. `.repeat(200));
  const fitted = await zeroShot({ model, descriptions }).fit(long, ["fraud", "post"]);
  expect(fitted.notes.map(({ code }) => code)).toEqual(["TEXTS_CUT"]);
  expect(await fitted.predict(long)).toEqual(["fraud", "post"]);
});

test("a described class that no row has is noted, and not scored", async () => {
  const more = { loan: "This text is about a loan.", ...descriptions };
  const fitted = await zeroShot({ model, descriptions: more }).fit(texts, labels);
  expect(fitted.notes.map(({ code }) => code)).toEqual(["UNUSED_DESCRIPTIONS"]);
  expect(await fitted.predict(texts)).toEqual(labels);
});

test("a model without entailment, or an endless description, is refused", async () => {
  const masked = "./.models/distilbert-base-uncased";
  await expectError(() => zeroShotModel({ model: masked, descriptions }), "INVALID_OPTION", /"entailment"/);
  const endless = { ...descriptions, post: "parcel ".repeat(600) };
  await expectError(() => zeroShotModel({ model, descriptions: endless }), "INVALID_OPTION", /"post" leaves/);
});

test("its features are the scores beside the embedding, and train a classifier", async () => {
  const features = zeroShotFeatures({ model, descriptions });
  const { fitted, X } = await features.fitTransform(texts);
  expect(fitted.featureNames().slice(0, 3)).toEqual(["fraud", "post", "embedding 0"]);
  expect([X.cols, fitted.featureNames().length]).toEqual([386, 386]);
  expect(X.data[0]).toBeGreaterThan(0.9);
  expect(Math.hypot(...X.data.subarray(2, 386))).toBeCloseTo(1, 5);
  const trained = await pipeline(features, smote(), logisticRegression()).fit(texts, labels);
  expect(await trained.predict(["pickpockets got my phone", "shipping delays"])).toEqual(["fraud", "post"]);
});

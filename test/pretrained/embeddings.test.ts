import { pipeline as referencePipeline } from "@huggingface/transformers";
import { expect, test } from "vitest";
import { logisticRegression, pipeline, smote } from "../../src/index.ts";
import { sentenceEmbeddings } from "../../src/pretrained/index.ts";
import { expectClose } from "../support/expect.ts";

const TEXTS = ["My card was stolen.", "", "Where is the parcel that I ordered three weeks ago?", "Café 😀 卡"];
const embed = async (texts, options?, run?) =>
  (await sentenceEmbeddings(options).fitTransform(texts, undefined, run)).X;

test.each([
  ["mean", "mean"],
  ["first", "cls"],
])("pooling %s gives the vectors of transformers.js's own pipeline", async (pooling, theirs) => {
  const X = await embed(TEXTS, { pooling });
  const reference = await referencePipeline("feature-extraction", "Xenova/all-MiniLM-L6-v2", { dtype: "fp32" });
  expect([X.rows, X.cols]).toEqual([4, 384]);
  expectClose(X.data, (await reference(TEXTS, { pooling: theirs, normalize: true })).data, 1e-5);
});

test("a vector depends neither on its batch nor on the threads", async () => {
  expectClose((await embed(TEXTS, { batchSize: 1 }, { threads: 1 })).data, (await embed(TEXTS)).data, 1e-5);
});

test("repeated and remembered texts get their own rows, which the caller may change", async () => {
  const { fitted, X } = await sentenceEmbeddings().fitTransform(TEXTS);
  const first = [...X.data.subarray(0, 384)];
  X.data.fill(0);
  const again = await fitted.transform([TEXTS[0], "new", "new"]);
  expect([...again.data.subarray(0, 384)]).toEqual(first);
  expect(again.data.subarray(384, 768)).toEqual(again.data.subarray(768));
  expect(await fitted.transform([])).toMatchObject({ rows: 0, cols: 384 });
});

test("a long text is cut, with a note, even if maxTokens is more than the model can read", async () => {
  const { fitted, X } = await sentenceEmbeddings({ maxTokens: 9999 }).fitTransform(["card ".repeat(1e6), "short"]);
  expect(fitted.notes).toEqual([{ code: "TEXTS_CUT", message: expect.stringContaining("508 tokens of 1 longer") }]);
  expectClose(X.data.subarray(0, 384), (await embed(["card ".repeat(508)], { maxTokens: 508 })).data, 1e-5);
});

test("with SMOTE and logistic regression, it finds a rare class by words that it never saw", async () => {
  const fraud = ["Someone stole my card", "A thief took my wallet"];
  const post = ["My parcel is late", "The box never came", "Track my order", "When will it be delivered?"];
  const labels = [...fraud.map(() => "fraud"), ...post.map(() => "post")];
  const model = await pipeline(sentenceEmbeddings(), smote(), logisticRegression()).fit([...fraud, ...post], labels);
  expect(await model.predict(["robbed by pickpockets", "shipping delays"])).toEqual(["fraud", "post"]);
});

test("it reports progress, and stops when aborted", async () => {
  const controller = new AbortController();
  const onProgress = ({ stage }) => stage === "embedding texts" && controller.abort(new Error("enough"));
  const texts = Array.from({ length: 100_000 }, (_, row) => `order ${row}`);
  await expect(embed(texts, {}, { signal: controller.signal, onProgress })).rejects.toThrow("enough");
});

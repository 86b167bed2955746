import { expect, test } from "vitest";
import { logisticRegression, pipeline } from "../../src/index.ts";
import { sentenceEmbeddings, zeroShot, zeroShotFeatures, zeroShotModel } from "../../src/pretrained/index.ts";
import { loadModel, saveModel } from "../../src/workflow/index.ts";

const model = "./.models/deberta-v3-xsmall-zeroshot-v1.1-all-33";
const descriptions = { post: "This text is about a delivery.", fraud: "This text is about a theft." };
const texts = ["Someone stole my card", "A thief took my wallet", "My parcel is late", "Track my shipment"];
const labels = ["fraud", "fraud", "post", "post"];

test("models of pretrained steps come back from a file with the same probabilities", async () => {
  const features = pipeline(zeroShotFeatures({ model, descriptions }), logisticRegression());
  for (const fitted of [await zeroShotModel({ model, descriptions }), await features.fit(texts, labels)]) {
    const loaded = await loadModel(await saveModel(fitted), {
      steps: [sentenceEmbeddings, zeroShot, zeroShotFeatures],
    });
    expect(await loaded.predictProba(texts)).toEqual(await fitted.predictProba(texts));
  }
});

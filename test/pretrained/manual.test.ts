// The examples that need models. They get the small exported ones, and a stand-in server, in place of the defaults.
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import * as rarefit from "../../src/index.ts";
import * as pretrained from "../../src/pretrained/index.ts";
import { examplesOf, runExample } from "../support/examples.ts";

const texts = [
  "Are we still on for lunch?",
  "See you at home tonight.",
  "Call me when you land.",
  "Win a free phone now",
  "Cheap loans, reply today",
];
const labels = ["ham", "ham", "ham", "spam", "spam"];
const withOptions = (name, more) => ({ [name]: (options) => pretrained[name]({ ...options, ...more }) });
const examples = ["docs/pretrained.md", "docs/translation.md"].flatMap((page) =>
  examplesOf(page, "ts").map((code) => [page, code]),
);

test.each(examples)("an example of %s runs", async (page, code) => {
  const server = createServer(async (request, response) => {
    const { q } = await json(request);
    response.end(JSON.stringify({ translatedText: q.map((text) => `${text} too`) }));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  const url = `http://127.0.0.1:${server.address().port}`;
  const [translator, model] = [pretrained.libreTranslate({ url }), "./.models/deberta-v3-xsmall-zeroshot-v1.1-all-33"];
  const small = {
    ...pretrained,
    ...withOptions("zeroShotModel", { model }),
    ...withOptions("zeroShotFeatures", { model }),
    ...withOptions("maskedReplacement", { model: "./.models/distilbert-base-uncased" }),
    ...withOptions("generation", { model: "./.models/flan-t5-small" }),
    ...withOptions("translation", { translator }),
    ...withOptions("backTranslation", { translator }),
    ...withOptions("libreTranslate", { url }),
  };
  const named = page.includes("translation") ? labels.map((label) => label.replace("spam", "fraud")) : labels;
  const run = runExample(code, (name) => (name === "rarefit" ? rarefit : small), {
    texts,
    labels: named,
    apiKey: "key",
  });
  await expect(run).resolves.toBeUndefined();
});

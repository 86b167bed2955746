// Seeded outputs of every step, by family. test/fixtures/golden/<family>.json pins their hashes in every engine.
// Messages are not hashed, so rewording a note changes no hash.
import { cleanEnglish, eda, wordnetSynonyms } from "../../src/english/index.ts";
import * as rarefit from "../../src/index.ts";
import { biLstm } from "../../src/neural/index.ts";
import { compare, METHOD_NAMES, samplerNamed, train } from "../../src/workflow/index.ts";
import { blobs, customers, letterTickets, tickets } from "./data.ts";
import { RULES } from "./rules.ts";
import { tagged } from "./tagged.ts";

const { logisticRegression, pipeline, smote, tfidf } = rarefit;

const matrix = blobs([400, 60, 25], 20);
const table = customers([120, 25]);
const texts = tickets([200, 30]);
const sparse = { X: rarefit.toSparse(matrix.rows.map((row) => row.map((x) => (x > 0.3 ? x : 0)))), y: matrix.y };
const multiLabel = tagged(table.y.length, [0.4, 0.2, 0.05]);
const multilingual = {
  X: ["ΟΔΟΣ İstanbul Straße", "मुझे किताब पसंद है", "我喜欢这本书", "cafe\u0301 😀 ｆｕｌｌ", "ฉันชอบหนังสือ"],
  y: [0, 0, 0, 1, 1],
};
const english = {
  X: Array(20).fill("The doctors quickly bought a bigger car, and found an ERROR. Isn’t it v2.1? We never saw it."),
};
const words = letterTickets([30, 10]);

const FEW_TREES = { nEstimators: 5 };

/** One case, named `step/input`, for each pair of a step factory and an input. */
function combineCases(factories, inputs, computeOutput) {
  return Object.fromEntries(
    Object.entries(factories).flatMap(([stepName, createStep]) =>
      Object.entries(inputs).map(([inputName, input]) => [
        `${stepName}/${inputName}`,
        async () => computeOutput(await createStep(), input),
      ]),
    ),
  );
}

const getFactories = (names, options) => Object.fromEntries(names.map((name) => [name, () => rarefit[name](options)]));
const resample = (sampler, { X, y }) => sampler.resample(X, y);
const vary = (augmenter, { X }) => augmenter.vary(X);
const transform = async (transformer, { X, y }) => (await transformer.fitTransform(X, y)).X;

async function predict(classifier, { X, y }) {
  const model = await classifier.fit(X, y);
  return [await model.predict(X), await model.predictScores(X), await model.predictProba(X)];
}

const samplers = {
  ...combineCases(
    {
      ...Object.fromEntries(METHOD_NAMES.map((name) => [samplerNamed(name).spec.name, () => samplerNamed(name)])),
      chain: () => rarefit.chain(smote({ strategy: 0.5 }), rarefit.randomUnderSampler()),
    },
    { matrix, sparse, table },
    resample,
  ),
  ...combineCases(
    getFactories(["multiLabelOverSampler", "multiLabelUnderSampler", "mlSmote"]),
    { matrix: { X: multiLabel.X, y: multiLabel.Y }, table: { X: table.X, y: multiLabel.Y } },
    resample,
  ),
  ...combineCases({ augment: () => rarefit.augment(rarefit.wordShuffle()) }, { multilingual, words }, resample),
  "makeImbalance/matrix": () => rarefit.makeImbalance(matrix.X, matrix.y, { strategy: { counts: { 1: 10 } } }),
  "balancedBatches/matrix": () => Array.fromAsync(rarefit.balancedBatches(matrix.X, matrix.y, { sampler: smote() })),
};

const augmenters = combineCases(
  {
    ...getFactories(RULES, { rate: 0.5 }),
    wordShuffle: () => rarefit.wordShuffle(),
    wordnetSynonyms: () => wordnetSynonyms({ rate: 0.5 }),
    eda: () => eda(),
    dictionarySynonyms: () => rarefit.dictionarySynonyms({ synonyms: [["οδος", "喜欢", "ชอบ", "car", "worda"]] }),
    vectorSynonyms: async () => rarefit.vectorSynonyms({ vectors: await rarefit.word2vec(words.X) }),
    inSequence: () => rarefit.inSequence(rarefit.randomSwap(), rarefit.keyboardSlips()),
    oneOf: () => rarefit.oneOf(rarefit.randomSwap(), rarefit.keyboardSlips()),
    sometimes: () => rarefit.sometimes(rarefit.randomSwap()),
  },
  { english, multilingual: { X: [...multilingual.X, multilingual.X.join(". ")] }, words },
  vary,
);

const transformers = {
  ...combineCases(
    {
      tfidf: () => tfidf({ ngramRange: [1, 2], sublinearTf: true }),
      countVectorizer: () => rarefit.countVectorizer({ analyzer: "char", ngramRange: [2, 3] }),
      cleanText: () => rarefit.cleanText({ removeDigits: true }),
      cleanEnglish: () => cleanEnglish({ lemmas: true }),
    },
    { english, multilingual, texts },
    transform,
  ),
  ...combineCases({ pooledVectors: () => rarefit.pooledVectors({ vectorSize: 8 }) }, { texts }, transform),
  ...combineCases(getFactories(["standardize", "randomFourierFeatures"]), { matrix, sparse }, transform),
  ...combineCases(getFactories(["encodeTable"]), { table, texts }, transform),
  ...combineCases(
    getFactories(["joinTexts"]),
    { records: { X: texts.X.map((body, index) => ({ subject: texts.X.at(-index), body })) } },
    transform,
  ),
};

const classifiers = {
  ...combineCases(
    {
      ...getFactories(["linearSvm", "naiveBayes", "kNeighborsClassifier", "decisionTree"]),
      ...getFactories(["randomForest", "balancedRandomForest", "gradientBoosting"], FEW_TREES),
      ...getFactories(["adaBoost", "rusBoost", "smoteBoost"], FEW_TREES),
      ...getFactories(["bagging", "balancedBagging"], FEW_TREES),
      easyEnsemble: () => rarefit.easyEnsemble({ nEstimators: 3 }),
      calibrated: () => rarefit.calibrated(rarefit.adaBoost(FEW_TREES), { method: "isotonic" }),
      tunedThreshold: () => rarefit.tunedThreshold(rarefit.naiveBayes()),
      gridSearch: () => rarefit.gridSearch(({ maxDepth }) => rarefit.decisionTree({ maxDepth }), { maxDepth: [2, 5] }),
    },
    { matrix, sparse, table, texts },
    predict,
  ),
  ...combineCases(getFactories(["logisticRegression"]), { matrix, sparse }, predict),
  "pipeline/texts": () => predict(pipeline(tfidf(), smote(), logisticRegression({ classWeight: "balanced" })), texts),
  "perLabel/table": () => predict(rarefit.perLabel(rarefit.linearSvm()), { X: table.X, y: multiLabel.Y }),
  "biLstm/texts": () =>
    predict(biLstm({ units: 13, epochs: 3, focalGamma: 1, sampler: smote(), earlyStopping: true }), texts),
};

const functions = {
  nearestNeighbors: () => rarefit.nearestNeighbors(matrix.X, { metric: "cosine" }),
  "word2vec/cbow": () => rarefit.word2vec(texts.X),
  "word2vec/skip-gram": () => rarefit.word2vec(texts.X, { architecture: "skip-gram" }),
  trainTestSplit: () => rarefit.trainTestSplit(matrix.X, matrix.y).indices,
  multiLabelKFold: () => rarefit.multiLabelKFold(multiLabel.X, multiLabel.Y),
  multiLabelTrainTestSplit: () => rarefit.multiLabelTrainTestSplit(table.X, multiLabel.Y),
  crossValidate: () => rarefit.crossValidate(logisticRegression({ classWeight: "balanced" }), matrix.X, matrix.y),
  "simulate/auto": () => rarefit.simulate(texts.X, texts.y, { answers: 50, repeats: 1 }),
  "simulate/kl-divergence": () =>
    rarefit.simulate(texts.X, texts.y, { strategy: "kl-divergence", answers: 50, repeats: 1 }),
  async estimateShares() {
    const model = await pipeline(tfidf(), smote(), logisticRegression()).fit(texts.X, texts.y);
    const sample = tickets([90, 30], 1);
    return Promise.all(
      ["acc", "pacc", "em", "ppi"].map((method) => rarefit.estimateShares(model, texts.X, { method, sample })),
    );
  },
  async compare() {
    const { results } = await compare(table.X, table.y, { repeats: 1, folds: 3 });
    return results.map(({ metrics, gain }) => [metrics, gain]);
  },
  "train/table": async () => (await train(table.X, table.y, { folds: 2 })).model.predictProba(table.X),
  "train/texts": async () => (await train(texts.X, texts.y, { folds: 2 })).model.predictProba(texts.X),
};

export const GOLDEN_CASES = { samplers, augmenters, transformers, classifiers, functions };

async function hashOutput(output) {
  const json = JSON.stringify(output, (key, value) => {
    if (key === "notes") return undefined;
    return ArrayBuffer.isView(value) ? Array.from(value) : value;
  });
  const digest = await crypto.subtle.digest("SHA-256", new TextEncoder().encode(json));
  return new Uint8Array(digest, 0, 8).toHex();
}

/** The hash of each case of `family`, as the text of its fixture. */
export async function computeHashes(family) {
  const hashes = {};
  for (const [name, computeOutput] of Object.entries(GOLDEN_CASES[family]))
    hashes[name] = await hashOutput(await computeOutput());
  return `${JSON.stringify(hashes, null, 2)}\n`;
}

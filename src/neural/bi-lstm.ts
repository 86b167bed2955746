import { fitCalibration } from "../classify/fit-calibration.ts";
import { type LabelledRows, trainingAndHeldOut, weighedLike } from "../classify/held-out.ts";
import { defineLeaningClassifier } from "../classify/leaning.ts";
import { indicesWhere, range } from "../data/arrays.ts";
import { counted } from "../data/errors.ts";
import { readTexts, type Texts } from "../data/input.ts";
import { weightByCode } from "../data/weights.ts";
import type { Scores } from "../step/calibration.ts";
import type { Job } from "../step/job.ts";
import type { Sequences } from "../text/sequences.ts";
import { encodeWords } from "../text/sequences.ts";
import type { Terms } from "../text/terms.ts";
import type { Tokenized } from "../text/tokenizer-version.ts";
import { kernel } from "../wasm/generated/lstm.ts";
import { learnEmbedding, spell, withUnseenWords } from "./embedding.ts";
import { type LabelledExamples, trainingExamples } from "./examples.ts";
import { FusedLstm } from "./fused-lstm.ts";
import { BI_LSTM_OPTIONS, type BiLstmOptions } from "./options.ts";
import { scoreSequences } from "./predict.ts";
import { startTfjs } from "./tfjs.ts";
import { train, type Training } from "./train.ts";
import { initialWeights } from "./weights.ts";

export interface BiLstmState extends Training {
  /** Word i has row i + 1 of the embeddings. */
  readonly words: Terms & Tokenized;
}

const leans = ({ classWeight, focalGamma, sampler }: BiLstmOptions) =>
  classWeight !== null || focalGamma > 0 || sampler !== undefined;

/**
 * A classifier of texts: an embedding, a bidirectional LSTM, dropout and a dense softmax, on tfjs's WebAssembly backend.
 *
 * @example
 * const model = await biLstm({ vectors: glove, sampler: smote(), earlyStopping: true }).fit(texts, labels);
 * await model.predict(["my card has not arrived"]);
 */
export const biLstm = defineLeaningClassifier<BiLstmOptions, Texts, BiLstmState>({
  name: "biLstm",
  options: BI_LSTM_OPTIONS,
  traits: (options) => ({
    leans: leans(options),
    holdsOut: options.earlyStopping ? options.validationFraction : undefined,
  }),

  async fit(call) {
    const { options, job } = call;
    const { training: data, heldOut } = trainingAndHeldOut({ ...call, X: readTexts(call.X) });
    const { labels, weights: sampleWeight } = data;
    const { classes } = labels;

    const { words, embeddings, sequences } = await learnEmbedding(data.X, options, job);
    noteLongTexts(sequences, options, job);
    const examples = await trainingExamples(sequences, embeddings, labels, sampleWeight, options, job);
    const judges = heldOut && (await heldOutExamples(heldOut, encodeWords(words), examples, job));
    const initial = initialWeights(embeddings, options.units, classes.length, (purpose) =>
      job.random(options.seed, purpose),
    );
    const training = await train(initial, classes.length, examples, judges, options, job);

    const full = withUnseenWords({ words, embeddings: training.weights.embeddings }, options);
    const state = {
      ...training,
      weights: { ...training.weights, embeddings: full.embeddings },
      words: encodeWords(full.words),
    };
    if (!heldOut || !leans(options) || !options.calibrate || job.run.scoresOnly) return { state };
    const scores = await scoresOf(state, heldOut.X, options, job.quiet());
    const evidence = { scores, codes: heldOut.labels.codes, weights: heldOut.weights };
    return { state, calibration: { method: "held-out", ...(await fitCalibration(evidence, job)) } };
  },

  scores: ({ X, state, options, job }) => scoresOf(state, readTexts(X), options, job),
});

async function heldOutExamples(
  heldOut: LabelledRows<Texts>,
  words: Terms,
  training: LabelledExamples,
  job: Job,
): Promise<LabelledExamples> {
  const { codes, classes } = heldOut.labels;
  const weights = weighedLike(heldOut, weightByCode(training.codes, classes.length, training.weights));
  return {
    sequences: await spell(words, readTexts(heldOut.X), job.quiet()),
    source: range(codes.length),
    codes,
    weights,
  };
}

function noteLongTexts({ starts }: Sequences, { maxLength }: BiLstmOptions, job: Job): void {
  const long = indicesWhere(starts.length - 1, (text) => starts[text + 1] - starts[text] > maxLength).length;
  if (long > 0)
    job.note(
      "TEXTS_CUT",
      `biLstm reads only the first ${counted(maxLength, "word")} of a text. Raise maxLength to read more.`,
    );
}

async function scoresOf(
  { words, weights }: BiLstmState,
  texts: Texts,
  { maxLength }: BiLstmOptions,
  job: Job,
): Promise<Scores> {
  const tfjs = await startTfjs();
  const sequences = await spell(words, texts, job);
  const classes = weights.output.length / (2 * weights.units + 1);
  return kernel.borrow((instance) => {
    const lstm = instance.heap.keep(weights, () => new FusedLstm(instance, weights));
    return scoreSequences(tfjs, lstm, classes, sequences, maxLength, job);
  }, weights);
}

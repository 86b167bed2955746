import { learnMatrix } from "../classify/features.ts";
import { listOf } from "../data/arrays.ts";
import { RarefitError } from "../data/errors.ts";
import { firstIdenticalRows } from "../data/identical-rows.ts";
import { type Data, type Input, isTexts, readInput, readMatrix, type Texts } from "../data/input.ts";
import { type Matrix, squaredLengths } from "../data/matrix.ts";
import { cellOf } from "../data/table.ts";
import { standardize } from "../preprocess/standardize.ts";
import type { Classifier } from "../step/classifier.ts";
import type { Job } from "../step/job.ts";
import { tfidf } from "../text/vectorizers.ts";
import { pipeline } from "../validate/pipeline.ts";
import type { Stage } from "../validate/stages.ts";
import { foldText } from "./keywords.ts";

export const TEXT_FEATURES = { sublinearTf: true };

/** The rows to choose from, with all that is worked out only once. */
export interface Pool {
  readonly X: Input;
  readonly data: Data;
  /** What the given classifier's leading transformers make of the rows, and the rest of it. */
  readonly custom?: { readonly X: Input; readonly data: Data; readonly classifier: Classifier };
  /** The rows as numbers, for the default model and for telling how alike two rows are. */
  readonly matrix: Matrix;
  readonly lengths: Float64Array;
  /** Puts other texts into the columns of `matrix`, where that is the default TF-IDF. */
  readonly vectorize?: (texts: Texts) => Promise<Matrix>;
  readonly firstIdentical: Int32Array;
  /** Each row's texts. `user` names what needs them, should there be none. */
  readonly texts: (user: string) => Texts;
  readonly foldedTexts: (user: string) => Texts;
}

export async function preparePool(X: Input, classifier: Classifier<never> | undefined, job: Job): Promise<Pool> {
  const data = readInput(X, "pool");
  if (data.rows === 0) throw new RarefitError("TOO_FEW_ROWS", "The pool has no rows. Pass the rows to choose from.");
  const custom = classifier && (await runLeadingSteps(X, classifier as Classifier, job));
  const { matrix, vectorize } = await numbersOf(custom?.X ?? X, custom?.data ?? data, job);
  let folded: Texts | undefined;
  return {
    X,
    data,
    custom,
    matrix,
    vectorize,
    lengths: squaredLengths(matrix).map(Math.sqrt),
    firstIdentical: firstIdenticalRows(matrix),
    texts: (user) => textsOf(data, user),
    foldedTexts: (user) => (folded ??= textsOf(data, user).map(foldText)),
  };
}

async function runLeadingSteps(pool: Input, whole: Classifier, job: Job): Promise<NonNullable<Pool["custom"]>> {
  const { stages = [], classifier = whole } = whole.spec.name === "pipeline" ? (whole as Unpacked) : {};
  let [X, done] = [pool, 0];
  for (const stage of stages) {
    if (stage.kind !== "transformer") break;
    const { fitted, X: output } = await stage.fitTransform(X, undefined, job.control);
    job.adopt(fitted.notes);
    [X, done] = [output, done + 1];
  }
  const join = pipeline as (...steps: readonly unknown[]) => Classifier;
  return { X, data: readInput(X), classifier: join(...stages.slice(done), classifier) };
}

interface Unpacked {
  readonly stages?: readonly Stage[];
  readonly classifier?: Classifier;
}

async function numbersOf(X: Input, data: Data, job: Job): Promise<Pick<Pool, "matrix" | "vectorize">> {
  if (isTexts(X)) {
    const { fitted, X: matrix } = await tfidf(TEXT_FEATURES).fitTransform(X, undefined, job.control);
    return { matrix, vectorize: fitted.transform };
  }
  if (data.kind === "table") return { matrix: (await learnMatrix(data, { text: TEXT_FEATURES }, job)).X };
  // A sparse matrix is taken to be scaled already.
  const scaled = data.kind === "dense" ? (await standardize().fitTransform(data)).X : data;
  return { matrix: readMatrix(scaled, "activeLearner", "pool") };
}

function textsOf(data: Data, user: string): Texts {
  const columns =
    data.kind === "table" ? data.columns.filter(({ kind }) => kind === "text" || kind === "category") : [];
  if (columns.length > 0) return listOf(data.rows, (row) => columns.map((column) => cellOf(column, row)).join("\n"));
  throw new RarefitError(
    "UNSUPPORTED_INPUT",
    `${user} needs texts, but the pool has none. Start from priorScores, or from row numbers as examples.`,
  );
}

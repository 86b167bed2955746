import assert from "node:assert/strict";
import { appendFileSync, createReadStream, writeFileSync } from "node:fs";
import { readWordVectors, word2vec, type Word2vecOptions } from "rarefit";
import { listOf, sum } from "../../src/data/arrays.ts";
import { randomBelow, randomStream } from "../../src/data/random.ts";
import { Job as LibraryJob } from "../../src/step/job.ts";
import { learnWords } from "../../src/text/sequences.ts";
import { decodeTerms } from "../../src/text/terms.ts";
import { normals, shape, TEXTS, withData } from "../data.ts";
import { assertClose, contest, type Group, type Job } from "../job.ts";
import { WORK_FOLDER } from "../peer.ts";

/** About how far gensim's own balanced accuracy moves with its seed. */
const QUALITY_MARGIN = 0.015;
const ROWS_PER_WRITE = 1000;

/** The peer gets its texts already cut into the same words, while rarefit's time includes that. */
function training(set: string, architecture: Word2vecOptions["architecture"]): Job {
  return {
    name: `${set}, ${architecture}`,
    async prepare() {
      const { X, y } = TEXTS[set]();
      const { words, sequences } = await learnWords(X, new LibraryJob({}));
      const run = () => word2vec(X, { architecture });
      const scored = await run();
      return contest({
        peer: "word2vec",
        inputs: {
          names: decodeTerms(words),
          ...sequences,
          y,
          architecture,
          ours: scored,
          path: `${WORK_FOLDER}/corpus`,
        },
        run,
        check(result, [wordCount, theirs, ours]) {
          assert.deepEqual(result, scored);
          assert.equal(result.words.length, wordCount);
          const quality = `balanced accuracy on pooled vectors: ${ours.toFixed(3)}, and gensim's ${theirs.toFixed(3)}`;
          assert.ok(ours >= theirs - QUALITY_MARGIN, quality);
          console.error(quality);
        },
      });
    },
  };
}

/** Numbers have five significant digits, as in the published GloVe files. */
function writeVectors(path: string, rows: number, cols: number, binary: boolean): void {
  const values = Array.from(normals(0x1_0000, "vectors"), (value) => (0.5 * value).toPrecision(5));
  const random = randomStream("vector file");
  const entry = (row: number) => {
    const cells = listOf(cols, (col) => values[randomBelow(random, row * cols + col, values.length)]);
    const numbers = binary ? Buffer.from(Float32Array.from(cells, Number).buffer) : Buffer.from(cells.join(" "));
    return [Buffer.from(`word${row.toString(36)} `), numbers, Buffer.from("\n")];
  };
  writeFileSync(path, binary ? `${rows} ${cols}\n` : "");
  for (let first = 0; first < rows; first += ROWS_PER_WRITE)
    appendFileSync(path, Buffer.concat(listOf(ROWS_PER_WRITE, (row) => entry(first + row)).flat()));
}

function reading(rows: number, cols: number, binary: boolean): Job {
  return {
    name: `${shape(rows, cols)}, ${binary ? "word2vec binary" : "GloVe text"}`,
    prepare() {
      const path = `${WORK_FOLDER}/vectors`;
      writeVectors(path, rows, cols, binary);
      return contest({
        peer: "read_vectors",
        inputs: { path, binary },
        run: () => readWordVectors(createReadStream(path)),
        check({ vectors: { data } }, theirs) {
          const rowSums = listOf(rows, (row) => sum(data.subarray(row * cols, (row + 1) * cols)));
          assertClose(rowSums, theirs, 1e-12);
        },
      });
    },
  };
}

export const vectorGroups: Group[] = [
  {
    name: "word2vec",
    peers: "neural",
    eachGoal: 1,
    jobs: withData(["Jigsaw", "banking77"].flatMap((set) => [training(set, "cbow"), training(set, "skip-gram")])),
  },
  { name: "readWordVectors, text", peers: "neural", eachGoal: 3, jobs: [reading(400_000, 100, false)] },
  { name: "readWordVectors, binary", peers: "neural", eachGoal: 1, jobs: [reading(400_000, 100, true)] },
];

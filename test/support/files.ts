import { planFile } from "../../src/commands/resample-file.ts";
import { range } from "../../src/data/arrays.ts";
import { randomOverSampler, toRecords } from "../../src/index.ts";
import { takeBatch } from "../../src/io/batch/batch.ts";
import { fromBytes } from "../../src/io/bytes/source.ts";
import { readLabelledFile, writeResampledFile } from "../../src/io/index.ts";
import { surveyFile } from "../../src/io/infer/survey.ts";
import { openFile } from "../../src/io/read-file.ts";
import { prepareResampledOutput } from "../../src/io/write-resampled.ts";
import { Job } from "../../src/step/job.ts";

export const toBytes = (content) => (typeof content === "string" ? new TextEncoder().encode(content) : content);
export const toString = (bytes) => new TextDecoder().decode(bytes);
export const joinChunks = async (chunks) => new Blob(await Array.fromAsync(chunks)).bytes();

export const readFile = (content, options = {}) => readLabelledFile(toBytes(content), { label: "label", ...options });
export const listRows = ({ X }) => toRecords(X).map(Object.values);
export const getKinds = ({ X }) => Object.fromEntries(X.columns.map(({ name, kind }) => [name, kind]));

/** Without a sampler, no row is added. */
export async function convertFile(
  content,
  name,
  options = {},
  sampler = randomOverSampler({ strategy: { counts: {} } }),
) {
  const file = await readFile(content, options);
  return writeResampledFile(file, await sampler.resample(file.X, file.y), { name });
}

export function createSource(content, chunkSize = Infinity) {
  const bytes = toBytes(content);
  async function* read() {
    for (let start = 0; start < bytes.length; start += chunkSize) yield bytes.subarray(start, start + chunkSize);
  }
  return { ...fromBytes(bytes), read };
}

/** Resamples in passes over batches of at most `batchRowCount` rows, as the command does with a large file. */
export async function resampleInPasses(content, sampler, { batchRowCount = 1e6, name = "", origin, ...options }) {
  const opened = await openFile(createSource(content, 97), { expected: [options.label, options.text ?? []].flat() });
  async function* readBatches() {
    for await (const batch of opened.readBatches()) {
      for (let start = 0; start < batch.rowCount; start += batchRowCount) {
        const rows = range(batch.rowCount).subarray(start, start + batchRowCount);
        yield { ...takeBatch(batch, rows), getRowNumber: (row) => batch.getRowNumber(start + row) };
      }
    }
  }
  const [reader, job] = [{ ...opened, readBatches }, new Job({})];
  const survey = await surveyFile(reader, options, job);
  const { encode } = planFile(reader, survey, sampler, job);
  const bytes = await joinChunks(encode(await prepareResampledOutput(reader, survey, { name, origin })));
  return { bytes, notes: [...survey.notes, ...job.notes] };
}

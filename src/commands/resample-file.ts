// Resamples a file of any size to the rows that the sampler gives in memory. Only the classes that grow are held.
import { allocate, range, showBytes, sum } from "../data/arrays.ts";
import { counted, RarefitError } from "../data/errors.ts";
import { checkClasses, rowsByCode } from "../data/labels.ts";
import { weightByCode } from "../data/weights.ts";
import { concatBatches, getByteCount, type RowBatch, takeBatch } from "../io/batch/batch.ts";
import { toText } from "../io/batch/cell.ts";
import { getNames } from "../io/batch/schema.ts";
import { CellVector, listCells } from "../io/batch/vector.ts";
import type { BatchReader } from "../io/formats/format.ts";
import { readClassCodes, type Survey } from "../io/infer/survey.ts";
import { MAX_FILE_BYTES, MAX_STREAMED_ROWS } from "../io/limits.ts";
import { createAddedBatches, selectOriginals } from "../io/resampled-batches.ts";
import { createEmptyTable, TableBuilder } from "../io/table-builder.ts";
import type { ResampledOutput } from "../io/write-resampled.ts";
import { classChange } from "../resample/by-class.ts";
import type { Lotwise } from "../resample/lots.ts";
import type { SamplingOptions } from "../resample/strategy.ts";
import type { Job } from "../step/job.ts";
import { type Constraints, learnConstraints, SAMPLE_ROW_COUNT } from "../step/rows/constraints.ts";
import { computeDomain } from "../step/rows/domain.ts";
import { traceOrigin } from "../step/rows/origin.ts";
import { writeTable } from "../step/rows/write-table.ts";
import type { SamplerCall } from "../step/sampler.ts";

export interface FilePlan {
  /** The row count of each class afterwards. */
  readonly targets: readonly number[];
  /** The sampler's notes are in the job once all chunks have been read. */
  readonly encode: (output: ResampledOutput) => AsyncIterable<Uint8Array>;
}

function checkHeldBytes(byteCount: number): void {
  if (byteCount <= MAX_FILE_BYTES) return;
  throw new RarefitError(
    "OUT_OF_MEMORY",
    `The classes that grow are held in memory, and are larger than the limit of ${showBytes(MAX_FILE_BYTES)}. Name only the rare ones in --strategy, or first shrink the file with --method random-under-sampler.`,
  );
}

/** Throws whatever can be known before anything is written. */
export function planFile<Options extends SamplingOptions>(
  reader: BatchReader,
  survey: Survey,
  { name, options, intend }: Lotwise<Options>,
  job: Job,
): FilePlan {
  const { classes, counts, firstCells } = survey.classes!;
  checkClasses(classes, name);
  const domains = survey.columns.map(({ kind, extent }) => extent && computeDomain(kind as "number", extent));
  const outline: SamplerCall<Options> = {
    name,
    X: createEmptyTable(survey.columns),
    labels: { classes, counts, codes: range(0) },
    options,
    job,
    getDomains: () => domains,
    checkOutputRows(rowCount) {
      if (rowCount <= MAX_STREAMED_ROWS) return;
      const message = `${name} would write ${counted(rowCount, "row")}, but the limit is ${counted(MAX_STREAMED_ROWS, "row")}. Ask for fewer with strategy.`;
      throw new RarefitError("OUT_OF_MEMORY", message);
    },
  };
  const { targets, keeps, watch, changesNumbers, grow } = intend(outline);
  const isGrowing = targets.map((target, code) => target > counts[code]);
  const growingCount = sum(counts.filter((_, code) => isGrowing[code]));
  checkHeldBytes((survey.byteCount / survey.rowCount) * growingCount);

  // Constraints are learned from the leading rows too.
  const leadingCount = changesNumbers ? SAMPLE_ROW_COUNT : 0;
  const capacity = leadingCount + growingCount;
  const [builder, heldBatches] = [new TableBuilder(survey.columns, capacity), [] as RowBatch[]];
  // For each held row: its class, and its index among the labelled rows and among all rows.
  const [heldCodes, labelledRows, fileRows] = [0, 0, 0].map(() => allocate(Int32Array, capacity));
  let [heldCount, heldByteCount, labelledCount] = [0, 0, 0];

  /** Returns the rows that stay. */
  function holdRows(batch: RowBatch, firstRow: number): Int32Array {
    const codes = readClassCodes(survey, batch);
    const texts = watch && listCells(batch.getColumn(getNames(survey.schema).indexOf(watch.column)));
    const [keptRows, heldRows] = [new Int32Array(codes.length), [] as number[]];
    let keptCount = 0;
    for (let row = 0; row < codes.length; row++) {
      const code = codes[row];
      if (code < 0 || !keeps || keeps(code)) keptRows[keptCount++] = row;
      if (code < 0) continue;
      if (isGrowing[code] || labelledCount < leadingCount) {
        [heldCodes[heldCount], labelledRows[heldCount], fileRows[heldCount]] = [code, labelledCount, firstRow + row];
        heldRows.push(row);
        heldCount++;
      }
      watch?.see(toText(texts![row]).trim());
      labelledCount++;
    }
    if (heldRows.length > 0) {
      const held = takeBatch(batch, Int32Array.from(heldRows));
      checkHeldBytes((heldByteCount += getByteCount(held)));
      builder.add(held);
      heldBatches.push(held);
    }
    return keptRows.subarray(0, keptCount);
  }

  async function* createBatches(output: ResampledOutput): AsyncGenerator<RowBatch> {
    let firstRow = 0;
    for await (const batch of reader.readBatches()) {
      yield* selectOriginals(batch, holdRows(batch, firstRow), firstRow, output);
      firstRow += batch.rowCount;
      await job.pause();
    }
    const [X, codes] = [builder.finish(), heldCodes.subarray(0, heldCount)];
    const labels = { classes, codes, counts: Int32Array.from(weightByCode(codes, classes.length, undefined)) };
    const call = { ...outline, X, labels };
    const grower = grow?.(call, labelledRows.subarray(0, heldCount));
    let parentBatch: RowBatch | undefined;
    let constraints: Constraints | undefined;
    const parents = { survey, X, fileRows, getBatch: () => (parentBatch ??= concatBatches(heldBatches.splice(0))) };
    const profile = {
      getDomains: outline.getDomains,
      getConstraints: () => (constraints ??= learnConstraints(X, domains, codes, isGrowing)),
    };
    const [inputCount, outputCount, quietJob] = [sum(counts), sum(targets), job.quiet()];
    let outputRow = inputCount;
    for (const [code, rows] of rowsByCode(labels).entries()) {
      if (!isGrowing[code]) continue;
      const getLabels = (_: number, start: number, end: number) =>
        new CellVector({ cells: [firstCells[code]], indices: new Int32Array(end - start) });
      for await (const addition of grower!.lotsOf(classChange(call, code, rows, targets[code] - rows.length))) {
        const origin = traceOrigin(range(0), [addition]);
        const added =
          addition.kind === "copies"
            ? X
            : await writeTable(X, origin, [addition], profile, options.seed, quietJob, outputRow);
        yield* createAddedBatches(parents, { X: added, origin, getLabels }, output);
        outputRow += addition.source.length;
        await job.checkpoint("writing rows", outputRow - inputCount, outputCount - inputCount);
      }
    }
    grower?.finish?.();
  }
  return { targets, encode: (output) => output.encode(createBatches(output), !keeps) };
}

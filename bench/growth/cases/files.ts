// Writing and reading each format.
import { randomOverSampler, type Table, toRows, toTable } from "rarefit";
import { readLabelledFile, writeResampledFile } from "rarefit/io";
import { prepared } from "../case.ts";
import { csv, type Labelled, type Maker, numbers, table, texts } from "../inputs.ts";

function numberTable(rows: number): Labelled<Table> {
  const { X, y } = numbers(rows);
  const records = toRows(X).map((row) => Object.fromEntries(row.map((value, col) => [`x${col}`, value])));
  return { X: toTable(records), y: y.map((label) => label.slice(-1)) };
}

async function writerOf(X: Table | string[], y: string[], name: string): Promise<() => Promise<Uint8Array>> {
  const file = await readLabelledFile(new TextEncoder().encode(csv({ X, y })), { label: "label" });
  const resampled = await randomOverSampler().resample(file.X, file.y);
  return () => writeResampledFile(file, resampled, { name });
}

export const FILE_CASES = ["csv", "csv.gz", "xlsx", "json", "jsonl", "parquet", "arff", "libsvm"].flatMap((format) => {
  const name = `rows.${format}`;
  const inputs: Record<string, Maker<Table | string[]>> = format === "libsvm"
    ? { numbers: numberTable }
    : { table, texts };
  return [
    prepared(`write ${format}`, "linear", inputs, (X, y) => writerOf(X, y, name)),
    prepared(`read ${format}`, "linear", inputs, async (X, y) => {
      const bytes = await (await writerOf(X, y, name))();
      return () => readLabelledFile(bytes, { name, label: "label" });
    }),
  ];
});

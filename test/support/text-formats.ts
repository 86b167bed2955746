// Drives a text format's module directly, as the commands do.
import * as fc from "fast-check";
import { RarefitError } from "../../src/data/errors.ts";
import { createBatch, listColumns } from "../../src/io/batch/batch.ts";
import { nameFields } from "../../src/io/batch/schema.ts";
import { listCells, toVector } from "../../src/io/batch/vector.ts";
import { fromBytes } from "../../src/io/bytes/source.ts";
import { TypeSurvey } from "../../src/io/infer/cast.ts";

export async function readTable(format, text) {
  const reader = await format.open(fromBytes(new TextEncoder().encode(text)), {});
  const batches = await Array.fromAsync(reader.readBatches());
  const rows = batches.flatMap((batch) => {
    const columns = listColumns(batch).map(listCells);
    return Array.from({ length: batch.rowCount }, (_, row) => columns.map((cells) => cells[row]));
  });
  return { schema: reader.schema, batches, rows, notes: reader.getNotes() };
}

/** `fields` maps each name to its type. The last one is the label. */
export function createTable(fields, rows) {
  const names = Object.keys(fields);
  const schema = {
    format: "parquet",
    fields: nameFields(names.map((header) => ({ header, type: fields[header] }))),
    hasHeader: true,
    label: names.at(-1),
  };
  const columns = names.map((_, column) => toVector(rows.map((cells) => cells[column])));
  return { schema, batches: [createBatch(columns, rows.length)] };
}

export async function writeTable(format, { schema, batches }) {
  const casts = schema.fields.map((field, column) => {
    if (!format.needsColumnTypes || field.type !== "any") return { fieldType: {}, cast: (vector) => vector };
    const survey = new TypeSurvey(field, field.name === schema.label);
    for (const batch of batches) survey.add(batch.getColumn(column));
    return survey.finish();
  });
  const typed = { ...schema, fields: schema.fields.map((field, column) => ({ ...field, ...casts[column].fieldType })) };
  const writer = format.createWriter(typed);
  const chunks = batches.flatMap((batch) => {
    const columns = listColumns(batch).map((vector, column) => casts[column].cast(vector));
    const typedBatch = createBatch(columns, batch.rowCount);
    format.checkBatch?.(typed, typedBatch, batch.getRowNumber(0) - 1);
    return [...writer.write(typedBatch)];
  });
  return new Blob([...chunks, ...(await writer.finish())]).text();
}

/** Reads mutations of `text`, and returns the valid ones as [text, table]. Any error but INVALID_FILE is thrown. */
export async function readMutations(format, text, numRuns = 2000) {
  const edit = fc.tuple(fc.nat(text.length), fc.nat(3), fc.string({ unit: fc.constantFrom(...text), maxLength: 2 }));
  const mutation = fc.noBias(fc.tuple(fc.array(edit, { maxLength: 3 }), fc.nat(4 * text.length)));
  const results = [];
  for (const [edits, length] of await fc.sample(mutation, numRuns)) {
    let mutated = text;
    for (const [start, count, inserted] of edits)
      mutated = mutated.slice(0, start) + inserted + mutated.slice(start + count);
    mutated = mutated.slice(0, length);
    try {
      results.push([mutated, await readTable(format, mutated)]);
    } catch (error) {
      if (!(error instanceof RarefitError && error.code === "INVALID_FILE")) throw error;
    }
  }
  return results;
}

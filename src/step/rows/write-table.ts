import { allocate, pick } from "../../data/arrays.ts";
import { type Column, isNumeric, type Table } from "../../data/table.ts";
import type { Job } from "../job.ts";
import type { Constraints, VariableColumn } from "./constraints.ts";
import { clampValue, type Domains, roundRandomly } from "./domain.ts";
import { keepOrders } from "./keep-orders.ts";
import { withFirstRows } from "./origin.ts";
import type { Addition, Blends, MadeRows, Origin } from "./plan.ts";
import { variedColumns } from "./vary.ts";

/** What is known about the whole input. Both functions are called only if a new row needs them, and cache their result. */
export interface TableProfile {
  readonly getDomains: () => Domains;
  readonly getConstraints: () => Constraints;
}

/**
 * Carries out a plan on a table. A synthetic row starts as a copy of one real row, its template, and only the cells that
 * the constraints leave free change. `firstRow` is the index in the whole output of the first row of `origin`.
 */
export async function writeTable(
  table: Table,
  origin: Origin,
  additions: readonly Addition[],
  profile: TableProfile,
  seed: number,
  job: Job,
  firstRow = 0,
): Promise<Table> {
  const rows = origin.source.length;
  const keptCount = additions.reduce((count, addition) => count - addition.source.length, rows);
  const templates = origin.source.slice();
  for (const [addition, first] of withFirstRows(additions, keptCount))
    if (addition.kind === "rows" && addition.templates) templates.set(addition.templates, first);

  const columns: Column[] = [];
  for (const column of table.columns) {
    const values = isNumeric(column)
      ? gatherNumbers(column.values, templates, keptCount)
      : pick(column.values, templates);
    columns.push({ ...column, values } as Column);
    await job.checkpoint("writing rows", columns.length, table.columns.length);
  }
  const random = job.random(seed, "cells");
  for (const [addition, first] of withFirstRows(additions, keptCount)) {
    if (addition.kind === "copies") continue;
    const draws = allocate(Float64Array, addition.source.length);
    for (let row = 0; row < draws.length; row++) draws[row] = random(firstRow + first + row);
    if (addition.kind === "rows" && !addition.templates) {
      writeOwnRows(columns, first, addition, profile.getDomains(), draws);
      continue;
    }
    const end = first + draws.length;
    const output = columns.map(({ values }) => (values instanceof Float64Array ? values.subarray(first, end) : NONE));
    await changeCells(output, table, addition, templates.subarray(first, end), profile.getConstraints(), draws, job);
  }
  return { kind: "table", rows, columns };
}

const NONE = new Float64Array(0);

/** The first `keptCount` of `rows` ascend, so they are all rows if there are as many. */
function gatherNumbers(values: Float64Array, rows: Int32Array, keptCount: number): Float64Array {
  const output = allocate(Float64Array, rows.length);
  const keepsAll = keptCount === values.length;
  if (keepsAll) output.set(values);
  for (let row = keepsAll ? keptCount : 0; row < rows.length; row++) output[row] = values[rows[row]];
  return output;
}

async function changeCells(
  output: readonly Float64Array[],
  table: Table,
  addition: Exclude<Addition, { kind: "copies" }>,
  templates: Int32Array,
  constraints: Constraints,
  draws: Float64Array,
  job: Job,
): Promise<void> {
  const blends = addition.kind === "blends" ? addition : undefined;
  const proposals =
    addition.kind === "variations"
      ? variedColumns(table, addition)
      : addition.kind === "rows"
        ? (addition.X as Table).columns.map(({ values }) => values as Float64Array)
        : [];
  for (const [index, variable] of constraints.variables.entries()) {
    if (!variable) continue;
    if (blends) interpolateCells(output[index], variable, blends);
    else if (proposals[index]) acceptCells(output[index], variable, proposals[index], templates);
    await job.pause();
  }
  await keepOrders(table, constraints, { columns: output, templates, draws, blends }, job);
  for (const [index, variable] of constraints.variables.entries())
    if (variable) roundCells(output[index], variable.step, draws);
}

function interpolateCells(output: Float64Array, variable: VariableColumn, { source, partner, fraction }: Blends): void {
  const { freeValues } = variable;
  for (let row = 0; row < output.length; row++) {
    const start = freeValues[source[row]];
    const value = start + fraction[row] * (freeValues[partner[row]] - start);
    if (!Number.isNaN(value)) output[row] = clampValue(value, variable);
  }
}

function acceptCells(
  output: Float64Array,
  variable: VariableColumn,
  proposed: Float64Array,
  templates: Int32Array,
): void {
  for (let row = 0; row < output.length; row++) {
    if (!Number.isNaN(proposed[row] + variable.freeValues[templates[row]]))
      output[row] = clampValue(proposed[row], variable);
  }
}

/** Bounds are multiples of `step`, so a rounded value stays within them. */
function roundCells(output: Float64Array, step: number, draws: Float64Array): void {
  if (step === 0) return;
  for (let row = 0; row < output.length; row++) output[row] = roundRandomly(output[row] / step, draws[row]) * step;
}

/** Rows without templates are only clamped to each column's range, and rounded. */
function writeOwnRows(
  columns: readonly Column[],
  first: number,
  { X }: MadeRows,
  domains: Domains,
  draws: Float64Array,
): void {
  for (const [index, { values }] of (X as Table).columns.entries()) {
    const output = columns[index].values as Record<number, unknown>;
    const domain = domains[index];
    for (let row = 0; row < values.length; row++)
      output[first + row] = domain ? clampValue(values[row] as number, domain.outerBounds) : values[row];
    if (domain) roundCells((output as Float64Array).subarray(first, first + values.length), domain.step, draws);
  }
}

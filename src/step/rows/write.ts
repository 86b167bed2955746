import type { Data, Input } from "../../data/input.ts";
import type { Classes } from "../../data/labels.ts";
import type { Table } from "../../data/table.ts";
import { takeInput } from "../../data/take.ts";
import type { Job } from "../job.ts";
import { type Constraints, learnConstraints } from "./constraints.ts";
import type { Domains } from "./domain.ts";
import { partOfOrigin } from "./origin.ts";
import { partOfPlan } from "./part.ts";
import type { Addition, Origin, Plan } from "./plan.ts";
import { restoreForm } from "./restore.ts";
import { writeMatrix } from "./write-matrix.ts";
import { writeTable } from "./write-table.ts";

/** The part of a sampler's call that writing needs. */
interface WritingCall {
  readonly X: Data;
  readonly labels: Classes;
  readonly getDomains: () => Domains;
  readonly job: Job;
}

interface WritingOptions {
  readonly seed: number;
  /** The first input of a chain of samplers. */
  readonly realData?: Data;
  /** Memory for the whole output, used by the first call that writes all rows. */
  readonly buffer?: ArrayBuffer;
}

/**
 * Returns a function that carries out `plan` for the given ascending output rows, or for all. Its result has the form of
 * `input`, from which `call.X` was read.
 */
export function createRowWriter(
  input: Input,
  { X, labels, getDomains, job }: WritingCall,
  plan: Required<Plan>,
  wholeOrigin: Origin,
  { seed, realData, buffer }: WritingOptions,
): (rows?: Int32Array) => Promise<Input> {
  let constraints: Constraints | undefined;
  const getConstraints = () =>
    (constraints ??= learnConstraints(
      X as Table,
      getDomains(),
      labels.codes,
      findParentClasses(labels, plan.add),
      realData as Table | undefined,
    ));
  const buffers = [buffer];
  return async (rows) => {
    const { keep, add } = rows ? partOfPlan(plan, rows) : plan;
    const origin = rows ? partOfOrigin(wholeOrigin, rows) : wholeOrigin;
    if (Array.isArray(input) && add.every(({ kind }) => kind === "copies")) return takeInput(input, X, origin.source);
    const output =
      X.kind === "table"
        ? await writeTable(X, origin, add, { getDomains, getConstraints }, seed, job)
        : await writeMatrix(X, keep, add, job, rows ? undefined : buffers.pop());
    return restoreForm(input, output, origin);
  };
}

function findParentClasses({ codes, classes }: Classes, additions: readonly Addition[]): boolean[] {
  const isParentClass = classes.map(() => false);
  for (const addition of additions) {
    if (addition.kind === "rows") isParentClass[addition.code] = true;
    else for (let row = 0; row < addition.source.length; row++) isParentClass[codes[addition.source[row]]] = true;
  }
  return isParentClass;
}

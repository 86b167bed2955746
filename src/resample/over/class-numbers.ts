// For the samplers that change a row's numbers by what the whole class is like, and not by a neighbour.
import { indicesWhere, range } from "../../data/arrays.ts";
import { counted, RarefitError } from "../../data/errors.ts";
import type { Sparse } from "../../data/matrix.ts";
import type { NumericColumn, Table } from "../../data/table.ts";
import { takeRows } from "../../data/take.ts";
import { usedColumns } from "../../data/used-columns.ts";
import { columnMoments, type Moments } from "../../preprocess/moments.ts";
import { maskPlaceholders } from "../../step/rows/domain.ts";
import type { SamplerCall } from "../../step/sampler.ts";
import type { ClassChange } from "../by-class.ts";

/** The columns that may change, with the class's moments in each. */
export interface ClassNumbers extends Moments {
  readonly columns: Int32Array;
}

/** New rows of a sparse matrix may hold this many entries in all, which is 1.2 GB. */
const MAX_FILLED_ENTRIES = 1e8;

export function classNumbers(call: SamplerCall<unknown>, change: ClassChange): ClassNumbers {
  const own = takeRows(call.X, change.rows);
  if (own.kind === "dense") return { columns: range(own.cols), ...columnMoments(own) };
  return own.kind === "sparse" ? sparseNumbers(call, change, own) : tableNumbers(call, change, own);
}

function sparseNumbers({ name }: SamplerCall<unknown>, { title, count }: ClassChange, own: Sparse): ClassNumbers {
  const { columns, narrowed } = usedColumns(own);
  if (count * columns.length > MAX_FILLED_ENTRIES) {
    throw new RarefitError(
      "UNSUPPORTED_INPUT",
      `${name} fills every column that a class uses, so each of ${counted(count, "new row")} of ${title} would have ${counted(columns.length, "entry", "entries")}. For sparse data use smote(), or keep fewer columns.`,
    );
  }
  return { columns, ...columnMoments(narrowed) };
}

function tableNumbers(
  { name, job, getDomains }: SamplerCall<unknown>,
  { title }: ClassChange,
  own: Table,
): ClassNumbers {
  const domains = getDomains();
  const regularValues = domains.map(
    (domain, index) => domain && maskPlaceholders((own.columns[index] as NumericColumn).values, domain),
  );
  // A column of 0 and 1 is a category in all but name. Held within that range, noise would shift its share of ones.
  const isFlag = (values: Float64Array) => values.every((value) => value === 0 || value === 1 || Number.isNaN(value));
  const columns = indicesWhere(
    own.columns.length,
    (index) => domains[index]?.isFlag === false && !isFlag(regularValues[index]!),
  );
  if (columns.length === 0)
    job.note("CLASS_COPIED", `${name} changes only numbers, so the new rows of ${title} equal their sources.`);
  const moments = Array.from(columns, (position) =>
    columnMoments({ kind: "dense", rows: own.rows, cols: 1, data: regularValues[position]! }),
  );
  return {
    columns,
    means: Float64Array.from(moments, ({ means }) => means[0]),
    variances: Float64Array.from(moments, ({ variances }) => variances[0]),
  };
}

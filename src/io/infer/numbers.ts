// Numbers as people and spreadsheets write them.
import { type Cell, toText } from "../batch/cell.ts";
import type { NumberForm } from "../batch/number-form.ts";
import type { DecimalMark } from "../batch/schema.ts";
import { parseDuration } from "../batch/time.ts";
import type { Numbers, Vector } from "../batch/vector.ts";

const MISSING = /^(?:|\?|-+|\.|na|n\/a|n\.a\.|#n\/a|<na>|nan|null|none|nil|\\n)$/i;
/** "007" is a code, and a whole number of 16 digits an id that a float could not hold. */
const PLAIN = /^[+-]?(?!0\d|\d{16,}$)(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][+-]?\d+)?$/;
const DECORATED = /^([+\u2212-]?)([$€£¥₹]\s?)?(-?)([\d.,'’\s]*\d(?:[eE][+-]?\d+)?)(\s?[%$€£])?$/;
/** Accounts write a negative number in brackets, or with the minus after it. */
const NEGATED = /^\(([^()+-]+)\)$|^([^()+-]+)-$/;
/** Any but the exponent's. It spares a long text the other patterns. */
const LETTER = /[a-df-zA-DF-Z]/;
const FULL_WIDTH = /[\uff01-\uff5e]/g;
const GROUPED = {
  ".": /^[1-9]\d{0,2}(?:[,'’\s]\d{2,3})*[,'’\s]\d{3}(?:\.\d+)?$/,
  ",": /^[1-9]\d{0,2}(?:[.'’\s]\d{3})+(?:,\d+)?$/,
};

export const isMissingWord = (text: string): boolean => MISSING.test(text);

export const isNumberText = (text: string): boolean =>
  !Number.isNaN(parseNumber(text, ".")) || !Number.isNaN(parseNumber(text, ","));

/** NaN unless the trimmed `text` is a number. What its spelling shows is added to `form`. */
export function parseNumber(text: string, decimal: DecimalMark, form?: NumberForm): number {
  if (decimal === "." && PLAIN.test(text)) return parsePlain(text, form);
  if (LETTER.test(text)) return NaN;
  const parts = DECORATED.exec(text.replace(FULL_WIDTH, (wide) => wide.normalize("NFKC")).replace(NEGATED, "-$1$2"));
  if (!parts) return NaN;
  const [, sign, prefix = "", innerSign, digits, suffix = ""] = parts;
  const bare = GROUPED[decimal].test(digits) ? digits.replace(decimal === "." ? /[^\d.]/g : /[^\d,]/g, "") : digits;
  if (decimal === "," && bare.includes(".")) return NaN;
  const plain = (sign === "+" ? "" : sign && "-") + innerSign + bare.replace(decimal, ".");
  if (!PLAIN.test(plain)) return NaN;
  if (form) Object.assign(form, { prefix: form.prefix || prefix, suffix: form.suffix || suffix });
  return parsePlain(plain, form);
}

function parsePlain(plain: string, form: NumberForm | undefined): number {
  if (form && form.decimals < Infinity) {
    const markIndex = plain.indexOf(".");
    if (plain.includes("e") || plain.includes("E")) form.decimals = Infinity;
    else if (markIndex >= 0) form.decimals = Math.max(form.decimals, plain.length - 1 - markIndex);
  }
  return Number(plain);
}

/** NaN if the cell is missing, and undefined if it is no number. What its spelling shows is added to `form`. */
export function parseNumberCell(cell: Cell, form: NumberForm): number | undefined {
  if (cell === null) return NaN;
  if (typeof cell === "object" && cell.kind === "duration") return parseDuration(cell.text);
  const text = toText(cell).trim();
  const value = parseNumber(text, typeof cell === "string" ? form.decimal : ".", form);
  if (!Number.isNaN(value)) return value;
  if (!isMissingWord(text)) return undefined;
  form.missing ??= text;
  return NaN;
}

/** Fills in the `otherRows` of `numbers`, which came from `vector`. Undefined as soon as `parse` returns that. */
export function completeNumbers(
  vector: Vector,
  { values, otherRows }: Pick<Numbers, "values" | "otherRows">,
  parse: (cell: Cell, getRow: () => number) => number | undefined,
): Float64Array | undefined {
  if (otherRows.length === 0) return values;
  const { cells, indices } = vector.readCells(otherRows);
  const parsed = new Float64Array(cells.length);
  for (let index = 0; index < cells.length; index++) {
    const value = parse(cells[index], () => otherRows[indices.indexOf(index)]);
    if (value === undefined) return undefined;
    parsed[index] = value;
  }
  const completed = values.slice();
  for (let index = 0; index < otherRows.length; index++) completed[otherRows[index]] = parsed[indices[index]];
  return completed;
}

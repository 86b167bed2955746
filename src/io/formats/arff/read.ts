// Weka's ARFF, and KEEL, which adds ranges, @inputs and @outputs to it.
import { counted, show } from "../../../data/errors.ts";
import { createBatch, getBatchRowCount, type RowBatch } from "../../batch/batch.ts";
import type { Cell } from "../../batch/cell.ts";
import { type Field, nameFields } from "../../batch/schema.ts";
import { NumberVector, toVector } from "../../batch/vector.ts";
import type { ByteSource } from "../../bytes/source.ts";
import { checkShape, invalidFile } from "../../limits.ts";
import type { BatchReader } from "../format.ts";
import { checkCellLength, checkRowCount, createLineError, iterateLines, readText } from "../text-lines.ts";
import { compileDatePattern } from "./date-pattern.ts";
import { type Attribute, type Relation, splitTokens, unquote, WEIGHT } from "./syntax.ts";

type ArffField = Omit<Field, "name"> & { readonly native: Attribute };

const DEFAULT_DATE_PATTERN = "yyyy-MM-dd'T'HH:mm:ss";

export async function openArff(source: ByteSource): Promise<BatchReader> {
  const text = await readText(source);
  const isSparse = /\n[ \t]*\{/.test(text);
  const columns: ArffField[] = [];
  const directives = new Map<string, string>();
  let headerLineCount = 0;
  let hasRanges = false;
  for (const [line, lineNumber] of iterateLines(text, "%")) {
    if (directives.has("data")) break;
    headerLineCount++;
    const [prefix = "", keyword] =
      /^@(attribute|relation|input|output|data)s?\b\s*/i.exec(checkCellLength(line, lineNumber)) ?? [];
    const directive = keyword?.toLowerCase();
    const rest = line.slice(prefix.length);
    if (directive === "attribute") checkShape(0, columns.push(parseAttribute(rest, lineNumber, isSparse)));
    else if (directive) directives.set(directive, rest);
    hasRanges ||= directive === "attribute" && /\s(?:real|integer|numeric)\s*\[[^'"{}%[]*$/i.test(rest);
  }
  if (!directives.has("data"))
    throw invalidFile("The file has no line @data, so it is cut short, or neither ARFF nor KEEL.");
  if (columns.length === 0) throw invalidFile("The file declares no @attribute.");
  checkRowCount(text, "%", columns.length, headerLineCount);

  const headers = new Set(columns.map(({ header }) => header));
  const [inputs, outputs] = ["input", "output"].map((directive) => {
    const names = splitTokens(directives.get(directive) ?? "", true).map(unquote);
    return new Set(names.flatMap((name) => (headers.has(name) ? name : name.split(/\s+/))));
  });
  const [output] = outputs;
  const labelIndex = headers.has(output) ? columns.findIndex(({ header }) => header === output) : findLabel(columns);
  const isOmitted = (header: string, index: number) => inputs.size > 0 && !inputs.has(header) && index !== labelIndex;
  const fields = nameFields(
    columns.map((column, index) => (isOmitted(column.header, index) ? { ...column, kind: "id" } : column)),
  );
  const label = fields[labelIndex].name;
  const [relationName = "data"] = splitTokens(directives.get("relation") ?? "", true);
  const native: Relation = { name: unquote(relationName), label, isSparse };
  const format = hasRanges || inputs.size + outputs.size > 0 ? "keel" : "arff";
  const { batches, hasWeights } = parseRows(iterateLines(text, "%").drop(headerLineCount), columns);
  const message = "The file has instance weights, which are ignored.";
  return {
    schema: { format, fields, hasHeader: true, label, native },
    readBatches: () => batches,
    getNotes: () => (hasWeights ? [{ code: "WEIGHTS_IGNORED", message }] : []),
  };
}

/** The last attribute, by convention. Weka's own word counts have the class first. */
function findLabel(columns: readonly ArffField[]): number {
  const index = columns.findIndex(({ header }) => /^(?:@@)?class(?:@@)?$/i.test(header));
  return index < 0 || columns.at(-1)!.native.levels ? columns.length - 1 : index;
}

function parseAttribute(text: string, lineNumber: number, isSparse: boolean): ArffField {
  const [name = "", type = "", argument = "{"] = splitTokens(text);
  const header = unquote(name);
  if (type.startsWith("{")) {
    const list = text.slice(text.indexOf("{", name.length) + 1);
    const [strict, lenient] = [false, true].map((needsCommas) => splitTokens(list, needsCommas));
    // {New York, Ulm} has two values, except in a sparse file, whose rows split at spaces too.
    const tokens = !strict.includes("}") || (!isSparse && lenient.indexOf("}") > 1) ? lenient : strict;
    if (!tokens.includes("}")) throw createLineError(lineNumber, `has no } after the values of ${show(header)}`);
    const levels = tokens.slice(0, tokens.indexOf("}")).filter(Boolean).map(unquote);
    return { header, type: "string", kind: "category", native: { declaration: "", levels } };
  }
  const [declaration] = /^(?:numeric|real|integer|string|date)\b/i.exec(type) ?? [];
  const advice = "Only numeric, string, date and {values} are read";
  if (!declaration) throw createLineError(lineNumber, `gives ${show(header)} the type ${show(type)}. ${advice}`);
  if (/^string/i.test(type)) return { header, type: "string", native: { declaration } };
  if (!/^date/i.test(type)) return { header, type: "any", native: { declaration, isNumeric: true } };
  const hasPattern = !argument.startsWith("{");
  const datePattern = compileDatePattern(hasPattern ? unquote(argument) : DEFAULT_DATE_PATTERN);
  const native = { declaration: hasPattern ? `${declaration} ${argument}` : declaration, datePattern };
  return { header, type: "string", ...datePattern?.fieldType, native };
}

function parseRows(lines: Iterable<[string, number]>, columns: readonly ArffField[]) {
  const batches: RowBatch[] = [];
  const batchRowCount = getBatchRowCount(columns.length);
  // What a sparse row omits is 0, which for a nominal attribute is its first value.
  const zeros = columns.map(({ type, native }) => (type === "string" ? (native.levels?.[0] ?? null) : 0));
  const createBuffers = () => zeros.map((zero) => Array<Cell>(batchRowCount).fill(zero));
  let buffers = createBuffers();
  let row = 0;
  let hasWeights = false;
  function flushBatch(): void {
    const vectors = columns.map(({ native: { datePattern } }, column) => {
      const vector = toVector(buffers[column].slice(0, row));
      return datePattern ? new NumberVector(datePattern.fieldType, vector.readNumbers().values) : vector;
    });
    batches.push(createBatch(vectors, row, batches.length * batchRowCount));
    buffers = createBuffers();
    row = 0;
  }
  function removeWeight(tokens: string[]): string[] {
    if (WEIGHT.test(tokens.at(-1) ?? "")) hasWeights = Boolean(tokens.pop());
    return tokens;
  }
  function splitDenseRow(line: string): string[] {
    const plain = /['"%{]/.test(line) ? [] : line.split(",", columns.length + 1).map((token) => token.trim());
    if (plain.length === columns.length && !plain.includes("")) return plain;
    const strict = removeWeight(splitTokens(line));
    if (strict.length === columns.length || !line.includes(",")) return strict;
    const lenient = removeWeight(splitTokens(line, true));
    return line.endsWith(",") && lenient.length < columns.length ? [...lenient, ""] : lenient;
  }

  for (const [line, lineNumber] of lines) {
    const fail = (problem: string) => createLineError(lineNumber, problem);
    if (line[0] === "{") {
      const tokens = removeWeight(splitTokens(line.slice(1)));
      if (tokens.pop() !== "}") throw fail("is cut short: its { has no }");
      for (let index = 0; index < tokens.length; index += 2) {
        const column = /^\d+$/.test(tokens[index]) ? Number(tokens[index]) : NaN;
        if (!(column < columns.length && index + 1 < tokens.length)) {
          const pair = tokens.slice(index, index + 2).join(" ");
          throw fail(`has ${show(pair)}, not an index below ${columns.length} and a value`);
        }
        buffers[column][row] = parseCell(tokens[index + 1], columns[column], lineNumber);
      }
    } else {
      const tokens = splitDenseRow(line);
      if (tokens.length !== columns.length)
        throw fail(`has ${counted(tokens.length, "value")}, but there are ${counted(columns.length, "attribute")}`);
      for (let column = 0; column < tokens.length; column++)
        buffers[column][row] = parseCell(tokens[column], columns[column], lineNumber);
    }
    if (++row === batchRowCount) flushBatch();
  }
  if (row > 0) flushBatch();
  return { batches, hasWeights };
}

function parseCell(token: string, { header, native }: ArffField, lineNumber: number): Cell {
  if (token === "?" || token === "<null>" || token === "") return null;
  const text = unquote(checkCellLength(token, lineNumber));
  if (text === token && (token[0] === "'" || token[0] === '"'))
    throw createLineError(lineNumber, `has a quote that does not end, in ${show(token)}`);
  const { isNumeric, datePattern, declaration } = native;
  if (!isNumeric && !datePattern) return text;
  const value = datePattern ? datePattern.parse(text) : text === "" ? NaN : Number(text);
  if (Math.abs(value) >= 1e15 && /^[+-]?\d+$/.test(text))
    return { kind: "number", text: text.replace(/^\+?(-?)0*/, "$1") };
  if (!Number.isNaN(value) || /^nan$/i.test(text)) return Number.isNaN(value) ? null : value;
  const expected = isNumeric ? "a number" : show(declaration);
  throw createLineError(lineNumber, `has ${show(text)} for ${show(header)}, which is declared as ${expected}`);
}

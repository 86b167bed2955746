// Detects from a file's first rows how it is written.
import { show } from "../../../data/errors.ts";
import { foldName } from "../../batch/schema.ts";
import { checkShape, invalidFile, MAX_COLUMNS } from "../../limits.ts";
import type { ReadOptions, TableGuess } from "../format.ts";
import { detectLayout, isBlank, type Layout, MAX_TITLE_ROW_COUNT, SAMPLE_ROW_COUNT } from "../layout.ts";
import { type LineSyntax, Segment } from "./segment.ts";

export interface CsvLayout extends Layout {
  readonly syntax: LineSyntax;
  /** The delimiter, followed by a space if the file pads its cells. */
  readonly separator: string;
  /** As the file has it, unless it is a single cell. */
  readonly headerLine?: string;
}

interface Sample {
  readonly syntax: LineSyntax;
  readonly segment: Segment;
  /** Those that are not blank. */
  readonly rows: readonly number[];
  readonly width: number;
  readonly evenness: number;
}

/** Earlier ones win ties: a semicolon file with decimal commas also splits evenly at its commas. */
const DELIMITERS = ["\t", ";", "|", ",", ", ", " "];
/** The unit separator, which no text holds. */
export const NO_DELIMITER = "\u001f";
export const SAMPLE_BYTES = 200_000;
/** A tab-separated cell that opens a quote which does not enclose exactly that cell. */
export const LOOSE_QUOTE = /(?:^|\t)"(?!(?:[^"\t\n]|"")*"\r?(?:\t|$))/m;
const [LINE_FEED, CARRIAGE_RETURN] = [10, 13];

/** For files of texts: those hold commas and spaces, but not equally many, and no table's header is just one name. */
export function isOneColumnOfTexts({ lines, evenness }: TableGuess, expected: readonly string[] = []): boolean {
  const firstLine = foldName(lines[0].replace(/^"(.*)"$/, "$1"));
  return evenness < 0.5 || expected.some((name) => foldName(name) === firstLine);
}

/**
 * `head` is the start of the file, or all of it if `isWhole`. Returns undefined if more is needed. `hasLooseQuotes` says
 * whether `LOOSE_QUOTE` occurs beyond the sample.
 */
export function detectCsvLayout(
  head: Uint8Array,
  isWhole: boolean,
  options: ReadOptions,
  hasLooseQuotes: () => boolean,
): CsvLayout | undefined {
  const firstBreak = head.indexOf(head.includes(LINE_FEED) ? LINE_FEED : CARRIAGE_RETURN);
  const bytes = head.subarray(0, firstBreak < 0 ? head.length : Math.max(SAMPLE_BYTES, 3 * firstBreak));
  const text = new TextDecoder().decode(bytes);
  // One stray NUL in a cell does not make a file binary.
  const controls = bytes.subarray(0, 1000).filter((byte) => byte < 9);
  if (controls.length > 2 && controls.includes(0))
    throw invalidFile("The file is not text. If it is a table, save it as CSV in UTF-8, or as xlsx or Parquet.");
  const newline =
    head[firstBreak] === CARRIAGE_RETURN ? "\r" : head[firstBreak - 1] === CARRIAGE_RETURN ? "\r\n" : "\n";

  function takeSample(delimiter: string, hasQuotes = true): Sample {
    const syntax = { delimiter, hasQuotes, newline };
    const sample = splitSample(
      new Segment(bytes, syntax, isWhole && bytes.length === head.length, SAMPLE_ROW_COUNT),
      syntax,
    );
    // A long first row, or many blank ones.
    return sample.rows.length > 0 ? sample : splitSample(new Segment(head, syntax, isWhole), syntax);
  }
  for (const delimiter of firstBreak < 0 ? DELIMITERS.slice(0, 4) : [])
    checkShape(0, new Segment(head, { delimiter, hasQuotes: true, newline }, true).countCells()[0]);
  let sample = findBestSample(takeSample, () => LOOSE_QUOTE.test(text) || hasLooseQuotes());
  if (!isWhole && (sample.rows.length === 0 || head.length <= Math.max(SAMPLE_BYTES, 3 * firstBreak))) return undefined;
  if (sample.rows.length === 0) throw invalidFile("The file is empty.");

  const lines = Array.from(text.matchAll(/\S.*/g).take(MAX_TITLE_ROW_COUNT), ([line]) => line.trim());
  if (options.isOneColumn?.({ ...sample, lines: lines.length > 0 ? lines : [""], delimiter: sample.syntax.delimiter }))
    sample = takeSample(NO_DELIMITER);
  else if (sample.width < 2)
    throw invalidFile(
      `The file needs a label and at least one other column, but no comma, semicolon, tab or | divides ${show(lines[0])}.`,
    );
  checkShape(0, sample.width);
  const { syntax, segment, rows, width } = sample;
  const sampleRows = rows.map((row) => segment.readRow(row));
  const paddedRows = sampleRows.filter((cells) => cells.slice(1).every((cell) => /^ \S/.test(cell)));
  const isPadded = width > 1 && syntax.delimiter !== "\t" && 2 * paddedRows.length > sampleRows.length;
  const layout = detectLayout(sampleRows, width, options, syntax.delimiter);
  const [{ starts, ends }, headerRow] = [segment.readRows(), rows[layout.titleRowCount]];
  const headerLine =
    layout.hasHeader && width > 1
      ? new TextDecoder().decode(segment.bytes.subarray(starts[headerRow], ends[headerRow]))
      : undefined;
  return { ...layout, syntax, headerLine, separator: syntax.delimiter + (isPadded ? " " : "") };
}

function findBestSample(
  takeSample: (delimiter: string, hasQuotes?: boolean) => Sample,
  hasLooseQuotes: () => boolean,
): Sample {
  const samples = DELIMITERS.map((delimiter) => takeSample(delimiter));
  const best = samples.reduce((leader, sample) => (sample.evenness > leader.evenness ? sample : leader));
  // A cell that starts with a quote would swallow the rows after it.
  const unquoted = takeSample("\t", false);
  if (unquoted.evenness >= best.evenness && unquoted.width > 1 && hasLooseQuotes()) return unquoted;
  // A quote counts only right after the delimiter, so in `1, "a"` the space must be part of that.
  const { delimiter } = best.syntax;
  if (delimiter.length > 1 || !new TextDecoder().decode(best.segment.bytes).includes(`${delimiter} "`)) return best;
  const padded = takeSample(`${delimiter} `);
  return padded.width === best.width && padded.evenness >= best.evenness ? padded : best;
}

function splitSample(segment: Segment, syntax: LineSyntax): Sample {
  const [cellCounts, { starts, ends }] = [segment.countCells(), segment.readRows()];
  const hasLetterOrDigit = (row: number) =>
    segment.bytes.subarray(starts[row], ends[row]).some((byte) => byte > 47 && byte < 123 && byte !== 59);
  const isFilled = (row: number) =>
    cellCounts[row] > MAX_COLUMNS ||
    hasLetterOrDigit(row) ||
    (ends[row] > starts[row] && !isBlank(segment.readRow(row)));
  const rows = cellCounts.keys().filter(isFilled).take(SAMPLE_ROW_COUNT).toArray();
  const rowsByWidth = Map.groupBy(rows, (row) => cellCounts[row]);
  const [width, { length: count }] = [...rowsByWidth].reduce<[number, number[]]>(
    (leader, entry) => (entry[0] > 1 && entry[1].length > leader[1].length ? entry : leader),
    [1, []],
  );
  // Spaces are in most texts, so they count only where they divide every row alike. R's header is one cell short.
  const isEven = count + Number(rows.length > 2 && cellCounts[rows[0]] === width - 1) === rows.length;
  const evenness = syntax.delimiter === " " ? Number(isEven) / 2 : count / Math.max(1, rows.length);
  return { syntax, segment, rows, width, evenness };
}

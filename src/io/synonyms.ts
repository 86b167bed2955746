import { RarefitError } from "../data/errors.ts";
import { Segment } from "./formats/csv/segment.ts";

/** Each line lists words or phrases that can replace one another, divided by commas, semicolons or tabs. */
export function readSynonyms(text: string): string[][] {
  const lines = text
    .split(/\r\n?|\n/)
    .filter((line) => !line.startsWith("#"))
    .join("\n");
  const syntax = { delimiter: /[\t;]/.exec(lines)?.[0] ?? ",", hasQuotes: true, newline: "\n" };
  const segment = new Segment(new TextEncoder().encode(lines), syntax, true);
  const groups = Array.from(segment.countCells(), (_, row) =>
    segment
      .readRow(row)
      .map((cell) => cell.trim())
      .filter(Boolean),
  ).filter((words) => words.length > 1);
  if (groups.length > 0) return groups;
  throw new RarefitError("INVALID_FILE", 'The file of synonyms needs lines of two or more words, such as "car, auto".');
}

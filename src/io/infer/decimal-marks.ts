// Decides for each column of text whether its numbers have a decimal point or a decimal comma.
import { show } from "../../data/errors.ts";
import type { Cell } from "../batch/cell.ts";
import type { DecimalEvidence, DecimalMark, Field } from "../batch/schema.ts";
import type { ReadOptions } from "../formats/format.ts";
import { invalidFile } from "../limits.ts";
import { parseNumber } from "./numbers.ts";

interface Votes {
  /** The cells that are numbers only with a decimal comma, minus those that are only with a point. */
  readonly commaLead: number;
  /** A cell that is a number with either mark. */
  readonly ambiguousCell?: string;
  /** A cell such as "1,3" in a column that may list answers. */
  readonly listCell?: string;
}

/** A column's own cells come first, then `options.decimal`, and then the other columns. */
export function withDecimalMarks(
  fields: readonly Field[],
  sampleRows: readonly (readonly Cell[])[],
  { decimal }: ReadOptions,
  delimiter?: string,
): Field[] {
  const isCommaSeparated = delimiter?.startsWith(",") ?? false;
  const votes = fields.map((_, index) => {
    const texts = sampleRows.flatMap((cells) => (typeof cells[index] === "string" ? cells[index].trim() : []));
    return countVotes(texts, isCommaSeparated);
  });
  const leads = votes.map(({ commaLead, listCell }) => (listCell ? 0 : commaLead));
  const [hasComma, hasPoint] = [leads.some((lead) => lead > 0), leads.some((lead) => lead < 0)];
  const commonMark = decimal ?? (leads.reduce((total, lead) => total + lead, 0) > 0 ? "," : ".");

  function getEvidence({ commaLead, ambiguousCell, listCell }: Votes): DecimalEvidence {
    if (listCell && decimal) return { mark: decimal };
    if (listCell && !(isCommaSeparated && hasComma))
      return { mark: ",", ambiguity: { cell: listCell, mayBeList: true } };
    if (commaLead !== 0) return { mark: commaLead > 0 ? "," : ".", isFromColumn: true };
    if (ambiguousCell === undefined || decimal || hasComma !== hasPoint) return { mark: commonMark };
    // Spreadsheets write semicolons where the comma is the decimal mark, and commas where it is not.
    const isOpen = hasComma || (ambiguousCell.includes(",") ? delimiter && !isCommaSeparated : delimiter?.[0] === ";");
    return { mark: commonMark, ...(isOpen && { ambiguity: { cell: ambiguousCell, mayBeList: false } }) };
  }
  return fields.map((field, index) => ({ ...field, decimal: getEvidence(votes[index]) }));
}

function countVotes(texts: readonly string[], isCommaSeparated: boolean): Votes {
  let [commaLead, wordCount] = [0, 0];
  let ambiguousCell: string | undefined;
  const markedTexts = new Set(texts.filter((text) => /[.,]/.test(text)));
  for (const text of markedTexts) {
    const [withPoint, withComma] = [parseNumber(text, "."), parseNumber(text, ",")];
    commaLead += Number(Number.isNaN(withPoint)) - Number(Number.isNaN(withComma));
    if (Number.isNaN(withPoint) && Number.isNaN(withComma)) wordCount++;
    else if (!Number.isNaN(withPoint + withComma)) ambiguousCell ??= text;
    // The rest of a long column of plain decimals adds nothing.
    if (commaLead < -20) break;
  }
  if (2 * wordCount > markedTexts.size) return { commaLead: 0 };
  return { commaLead, ambiguousCell, listCell: commaLead > 0 ? findListCell(texts, isCommaSeparated) : undefined };
}

/** Surveys export the answers to a multiple-choice question as ascending option numbers. */
function findListCell(texts: readonly string[], isCommaSeparated: boolean): string | undefined {
  const filledTexts = texts.filter((text) => /\d/.test(text));
  if (!filledTexts.every((text) => /^\d\d?(?:,[1-9]\d?)*$/.test(text))) return undefined;
  const lists = filledTexts.map((text) => text.split(",").map(Number));
  if (lists.some((list) => list.some((option, index) => option <= list[index - 1]))) return undefined;
  const laterOptions = new Set(lists.flatMap((list) => list.slice(1)));
  const lastFirstOption = Math.max(...lists.map(([first]) => first));
  // Ratings in steps of 0,5 and values from 1,2 to 1,9 ascend too.
  const reusesOptions = laterOptions.size > 1 && Math.max(...laterOptions) <= lastFirstOption + 1;
  return isCommaSeparated || reusesOptions ? filledTexts.find((text) => text.includes(",")) : undefined;
}

/** For a column that is read as numbers. Throws if its cells can be read in two ways. */
export function getDecimalMark({ name, decimal }: Field): DecimalMark {
  if (!decimal?.ambiguity) return decimal?.mark ?? ".";
  const { cell, mayBeList } = decimal.ambiguity;
  const problem = mayBeList
    ? "may be a list of answers or a number with a decimal comma. Name the column in --category, or pass --decimal ,"
    : "may have a decimal mark or a thousands mark, and no other cell shows which. Pass --decimal , or --decimal .";
  throw invalidFile(`${show(cell)} in column ${show(name)} ${problem} to say which.`);
}

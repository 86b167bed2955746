// Carries the choices of columns over to another reading of the same file.
import type { Flags, OutlinedColumn } from "./engine/data.ts";

export type ReadingFlags = Pick<Flags, "sheet" | "encoding" | "header" | "decimal" | "dateOrder" | "isOneColumn">;

/** Flags, with the columns that their references are about. */
export interface ColumnChoices {
  readonly flags: Flags;
  readonly columns: readonly OutlinedColumn[];
}

export function getReadingFlags({ sheet, encoding, header, decimal, dateOrder, isOneColumn }: Flags): ReadingFlags {
  return { sheet, encoding, header, decimal, dateOrder, isOneColumn };
}

/**
 * The flags of `previous`, with references to the columns of `next`. Columns match by name. Another first row renames
 * all of them, so within one sheet they also match by index. `lostNames` are the chosen columns that have no match.
 */
export function remapChoices(previous: ColumnChoices, next: ColumnChoices): { flags: Flags; lostNames: string[] } {
  const { flags } = previous;
  const isSameGrid = flags.sheet === next.flags.sheet && previous.columns.length === next.columns.length;
  const lostNames = new Set<string>();
  function remapReference(reference: string | undefined): string | undefined {
    const index = previous.columns.findIndex((column) => column.reference === reference);
    if (index < 0) return undefined;
    const { name } = previous.columns[index];
    const match = isSameGrid ? next.columns[index] : next.columns.find((column) => column.name === name);
    if (!match) lostNames.add(name);
    return match?.reference;
  }
  const remapList = (references: readonly string[] = []) => references.flatMap((each) => remapReference(each) ?? []);
  const [label, text] = [flags.label, flags.text].map(remapReference);
  const [drop, keep, category] = [flags.drop, flags.keep, flags.category].map(remapList);
  const companions = text === undefined ? [] : remapList(flags.with);
  return { flags: { ...next.flags, label, text, drop, keep, category, with: companions }, lostNames: [...lostNames] };
}

import { type NewRowOptions, type NewRows, openNewRows } from "../commands/new-rows.ts";
import { expectedRows } from "../workflow/model-file/expected.ts";
import type { LoadedModel } from "../workflow/model-file/load.ts";
import type { InputSource } from "./byte-source.ts";

export interface NewRowFlags extends NewRowOptions {
  readonly json?: boolean;
  readonly threads?: number;
}

/** For a command that reads the rows once. */
export async function openRowsOnce(
  source: InputSource,
  path: string,
  model: LoadedModel,
  flags: NewRowFlags,
): Promise<NewRows> {
  const rows = await openNewRows(source, expectedRows(model), { ...flags, name: path });
  source.stopSpooling?.();
  return rows;
}

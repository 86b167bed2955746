import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { capitalized, clipped, whole } from "../../../report/words.ts";
import type { InspectedColumn } from "../../../workflow/inspect.ts";
import type { OutlinedColumn } from "../../engine/data.ts";
import { Panel } from "../../parts/layout.tsx";
import { data, inspection, isInspected, outline, setFlags } from "../../session.ts";

const AT_ONCE = 60;

/** `excludedIndices` are the columns that labelling wrote, which cannot be ticked. */
export function Columns({ excludedIndices }: { readonly excludedIndices: readonly number[] }): JSX.Element {
  const shown = useSignal(AT_ONCE);
  const { columns } = outline.value!;
  const inspected = new Map(inspection.value?.columns.map((column) => [column.name, column]));
  return (
    <Panel
      title="Columns"
      hint="Samplers and models use only the ticked ones. Untick any that is not known when you predict."
    >
      <div class="scroller" tabIndex={0}>
        <table class="lined columns">
          <thead>
            <tr>
              <th>Column</th>
              <th>Kind</th>
              <th class="number">Missing</th>
              <th class="number">Distinct</th>
              <th>First row</th>
            </tr>
          </thead>
          <tbody>
            {columns.slice(0, shown.value).map((column, col) => (
              <Row
                key={column.name}
                column={column}
                found={inspected.get(column.name)}
                isExcluded={excludedIndices.includes(col)}
              />
            ))}
          </tbody>
        </table>
      </div>
      {columns.length > shown.value && (
        <button type="button" onClick={() => (shown.value += 5 * AT_ONCE)}>
          Show more of the {whole(columns.length)} columns
        </button>
      )}
    </Panel>
  );
}

interface RowProps {
  readonly column: OutlinedColumn;
  readonly found: InspectedColumn | undefined;
  readonly isExcluded: boolean;
}

function Row({ column, found, isExcluded }: RowProps): JSX.Element {
  const { name, reference, kind, missing, distinct, example } = column;
  const { flags } = data.value!;
  const has = (list: readonly string[] = []) => list.includes(reference);
  const put = (isIn: boolean, list: readonly string[] = []) => [
    ...list.filter((each) => each !== reference),
    ...(isIn ? [reference] : []),
  ];
  const isLabel = reference === flags.label;
  // A column that has just been ticked again is not yet in the inspection.
  const isPending = inspection.value !== undefined && !isInspected.value && flags.text === undefined;
  const isUsed =
    !isLabel && !isExcluded && !has(flags.drop) && (has(flags.keep) || (found ? !found.leftOut : isPending));
  // `keep` overrides the checks for ids and leaks, under any later label too. Undoing an untick does not ask for that.
  const needsKeep = found?.leftOut !== undefined || flags.text !== undefined;
  const use = (isOn: boolean) =>
    setFlags({
      drop: put(!isOn, flags.drop),
      keep: isOn && needsKeep ? put(true, flags.keep) : flags.keep,
      with: put(isOn && flags.text !== undefined, flags.with),
    });
  const why = isExcluded && !isLabel ? "labelling wrote it, and it would give the answers away" : found?.why;
  return (
    <tr class={isUsed || isLabel ? undefined : "unused"}>
      <th>
        <label>
          <input
            type="checkbox"
            checked={isUsed}
            disabled={isLabel || isExcluded || reference === flags.text || flags.label === undefined}
            onChange={(event) => use(event.currentTarget.checked)}
          />
          <bdi>{clipped(name, 80)}</bdi> {isLabel && <span class="tag">label</span>}
        </label>
        {why && <p class="why">{capitalized(why)}.</p>}
      </th>
      <td>
        {kind === "integer" && !isLabel ? (
          <select
            aria-label={`Kind of ${name}`}
            value={has(flags.category) ? "category" : kind}
            onChange={(event) => setFlags({ category: put(event.currentTarget.value === "category", flags.category) })}
          >
            <option>integer</option>
            <option>category</option>
          </select>
        ) : (
          (found?.kind ?? kind)
        )}
      </td>
      <td class="number">{whole(missing)}</td>
      <td class="number">{whole(distinct)}</td>
      <td class="example">
        <bdi>{example}</bdi>
      </td>
    </tr>
  );
}

import type { JSX } from "preact";
import { clipped } from "../../report/words.ts";

/** A control and its value, as the page shows them. `key` tells apart values that are shown alike. */
export type Setting = readonly [name: string, value: string, key?: string];

interface ResultSettingsProps {
  /** Those that the result was computed with. */
  readonly used: readonly Setting[];
  /** Those that the controls show now. */
  readonly current: readonly Setting[];
  /** The button that computes the result again. */
  readonly action: string;
}

const NAME_LIST = new Intl.ListFormat("en-GB");

/** The names of the `used` settings that differ in `current`. */
export function findChangedSettings(used: readonly Setting[], current: readonly Setting[]): string[] {
  const isUnchanged = ([name, value, key]: Setting) =>
    current.some((setting) => setting[0] === name && setting[1] === value && setting[2] === key);
  return used.filter((setting) => !isUnchanged(setting)).map(([name]) => name);
}

/** Names the settings of a result, and marks it once they differ from the controls. */
export function ResultSettings({ used, current, action }: ResultSettingsProps): JSX.Element {
  const changedNames = findChangedSettings(used, current);
  return (
    <div class={changedNames.length > 0 ? "result-settings stale" : "result-settings"}>
      <dl aria-label="Settings of this result">
        {used.map(([name, value]) => (
          <div key={name}>
            <dt>{name}</dt>{" "}
            <dd>
              <bdi>{clipped(value, 200)}</bdi>
            </dd>
          </div>
        ))}
      </dl>
      <p aria-live="polite">
        {changedNames.length > 0 && (
          <>
            <b>Out of date:</b> {NAME_LIST.format(changedNames)} changed after this result was made. It and its download
            still have the settings in this box. Press {action} to use the new ones.
          </>
        )}
      </p>
    </div>
  );
}

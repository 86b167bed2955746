import type { Signal } from "@preact/signals";
import type { ComponentChildren, JSX } from "preact";
import { useId, useRef } from "preact/hooks";
import { clipped } from "../../report/words.ts";

export type Choice = readonly [value: string, title: string];

export const named = (names: readonly string[]): Choice[] => names.map((name) => [name, name]);

interface SelectProps {
  readonly label: string;
  readonly value: string | undefined;
  readonly onChange: (value: string | undefined) => unknown;
  /** What to call no choice, if that is allowed. */
  readonly blank?: string;
  readonly choices?: readonly Choice[];
  readonly groups?: Readonly<Record<string, readonly string[]>>;
}

export function Select({ label, value, onChange, blank, choices = [], groups = {} }: SelectProps): JSX.Element {
  const id = useId();
  const options = (some: readonly Choice[]) =>
    some.map(([each, title]) => (
      <option key={each} value={each}>
        {clipped(title, 60)}
      </option>
    ));
  return (
    <div class="field">
      <label for={id}>{label}</label>
      <select id={id} value={value ?? ""} onChange={(event) => onChange(event.currentTarget.value || undefined)}>
        {blank && <option value="">{blank}</option>}
        {options(choices)}
        {Object.entries(groups).map(([title, names]) => (
          <optgroup key={title} label={title}>
            {options(named(names))}
          </optgroup>
        ))}
      </select>
    </div>
  );
}

export function Field({ label, children }: { label: string; children: ComponentChildren }): JSX.Element {
  return (
    <label class="field">
      <span>{label}</span>
      {children}
    </label>
  );
}

interface ChipsProps {
  readonly label: string;
  readonly chosen: Signal<readonly string[]>;
  readonly usual: readonly string[];
  /** Offered in a list. */
  readonly others: Readonly<Record<string, readonly string[]>>;
}

export function Chips({ label, chosen, usual, others }: ChipsProps): JSX.Element {
  const toggle = (name: string) =>
    (chosen.value = chosen.value.includes(name)
      ? chosen.value.filter((each) => each !== name)
      : [...chosen.value, name]);
  const shown = [...new Set([...usual, ...chosen.value])];
  const rest = Object.entries(others).map(([title, names]) => [title, names.filter((name) => !shown.includes(name))]);
  return (
    <fieldset class="chips">
      <legend>{label}</legend>
      {shown.map((name) => (
        <label key={name}>
          <input type="checkbox" checked={chosen.value.includes(name)} onChange={() => toggle(name)} /> {name}
        </label>
      ))}
      <Select
        label={`More: ${label}`}
        blank="Add…"
        value={undefined}
        groups={Object.fromEntries(rest) as ChipsProps["others"]}
        onChange={(name) => name && toggle(name)}
      />
    </fieldset>
  );
}

interface FileButtonProps {
  readonly onFile: (file: File) => unknown;
  readonly isPrimary?: boolean;
  readonly children: string;
}

export function FileButton({ onFile, isPrimary, children }: FileButtonProps): JSX.Element {
  const input = useRef<HTMLInputElement>(null);
  function take(): void {
    const file = input.current!.files?.[0];
    if (file) onFile(file);
    // Otherwise the same file could not be chosen again.
    input.current!.value = "";
  }
  return (
    <>
      <button type="button" class={isPrimary ? "primary" : undefined} onClick={() => input.current!.click()}>
        {children}
      </button>
      <input ref={input} type="file" hidden onChange={take} />
    </>
  );
}

export function Form({ onSubmit, children }: { onSubmit: () => unknown; children: ComponentChildren }): JSX.Element {
  function submit(event: Event): void {
    event.preventDefault();
    onSubmit();
  }
  return (
    <form class="panel controls" onSubmit={submit}>
      {children}
    </form>
  );
}

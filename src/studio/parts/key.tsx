import type { JSX } from "preact";

export interface KeyItem {
  readonly name: string;
  /** The name of a colour of the style sheet, such as "series-0". */
  readonly colour: string;
  readonly shape?: "ring" | "cross" | "line";
}

export function Key({ items }: { readonly items: readonly KeyItem[] }): JSX.Element {
  return (
    <ul class="key">
      {items.map(({ name, colour, shape }) => (
        <li key={name}>
          <i class={shape} style={{ color: `var(--${colour})` }} /> <bdi>{name}</bdi>
        </li>
      ))}
    </ul>
  );
}

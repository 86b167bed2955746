import type { ComponentChildren, JSX } from "preact";
import { isInspected, reading } from "../session.ts";

interface Titled {
  readonly title: ComponentChildren;
  readonly hint?: ComponentChildren;
  readonly actions?: ComponentChildren;
  readonly children?: ComponentChildren;
}

export function Page({ title, hint, actions, children }: Titled): JSX.Element {
  return (
    <>
      <div class="heading page-heading">
        <div>
          <h1>{title}</h1>
          <p>{hint}</p>
        </div>
        {actions}
      </div>
      {children}
    </>
  );
}

export function Panel({ title, hint, actions, children }: Titled): JSX.Element {
  return (
    <section class="panel">
      <div class="heading">
        <div>
          <h2>{title}</h2>
          {hint && <p class="hint">{hint}</p>}
        </div>
        {actions}
      </div>
      {children}
    </section>
  );
}

export function Empty({ title, hint, actions }: Titled): JSX.Element {
  return (
    <div class="empty">
      <h2>{title}</h2>
      <p>{hint}</p>
      {actions}
    </div>
  );
}

export const TO_DATA = (
  <a class="button primary" href="#data">
    Go to the data
  </a>
);

/** Shows its children once there are labelled rows. */
export function WithData({ children }: { readonly children: ComponentChildren }): JSX.Element {
  if (isInspected.value) return <>{children}</>;
  const title = reading.title.value ? "The file is still being read" : "No labelled rows yet";
  return (
    <Empty title={title} hint="This step needs a file, and the column that holds its classes." actions={TO_DATA} />
  );
}

export function Figures({ items }: { readonly items: readonly (readonly string[])[] }): JSX.Element {
  return (
    <dl class="figures">
      {items.map(([name, value, hint]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd class="value">{value}</dd>
          {hint && <dd class="hint">{hint}</dd>}
        </div>
      ))}
    </dl>
  );
}

export function Meter({ share, isStressed }: { readonly share: number; readonly isStressed?: boolean }): JSX.Element {
  return <div class={isStressed ? "meter stressed" : "meter"} style={{ "--share": share || 0 }} />;
}

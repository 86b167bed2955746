import type { ComponentChildren, JSX } from "preact";
import { FileButton } from "../../parts/controls.tsx";
import { openFile, reading } from "../../session.ts";

const EXAMPLES = [
  {
    title: "Pump failures",
    hint: "A table of 4,000 sensor readings. About one pump in thirty fails.",
    load: () => import("../../examples/pumps.ts"),
  },
  {
    title: "Support tickets",
    hint: "2,000 short texts for three teams. Few of them report fraud.",
    load: () => import("../../examples/tickets.ts"),
  },
];

export function Welcome({ children }: { readonly children: ComponentChildren }): JSX.Element {
  return (
    <div class="welcome">
      <h1>Find out what helps your rare class</h1>
      <p>
        Rebalance labelled data, compare the remedies fairly, and train a model to take with you. It all runs on this
        device, and nothing is uploaded.
      </p>
      {children}
      <div class="drop">
        <h2>Drop a file here</h2>
        <FileButton isPrimary onFile={openFile}>
          Choose a file
        </FileButton>
        <p class="hint">
          CSV, TSV, Excel, JSON, JSON Lines, Parquet, Arrow, ARFF, KEEL or LIBSVM, with or without gzip
        </p>
      </div>
      <Examples />
    </div>
  );
}

export function Examples(): JSX.Element {
  const open = ({ load }: (typeof EXAMPLES)[number]) =>
    load().then(
      ({ file, label }) => openFile(file, { label }),
      () => (reading.error.value = "The example could not be loaded. Check that the page's server still runs."),
    );
  return (
    <div class="examples">
      <h2 class="hint">Or take a generated example</h2>
      {EXAMPLES.map((example) => (
        <button key={example.title} type="button" onClick={() => open(example)}>
          <b>{example.title}</b> <span class="hint">{example.hint}</span>
        </button>
      ))}
    </div>
  );
}

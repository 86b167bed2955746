import type { JSX } from "preact";
import { counted, showAll } from "../../../data/errors.ts";
import { findLabellingColumns } from "../../../io/labelling-columns.ts";
import { type Choice, FileButton, Select } from "../../parts/controls.tsx";
import { Empty, Page } from "../../parts/layout.tsx";
import { Notes, Status } from "../../parts/status.tsx";
import { data, inspection, lostColumnNames, openFile, outline, reading, setFlags } from "../../session.ts";
import { Columns } from "./columns.tsx";
import { Findings } from "./findings.tsx";
import { ReadingOptions } from "./reading-options.tsx";
import { Examples, Welcome } from "./welcome.tsx";

const omitReferences = (references: readonly string[] = [], omitted: readonly (string | undefined)[]) =>
  references.filter((reference) => !omitted.includes(reference));

export function DataStep(): JSX.Element {
  if (!data.value || !outline.value) {
    return (
      <Welcome>
        <Status task={reading} />
        {reading.error.value && <ReadingOptions />}
      </Welcome>
    );
  }
  const { file, flags } = data.value;
  const { rows, columns, format } = outline.value;
  const choicesOf = (some: typeof columns) => some.map(({ reference, name }): Choice => [reference, name]);
  const labelIndex = columns.findIndex(({ reference }) => reference === flags.label);
  const excludedIndices = findLabellingColumns(
    columns.map(({ name }) => name),
    labelIndex < 0 ? [] : [labelIndex],
  );
  const texts = columns.filter(
    ({ kind }, col) => /text|id|category/.test(kind) && col !== labelIndex && !excludedIndices.includes(col),
  );
  function chooseLabel(label: string | undefined): Promise<void> {
    const text = flags.text === label ? undefined : flags.text;
    const companions = text === undefined ? [] : omitReferences(flags.with, [label]);
    return setFlags({ label, text, with: companions, keep: omitReferences(flags.keep, [label]) });
  }
  function chooseText(text: string | undefined): Promise<void> {
    const companions = text === undefined ? [] : omitReferences(flags.keep, [text, ...(flags.drop ?? [])]);
    return setFlags({ text, with: companions, drop: omitReferences(flags.drop, [text]) });
  }
  return (
    <Page
      title={<bdi>{file.name}</bdi>}
      hint={`${counted(rows, "row")}, ${counted(columns.length, "column")}. Check the label and the columns before you go on.`}
      actions={<FileButton onFile={openFile}>Open another file</FileButton>}
    >
      <div class="panel controls">
        <Select
          label="Label"
          blank="None yet"
          value={flags.label}
          choices={choicesOf(columns)}
          onChange={chooseLabel}
        />
        {format !== "libsvm" && (
          <Select
            label="Learn from"
            blank="All suitable columns"
            value={flags.text}
            choices={choicesOf(texts).map(([reference, name]) => [reference, `The text in ${name}`])}
            onChange={chooseText}
          />
        )}
        <ReadingOptions />
      </div>
      <Status task={reading} />
      {lostColumnNames.value.length > 0 && (
        <p class="problem" role="alert">
          Read this way, the file lacks {showAll(lostColumnNames.value)}, so your choices for that do not apply. Check
          the label and the ticks.
        </p>
      )}
      {flags.label === undefined && (
        <Empty
          title="No label is chosen"
          hint="Choose the column that holds the classes. If the rows have none yet, you can give them some."
          actions={
            <a class="button" href="#label">
              Label the rows
            </a>
          }
        />
      )}
      {flags.label !== undefined && !inspection.value && !reading.title.value && !reading.error.value && (
        <Empty
          title="The inspection was cancelled"
          hint="The other steps need it."
          actions={
            <button type="button" onClick={() => setFlags({})}>
              Inspect
            </button>
          }
        />
      )}
      {inspection.value && <Findings found={inspection.value} />}
      <Notes notes={inspection.value?.notes} />
      {format !== "libsvm" && <Columns excludedIndices={excludedIndices} />}
      <Examples />
    </Page>
  );
}

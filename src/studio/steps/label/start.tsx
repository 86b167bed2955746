import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { splitList } from "../../../cli/names.ts";
import { counted } from "../../../data/errors.ts";
import type { Data, OutlinedColumn } from "../../engine/data.ts";
import type { LabelColumn } from "../../engine/label-columns.ts";
import { type Choice, Field, Form, Select } from "../../parts/controls.tsx";
import { findLabelColumns, labelling, pendingCallCount, startSession } from "./state.ts";

interface StartProps {
  readonly data: Data;
  readonly texts: readonly OutlinedColumn[];
}

const DEFAULT_CLASSES = ["yes", "no"];
const OPPOSITE_CLASSES = [DEFAULT_CLASSES, ["y", "n"], ["true", "false"], ["1", "0"]];

export function Start(props: StartProps): JSX.Element | null {
  const columns = useSignal<readonly LabelColumn[] | undefined>(undefined);
  const loadColumns = async () => (columns.value = await findLabelColumns(props.data));
  useLayoutEffect(() => void loadColumns(), []);
  if (columns.value) return <StartForm {...props} columns={columns.value} />;
  return pendingCallCount.value > 0 || labelling.title.value ? null : (
    <div class="buttons">
      <button type="button" onClick={loadColumns}>
        Try again
      </button>
    </div>
  );
}

function StartForm({ data, texts, columns }: StartProps & { readonly columns: readonly LabelColumn[] }): JSX.Element {
  const text = useSignal(data.flags.text ?? texts[0].reference);
  const offered = columns.filter(({ reference }) => reference !== text.value);
  const findColumn = (name: string | undefined) => offered.find(({ reference }) => reference === name);
  const dataLabel = findColumn(data.flags.label);
  const chosenReference = useSignal(suggestStartColumn(offered, dataLabel)?.reference);
  const startColumn = findColumn(chosenReference.value);
  const [typedClasses, typedKeywords] = [useSignal<string | undefined>(undefined), useSignal("")];
  const defaultClasses = completeClasses((startColumn ?? dataLabel)?.classes ?? DEFAULT_CLASSES);

  function submit(): Promise<void> {
    const classes = typedClasses.value === undefined ? defaultClasses : parseList(typedClasses.value);
    const keywords = parseList(typedKeywords.value);
    const isSuperseded = dataLabel !== startColumn && dataLabel?.classes.some((label) => classes.includes(label));
    return startSession({
      data,
      text: text.value,
      label: startColumn?.reference,
      oldLabel: isSuperseded ? dataLabel!.reference : undefined,
      classes,
      keywords: keywords.length > 0 ? keywords : undefined,
    });
  }
  const toChoice = ({ reference, name, labelledRowCount }: LabelColumn): Choice => [
    reference,
    `The ${counted(labelledRowCount, "label")} in ${name}`,
  ];
  return (
    <>
      <Form onSubmit={submit}>
        <Select
          label="Text"
          value={text.value}
          choices={texts.map(({ reference, name }) => [reference, name])}
          onChange={(reference) => (text.value = reference!)}
        />
        <Select
          label="Start from"
          blank="No labels"
          value={startColumn?.reference}
          choices={offered.filter((column) => column === dataLabel || column.unlabelledRowCount > 0).map(toChoice)}
          onChange={(reference) => (chosenReference.value = reference)}
        />
        <Field label="Classes">
          <input
            required
            value={typedClasses.value ?? defaultClasses.join(", ")}
            onInput={(event) => (typedClasses.value = event.currentTarget.value)}
          />
        </Field>
        <Field label="Words to look for first">
          <input
            placeholder="stolen, hack*"
            value={typedKeywords}
            onInput={(event) => (typedKeywords.value = event.currentTarget.value)}
          />
        </Field>
        <button class="primary">Start labelling</button>
      </Form>
      <p class="hint">This browser keeps your answers and a copy of the file until you delete the session.</p>
    </>
  );
}

const parseList = (typed: string) => splitList(typed).filter(Boolean);

/** The label under Data if some rows lack it. Otherwise a mostly blank column whose values repeat, as marks do. */
function suggestStartColumn(columns: readonly LabelColumn[], dataLabel?: LabelColumn): LabelColumn | undefined {
  if (dataLabel && dataLabel.unlabelledRowCount > 0) return dataLabel;
  const isMarked = ({ classes, labelledRowCount, unlabelledRowCount }: LabelColumn) =>
    unlabelledRowCount >= labelledRowCount && classes.length <= Math.max(2, labelledRowCount / 2);
  return columns.filter(isMarked).toSorted((a, b) => b.labelledRowCount - a.labelledRowCount)[0];
}

/** A column that marks only one class needs a second for the other rows. */
function completeClasses(classes: readonly string[]): readonly string[] {
  if (classes.length > 1) return classes;
  const folded = classes[0].toLowerCase();
  const opposite = OPPOSITE_CLASSES.find((pair) => pair.includes(folded))?.find((label) => label !== folded);
  return [classes[0], opposite ?? `not ${classes[0]}`];
}

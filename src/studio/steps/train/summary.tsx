import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import { counted } from "../../../data/errors.ts";
import { f1 } from "../../../metrics/by-class.ts";
import { decimal, entrantName } from "../../../report/words.ts";
import { decide, type Decision } from "../../../step/decision.ts";
import type { Note } from "../../../step/job.ts";
import { METRIC_TITLES } from "../../../workflow/names.ts";
import { download } from "../../download.ts";
import type { Trained } from "../../engine/contest.ts";
import { FileButton } from "../../parts/controls.tsx";
import { Panel } from "../../parts/layout.tsx";
import { Notes, Status } from "../../parts/status.tsx";
import { Task } from "../../task.ts";
import { override, testPredictions } from "./state.ts";

interface Prediction {
  readonly name: string;
  readonly rowCount: number;
  readonly notes: readonly Note[];
  /** The moved threshold that it was predicted with. */
  readonly decision: Decision | undefined;
}

const writing = new Task();

export function Summary({ card }: { readonly card: Trained }): JSX.Element {
  const { saved, classes, trainingRows, facts } = card;
  const predicted = useSignal<Prediction | undefined>(undefined);
  const save = async () =>
    download(await writing.run("Writing the model", (engine) => engine.saveModelFile(saved, override.value)));
  async function predict(file: File): Promise<void> {
    const decision = override.value;
    predicted.value = undefined;
    const result = await writing.run(`Predicting ${file.name}`, (engine) => engine.predictFile(saved, decision, file));
    predicted.value = result && { name: file.name, rowCount: result.rowCount, notes: result.notes, decision };
    download(result?.file);
  }
  const sizes = [
    counted(classes.length, "class", "classes"),
    trainingRows && `trained on ${counted(trainingRows, "row")}`,
  ];
  return (
    <Panel
      title={<bdi>{saved.file.name}</bdi>}
      hint={sizes.filter(Boolean).join(" · ")}
      actions={
        <div class="buttons">
          <FileButton onFile={predict}>Predict a file</FileButton>
          <button type="button" class="primary" onClick={save}>
            Download model
          </button>
        </div>
      }
    >
      <Status task={writing} />
      {(facts ?? override.value) && (
        <p>
          {facts && <Choice facts={facts} />}
          {override.value && <MovedScore card={card} />}
        </p>
      )}
      {predicted.value && <Predicted {...predicted.value} />}
    </Panel>
  );
}

function Choice({ facts }: { readonly facts: NonNullable<Trained["facts"]> }): JSX.Element {
  const { candidates, members, metric, score } = facts;
  const parts = members.map((member) => `${entrantName(member)} (${Math.round(100 * member.weight)}%)`);
  const [low, high] = [Math.max(0, score.low), metric === "logLoss" ? score.high : Math.min(1, score.high)];
  return (
    <>
      Of {counted(candidates, "candidate")}, it chose {parts.join(", ")}.{" "}
      {!override.value && (
        <>
          As tuned, expect its {METRIC_TITLES[metric]} on new rows to be <b>{decimal(score.mean)}</b> (95% interval:{" "}
          {decimal(low)} to {decimal(high)}).
        </>
      )}
    </>
  );
}

/** Stands in for the tuned model's estimate, which does not hold for another decision. */
function MovedScore({ card }: { readonly card: Trained }): JSX.Element {
  const { truth, scores } = card.tested!;
  const computeMacroF1 = (predictions: typeof truth) => f1(truth, predictions, { average: "macro" });
  const original = useMemo(() => computeMacroF1(decide(scores, card)), [card]);
  return (
    <span>
      With your threshold, its macro-F1 on the rows below is <b>{decimal(computeMacroF1(testPredictions.value!))}</b> (
      {decimal(original)} before you moved it).
    </span>
  );
}

function Predicted({ name, rowCount, notes, decision }: Prediction): JSX.Element {
  const isStale = decision !== override.value;
  return (
    <>
      <p class={isStale ? "result-settings stale" : "result-settings"} aria-live="polite">
        {isStale && <b>Out of date: </b>}
        Predicted {counted(rowCount, "row")} of <bdi>{name}</bdi>
        {isStale ? ", before the threshold changed." : decision ? ", with the threshold as you set it." : "."}
      </p>
      <Notes notes={notes} />
    </>
  );
}

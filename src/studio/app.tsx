import { signal } from "@preact/signals";
import type { JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { whole } from "../report/words.ts";
import icon from "./icon.svg";
import { data, openFile, outline, reading } from "./session.ts";
import { comparing, CompareStep } from "./steps/compare/step.tsx";
import { DataStep } from "./steps/data/step.tsx";
import { LabelStep } from "./steps/label/step.tsx";
import { RebalanceStep, rebalancing } from "./steps/rebalance/step.tsx";
import { SpeedStep, timing } from "./steps/speed/step.tsx";
import { openModel, training } from "./steps/train/state.ts";
import { TrainStep } from "./steps/train/step.tsx";

const STEPS = [
  { name: "Data", Step: DataStep, task: reading },
  { name: "Rebalance", Step: RebalanceStep, task: rebalancing },
  { name: "Compare", Step: CompareStep, task: comparing },
  { name: "Train", Step: TrainStep, task: training },
  { name: "Label", Step: LabelStep },
  { name: "Speed", Step: SpeedStep, task: timing },
].map((step) => ({ ...step, hash: `#${step.name.toLowerCase()}` }));

const hash = signal(location.hash);
addEventListener("hashchange", () => (hash.value = location.hash));

// A file can be dropped anywhere. Left to the browser, it would replace the page.
const isDragging = signal(false);
addEventListener("dragover", (event) => {
  isDragging.value = event.dataTransfer?.types.includes("Files") ?? false;
  if (isDragging.value) event.preventDefault();
});
addEventListener("dragleave", () => (isDragging.value = false));
addEventListener("drop", (event) => {
  isDragging.value = false;
  const file = event.dataTransfer?.files[0];
  if (!file) return;
  event.preventDefault();
  const isModel = file.name.endsWith(".rarefit");
  location.hash = isModel ? "#train" : "#data";
  void (isModel ? openModel(file) : openFile(file));
});

export function App(): JSX.Element {
  const current = STEPS.find((step) => step.hash === hash.value) ?? STEPS[0];
  const main = useRef<HTMLElement>(null);
  useEffect(() => {
    document.title = `${current.name} · rarefit studio`;
    if (hash.value) main.current?.focus({ preventScroll: true });
    scrollTo(0, 0);
  }, [current]);
  return (
    <div class="shell" data-dragging={isDragging}>
      <header class="rail">
        <p class="brand">
          <img src={icon} alt="" /> <b>rarefit</b> studio
        </p>
        <nav aria-label="Steps">
          {STEPS.map((step, place) => (
            <a key={step.name} href={step.hash} aria-current={step === current ? "step" : undefined}>
              <span class={step.task?.title.value ? "ordinal working" : "ordinal"} aria-hidden="true">
                {place + 1}
              </span>
              {step.name}
            </a>
          ))}
        </nav>
        {data.value && outline.value && (
          <p class="open-file">
            <bdi>{data.value.file.name}</bdi>
            <span class="hint">{whole(outline.value.rows)} rows</span>
          </p>
        )}
        <p class="promise hint">
          Your data stays in this browser. <a href="./licenses.txt">Licences</a>
        </p>
      </header>
      <main ref={main} tabIndex={-1}>
        <current.Step />
      </main>
    </div>
  );
}

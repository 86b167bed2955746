import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { argMin } from "../../../data/arrays.ts";
import { clipped, whole } from "../../../report/words.ts";
import type { ResamplingMap } from "../../../workflow/resampling-map.ts";
import { Key, type KeyItem } from "../../parts/key.tsx";
import { Panel } from "../../parts/layout.tsx";
import { inspection } from "../../session.ts";
import { coloursOf, paintFamily, paintRows, placer } from "./paint.ts";

const MOVES: Partial<Record<string, number>> = { ArrowRight: 1, ArrowLeft: -1 };

export function Scatter({ map }: { readonly map: ResamplingMap<string> }): JSX.Element {
  const [rows, family] = [useRef<HTMLCanvasElement>(null), useRef<HTMLCanvasElement>(null)];
  const chosen = useSignal<number | undefined>(undefined);
  const colours = coloursOf(
    map,
    inspection.value!.classes.map(({ label }) => label),
  );
  const { added } = map;

  useEffect(() => {
    const [canvas, overlay] = [rows.current!, family.current!];
    const paint = () => {
      paintRows(canvas, map, colours);
      paintFamily(overlay, map, chosen.value);
    };
    const [observer, scheme] = [new ResizeObserver(paint), matchMedia("(prefers-color-scheme: dark)")];
    observer.observe(canvas);
    scheme.addEventListener("change", paint);
    return () => {
      observer.disconnect();
      scheme.removeEventListener("change", paint);
    };
  }, [map]);
  useEffect(() => paintFamily(family.current!, map, chosen.value), [map, chosen.value]);

  function point({ offsetX, offsetY }: PointerEvent): void {
    const place = placer(map, family.current!.clientWidth, family.current!.clientHeight);
    const distances = added.map(place).map(([x, y]) => Math.abs(x - offsetX) + Math.abs(y - offsetY));
    if (added.length > 0) chosen.value = argMin(distances);
  }
  function step({ key }: KeyboardEvent): void {
    const move = MOVES[key];
    if (move && added.length > 0) chosen.value = ((chosen.value ?? -1) + move + added.length) % added.length;
  }

  return (
    <Panel title="Where the rows lie" hint="A sample of each class, on the first two principal components.">
      <Key items={keyOf(map, colours)} />
      <div class="scatter" role="img" aria-label="Projection of the rows" tabIndex={0} onKeyDown={step}>
        <canvas ref={rows} />
        <canvas ref={family} onPointerMove={point} onPointerDown={point} />
      </div>
      <p class="hint" aria-live="polite">
        {chosen.value === undefined
          ? added.length > 0 && "Point at a new row, or use the left and right arrows, to see its parents."
          : parentage(map, chosen.value)}
      </p>
    </Panel>
  );
}

function keyOf({ classes, given, added }: ResamplingMap<string>, colours: readonly string[]): KeyItem[] {
  const items = classes.map((label, code) => ({ name: clipped(label, 30), colour: colours[code] }));
  const plain = items.filter(({ colour }) => colour === "plain");
  return [
    plain.length > 1 ? { name: "larger classes", colour: "plain" } : plain[0],
    ...items.filter((item) => !plain.includes(item)),
    ...(added.length > 0 ? [{ name: "new row", colour: "muted", shape: "ring" } as const] : []),
    ...(given.some(({ isDropped }) => isDropped)
      ? [{ name: "dropped", colour: "muted", shape: "cross" } as const]
      : []),
  ];
}

function parentage({ classes, given, added }: ResamplingMap<string>, chosen: number): string {
  const { code, parents } = added[chosen];
  const rows = parents.map((parent) => `row ${whole(given[parent].row)}`).join(" and ");
  return `A new row of “${clipped(classes[code], 30)}”, made from ${rows || "a whole cluster"}.`;
}

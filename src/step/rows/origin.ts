import { allocate, concatenate, pick } from "../../data/arrays.ts";
import { type Addition, type Origin, OriginKind } from "./plan.ts";

export function traceOrigin(keep: Int32Array, additions: readonly Addition[]): Origin {
  const source = concatenate([keep, ...additions.map((addition) => addition.source)]);
  const kind = allocate(Uint8Array, source.length);
  const partner = allocate(Int32Array, source.length).fill(-1);
  const fraction = allocate(Float64Array, source.length).fill(NaN);
  for (const [addition, first] of withFirstRows(additions, keep.length)) {
    kind.fill(
      addition.kind === "copies" ? OriginKind.copy : OriginKind.synthetic,
      first,
      first + addition.source.length,
    );
    if (addition.kind !== "blends") continue;
    partner.set(addition.partner, first);
    fraction.set(addition.fraction, first);
  }
  return { kind, source, partner, fraction };
}

/** Traces a second sampler's rows back through the first. Rows between synthetic ones keep only their source. */
export function followOrigin(first: Origin, second: Origin): Origin {
  const { kind, source, partner, fraction } = partOfOrigin(first, second.source);
  const isVerbatim = (row: number) => row >= 0 && first.kind[row] !== OriginKind.synthetic;
  for (let row = 0; row < kind.length; row++) {
    kind[row] = Math.max(kind[row], second.kind[row]);
    if (second.kind[row] !== OriginKind.synthetic) continue;
    const liesBetween = isVerbatim(second.source[row]) && isVerbatim(second.partner[row]);
    partner[row] = liesBetween ? first.source[second.partner[row]] : -1;
    fraction[row] = liesBetween ? second.fraction[row] : NaN;
    if (second.source[row] < 0) source[row] = -1;
  }
  return { kind, source, partner, fraction };
}

export function partOfOrigin({ kind, source, partner, fraction }: Origin, rows: Int32Array): Origin {
  return {
    kind: pick(kind, rows),
    source: pick(source, rows),
    partner: pick(partner, rows),
    fraction: pick(fraction, rows),
  };
}

/** Pairs each addition with the output row at which it starts. */
export function* withFirstRows(additions: readonly Addition[], first: number): Generator<[Addition, number]> {
  for (const addition of additions) {
    yield [addition, first];
    first += addition.source.length;
  }
}

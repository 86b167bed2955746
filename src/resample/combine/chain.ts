import { isRecord, RarefitError, show } from "../../data/errors.ts";
import { type Data, type Input, readInput } from "../../data/input.ts";
import type { Labels } from "../../data/labels.ts";
import { Job, type Run } from "../../step/job.ts";
import { followOrigin, partOfOrigin } from "../../step/rows/origin.ts";
import { checkOutputSize } from "../../step/rows/output-size.ts";
import type { Origin } from "../../step/rows/plan.ts";
import { restoreForm } from "../../step/rows/restore.ts";
import { assembleSampler, type Draft, type Sampler } from "../../step/sampler.ts";
import type { Spec } from "../../step/spec.ts";

/**
 * Runs samplers one after the other, as one sampler whose `origin` refers to the first input.
 *
 * @example await chain(adasyn(), editedNearestNeighbors()).resample(X, y);
 */
export function chain<In extends Input>(...samplers: readonly [Sampler<In>, ...Sampler<In>[]]): Sampler<In> {
  const place = samplers.findIndex((sampler) => !isRecord(sampler) || sampler.kind !== "sampler");
  if (place >= 0 || samplers.length === 0) {
    throw new RarefitError(
      "INVALID_PIPELINE",
      `chain: argument ${Math.max(0, place) + 1} must be a sampler, such as smote(), but is ${show(samplers[place])}.`,
    );
  }
  const options = Object.freeze({ steps: samplers.map(({ spec }) => spec) });
  return chainAs(Object.freeze({ name: "chain", options }), samplers);
}

export function chainAs<In extends Input>(spec: Spec, samplers: readonly Sampler<In>[]): Sampler<In> {
  return assembleSampler(
    spec,
    async <Y extends Labels>(X: Input, y: Y, run?: Run, inParts?: boolean, realData?: Data): Promise<Draft<Y>> => {
      const job = new Job(run);
      // Read once: from resampled records, a later sampler would guess other kinds of column.
      const data = readInput(X);
      let draft: Draft<Y> | undefined;
      let origin!: Origin;
      for (const [place, sampler] of samplers.entries()) {
        const { sampleWeight, groups } = draft ?? job.run;
        const rows = draft ? await draft.write() : data;
        const isLast = place === samplers.length - 1;
        draft = await sampler.draft(
          rows,
          draft?.y ?? y,
          { ...job.control, sampleWeight, groups },
          inParts && isLast,
          realData ?? (draft && data),
        );
        origin = place === 0 ? draft.origin : followOrigin(origin, draft.origin);
        job.adopt(draft.notes);
      }
      const { write, ...last } = draft!;
      if (!inParts) checkOutputSize(spec.name, X, y, data, origin.source.length);
      return {
        ...last,
        origin,
        notes: job.notes,
        write: async (rows) =>
          restoreForm(X, (await write(rows)) as typeof data, rows ? partOfOrigin(origin, rows) : origin),
      };
    },
  );
}

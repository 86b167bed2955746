// Finds the stages that a search's candidates have in common, and fits each only once in a fold.
import { isRecord } from "../data/errors.ts";
import type { Input } from "../data/input.ts";
import { compareLabels } from "../data/labels.ts";
import type { Dataset } from "../split/subset.ts";
import type { Classifier } from "../step/classifier.ts";
import type { Job, Note } from "../step/job.ts";
import type { Combination } from "./grid.ts";
import { pipeline } from "./pipeline.ts";
import { prepare, type Stage, transformAll } from "./stages.ts";

/** A candidate, cut in two. */
export interface Route {
  /** Its place in the grid. */
  readonly index: number;
  readonly stages: readonly Stage[];
  /** Equal where two stages do the same. */
  readonly keys: readonly string[];
  /** The rest of it, which is fitted on what the stages give. */
  readonly tail: Classifier;
}

/** The rows as some stages leave them. */
export interface Reached {
  readonly training: Dataset;
  readonly testX: Input;
  /** What the stages took. */
  readonly seconds: number;
}

/** Longer lists, such as the words of word vectors, are compared by identity. */
const LONGEST_COMPARED = 1000;

/** Routes with the same first stages are adjacent. */
export function routesOf(
  candidates: readonly Classifier[],
  parameters: readonly Combination[] = candidates.map(() => ({})),
  needsProbabilities = false,
): Route[] {
  const identities = new Map<unknown, number>();
  const keyOf = (value: unknown) => describe(value, identities);
  const specs = candidates.map(({ spec }) => keyOf(spec));
  // A parameter that never shows in the specs acts through a user's closure, so its values must share nothing.
  const hidden = Object.keys(parameters.at(0) ?? {}).filter((name) => {
    const others = parameters.map((combination) => keyOf({ ...combination, [name]: null }));
    return new Set(others.map((key, index) => key + specs[index])).size === new Set(others).size;
  });

  const routes = candidates.map((candidate, index) => {
    const { stages, tail } = cut(candidate, needsProbabilities);
    const unseen = hidden.map((name) => parameters[index][name]);
    // A classifier that tunes itself may decide by its probabilities.
    const scoresOnly = !needsProbabilities && !candidate.traits.crossValidates;
    const fit: Classifier["fit"] = (X, y, run) => tail.fit(X, y, { ...run, scoresOnly });
    return { index, stages, tail: { ...tail, fit }, keys: stages.map(({ spec }) => keyOf([spec, unseen])) };
  });
  return routes.toSorted((a, b) => compareLabels(a.keys.join("\n"), b.keys.join("\n")));
}

function cut(candidate: Classifier, needsProbabilities: boolean): Pick<Route, "stages" | "tail"> {
  const { stages, classifier } = candidate as Classifier & { stages?: readonly Stage[]; classifier?: Classifier };
  if (!stages || !classifier) return { stages: [], tail: candidate };
  // Calibrating and holding out both need the rows as they are before the first sampler.
  const keepsSamplers = needsProbabilities || classifier.traits.holdsOut !== undefined;
  const end = keepsSamplers ? stages.findIndex(({ kind }) => kind === "sampler") : -1;
  const shared = end < 0 ? stages : stages.slice(0, end);
  const { steps: _, ...options } = candidate.spec.options;
  const join = pipeline as (...steps: unknown[]) => Classifier;
  return { stages: shared, tail: join(...stages.slice(shared.length), classifier, options) };
}

/** Plain data by its value, and all else, such as functions, by a number for its identity. */
function describe(value: unknown, identities: Map<unknown, number>): string {
  const inner = (item: unknown) => describe(item, identities);
  if (Array.isArray(value) && value.length <= LONGEST_COMPARED) return `[${value.map(inner).join()}]`;
  if (isRecord(value) && Object.getPrototypeOf(value) === Object.prototype)
    return `{${Object.entries(value).map(inner).join()}}`;
  if (!identities.has(value)) identities.set(value, identities.size);
  return String(identities.get(value));
}

/** Returns a function that takes the rows through a route's stages. It holds the last route's outputs, for the next to share. */
export function pathFrom(training: Dataset, testX: Input): (route: Route, job: Job) => Promise<Reached> {
  const start = { training, testX, seconds: 0 };
  const path: (Reached & { key: string; notes: readonly Note[] })[] = [];
  return async ({ stages, keys }, job) => {
    const fork = path.findIndex(({ key }, depth) => key !== keys.at(depth));
    if (fork >= 0) path.length = fork;
    for (let depth = path.length; depth < stages.length; depth++) {
      const [from, began] = [path.at(-1) ?? start, performance.now()];
      const { data, transformers, notes } = await prepare([stages[depth]], from.training, job.control);
      const tested = await transformAll(transformers, from.testX, job.control);
      const seconds = from.seconds + (performance.now() - began) / 1000;
      path.push({ key: keys[depth], notes, training: data, testX: tested, seconds });
    }
    job.adopt(path.flatMap(({ notes }) => notes));
    return path.at(-1) ?? start;
  };
}

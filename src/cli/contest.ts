// Turns the flags that compare and train share into their options.
import { getColumnName, type Loaded } from "../commands/loaded.ts";
import type { Run } from "../step/job.ts";
import type { ContestOptions } from "../workflow/contest.ts";
import { AUGMENTER_NAMES, kebabCase, METRIC_TITLES } from "../workflow/names.ts";
import { checkName } from "../workflow/steps.ts";
import { type AugmenterFlags, augmenterFor, checkFlagsAreUsed } from "./augmenters.ts";
import { loadLabelled, readVectorFile, type SharedFlags } from "./input.ts";
import { type QueueFlags, queueOf } from "./queue.ts";

export interface ContestFlags extends SharedFlags, AugmenterFlags, QueueFlags {
  readonly model?: readonly string[];
  readonly remedy?: readonly string[];
  readonly metric?: string;
  readonly positive?: string;
  readonly folds: number;
  readonly group?: string;
  readonly time?: string;
  readonly keep?: readonly string[];
}

type Metric = keyof typeof METRIC_TITLES;

export async function loadContest(
  path: string,
  flags: ContestFlags,
  run: Run,
): Promise<{ loaded: Loaded; options: Partial<ContestOptions> }> {
  const { folds, seed, positive, model: models, remedy = [] } = flags;
  const metric = flags.metric === undefined ? undefined : metricNamed(flags.metric);
  const vectorFile = models?.includes("bi-lstm") ? flags.vectors : undefined;
  checkFlagsAreUsed(flags, [...remedy, ...(models ?? [])]);
  const queue = await queueOf(flags);

  // --text leaves other columns out, but these two must be read.
  const splitting = [flags.group, flags.time].filter((column) => column !== undefined);
  const loaded = await loadLabelled(path, {
    ...flags,
    with: flags.text ? [...(flags.with ?? []), ...splitting] : flags.with,
  });
  const getName = (reference: string) => getColumnName(loaded, reference);
  const augmenters: readonly string[] = AUGMENTER_NAMES;
  const remedies = await Promise.all(
    remedy.map(async (name) => (augmenters.includes(name) ? augmenterFor(name, flags, run) : name)),
  );
  const options = {
    folds,
    seed,
    metric,
    positive,
    models,
    queue,
    remedies: flags.remedy && remedies,
    vectors: vectorFile === undefined ? undefined : await readVectorFile(vectorFile, run),
    group: flags.group && getName(flags.group),
    time: flags.time && getName(flags.time),
    // A column that was asked for by name is wanted.
    keep: [...(flags.keep ?? []), ...(flags.text ? [flags.text, ...(flags.with ?? [])] : [])].map(getName),
  };
  return { loaded, options };
}

function metricNamed(typed: string): Metric {
  const metrics = Object.keys(METRIC_TITLES) as Metric[];
  const names = metrics.map((metric) => kebabCase(metric));
  return metrics[names.indexOf(checkName(kebabCase(typed), names, "metric"))];
}

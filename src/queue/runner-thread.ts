// The thread on which a worker does its jobs.
import { answererOf } from "../commands/answers.ts";
import { RarefitError, show } from "../data/errors.ts";
import type { Input } from "../data/input.ts";
import { Job } from "../step/job.ts";
import { failureOf } from "../threads/task.ts";
import { lineToParent } from "../wasm/platform.ts";
import type { Contest } from "../workflow/fold-task.ts";
import { openModel } from "../workflow/large-steps.ts";
import { fitRequest, type FoldRequest } from "../workflow/queue-folds.ts";
import type { Order, Reply, Report, Setting } from "./messages.ts";
import { decode, encode } from "./shelf.ts";

type Answerer = (request: unknown, job: Job) => Promise<unknown>;

const { send, listen } = lineToParent<Report, Order>();
const runs = new Map<string, { readonly answerer: Promise<Answerer>; readonly halt: AbortController }>();

async function prepare(bytes: Uint8Array): Promise<Answerer> {
  const { task, setting } = decode(bytes) as Setting;
  if (task === "folds") return (request, job) => fitRequest(setting as Contest, request as FoldRequest, job);
  if (task !== "predictions") throw new RarefitError("WORKER_FAILED", `Workers have no task ${show(task)}.`);
  const answer = answererOf(await openModel(setting as Uint8Array));
  return (X, job) => answer(X as Input, job.control);
}

async function report({ run, setting, request }: Order & { kind: "answer" }): Promise<Report> {
  try {
    if (setting) runs.set(run, { answerer: prepare(setting), halt: new AbortController() });
    const { answerer, halt } = runs.get(run)!;
    const answer = await (await answerer)(decode(request), new Job({ threads: 1, signal: halt.signal }));
    return { reply: encode({ answer } satisfies Reply) };
  } catch (error) {
    const failure = failureOf(error);
    return { reply: encode({ failure } satisfies Reply), failure };
  }
}

function forget(run: string): void {
  runs.get(run)?.halt.abort();
  runs.delete(run);
}

listen((order) => (order.kind === "forget" ? forget(order.run) : void report(order).then(send)));

import { BaseJob } from "../step/base-job.ts";
import { lineToParent } from "../wasm/platform.ts";
import { type Order, parcel, type Report } from "./messages.ts";
import { failureOf, type Portion, type Task } from "./task.ts";

/** Makes this thread a helper for `tasks`. */
export function serve(tasks: readonly Task<never, never, unknown>[]): void {
  const { send, listen } = lineToParent<Report & { call: number }, Order>();
  let deliver: ((portion: Portion<unknown> | undefined) => void) | undefined;
  let ending: AbortController | undefined;

  function begin({ call, task, setting, total }: Order & { kind: "begin" }): void {
    const { signal } = (ending = new AbortController());
    const report = (news: Report) => send(...parcel({ ...news, call }, true));
    async function* portions(): AsyncGenerator<Portion<never>> {
      while (!signal.aborted) {
        report({ kind: "take" });
        const portion = await new Promise<Portion<unknown> | undefined>((resolve) => void (deliver = resolve));
        if (!portion) return;
        yield portion as Portion<never>;
      }
    }
    const share = {
      total,
      portions: portions(),
      give: (part: unknown) => report({ kind: "part", part }),
      advance: (units: number) => report({ kind: "advance", units }),
    };
    tasks
      .find(({ name }) => name === task)!
      .work(setting as never, share, new BaseJob({ signal, threads: 1 }))
      .then(
        () => report({ kind: "done" }),
        (error: unknown) => report({ kind: "failed", ...failureOf(error) }),
      );
  }

  listen((order) => {
    if (order.kind === "end") ending?.abort();
    if (order.kind === "begin") begin(order);
    else deliver?.(order.kind === "portion" ? order.portion : undefined);
  });
}

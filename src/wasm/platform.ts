/**
 * Resolves after timers and input events had a chance to run. Awaiting a promise or scheduler.yield() would not let
 * an abort in, and browsers slow setTimeout down.
 */
export function nextTurn(): Promise<void> {
  return new Promise((resolve) => {
    if (typeof setImmediate === "function") {
      setImmediate(resolve);
      return;
    }
    const { port1, port2 } = new MessageChannel();
    port1.addEventListener("message", () => {
      port1.close();
      resolve();
    });
    port1.start();
    port2.postMessage(null);
  });
}

/** One end of the line between two threads. */
export interface Line<Sent, Received> {
  readonly send: (message: Sent, transfer?: ArrayBuffer[]) => void;
  readonly listen: (receive: (message: Received) => void) => void;
}

export interface Thread<Sent, Received> extends Line<Sent, Received> {
  readonly onDeath: (mourn: (cause: string) => void) => void;
  /** Whether it keeps a Node process from ending. */
  readonly hold: (isNeeded: boolean) => void;
  readonly stop: () => void;
}

/** Undefined in browsers. Bundlers see no import of Node's modules this way. */
const node = (globalThis as { process?: Partial<NodeJS.Process> }).process;

/** Node tests this without making a string. */
export function isAscii(bytes: Uint8Array): boolean {
  return (
    node?.getBuiltinModule?.("node:buffer").isAscii(bytes) ??
    !/[\u0080-\uffff]/.test(new TextDecoder("latin1").decode(bytes))
  );
}

export function countCores(): number {
  return node?.getBuiltinModule?.("node:os").availableParallelism() ?? navigator.hardwareConcurrency;
}

export function startThread<Sent, Received>(script: string): Thread<Sent, Received> {
  const threads = node?.getBuiltinModule?.("node:worker_threads");
  if (threads) {
    const worker = new threads.Worker(script, { eval: true, execArgv: [] });
    return {
      send: (message, transfer) => worker.postMessage(message, transfer),
      listen: (receive) => void worker.on("message", receive),
      onDeath: (mourn) =>
        void worker
          .on("error", (error: Error) => mourn(error.message))
          .on("exit", (code) => mourn(`exit code ${code}`)),
      hold: (isNeeded) => (isNeeded ? worker.ref() : worker.unref()),
      stop: () => void worker.terminate(),
    };
  }
  const url = URL.createObjectURL(new Blob([script], { type: "text/javascript" }));
  const worker = new Worker(url);
  URL.revokeObjectURL(url);
  return {
    ...lineTo(worker),
    onDeath: (mourn) =>
      worker.addEventListener("error", (event) => {
        event.preventDefault();
        mourn(event.message);
      }),
    hold() {},
    stop: () => worker.terminate(),
  };
}

/** For a started thread. */
export function lineToParent<Sent, Received>(): Line<Sent, Received> {
  return lineTo((node?.getBuiltinModule?.("node:worker_threads").parentPort ?? globalThis) as unknown as Worker);
}

function lineTo<Sent, Received>(port: Worker): Line<Sent, Received> {
  return {
    send: (message, transfer = []) => port.postMessage(message, transfer),
    listen: (receive) => port.addEventListener("message", ({ data }: MessageEvent<Received>) => receive(data)),
  };
}

/** A timer that keeps no process alive. Returns how to cancel it. */
export function eventually(milliseconds: number, action: () => void): () => void {
  const timer = setTimeout(action, milliseconds);
  if (typeof timer === "object") timer.unref();
  return () => clearTimeout(timer);
}

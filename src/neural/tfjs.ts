// Starts tfjs on its WebAssembly backend, without disturbing a program that uses tfjs itself.
import type * as tf from "@tensorflow/tfjs";
import { RarefitError } from "../data/errors.ts";

export type Tf = typeof tf;

export interface Tfjs {
  readonly tf: Tf;
  /** Runs `work` on the WebAssembly backend, and frees the tensors that it makes, but not the variables. */
  readonly onWasm: <T>(work: () => T) => T;
}

/** The engine's own `setBackend` is asynchronous, and cannot go back to "none chosen yet". */
interface Engine {
  backendName: string | undefined;
  backendInstance: tf.KernelBackend | undefined;
  readonly pendingBackendInit: Promise<boolean> | null;
  readonly registry: Record<string, tf.KernelBackend | undefined>;
  readonly registryFactory: Record<string, { factory: () => Promise<tf.KernelBackend>; priority: number } | undefined>;
}

const FATAL_EVENTS = ["uncaughtException", "unhandledRejection"] as const;
const THREADS_FLAG = "WASM_HAS_MULTITHREAD_SUPPORT";
const BINARIES = ["", "-simd", "-threaded-simd"].map((kind) => `tfjs-backend-wasm${kind}.wasm`);

let starting: Promise<Tfjs> | undefined;

export async function startTfjs(): Promise<Tfjs> {
  const started = await (starting ??= start()).catch((cause: unknown) => {
    starting = undefined;
    const message = `TensorFlow.js could not start its WebAssembly backend: ${(cause as Error).message}`;
    throw new RarefitError("NO_WEBASSEMBLY", message, { cause });
  });
  // The program may have removed the backend since.
  if (engineOf(started.tf).registry.wasm) return started;
  starting = undefined;
  return startTfjs();
}

const engineOf = (library: Tf) => library.engine() as unknown as Engine;

/** In Node, tfjs is CommonJS. */
const unwrap = <T>(module: T): T => (module as { default?: T }).default ?? module;

async function start(): Promise<Tfjs> {
  const library: Tf = unwrap(await import("@tensorflow/tfjs"));
  const engine = engineOf(library);
  const wasKnown = engine.registryFactory.wasm !== undefined;
  const { setWasmPaths } = unwrap(await import("@tensorflow/tfjs-backend-wasm"));
  // Importing the backend makes it the first choice of a program that has not chosen yet.
  if (!wasKnown) engine.registryFactory.wasm!.priority = -1;

  await engine.pendingBackendInit;
  if (!engine.registry.wasm) {
    // Bundlers lose the backend's file, so it comes along as text.
    const { url } = await import("../wasm/generated/tfjs-binary.ts");
    setWasmPaths(Object.fromEntries(BINARIES.map((name) => [name, url])), true);
    const backend = await startBackend(library);
    engine.registry.wasm ??= backend;
  }
  // Also for a running backend: a second copy of the package, as after a hot reload, registers its operations anew.
  for (const { setupFunc } of library.getKernelsForBackend("wasm")) setupFunc?.(engine.registry.wasm);

  function onWasm<T>(work: () => T): T {
    const { backendName, backendInstance, pendingBackendInit } = engine;
    Object.assign(engine, { backendName: "wasm", backendInstance: engine.registry.wasm, pendingBackendInit: null });
    try {
      let result!: T;
      library.tidy(() => void (result = work()));
      return result;
    } finally {
      Object.assign(engine, { backendName, backendInstance, pendingBackendInit });
    }
  }
  return { tf: library, onWasm };
}

/** On one thread, and without the handlers by which the backend would end the process on any stray error. */
async function startBackend(library: Tf): Promise<tf.KernelBackend> {
  const events = typeof globalThis.process?.listeners === "function" ? (process as NodeJS.EventEmitter) : undefined;
  const before = FATAL_EVENTS.map((event) => events?.listeners(event) ?? []);
  library.env().set(THREADS_FLAG, false);
  try {
    return await engineOf(library).registryFactory.wasm!.factory();
  } finally {
    for (const [place, event] of FATAL_EVENTS.entries()) {
      for (const listener of events?.listeners(event) ?? []) {
        if (!before[place].includes(listener) && /\bthrow\b/.test(String(listener)))
          events!.off(event, listener as () => void);
      }
    }
  }
}

// A worker thread that predicts batches. Its first message says that the model is loaded.
import { deserialize } from "node:v8";
import { parentPort, workerData } from "node:worker_threads";
import { answererOf } from "../commands/answers.ts";
import type { Input } from "../data/input.ts";
import { openModel } from "../workflow/large-steps.ts";

const answer = answererOf(await openModel(workerData as Uint8Array));
let lastReply = Promise.resolve(parentPort!.postMessage(undefined));

// Replies keep the order of the requests. After an error the reply is undefined.
parentPort!.on("message", (request: Uint8Array) => {
  const X = deserialize(request) as Input;
  lastReply = lastReply.then(async () =>
    parentPort!.postMessage(await answer(X, { threads: 1 }).catch(() => undefined)),
  );
});

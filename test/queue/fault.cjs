// Preloaded into a worker, so that a fault strikes in the middle of a job: just before each thread's first reply.
const { writeSync } = require("node:fs");
const { parentPort } = require("node:worker_threads");

const { FAULT } = process.env;
if (parentPort) {
  const send = parentPort.postMessage.bind(parentPort);
  parentPort.postMessage = (report) => {
    parentPort.postMessage = send;
    writeSync(1, "mid-job\n");
    if (FAULT === "kill") process.kill(process.pid, "SIGKILL");
    if (FAULT === "crash") throw new Error("out of luck");
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, Number(FAULT) * 1000);
    send(report);
  };
}

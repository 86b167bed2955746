"""Times the Python peers. Each line on standard input names a job of the given modules; each line of output answers it."""

import importlib
import json
import multiprocessing
import statistics
import sys
import time
import warnings

import numpy as np
from scipy.sparse import csr_matrix

warnings.simplefilter("ignore")
MODULES = [importlib.import_module(name) for name in sys.argv[1:]]


def decode(value):
    if "file" in value:
        return np.fromfile(value["file"], dtype=value["dtype"])
    if value.get("kind") == "dense":
        return value["data"].reshape(value["rows"], value["cols"])
    if value.get("kind") == "sparse":
        return csr_matrix((value["data"], value["indices"], value["indptr"]), shape=(value["rows"], value["cols"]))
    return value


def timed(call):
    began = time.perf_counter()
    result = call()
    return time.perf_counter() - began, result


def try_apart(ways, summarize, limit):
    """Runs a job once in a process that can be stopped. Returns the answer, unless the job is quick enough to repeat."""
    [(way, call)] = ways.items()
    receiver, sender = multiprocessing.Pipe(duplex=False)

    def attempt():
        try:
            seconds, result = timed(call)
            sender.send({"milliseconds": 1000 * seconds, "summary": summarize(result)} if seconds > 2 else {})
        except (MemoryError, RuntimeError, ValueError):
            sender.send({"milliseconds": 0, "ending": "failed"})

    process = multiprocessing.get_context("fork").Process(target=attempt)
    process.start()
    outcome = receiver.recv() if receiver.poll(limit) else {"milliseconds": 1000 * limit, "ending": "stopped"}
    process.kill()
    process.join()
    return outcome and {"way": way, **outcome}


def answer(request):
    """A job offers ways of doing the same work, and the fastest is reported."""
    ways, summarize = next(getattr(module, request["job"]) for module in MODULES if hasattr(module, request["job"]))(**request["inputs"])
    if "limit" in request and (slow := try_apart(ways, summarize, request["limit"])):
        return slow
    warm_ups = {name: timed(call) for name, call in ways.items()}
    quickest = min(seconds for seconds, _ in warm_ups.values())
    medians = {}
    for name, (first, _) in warm_ups.items():
        if first > 2 * quickest + 0.05:
            continue
        repeats = max(3, min(200, int(request["seconds"] / first)))
        medians[name] = first if first > 2 else statistics.median(timed(ways[name])[0] for _ in range(repeats))
    way = min(medians, key=medians.get)
    return {"way": way, "milliseconds": 1000 * medians[way], "summary": summarize(warm_ups[way][1])}


print("ready", flush=True)
for line in sys.stdin:
    print(json.dumps(answer(json.loads(line, object_hook=decode)), default=lambda value: value.tolist()), flush=True)

"""From a file to a file."""

import json
import subprocess
import sys

import numpy as np
import pandas as pd
import pyarrow
from imblearn.over_sampling import SMOTE, RandomOverSampler
from imblearn.under_sampling import RandomUnderSampler

pyarrow.set_cpu_count(1)
SAMPLERS = {"smote": SMOTE, "random-over-sampler": RandomOverSampler, "random-under-sampler": RandomUnderSampler}


def resample_file(path, label, output, method):
    def reading_with(engine):
        def call():
            table = pd.read_csv(path, engine=engine)
            X, y = SAMPLERS[method](random_state=0).fit_resample(table.drop(columns=label), table[label])
            X.assign(**{label: y}).to_csv(output, index=False)
            return y

        return call

    ways = {f"pandas ({engine}) and {SAMPLERS[method].__name__}": reading_with(engine) for engine in ["c", "pyarrow"]}
    return ways, lambda y: np.unique(y, return_counts=True)[1]


def run_script(way, arguments):
    """Times file_script.py from the start of its interpreter."""
    command = [sys.executable, "bench/peers/file_script.py", *arguments]
    return {way: lambda: subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout}, json.loads

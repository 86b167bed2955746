"""Exports models to the layout that transformers.js reads. Arguments: a hub name, task and output directory for each."""

import sys
from itertools import batched
from pathlib import Path

import torch
from optimum.utils import NormalizedConfig

# optimum requires transformers 4, whose DeBERTa uses this decorator. PyTorch has removed it.
torch.jit.script = lambda function: function
# optimum keeps these partials as class attributes, and since Python 3.14 a partial binds `self`.
create_partial = NormalizedConfig.with_args.__func__
NormalizedConfig.with_args = classmethod(lambda *args, **kwargs: staticmethod(create_partial(*args, **kwargs)))

from optimum.exporters.onnx import main_export

for name, task, output_directory in batched(sys.argv[1:], 3):
    print(f"Exporting {name} to {output_directory}", flush=True)
    # The rename is atomic, so an interrupted export is redone.
    partial_directory = Path(f"{output_directory}.partial")
    main_export(name, partial_directory, task=task, do_validation=False)
    graph_directory = partial_directory / "onnx"
    graph_directory.mkdir(exist_ok=True)
    for graph in partial_directory.glob("*.onnx*"):
        graph.replace(graph_directory / graph.name)
    partial_directory.rename(output_directory)

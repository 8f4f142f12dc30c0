"""Times our symbolic inference beside MXNet's concrete `infer_shape`, on every model it loads."""

import json
import statistics
import sys
from functools import partial

import mxnet as mx
from against_mxnet import MODELS as FOLDER
from against_mxnet import output_of, print_table, rounded
from mxnet_peer import median_ms
from real_models import MODELS, concrete

ROUNDS = 3


def time_both(program: str, name: str) -> tuple[float, float]:
    inputs, sizes = MODELS[name]
    symbol_file = FOLDER / f"{name}-symbol.json"
    shapes = [f"--shape={key}={','.join(map(str, dims))}" for key, dims in inputs.items()]
    infer_shape = partial(mx.sym.load(str(symbol_file)).infer_shape, **concrete(inputs, sizes[0]))
    ours, theirs = [], []
    for _ in range(ROUNDS):
        printed = output_of([program, "bench", symbol_file, *shapes, "--runs=0", "--json"])
        ours.append(json.loads(printed)["infer_ms"])
        theirs.append(median_ms(infer_shape, 21))
    return statistics.median(ours), statistics.median(theirs)


def main() -> None:
    times = {name: time_both(sys.argv[1], name) for name in MODELS}
    rows = [
        [name, rounded(ours * 1000), rounded(theirs * 1000), f"{theirs / ours:.0f}x"]
        for name, (ours, theirs) in times.items()
    ]
    print_table(["model", "symbolic, µs", "MXNet, concrete, µs", "ratio"], rows, 1)


if __name__ == "__main__":
    main()

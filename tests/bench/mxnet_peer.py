"""MXNet's side of against_mxnet.py. Each call is a process of its own and prints one JSON object.

mxnet_peer.py prepare|compare|time SYMBOL SHAPE FOLDER RUNS
"""

import json
import resource
import shutil
import statistics
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import mxnet as mx
import numpy as np


@dataclass(frozen=True)
class Job:
    symbol_file: Path
    shape: tuple[int, ...]
    folder: Path
    runs: int

    def symbol(self) -> mx.sym.Symbol:
        return mx.sym.load(str(self.symbol_file))

    def bind(self) -> mx.executor.Executor:
        executor = self.symbol().simple_bind(mx.cpu(), grad_req="null", data=self.shape)
        for key, value in mx.nd.load(str(self.folder / "weights.params")).items():
            kind, name = key.split(":", 1)
            value.copyto((executor.arg_dict if kind == "arg" else executor.aux_dict)[name])
        executor.arg_dict["data"][:] = np.load(self.folder / "data.npy")
        mx.nd.waitall()
        return executor


def draw(random: np.random.Generator, name: str, shape: tuple[int, ...]) -> mx.nd.NDArray:
    """Scaled so that a deep network neither overflows nor saturates its softmax."""
    if name.endswith(("_var", "_gamma")):
        return mx.nd.array(random.uniform(0.8, 1.2, shape))
    spread = np.sqrt(1.5 / np.prod(shape[1:])) if len(shape) > 1 else 0.1
    return mx.nd.array(random.normal(0, spread, shape))


def prepare(job: Job) -> dict[str, object]:
    """Writes the input, and the model's trained weights or else seeded ones."""
    random = np.random.default_rng(0)
    trained = job.symbol_file.with_name(job.symbol_file.name.replace("symbol.json", "0000.params"))
    brightest = 255 if trained.exists() else 1
    np.save(job.folder / "data.npy", random.uniform(0, brightest, job.shape).astype(np.float32))
    if trained.exists():
        shutil.copyfile(trained, job.folder / "weights.params")
    else:
        symbol = job.symbol()
        arguments, _, states = symbol.infer_shape(data=job.shape)
        names = [f"arg:{name}" for name in symbol.list_arguments()]
        names += [f"aux:{name}" for name in symbol.list_auxiliary_states()]
        weights = {
            name: draw(random, name, shape)
            for name, shape in zip(names, arguments + states, strict=True)
            if name != "arg:data" and not name.endswith("_label")
        }
        mx.nd.save(str(job.folder / "weights.params"), weights)
    return {"version": mx.__version__, "mkldnn": mx.runtime.Features().is_enabled("MKLDNN")}


def compare(job: Job) -> dict[str, object]:
    """The worst difference of the outputs in the folder from MXNet's, as a share of their scale."""
    errors = []
    for name, output in zip(job.symbol().list_outputs(), job.bind().forward(), strict=True):
        expected, actual = output.asnumpy(), np.load(job.folder / f"{name}.npy")
        if actual.shape != expected.shape:
            sys.exit(f"{name} has the shape {actual.shape}, and in MXNet {expected.shape}")
        errors.append(np.abs(actual - expected).max() / np.abs(expected).max())
    return {"error": float(np.max(errors))}


def median_ms(call: Callable[[], object], runs: int) -> float:
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        call()
        times.append((time.perf_counter() - start) * 1000)
    return statistics.median(times)


def peak_memory_mib() -> float:
    units_per_mib = 2**20 if sys.platform == "darwin" else 2**10
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / units_per_mib


def measure(job: Job) -> dict[str, object]:
    imported = peak_memory_mib()
    symbol, executor = job.symbol(), job.bind()

    def forward() -> None:
        for output in executor.forward(is_train=False):
            output.wait_to_read()

    median_ms(forward, 3)  # The first runs reorder weights and generate kernels.
    return {
        "run_ms": median_ms(forward, job.runs),
        "infer_ms": median_ms(lambda: symbol.infer_shape(data=job.shape), 21),
        "peak_memory_mib": peak_memory_mib(),
        "imported_memory_mib": imported,
    }


def main() -> None:
    action, symbol_file, shape, folder, runs = sys.argv[1:]
    job = Job(Path(symbol_file), tuple(map(int, shape.split(","))), Path(folder), int(runs))
    print(json.dumps({"prepare": prepare, "compare": compare, "time": measure}[action](job)))


if __name__ == "__main__":
    main()

"""Times the CUDA executor beside PyTorch, on the same weights and inputs and at the same precision.

Each figure is the median time from an input on the device to a finished output there. PyTorch gets
the better of both layouts in each mode, and its compiled networks are also tried as CUDA graphs.
"""

import argparse
import itertools
import json
import multiprocessing
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from multiprocessing.connection import Connection
from pathlib import Path

import numpy as np
import pytorch_peer as peer
import torch

ROOT = Path(__file__).resolve().parents[2]
NETWORKS = {
    "resnet50": ("tests/bench/networks/resnet50.py", "{},3,224,224"),
    "inception_v3": ("examples/inception_v3.py", "{},3,299,299"),
    "mobilenet_v2": ("tests/bench/networks/mobilenet_v2.py", "{},3,224,224"),
    "lstm": ("tests/bench/networks/language_model.py", "35,{}"),
}
# Of the output's scale. Both sides round, each in its own way.
TOLERANCES = {"fp32": 1e-4, "tf32": 3e-2, "fp16": 3e-2, "bf16": 2e-1}
MODES = ("eager", "graph", "compile")

Results = list[tuple[str, float, float]]  # Mode, milliseconds, error.


@dataclass(frozen=True)
class Case:
    network: str
    batch: int
    precision: str
    work: Path

    @property
    def prefix(self) -> Path:
        return self.work / self.network

    @property
    def folder(self) -> Path:
        return self.work / f"{self.network}-{self.batch}-{self.precision}"

    @property
    def runs(self) -> int:
        return 100 if self.batch < 8 else 20

    @property
    def layouts(self) -> list[bool]:
        return [False] if self.network == "lstm" else [True, False]

    @property
    def shape(self) -> list[int]:
        return [int(dim) for dim in NETWORKS[self.network][1].format(self.batch).split(",")]

    def drawn_input(self) -> torch.Tensor:
        return torch.from_numpy(np.load(self.folder / "data.npy"))

    def command(self, cli: str, verb: str, *more: object) -> str:
        script, shape = NETWORKS[self.network]
        given = f"--shape data={shape.format(self.batch)} --seed 0".split()
        words = [cli, verb, ROOT / script, *given, *more]
        return subprocess.run(
            list(map(str, words)), check=True, stdout=subprocess.PIPE, text=True
        ).stdout

    def measure(self, forward: peer.Forward) -> tuple[float, float]:
        (output,) = self.folder.glob("*_output.npy")
        return peer.measure(forward, output, self.runs)


def time_uncompiled(case: Case) -> Results:
    results = []
    for channels_last in case.layouts:
        model = peer.load(case.prefix, case.precision, channels_last)
        x = peer.as_input(case.drawn_input(), case.precision, channels_last)
        results.append(("eager", *case.measure(partial(model, x))))
        results.append(("graph", *case.measure(peer.as_graph(partial(model, x)))))
    return results


def time_compiled(case: Case, channels_last: bool, parent: Connection) -> None:
    """Compiles beside the other cases, and then waits until it has the GPU to itself."""
    model = peer.load(case.prefix, case.precision, channels_last)
    x = peer.as_input(torch.zeros(case.shape), case.precision, channels_last)
    has_turn = False

    def inductor(graph: torch.fx.GraphModule, inputs: list[torch.Tensor]) -> Callable[..., object]:
        nonlocal has_turn
        options = {"layout_optimization": channels_last, "compile_threads": 1}
        compiled: Callable[..., object] = torch._inductor.compile(graph, inputs, options)
        if not has_turn:
            parent.send("compiled")
            has_turn = parent.recv()
        return compiled

    forward = partial(torch.compile(model, backend=inductor, dynamic=False), x)
    forward()
    x.copy_(case.drawn_input())
    plain = case.measure(forward)
    parent.send([("compile", *plain), ("compile", *case.measure(peer.as_graph(forward)))])


def start_compiling(case: Case) -> list[Connection]:
    context = multiprocessing.get_context("spawn")
    pipes = []
    # With tensor cores, channels-last always wins.
    for channels_last in case.layouts[: 2 if case.precision == "fp32" else 1]:
        ours, theirs = context.Pipe()
        context.Process(
            target=time_compiled, args=(case, channels_last, theirs), daemon=True
        ).start()
        pipes.append(ours)
    return pipes


def receive(pipe: Connection) -> Results:
    """Nothing from a process that has failed. It has said why, and its mode shows as missing."""
    try:
        results: Results = pipe.recv()
    except EOFError:
        return []
    return results


def run_case(cli: str, case: Case, compilers: list[Connection], profiles: Path | None) -> bool:
    options = ["--device", "cuda", "--precision", case.precision, "--runs", case.runs, "--json"]
    try:
        text = case.command(cli, "bench", *options, "--profile", "--output-dir", case.folder)
    except subprocess.CalledProcessError as failure:
        print(f"| {case.folder.name} ended with status {failure.returncode} |", flush=True)
        return False
    if profiles:
        with profiles.open("a") as file:
            print(json.dumps({"case": case.folder.name, **json.loads(text)}), file=file)
    figures = json.loads(text)
    results = time_uncompiled(case)
    for pipe in compilers:
        pipe.send(True)
        results += receive(pipe)
    error = max(error for _, _, error in results)
    agrees = all(error <= TOLERANCES[case.precision] for _, _, error in results)
    best = {mode: min((ms for m, ms, _ in results if m == mode), default=0.0) for mode in MODES}
    ours = figures["device_run_ms"]
    ratios = best["eager"] / ours, min(ms for _, ms, _ in results) / ours
    cells = [case.network, case.batch, case.precision, f"{error:.0e}", f"{ours:.3f}"]
    cells += [f"{ms:.3f}" if ms else "-" for ms in best.values()]
    cells += [f"{ratio:.2f}x" if agrees else "OUTPUTS DIFFER" for ratio in ratios]
    cells += [f"{figures['run_ms']:.3f}", f"{figures['tune_ms'] / 1000:.1f}"]
    print("|", " | ".join(map(str, cells)), "|", flush=True)
    return agrees


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cli")
    parser.add_argument("--networks", nargs="+", choices=NETWORKS, default=list(NETWORKS))
    parser.add_argument("--batches", nargs="+", type=int, default=[1, 64])
    parser.add_argument("--precisions", nargs="+", choices=TOLERANCES, default=["fp32", "fp16"])
    parser.add_argument("--no-compile", action="store_true", help="leave torch.compile out")
    parser.add_argument("--profiles", type=Path, help="append our profiles here, a line each")
    arguments = parser.parse_args()
    os.environ["OMP_NUM_THREADS"] = "1"
    print(torch.cuda.get_device_name(), "| PyTorch", torch.__version__, end=" | ")
    print("cuDNN", torch.backends.cudnn.version())
    with tempfile.TemporaryDirectory() as work:
        choices = itertools.product(arguments.precisions, arguments.networks, arguments.batches)
        cases = [Case(net, batch, precision, Path(work)) for precision, net, batch in choices]
        compilers = {}
        for case in cases:
            if not Path(f"{case.prefix}-0000.params").exists():
                case.command(arguments.cli, "save", "--output", case.prefix)
            compilers[case] = [] if arguments.no_compile else start_compiling(case)
        compilers = {case: list(filter(receive, pipes)) for case, pipes in compilers.items()}
        columns = ["network", "batch", "precision", "difference", "ours, ms", *MODES]
        columns += ["over eager", "over best", "with copies, ms", "tuning, s"]
        print("|", " | ".join(columns), "|\n" + "|---" * len(columns) + "|", flush=True)
        agreed = [run_case(arguments.cli, c, compilers[c], arguments.profiles) for c in cases]
    return 0 if all(agreed) else 1


if __name__ == "__main__":
    sys.exit(main())

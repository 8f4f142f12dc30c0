"""Times shapewright beside MXNet on the same weights, and prints the tables of docs/performance.md.

Run it with a Python that has MXNet. It imports neither MXNet nor NumPy itself, because a process's
peak memory starts from its parent's.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

HERE = Path(__file__).resolve().parent
MODELS = HERE.parents[2] / "shared" / "models" / "mxnet"
DEFAULT_CASES = [
    "inception-7=1,3,299,299",
    "gluon-resnet18-v1=1,3,224,224",
    "mobileface-id-v3=1,3,112,112",
]
THREADS = (1, 2)
# MXNet's default, and the one that spares it the hand-over to a worker. The faster counts.
ENGINES = ("ThreadedEnginePerDevice", "NaiveEngine")
OURS = "shapewright"
TOLERANCE = 1e-4
TIMED_MS_PER_ROUND = 200

Figures = dict[str, float]


def output_of(command: Sequence[object], **environment: str) -> str:
    words = [str(word) for word in command]
    done = subprocess.run(words, env=os.environ | environment, capture_output=True, text=True)
    if done.returncode != 0:
        sys.exit(f"{' '.join(words)} failed:\n{done.stderr}")
    return done.stdout


@dataclass
class Case:
    program: Path
    symbol_file: Path
    shape: str
    folder: Path
    error: float = 0
    samples: dict[tuple[str, int], list[Figures]] = field(default_factory=lambda: defaultdict(list))

    @property
    def name(self) -> str:
        return self.symbol_file.name.removesuffix("-symbol.json")

    def ours(self, action: str, threads: int, *options: object) -> str:
        model = [self.symbol_file, "--params", self.folder / "weights.params"]
        return output_of([self.program, action, *model, "--threads", threads, *options])

    def peer(
        self, action: str, threads: int = 1, engine: str = ENGINES[0], runs: int = 0
    ) -> Figures:
        job = [action, self.symbol_file, self.shape, self.folder, runs]
        printed = output_of(
            [sys.executable, HERE / "mxnet_peer.py", *job],
            OMP_NUM_THREADS=str(threads),
            MXNET_ENGINE_TYPE=engine,
            MXNET_MKLDNN_ENABLED="1",
        )
        figures: Figures = json.loads(printed.splitlines()[-1])
        return figures

    def time(self, contender: str, threads: int, runs: int) -> Figures:
        if contender != OURS:
            return self.peer("time", threads, contender, runs)
        options = ["--shape", f"data={self.shape}", "--runs", runs, "--json"]
        figures: Figures = json.loads(self.ours("bench", threads, *options))
        return figures

    def check_outputs(self) -> None:
        for threads in THREADS:
            data = f"data={self.folder / 'data.npy'}"
            self.ours("run", threads, "--input", data, "--output-dir", self.folder)
            error = self.peer("compare")["error"]
            if not error <= TOLERANCE:
                sys.exit(f"{self.name}: the outputs differ by {error:.1e} of their scale")
            self.error = max(self.error, error)

    def measure(self, rounds: int) -> None:
        runs = max(5, round(TIMED_MS_PER_ROUND / self.time(OURS, 1, 3)["run_ms"]))
        for _ in range(rounds):
            for threads in THREADS:
                for contender in (OURS, *ENGINES):
                    self.samples[contender, threads].append(self.time(contender, threads, runs))

    def median(self, contender: str, key: str, threads: int = 1) -> float:
        return statistics.median(sample[key] for sample in self.samples[contender, threads])

    def peers_best(self, key: str, threads: int = 1) -> float:
        return min(self.median(engine, key, threads) for engine in ENGINES)


def rounded(value: float) -> str:
    return f"{value:.0f}" if value >= 99.95 else f"{value:#.3g}"


def print_table(header: Sequence[str], rows: Sequence[Sequence[str]], text_columns: int) -> None:
    rule = ["---"] * text_columns + ["---:"] * (len(header) - text_columns)
    for row in (header, rule, *rows):
        print(f"| {' | '.join(row)} |")
    print()


def print_report(cases: Sequence[Case]) -> None:
    measures = [("shape inference, ms", "infer_ms", 1)]
    measures += [(f"forward on {n} thread{'s' * (n > 1)}, ms", "run_ms", n) for n in THREADS]
    measures += [("peak memory, MiB", "peak_memory_mib", 1)]
    rows = []
    for case in cases:
        for label, key, threads in measures:
            ours, theirs = case.median(OURS, key, threads), case.peers_best(key, threads)
            rows.append([case.name, label, rounded(ours), rounded(theirs), f"{theirs / ours:.1f}x"])
    print_table(["model", "measure", OURS, "MXNet", "ratio"], rows, 2)
    rows = [
        [case.name, case.shape.replace(",", "x"), f"{case.error:.0e}"]
        + [rounded(case.median(OURS, key)) for key in ("load_ms", "bind_ms", "first_run_ms")]
        for case in cases
    ]
    print_table(["model", "input", "difference", "load, ms", "bind, ms", "first run, ms"], rows, 2)
    imported = cases[0].peers_best("imported_memory_mib")
    print(f"Of MXNet's peak memory, {imported:.0f} MiB is Python and the import.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path, help="the shapewright executable")
    parser.add_argument("cases", nargs="*", default=DEFAULT_CASES, metavar="MODEL=SHAPE")
    parser.add_argument("--models", type=Path, default=MODELS, help="holds MODEL-symbol.json")
    parser.add_argument("--rounds", type=int, default=5, help="how often each side is timed")
    options = parser.parse_args()
    cases = []
    for name, _, shape in (text.partition("=") for text in options.cases):
        symbol_file = options.models / f"{name}-symbol.json"
        if not symbol_file.exists():
            sys.exit(f"{symbol_file} is missing; name the folder that holds it with --models")
        with tempfile.TemporaryDirectory() as folder:
            case = Case(options.program.resolve(), symbol_file, shape, Path(folder))
            peer = case.peer("prepare")
            library = "with" if peer["mkldnn"] else "without"
            print(f"{name}, beside MXNet {peer['version']} {library} MKL-DNN", file=sys.stderr)
            case.check_outputs()
            case.measure(options.rounds)
        cases.append(case)
    print_report(cases)


if __name__ == "__main__":
    main()

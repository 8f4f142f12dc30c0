"""Times the Python package beside MXNet. Each side runs the same code, in a process of its own."""

import json
import statistics
import sys
import time
from collections.abc import Callable
from importlib import import_module
from typing import Any

from against_mxnet import MODELS, output_of, print_table, rounded

ROUNDS = 3


def median_ms(work: Callable[[], object], runs: int) -> float:
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        work()
        times.append(1000 * (time.perf_counter() - start))
    return statistics.median(times)


def resnet152(mx: Any) -> None:
    def layer(x: Any, filters: int, size: int, stride: int = 1) -> Any:
        window = {"kernel": (size, size), "stride": (stride, stride), "pad": (size // 2, size // 2)}
        return mx.sym.BatchNorm(mx.sym.Convolution(x, num_filter=filters, no_bias=True, **window))

    def relu(x: Any) -> Any:
        return mx.sym.Activation(x, act_type="relu")

    x = mx.sym.Pooling(relu(layer(mx.sym.Variable("data"), 64, 7, 2)), (3, 3), stride=(2, 2))
    for stage, units in enumerate((3, 8, 36, 3)):
        for unit in range(units):
            width, stride = 64 << stage, 2 if stage and not unit else 1
            body = layer(relu(layer(relu(layer(x, width, 1)), width, 3, stride)), 4 * width, 1)
            x = relu(body + (x if unit else layer(x, 4 * width, 1, stride)))
    x = mx.sym.FullyConnected(mx.sym.Pooling(x, (7, 7), "avg", True), num_hidden=1000)
    assert x.infer_shape(data=(1, 3, 224, 224))[1] == [(1, 1000)]


def measure(library: str) -> dict[str, float]:
    figures = {"import, with `mx.sym`": median_ms(lambda: import_module(library).sym, 1)}
    mx = import_module(library)
    figures["import, with `mx.nd` and NumPy too"] = sum(figures.values()) + median_ms(
        lambda: mx.nd, 1
    )
    figures["build and infer ResNet-152, the first time"] = median_ms(lambda: resnet152(mx), 1)
    figures["build and infer ResNet-152, again"] = median_ms(lambda: resnet152(mx), 15)
    x = mx.nd.ones((4, 4))
    executor = mx.sym.relu(mx.sym.var("x")).bind(mx.cpu(), [x], grad_req="null")
    figures["forward of one operator"] = median_ms(
        lambda: executor.forward()[0].wait_to_read(), 2000
    )
    figures["`mx.nd.relu(x)`"] = median_ms(lambda: mx.nd.relu(x).wait_to_read(), 2000)
    figures["`x + x`"] = median_ms(lambda: (x + x).wait_to_read(), 2000)

    random = import_module("numpy").random.default_rng(0)
    model = mx.model.FeedForward.load(str(MODELS / "mtcnn-det1"), 0, ctx=mx.cpu())
    sides = [
        [
            (int((480 + 7 * n) * 0.6 * 0.709**k), int((640 + 7 * n) * 0.6 * 0.709**k))
            for k in range(10)
        ]
        for n in range(9)
    ]
    pyramids = [[random.random((1, 3, *side), "float32") for side in image] for image in sides]
    figures["mtcnn-det1 over a pyramid of 10 new sizes"] = median_ms(
        lambda: list(map(model.predict, pyramids.pop())), len(pyramids)
    )
    return figures


def main() -> None:
    if len(sys.argv) > 1:
        print(json.dumps(measure(sys.argv[1])))
        return
    sides = ("shapewright", "mxnet")
    rounds = [
        [json.loads(output_of([sys.executable, __file__, side])) for side in sides]
        for _ in range(ROUNDS)
    ]
    rows = []
    for label in rounds[0][0]:
        ours, theirs = (statistics.median(r[side][label] for r in rounds) for side in (0, 1))
        rows.append([label, rounded(ours), rounded(theirs), f"{theirs / ours:.1f}x"])
    print_table(["measure", "shapewright, ms", "MXNet, ms", "ratio"], rows, 1)


if __name__ == "__main__":
    main()

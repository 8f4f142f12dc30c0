"""Builds a checkpoint's network out of PyTorch's usual modules, and times it."""

import ast
import json
import operator
import statistics
import struct
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import fx, nn

Forward = Callable[[], torch.Tensor]
DTYPES = {"fp16": torch.float16, "bf16": torch.bfloat16}


def read_params(path: Path) -> dict[str, torch.Tensor]:
    """Of dense float32 arrays, as `shapewright save` writes them."""
    with path.open("rb") as file:

        def read(layout: str) -> tuple[int, ...]:
            return struct.unpack("<" + layout, file.read(struct.calcsize("<" + layout)))

        arrays = []
        for _ in range(read("3Q")[2]):
            shape = read(f"{read('3i')[2]}q")
            read("3i")
            arrays.append(np.fromfile(file, np.float32, int(np.prod(shape))).reshape(shape))
        names = [file.read(read("Q")[0]).decode()[4:] for _ in range(read("Q")[0])]
    return dict(zip(names, map(torch.from_numpy, arrays), strict=True))


def filled(module: nn.Module, places: list[torch.Tensor], values: list[torch.Tensor]) -> nn.Module:
    for place, value in zip(places, values, strict=True):
        place.data.copy_(value.reshape(place.shape))
    return module


def lstm(units: int, layers: int, joined: torch.Tensor) -> nn.Module:
    module = nn.LSTM(units, units, layers)
    named = sorted(module.named_parameters(), key=lambda entry: entry[0].startswith("bias"))
    places = [place for _, place in named]
    return filled(module, places, joined.split([place.numel() for place in places]))


def module_for(op: str, a: dict[str, Any], weights: list[torch.Tensor]) -> nn.Module:
    window = {"stride": a.get("stride", 1), "padding": a.get("pad", 0)}
    if op == "BatchNorm":
        norm = nn.BatchNorm2d(len(weights[0]), a.get("eps", 1e-3))
        gamma = torch.ones_like(weights[0]) if a.get("fix_gamma", True) else weights[0]
        places = [norm.weight, norm.bias, norm.running_mean, norm.running_var]
        return filled(norm, places, [gamma, *weights[1:]])
    if op == "RNN":
        return lstm(a["state_size"], a["num_layers"], weights[0])
    if op == "Pooling":
        if a.get("global_pool"):
            return nn.AdaptiveAvgPool2d(1)
        return (nn.MaxPool2d if a["pool_type"] == "max" else nn.AvgPool2d)(a["kernel"], **window)
    if op == "Convolution":
        groups = a.get("num_group", 1)
        sizes = weights[0].shape[1] * groups, a["num_filter"], a["kernel"]
        module = nn.Conv2d(*sizes, groups=groups, bias=len(weights) > 1, **window)
    elif op == "FullyConnected":
        module = nn.Linear(*reversed(weights[0].shape))
    elif op == "Embedding":
        module = nn.Embedding(*weights[0].shape)
    else:
        relu = nn.ReLU(inplace=True)
        return {"relu": relu, "Activation": relu, "clip": nn.ReLU6(inplace=True)}[op]
    return filled(module, list(module.parameters()), weights)


def literal(text: str) -> object:
    return text if text.islower() and text.isidentifier() else ast.literal_eval(text)


def build(prefix: Path) -> nn.Module:
    params = read_params(Path(f"{prefix}-0000.params"))
    nodes = json.loads(Path(f"{prefix}-symbol.json").read_text())["nodes"]
    graph, modules = fx.Graph(), dict[str, nn.Module]()
    values: dict[int, fx.Node] = {}
    for position, node in enumerate(nodes):
        op, sources = node["op"], [source[0] for source in node["inputs"]]
        inputs = tuple(values[source] for source in sources if source in values)
        if op in ("null", "_zeros"):  # Zero states are PyTorch's default.
            if node["name"] == "data":
                values[position] = graph.placeholder("data")
        elif op == "Concat":
            values[position] = graph.call_function(torch.cat, (inputs, 1))
        elif op == "elemwise_add":
            values[position] = graph.call_function(operator.add, inputs)
        elif op == "softmax":
            values[position] = graph.call_function(torch.softmax, (inputs[0], -1))
        else:
            a = {key: literal(text) for key, text in node.get("attrs", {}).items()}
            names = [nodes[source]["name"] for source in sources]
            modules[f"m{position}"] = module_for(op, a, [params[n] for n in names if n in params])
            if op == "FullyConnected" and a.get("flatten", True):
                inputs = (graph.call_function(torch.flatten, (inputs[0], 1)),)
            values[position] = graph.call_module(f"m{position}", inputs)
            if op == "RNN":
                values[position] = graph.call_function(operator.getitem, (values[position], 0))
    graph.output(values[len(nodes) - 1])
    return fx.GraphModule(modules, graph).eval()


def load(prefix: Path, precision: str, channels_last: bool) -> nn.Module:
    torch.set_grad_enabled(False)
    torch.backends.cudnn.benchmark = True
    torch.backends.cudnn.allow_tf32 = torch.backends.cuda.matmul.allow_tf32 = precision == "tf32"
    model = build(prefix).to("cuda", DTYPES.get(precision, torch.float32))
    return model.to(memory_format=torch.channels_last) if channels_last else model


def as_input(x: torch.Tensor, precision: str, channels_last: bool) -> torch.Tensor:
    """It is given the network's dtype and layout beforehand, at no cost to PyTorch."""
    x = x.to("cuda", DTYPES.get(precision, torch.float32) if x.dim() == 4 else torch.long)
    return x.contiguous(memory_format=torch.channels_last) if channels_last else x


def as_graph(forward: Forward) -> Forward:
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        output = forward()

    def replay() -> torch.Tensor:
        graph.replay()
        return output

    return replay


def measure(forward: Forward, ours: Path, runs: int) -> tuple[float, float]:
    """The median milliseconds, and the greatest difference from our output over its scale."""
    expected = torch.from_numpy(np.load(ours)).cuda()
    for _ in range(3):
        error = (forward().float() - expected).abs().max() / expected.abs().max()
    times = []
    for _ in range(runs):
        torch.cuda.synchronize()
        start = time.perf_counter()
        forward()
        torch.cuda.synchronize()
        times.append(1000 * (time.perf_counter() - start))
    return statistics.median(times), float(error)

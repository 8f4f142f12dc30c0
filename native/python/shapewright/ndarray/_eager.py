"""Runs a function of symbols on arrays, through a network that is kept for the next like call."""

import functools
from collections.abc import Callable
from typing import Any

from .. import _core
from .._operators import OperatorFunction
from ..context import Context, current_context
from ..symbol.symbol import Builder, Symbol
from .ndarray import NDArray

_MOST_NETWORKS = 1024
_networks: dict[object, _core.Network] = {}


def _network_for(
    build: Callable[..., Symbol], args: tuple[Any, ...], kwargs: dict[str, Any], ctx: Context
) -> _core.Network:
    names: list[str] = []

    def lift(value: object) -> object:
        if not isinstance(value, NDArray):
            return value
        names.append(f"input{len(names)}")
        return Symbol(_core.variable(names[-1], None, None, {}))

    symbol: Any = _core.aside(
        lambda: build(*map(lift, args), **{k: lift(v) for k, v in kwargs.items()})
    )
    return _core.Network(symbol._handle, ctx._open(tunes=False), {}, names, False)


def run(build: Callable[..., Symbol], args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
    out = kwargs.pop("out", None)
    ctx = kwargs.pop("ctx", None)
    inputs = []
    key: list[object] = [build, _core.is_np_shape(), *kwargs]
    for value in (*args, *kwargs.values()):
        if isinstance(value, NDArray):
            inputs.append(value._data)
            ctx = ctx or value._ctx
            key.append(None)
        else:
            key.append(repr(value))  # Since 1, 1.0 and True are equal, and a list has no hash.
    ctx = ctx or (out._ctx if isinstance(out, NDArray) else current_context())
    on_gpu = ctx.device_type == "gpu"
    call = (*key, on_gpu and ctx)
    network = _networks.get(call)
    if network is None:
        if len(_networks) >= _MOST_NETWORKS:
            _networks.clear()
        network = _networks[call] = _network_for(build, args, kwargs, ctx)
    outputs = [NDArray(array, ctx) for array in network.run(inputs, on_gpu)]
    if out is None:
        return outputs[0] if len(outputs) == 1 else outputs
    for output, target in zip(outputs, [out] if isinstance(out, NDArray) else out, strict=True):
        output.copyto(target)
    return out


def eager(build: Callable[..., Symbol]) -> Callable[..., Any]:
    @functools.wraps(build)
    def function(*args: Any, **kwargs: Any) -> Any:
        return run(build, args, kwargs)

    return function


class Eager(OperatorFunction):
    last_parameters = ("out", "name")

    def __init__(self, op: str, stem: str) -> None:
        super().__init__(op, stem)
        self._build = Builder(op, stem)

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        return run(self._build, args, kwargs)

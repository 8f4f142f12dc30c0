"""Random arrays, with the parameters of `mx.sym.random`, and `ctx` and `out`."""

import functools
from collections.abc import Callable
from typing import Any

from .._operators import serve
from ..symbol import random as symbols
from ..symbol.symbol import Symbol
from ._eager import Eager, eager, run
from .ndarray import NDArray


def _drawing(build: Callable[..., Symbol], shape_position: int) -> Callable[..., Any]:
    @functools.wraps(build)
    def draw(*args: Any, **kwargs: Any) -> Any:
        has_arrays = any(
            isinstance(value, NDArray)
            for key, value in [*enumerate(args), *kwargs.items()]
            if key != "out"
        )
        if len(args) <= shape_position and kwargs.get("shape") is None and not has_arrays:
            kwargs["shape"] = 1 if kwargs.get("out") is None else kwargs["out"].shape
        kwargs.update(zip(("ctx", "out"), args[shape_position + 2 :], strict=False))
        return run(build, args[: shape_position + 2], kwargs)

    return draw


uniform = _drawing(symbols.uniform, 2)
normal = _drawing(symbols.normal, 2)
randint = _drawing(symbols.randint, 2)
poisson = _drawing(symbols.poisson, 1)
exponential = _drawing(symbols.exponential, 1)
gamma = _drawing(symbols.gamma, 2)
negative_binomial = _drawing(symbols.negative_binomial, 2)
generalized_negative_binomial = _drawing(symbols.generalized_negative_binomial, 2)
shuffle = eager(symbols.shuffle)


def randn(*shape: int, **kwargs: Any) -> Any:
    return normal(shape=shape or None, **kwargs)


def multinomial(
    data: NDArray, shape: Any = None, get_prob: bool = False, out: Any = None, dtype: Any = "int32"
) -> Any:
    return run(symbols.multinomial, (data, shape, get_prob, dtype), {"out": out})


serve(__name__, Eager, "_random_")

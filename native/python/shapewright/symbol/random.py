"""Random numbers. A parameter is a number, or a symbol with one for each distribution."""

from typing import Any

from .._operators import serve
from .symbol import Builder, Symbol

Parameter = Symbol | float


def _call(op: str, *args: Any, **kwargs: Any) -> Symbol:
    return Builder(op, op)(*args, **{k: v for k, v in kwargs.items() if v is not None})


def _draw(name: str, *parameters: Parameter, **kwargs: Any) -> Symbol:
    are_symbols = {isinstance(parameter, Symbol) for parameter in parameters}
    if len(are_symbols) > 1:
        raise ValueError("the parameters of a distribution are all numbers, or all tensors")
    return _call(("_sample_" if True in are_symbols else "_random_") + name, *parameters, **kwargs)


def uniform(
    low: Parameter = 0, high: Parameter = 1, shape: Any = None, dtype: Any = None, **kwargs: Any
) -> Symbol:
    return _draw("uniform", low, high, shape=shape, dtype=dtype, **kwargs)


def normal(
    loc: Parameter = 0, scale: Parameter = 1, shape: Any = None, dtype: Any = None, **kwargs: Any
) -> Symbol:
    return _draw("normal", loc, scale, shape=shape, dtype=dtype, **kwargs)


def randn(*shape: int, **kwargs: Any) -> Symbol:
    return normal(shape=shape, **kwargs)


def randint(low: int, high: int, shape: Any = None, dtype: Any = None, **kwargs: Any) -> Symbol:
    return _draw("randint", low, high, shape=shape, dtype=dtype, **kwargs)


def poisson(lam: Parameter = 1, shape: Any = None, dtype: Any = None, **kwargs: Any) -> Symbol:
    return _draw("poisson", lam, shape=shape, dtype=dtype, **kwargs)


def exponential(
    scale: Parameter = 1, shape: Any = None, dtype: Any = None, **kwargs: Any
) -> Symbol:
    return _draw("exponential", 1.0 / scale, shape=shape, dtype=dtype, **kwargs)


def gamma(
    alpha: Parameter = 1, beta: Parameter = 1, shape: Any = None, dtype: Any = None, **kwargs: Any
) -> Symbol:
    return _draw("gamma", alpha, beta, shape=shape, dtype=dtype, **kwargs)


def negative_binomial(
    k: Parameter = 1, p: Parameter = 1, shape: Any = None, dtype: Any = None, **kwargs: Any
) -> Symbol:
    return _draw("negative_binomial", k, p, shape=shape, dtype=dtype, **kwargs)


def generalized_negative_binomial(
    mu: Parameter = 1, alpha: Parameter = 1, shape: Any = None, dtype: Any = None, **kwargs: Any
) -> Symbol:
    return _draw("generalized_negative_binomial", mu, alpha, shape=shape, dtype=dtype, **kwargs)


def multinomial(
    data: Symbol, shape: Any = None, get_prob: bool = True, dtype: Any = "int32", **kwargs: Any
) -> Symbol:
    return _call("_sample_multinomial", data, shape=shape, get_prob=get_prob, dtype=dtype, **kwargs)


def shuffle(data: Symbol, **kwargs: Any) -> Symbol:
    return _call("_shuffle", data, **kwargs)


serve(__name__, Builder, "_random_")

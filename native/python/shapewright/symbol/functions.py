"""The functions of `mx.sym` that are not plain operators."""

import builtins
import os
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from .. import _core, _disk
from .._core import Arithmetic
from ..base import NotSupported
from . import _internal
from .shapes import Dim
from .symbol import Symbol, combine

__all__ = ["Group", "Variable", "arange", "eye", "full", "hypot", "linspace", "load", "load_json"]
__all__ += ["histogram", "maximum", "minimum", "ones", "pow", "power", "split_v2", "var", "zeros"]


def var(
    name: str,
    attr: dict[str, str] | None = None,
    shape: Sequence[Dim] | None = None,
    lr_mult: float | None = None,
    wd_mult: float | None = None,
    dtype: Any = None,
    init: Any = None,
    stype: str | None = None,
    **kwargs: object,
) -> Symbol:
    """An input or a weight. A dim of its shape may be a name, such as "N"."""
    if not isinstance(name, str):
        raise TypeError("Expect a string for variable `name`")
    if stype not in (None, "default"):
        raise NotSupported.of("sparse storage")
    for key in kwargs:
        if not key.startswith("__") or not key.endswith("__"):
            raise ValueError(f"a Variable has no parameter `{key}`; a further one is `__{key}__`")
    noted = {
        "__lr_mult__": lr_mult,
        "__wd_mult__": wd_mult,
        "__init__": init if init is None or isinstance(init, str) else init.dumps(),
        "__storage_type__": stype and 0,
    }
    attributes = {**(attr or {}), **{k: v for k, v in noted.items() if v is not None}, **kwargs}
    return Symbol(_core.variable(name, shape, dtype, attributes))


Variable = var


def Group(symbols: Iterable[Symbol]) -> Symbol:
    """One symbol with the outputs of all."""
    listed = list(symbols)
    if not listed or not all(isinstance(symbol, Symbol) for symbol in listed):
        raise TypeError("Expected a list of symbols as input")
    return Symbol(_core.group([symbol._handle for symbol in listed]))


def load(fname: _disk.Path) -> Symbol:
    """Reads a `-symbol.json` of any version of MXNet."""
    with _disk.reading(fname) as file:
        return Symbol(_core.read_symbol(os.fspath(fname), file.read()))


def load_json(json_str: str) -> Symbol:
    if not isinstance(json_str, str):
        raise TypeError("fname required to be string")
    return Symbol(_core.read_symbol("the symbol", json_str.encode()))


def _either(how: Arithmetic, of_numbers: Callable[..., Any], left: Any, right: Any) -> Any:
    if isinstance(left, Symbol) or isinstance(right, Symbol):
        return combine(how, left, right)
    return of_numbers(left, right)


def maximum(left: Symbol | float, right: Symbol | float) -> Any:
    return _either(Arithmetic.MAXIMUM, max, left, right)


def minimum(left: Symbol | float, right: Symbol | float) -> Any:
    return _either(Arithmetic.MINIMUM, min, left, right)


def hypot(left: Symbol | float, right: Symbol | float) -> Any:
    return _either(Arithmetic.HYPOT, lambda a, b: abs(complex(a, b)), left, right)


def pow(base: Symbol | float, exp: Symbol | float) -> Any:
    return _either(Arithmetic.POWER, builtins.pow, base, exp)


power = pow


def _or_float32(dtype: Any) -> Any:
    return "float32" if dtype is None else dtype


def zeros(shape: Any, dtype: Any = None, **kwargs: Any) -> Symbol:
    return _internal._zeros(shape=shape, dtype=_or_float32(dtype), **kwargs)


def ones(shape: Any, dtype: Any = None, **kwargs: Any) -> Symbol:
    return _internal._ones(shape=shape, dtype=_or_float32(dtype), **kwargs)


def full(shape: Any, val: float, dtype: Any = None, **kwargs: Any) -> Symbol:
    return _internal._full(shape=shape, dtype=_or_float32(dtype), value=float(val), **kwargs)


def eye(N: int, M: int = 0, k: int = 0, dtype: Any = None, **kwargs: Any) -> Symbol:
    return _internal._eye(N=N, M=M, k=k, dtype=_or_float32(dtype), **kwargs)


def arange(
    start: float,
    stop: float | None = None,
    step: float = 1.0,
    repeat: int = 1,
    infer_range: bool = False,
    name: str | None = None,
    dtype: Any = None,
) -> Symbol:
    return _internal._arange(
        start, stop, step, repeat, bool(infer_range), name=name, dtype=_or_float32(dtype)
    )


def linspace(
    start: float,
    stop: float,
    num: int,
    endpoint: bool = True,
    name: str | None = None,
    dtype: Any = None,
) -> Symbol:
    return _internal._linspace(
        start=start, stop=stop, num=num, endpoint=endpoint, name=name, dtype=_or_float32(dtype)
    )


def split_v2(
    ary: Symbol, indices_or_sections: int | Sequence[int], axis: int = 0, squeeze_axis: bool = False
) -> Symbol:
    if isinstance(indices_or_sections, int):
        return _internal._split_v2(ary, [], axis, squeeze_axis, indices_or_sections)
    return _internal._split_v2(ary, [0, *indices_or_sections], axis, squeeze_axis, 0)


def histogram(
    a: Symbol, bins: Symbol | int = 10, range: tuple[float, float] | None = None, **kwargs: Any
) -> Symbol:
    """The counts, and the edges of the bins. `bins` holds those edges, or is their number."""
    if isinstance(bins, Symbol):
        return _internal._histogram(a, bins, **kwargs)
    if range is None:
        raise ValueError("a number of bins needs a `range`")
    return _internal._histogram(a, bin_cnt=bins, range=range, **kwargs)

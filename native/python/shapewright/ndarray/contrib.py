"""The operators that MXNet keeps under contrib."""

import math
from typing import Any

from .._operators import serve
from ..symbol import contrib as symbols
from ..symbol.contrib import cond as cond
from ..symbol.contrib import foreach as foreach
from ..symbol.contrib import while_loop as while_loop
from ..symbol.functions import Group
from ._eager import Eager, eager
from .ndarray import NDArray


def isnan(data: NDArray) -> Any:
    return data != data


def isinf(data: NDArray) -> Any:
    return abs(data) == math.inf


def isfinite(data: NDArray) -> Any:
    return 1 - isnan(data) - isinf(data)


_zipfian = eager(lambda *args: Group(symbols.rand_zipfian(*args)))


def rand_zipfian(true_classes: NDArray, num_sampled: int, range_max: int, ctx: Any = None) -> Any:
    return tuple(_zipfian(true_classes, num_sampled, range_max, ctx=ctx))


serve(__name__, Eager, "_contrib_")

"""The operators that MXNet keeps under contrib."""

import math
from typing import Any, NoReturn

from .._operators import serve
from ..base import NotSupported
from . import random
from .symbol import Builder, Symbol


def rand_zipfian(true_classes: Any, num_sampled: int, range_max: int) -> tuple[Any, Symbol, Symbol]:
    """Log-uniform classes, and how often the true and the drawn ones are expected among them."""
    span = math.log(range_max + 1)

    def expected(classes: Symbol) -> Any:
        exact = classes.astype("float64")
        return ((exact + 2.0) / (exact + 1.0)).log() * (num_sampled / span)

    draws = random.uniform(0, span, shape=(num_sampled,), dtype="float64")
    drawn = (draws.exp() - 1).astype("int64") % range_max
    return drawn, expected(true_classes), expected(drawn)


def foreach(*args: object, **kwargs: object) -> NoReturn:
    raise NotSupported("`foreach`, `cond` and `while_loop` are not here: control flow is left out")


cond = while_loop = foreach

serve(__name__, Builder, "_contrib_")

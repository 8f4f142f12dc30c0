"""Arithmetic on arrays and numbers, which broadcasts."""

import operator
from collections.abc import Callable
from numbers import Real
from typing import Any

from ._eager import Eager
from .ndarray import NDArray

__all__ = ["add", "divide", "equal", "greater", "greater_equal", "lesser", "lesser_equal"]
__all__ += ["logical_and", "logical_or", "logical_xor", "maximum", "minimum", "modulo", "multiply"]
__all__ += ["not_equal", "power", "subtract", "true_divide"]


def _binary(
    of_numbers: Callable[[Any, Any], Any], arrays: str, right: str = "", left: str = ""
) -> Callable[[NDArray | float, NDArray | float], Any]:
    """The names are those of the operators for two arrays, and for a number on either side."""
    of_arrays = Eager(f"broadcast_{arrays}", f"broadcast_{arrays}")
    on_right, on_left = (
        Eager(f"_{op}_scalar", op) for op in (right or arrays, left or right or arrays)
    )

    def function(lhs: NDArray | float, rhs: NDArray | float) -> Any:
        for operand in (lhs, rhs):
            if not isinstance(operand, NDArray | float | int | Real):
                raise TypeError(f"type {type(operand)} not supported")
        if isinstance(lhs, NDArray):
            return of_arrays(lhs, rhs) if isinstance(rhs, NDArray) else on_right(lhs, float(rhs))
        return on_left(rhs, float(lhs)) if isinstance(rhs, NDArray) else of_numbers(lhs, rhs)

    return function


add = _binary(operator.add, "add", "plus")
subtract = _binary(operator.sub, "sub", "minus", "rminus")
multiply = _binary(operator.mul, "mul")
divide = true_divide = _binary(operator.truediv, "div", left="rdiv")
modulo = _binary(operator.mod, "mod", left="rmod")
power = _binary(operator.pow, "power", left="rpower")
maximum = _binary(max, "maximum")
minimum = _binary(min, "minimum")
equal = _binary(operator.eq, "equal")
not_equal = _binary(operator.ne, "not_equal")
greater = _binary(operator.gt, "greater", left="lesser")
greater_equal = _binary(operator.ge, "greater_equal", left="lesser_equal")
lesser = _binary(operator.lt, "lesser", left="greater")
lesser_equal = _binary(operator.le, "lesser_equal", left="greater_equal")
logical_and = _binary(lambda a, b: bool(a and b), "logical_and")
logical_or = _binary(lambda a, b: bool(a or b), "logical_or")
logical_xor = _binary(lambda a, b: bool(a) != bool(b), "logical_xor")

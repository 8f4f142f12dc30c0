"""The dims that a user's shape rule gets where they are not numbers."""

import operator
from collections.abc import Callable, Iterable
from numbers import Integral
from typing import Any, NoReturn

from . import _core


def _size(expression: str) -> "Size | int":
    text, (low, high) = _core.simplify_size(expression)
    return low if low == high else Size(text, low, high)


def _arithmetic(symbol: str) -> tuple[Callable[["Size", object], Any], ...]:
    def apply(left: object, right: object) -> Any:
        if not isinstance(left, Size | Integral) or not isinstance(right, Size | Integral):
            return NotImplemented
        return _size(f"({left}) {symbol} ({right})")

    return apply, lambda self, other: apply(other, self)


def _comparison(holds: Callable[[int, int], bool]) -> Callable[["Size", Any], Any]:
    def compare(self: "Size", other: Any) -> Any:
        if not isinstance(other, Size | Integral | float):
            return NotImplemented
        difference = self - other
        if not isinstance(difference, Size):
            return holds(difference, 0)
        low, high = difference.low, difference.high
        answers = {holds(value, 0) for value in (low, high, min(max(0, low), high))}
        return answers.pop() if len(answers) == 1 else self.__index__()

    return compare


class Size:
    """An int whose value is not known. What needs that value raises a TypeError."""

    def __init__(self, text: str, low: int, high: int) -> None:
        self._text, self.low, self.high = text, low, high

    def __repr__(self) -> str:
        return self._text

    def __index__(self) -> NoReturn:
        raise TypeError("this needs a number, but the size is named or open")

    def __bool__(self) -> bool:
        return bool(self != 0)

    def __neg__(self) -> Any:
        return 0 - self

    __hash__ = __index__
    __add__, __radd__ = _arithmetic("+")
    __sub__, __rsub__ = _arithmetic("-")
    __mul__, __rmul__ = _arithmetic("*")
    __floordiv__, __rfloordiv__ = _arithmetic("//")
    __mod__, __rmod__ = _arithmetic("%")
    __eq__, __ne__ = _comparison(operator.eq), _comparison(operator.ne)
    __lt__, __le__ = _comparison(operator.lt), _comparison(operator.le)
    __gt__, __ge__ = _comparison(operator.gt), _comparison(operator.ge)


def shape_from(text: str) -> list[Size | int]:
    """Of "(2,_size0 + 1,)"."""
    return [_size(dim) for dim in text[1:-1].split(",") if dim]


def text_of(shape: Iterable[Size | int]) -> str:
    return _core.shape_text([repr(dim) if isinstance(dim, Size) else dim for dim in shape])

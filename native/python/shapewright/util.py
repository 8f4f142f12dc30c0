"""NumPy's shapes, in which a 0 is an empty axis, () a scalar, and -1 an open dim."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from types import FunctionType
from typing import ParamSpec, TypeVar

from . import _core
from .base import NotSupported

_Parameters = ParamSpec("_Parameters")
_Result = TypeVar("_Result")


def is_np_shape() -> bool:
    return _core.is_np_shape()


def is_np_array() -> bool:
    return False


def set_np_shape(active: bool) -> bool:
    """Switches the mode for this thread, and gives what it was."""
    before = is_np_shape()
    _core.set_np_shape(bool(active))
    return before


@contextmanager
def np_shape(active: bool = True) -> Iterator[None]:
    before = set_np_shape(active)
    try:
        yield
    finally:
        set_np_shape(before)


def use_np(func: Callable[_Parameters, _Result]) -> Callable[_Parameters, _Result]:
    """The function can be defined, but there is no `mx.np` for it to run with."""

    @wraps(func, updated=())
    def refuse(*args: _Parameters.args, **kwargs: _Parameters.kwargs) -> _Result:
        raise NotSupported.of("`mx.np`")

    return refuse


def use_np_shape(func: Callable[_Parameters, _Result]) -> Callable[_Parameters, _Result]:
    """Runs a function, or each method of a class, in that mode."""
    if not isinstance(func, type):
        return np_shape()(func)
    for name, member in list(vars(func).items()):
        if isinstance(member, FunctionType):
            setattr(func, name, np_shape()(member))
    return func

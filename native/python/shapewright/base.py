"""The errors."""

from importlib import import_module
from numbers import Integral, Real

integer_types = (Integral,)
numeric_types = (Real,)
string_types = (str,)


def __getattr__(name: str) -> object:
    if name != "mx_real_t":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return import_module("numpy").float32


class MXNetError(RuntimeError):
    """Bad input, or shapes that conflict. `code` is stable, as in "dim-mismatch"."""

    code = ""


class NotImplementedForSymbol(MXNetError):
    """What only an array can do was asked of a symbol."""


class NotSupported(MXNetError, NotImplementedError):
    """A part of MXNet that shapewright lacks was used."""

    code = "not-supported"

    @classmethod
    def of(cls, what: str) -> "NotSupported":
        return cls(f"shapewright has no {what}: it infers and runs symbols, forwards only")

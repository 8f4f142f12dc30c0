"""The errors."""

from numbers import Integral, Real

integer_types = (Integral,)
numeric_types = (Real,)
string_types = (str,)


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

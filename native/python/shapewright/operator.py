"""Shape and type rules for your own `Custom` operators."""

import os
import traceback
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, TypeVar

from . import _core
from ._custom import CustomOp, CustomOpProp
from ._sizes import shape_from, text_of

__all__ = ["CustomOp", "CustomOpProp", "get_all_registered_operators", "register"]

_Class = TypeVar("_Class", bound=type[CustomOpProp])
_registered: dict[str, Callable[..., CustomOpProp]] = {}


def register(reg_name: str) -> Callable[[_Class], _Class]:
    """Makes the class serve the `Custom` nodes of this `op_type` that are made or loaded later."""

    def note(properties: _Class) -> _Class:
        _registered[reg_name] = properties
        return properties

    return note


def get_all_registered_operators() -> list[str]:
    return list(_registered)


def _described(error: Exception) -> str:
    """In one line, with the last place in the user's file."""
    frames = traceback.extract_tb(error.__traceback__)
    theirs = [f for f in frames if not f.filename.startswith(os.path.dirname(__file__))]
    places = [
        f" ({os.path.basename(frame.filename)}:{frame.lineno})"
        for frame in theirs
        if frame.filename == theirs[0].filename
    ]
    words = " ".join(str(error).encode(errors="replace").decode().split())
    return f"{type(error).__name__}{': ' * bool(words)}{words}{''.join(places[-1:])}"


def _names(names: Iterable[str]) -> list[str]:
    return [name.encode().decode() for name in names]


def _ask(properties: CustomOpProp, method: str, items: list[str]) -> list[list[str]] | str:
    """The lists that the core's `CustomProperties` gives, or what was raised."""
    try:
        function = getattr(properties, method)
        if method == "infer_shape":
            lists = function([shape_from(item) for item in items])
            return [[text_of(shape) for shape in shapes] for shapes in lists]
        if method == "infer_type":
            import numpy as np

            lists = function([np.dtype(item).type for item in items])
            return [[_core.dtype_name(dtype) for dtype in dtypes] for dtypes in lists]
        return [_names(function())]
    except Exception as error:
        return _described(error)


def _open(op_type: str, keywords: dict[str, str]) -> Callable[..., Any] | str | None:
    """What the core asks of one node, or what is wrong, or None for an unknown `op_type`."""
    if op_type not in _registered:
        return None
    try:
        return partial(_ask, _registered[op_type](**keywords))
    except Exception as error:
        return f"is a Custom operator whose class raised {_described(error)}"

"""Older paths to `mx.sym.contrib` and `mx.nd.contrib`."""

from importlib import import_module
from typing import Any

from .._absent import members_of

_MOVED = {"sym": "symbol", "symbol": "symbol", "nd": "ndarray", "ndarray": "ndarray"}


def __getattr__(name: str) -> Any:
    if name in _MOVED:
        return import_module(f"shapewright.{_MOVED[name]}.contrib")
    return members_of(__name__)(name)

"""The seed, and the functions of `mx.nd.random`."""

from importlib import import_module
from numbers import Integral
from typing import Any

from . import _core


def seed(seed_state: int, ctx: object = "all") -> None:
    """Starts the sequence again, which is the same on every device. The numbers are not MXNet's."""
    if not isinstance(seed_state, Integral):
        raise ValueError("seed_state must be int")
    _core.seed(int(seed_state) % 2**64)


def __getattr__(name: str) -> Any:
    if name.startswith("__"):
        raise AttributeError(name)
    return getattr(import_module("shapewright.ndarray.random"), name)

"""How executors learn that a weight, which they keep in a packed form, was written to."""

import weakref
from typing import Any

from numpy.typing import NDArray

from .. import _core


class Memory:
    """What an array and its views have in common."""

    __slots__ = ("__weakref__", "_is_lent", "_weights")

    def __init__(self) -> None:
        self._weights: dict[object, _core.Weight] = {}
        self._is_lent = False

    def as_weight(self, view: NDArray[Any]) -> _core.Weight:
        if self._is_lent:
            _lent_weights.add(self)
        key = view.ctypes.data, view.shape
        if key not in self._weights:
            self._weights[key] = _core.Weight(view)
        return self._weights[key]

    def note_write(self) -> None:
        for weight in self._weights.values():
            weight.note_write()

    def lend(self) -> None:
        """From now on another library may write to it, unseen."""
        self._is_lent = True
        if self._weights:
            _lent_weights.add(self)


_lent_weights: weakref.WeakSet[Memory] = weakref.WeakSet()


def assume_lent_weights_changed() -> None:
    if _lent_weights:
        for memory in list(_lent_weights):
            memory.note_write()

"""MXNet's .params files."""

import os
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray as Numpy

from .. import _core, _disk
from ..context import cpu
from .ndarray import NDArray

__all__ = ["load", "load_frombuffer", "save"]


def _parse(name: str, contents: Numpy[np.uint8]) -> Any:
    arrays, names = _core.read_arrays(name, contents)
    held = [None if array is None else NDArray(array, cpu()) for array in arrays]
    return dict(zip(names, held, strict=True)) if names else held


def load(fname: _disk.Path) -> Any:
    """A list or a dict of arrays, from any version of MXNet. They are on the CPU, and dense."""
    with _disk.reading(fname) as file:
        return _parse(os.fspath(fname), np.fromfile(file, np.uint8))


def load_frombuffer(buf: bytes) -> Any:
    return _parse("the buffer", np.frombuffer(buf, np.uint8).copy())


def save(fname: _disk.Path, data: NDArray | Sequence[NDArray] | Mapping[str, NDArray]) -> None:
    names = list(data) if isinstance(data, Mapping) else []
    arrays = (
        [data]
        if isinstance(data, NDArray)
        else list(data.values() if isinstance(data, Mapping) else data)
    )
    if not all(isinstance(a, NDArray) for a in arrays) or not all(
        isinstance(n, str) for n in names
    ):
        raise TypeError("save only accepts dict str->NDArray or list of NDArray")
    with _disk.writing(fname) as file:
        _core.write_arrays([array._data for array in arrays], names, file.write)

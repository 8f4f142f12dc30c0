"""The functions of `mx.nd` that make arrays, or exchange them with other libraries."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray as Numpy

from .. import _core
from ..base import NotSupported
from ..context import Context, current_context
from ..symbol import functions as symbols
from . import op
from ._eager import eager
from .ndarray import NDArray

__all__ = ["arange", "array", "concatenate", "empty", "eye", "from_dlpack", "from_numpy", "full"]
__all__ += ["histogram", "linspace", "moveaxis", "ones", "split_v2", "to_dlpack_for_read"]
__all__ += ["to_dlpack_for_write", "waitall", "zeros"]


def _holding(data: Numpy[Any], ctx: Context | None) -> NDArray:
    if data.dtype.kind not in "biuf" or data.itemsize > 8 or not data.dtype.isnative:
        raise TypeError(f"no array has the dtype {data.dtype}")
    ctx = ctx or current_context()
    ctx._open()
    return NDArray(data if data.ndim or _core.is_np_shape() else data.reshape(1), ctx)


def _or_float32(dtype: Any) -> Any:
    return np.float32 if dtype is None else dtype


def array(source_array: Any, ctx: Context | None = None, dtype: Any = None) -> NDArray:
    """A copy. It is float32, unless `dtype` or an NDArray says otherwise."""
    if dtype is None and isinstance(source_array, NDArray):
        dtype = source_array.dtype
    return _holding(np.array(source_array, _or_float32(dtype), order="C"), ctx)


def zeros(
    shape: Any,
    ctx: Context | None = None,
    dtype: Any = None,
    stype: str | None = None,
    out: NDArray | None = None,
    name: str | None = None,
) -> NDArray:
    if stype not in (None, "default"):
        raise NotSupported.of("sparse storage")
    made = _holding(np.zeros(shape, _or_float32(dtype)), ctx)
    return made if out is None else made.copyto(out)


empty = zeros


def full(
    shape: Any, val: Any, ctx: Context | None = None, dtype: Any = None, out: NDArray | None = None
) -> NDArray:
    made = zeros(shape, ctx, dtype) if out is None else out
    made[...] = val
    return made


def ones(
    shape: Any,
    ctx: Context | None = None,
    dtype: Any = None,
    out: NDArray | None = None,
    name: str | None = None,
) -> NDArray:
    return full(shape, 1, ctx, dtype, out)


_arange, _linspace, _eye = eager(symbols.arange), eager(symbols.linspace), eager(symbols.eye)
split_v2 = eager(symbols.split_v2)
_histogram = eager(symbols.histogram)


def arange(
    start: float,
    stop: float | None = None,
    step: float = 1.0,
    repeat: int = 1,
    infer_range: None = None,
    ctx: Context | None = None,
    dtype: Any = None,
) -> Any:
    return _arange(start, stop, step, repeat, ctx=ctx, dtype=dtype)


def linspace(
    start: float,
    stop: float,
    num: int,
    endpoint: bool = True,
    ctx: Context | None = None,
    dtype: Any = None,
) -> Any:
    return _linspace(start, stop, num, endpoint, ctx=ctx, dtype=dtype)


def eye(
    N: int, M: int = 0, k: int = 0, ctx: Context | None = None, dtype: Any = None, **kwargs: Any
) -> Any:
    return _eye(N, M, k, ctx=ctx, dtype=dtype, **kwargs)


def histogram(
    a: NDArray, bins: NDArray | int = 10, range: tuple[float, float] | None = None
) -> Any:
    if range is None and not isinstance(bins, NDArray):
        return tuple(map(array, np.histogram(a._data, bins)))
    return _histogram(a, bins, range)


def concatenate(arrays: Sequence[NDArray], axis: int = 0, always_copy: bool = True) -> NDArray:
    return op.concat(*arrays, dim=axis) if always_copy or len(arrays) != 1 else arrays[0]


def moveaxis(tensor: NDArray, source: Any, destination: Any) -> NDArray:
    return NDArray(np.moveaxis(tensor._data, source, destination).copy(), tensor.context)


def waitall() -> None:
    """Each operator has finished when it returns."""


def from_numpy(ndarray: Numpy[Any], zero_copy: bool = True) -> NDArray:
    """Keeps the dtype, and shares the elements, so that a write to either shows in both."""
    if not zero_copy:
        return array(ndarray, dtype=ndarray.dtype)
    if not ndarray.flags.c_contiguous or not ndarray.flags.aligned:
        raise ValueError("Only c-contiguous arrays are supported for zero-copy")
    made = _holding(ndarray.view(), Context("cpu"))
    made._memory.lend()
    return made


class _Capsule:
    def __init__(self, capsule: object) -> None:
        self._capsule = capsule

    def __dlpack__(self, **options: object) -> object:
        return self._capsule

    def __dlpack_device__(self) -> tuple[int, int]:
        return 1, 0


class _Writable:
    def __init__(self, view: Numpy[Any]) -> None:
        self._view = view
        self.__array_interface__ = view.__array_interface__ | {"data": (view.ctypes.data, False)}


def from_dlpack(dlpack: Any) -> NDArray:
    """Shares the elements of a DLPack capsule, or of an array such as a PyTorch tensor."""
    try:
        capsule = dlpack.__dlpack__() if hasattr(dlpack, "__dlpack__") else dlpack
    except BufferError:  # It is read-only, which only a capsule with a version can say.
        return from_numpy(np.from_dlpack(dlpack))
    holder: Any = _Capsule(capsule)
    view = np.from_dlpack(holder)
    # NumPy takes those without a version for read-only, though they are made of writable arrays.
    return from_numpy(view if "versioned" in repr(capsule) else np.asarray(_Writable(view)))


to_dlpack_for_read = NDArray.to_dlpack_for_read
to_dlpack_for_write = NDArray.to_dlpack_for_write

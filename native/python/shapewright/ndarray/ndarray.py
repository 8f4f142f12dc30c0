"""The NDArray class."""

import functools
from collections.abc import Callable, Iterator
from importlib import import_module
from typing import TYPE_CHECKING, Any, NoReturn

import numpy as np
from numpy.typing import NDArray as Numpy

from .. import _core
from .._operators import add_fluent_methods
from ..base import MXNetError, NotSupported
from ..context import Context
from ._memory import Memory


@functools.cache
def _function(name: str) -> Callable[..., Any]:
    """Of `mx.nd`, whose modules import this one."""
    function: Callable[..., Any] = getattr(import_module(__package__), name)
    return function


def _operator(name: str) -> Callable[["NDArray", "NDArray | float"], "NDArray"]:
    return lambda self, other: _function(name)(self, other)


def _reflected(name: str) -> Callable[["NDArray", float], "NDArray"]:
    return lambda self, other: _function(name)(other, self)


def _in_place(name: str) -> Callable[["NDArray", "NDArray | float"], "NDArray"]:
    return lambda self, other: _function(name)(self, other).copyto(self)


def _plain_index(index: Any) -> Any:
    if isinstance(index, tuple):
        return tuple(map(_plain_index, index))
    if isinstance(index, NDArray | np.ndarray | list):
        positions = np.asarray(index)
        return positions if positions.dtype.kind == "b" else positions.astype(np.intp)
    return index


def _unpickle(data: Numpy[Any], ctx: Context) -> "NDArray":
    return NDArray(np.require(data, requirements=["C", "A", "W"]), ctx)


class NDArray:
    """A dense array. Its context says where operators on it run."""

    __slots__ = ("__weakref__", "_ctx", "_data", "_shared")
    __array_priority__ = 1000.0
    stype = "default"
    writable = True
    grad = None

    def __init__(self, data: Numpy[Any], ctx: Context, memory: Memory | None = None) -> None:
        """`data` is C-contiguous, and from now on this array's."""
        self._data = data
        self._ctx = ctx
        self._shared = memory

    @property
    def _memory(self) -> Memory:
        if self._shared is None:
            self._shared = Memory()
        return self._shared

    def _as_weight(self) -> _core.Weight:
        return self._memory.as_weight(self._data)

    def _view(self, data: Numpy[Any]) -> "NDArray":
        return NDArray(data, self._ctx, self._memory)

    __add__ = __radd__ = _operator("add")
    __mul__ = __rmul__ = _operator("multiply")
    __sub__, __rsub__ = _operator("subtract"), _reflected("subtract")
    __truediv__, __rtruediv__ = _operator("divide"), _reflected("divide")
    __mod__, __rmod__ = _operator("modulo"), _reflected("modulo")
    __pow__, __rpow__ = _operator("power"), _reflected("power")
    __iadd__, __isub__ = _in_place("add"), _in_place("subtract")
    __imul__, __itruediv__ = _in_place("multiply"), _in_place("divide")
    __imod__ = _in_place("modulo")
    __eq__ = _operator("equal")  # type: ignore[assignment]
    __ne__ = _operator("not_equal")  # type: ignore[assignment]
    __gt__, __ge__ = _operator("greater"), _operator("greater_equal")
    __lt__, __le__ = _operator("lesser"), _operator("lesser_equal")
    __hash__ = object.__hash__

    def __neg__(self) -> "NDArray":
        return self * -1.0

    def __abs__(self) -> "NDArray":
        return self.abs()  # type: ignore[no-any-return]

    if TYPE_CHECKING:

        def __getattr__(self, fluent_method: str) -> Callable[..., Any]: ...

    @property
    def shape(self) -> tuple[int, ...]:
        return self._data.shape

    @property
    def ndim(self) -> int:
        return self._data.ndim

    @property
    def size(self) -> int:
        return self._data.size

    @property
    def dtype(self) -> Any:
        return self._data.dtype.type

    @property
    def context(self) -> Context:
        return self._ctx

    ctx = context

    @property
    def T(self) -> Any:
        return self.transpose() if self.ndim > 1 else self

    def __repr__(self) -> str:
        return f"\n{self._data}\n<NDArray {'x'.join(map(str, self.shape))} @{self._ctx}>"

    def __len__(self) -> int:
        return len(self._data)

    def __iter__(self) -> Iterator["NDArray"]:
        return (self[i] for i in range(len(self)))

    def __bool__(self) -> bool:
        return self.size > 0 and bool(self._data)

    def __float__(self) -> float:
        return float(self.asscalar())

    def __int__(self) -> int:
        return int(self.asscalar())

    def __reduce__(self) -> tuple[object, ...]:
        return _unpickle, (self._data, self._ctx)

    def __copy__(self) -> "NDArray":
        return self.copy()

    def __getitem__(self, index: Any) -> "NDArray":
        """A view where the elements are neighbours, and else a copy."""
        index = _plain_index(index)
        parts = index if isinstance(index, tuple) else (index,)
        # With an ellipsis, NumPy gives a view even of one element.
        chosen = self._data[parts if any(part is ... for part in parts) else (*parts, ...)]
        if chosen.ndim == 0 and not _core.is_np_shape():
            chosen = chosen.reshape(1)
        return self._view(np.require(chosen, requirements="C"))

    def __setitem__(self, index: Any, value: Any) -> None:
        index = _plain_index(index) if self.ndim else ...
        source = value._data if isinstance(value, NDArray) else value
        is_one = isinstance(source, np.ndarray) and source.size == 1
        self._data[index] = source.reshape(()) if is_one else source
        if self._shared is not None:
            self._shared.note_write()

    def asnumpy(self) -> Numpy[Any]:
        """A copy. `numpy.asarray` gives a view to read, and `numpy.from_dlpack` one to write."""
        return self._data.copy()

    def asscalar(self) -> Any:
        if self.size != 1:
            raise ValueError("The current array is not a scalar")
        return self._data.flat[0]

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Numpy[Any]:
        if copy:
            return np.array(self._data, dtype)
        view = self._data.view()
        view.flags.writeable = False
        return np.asarray(view, dtype)

    def __dlpack__(self, **options: Any) -> Any:
        self._memory.lend()
        return self._data.__dlpack__(**options)

    def __dlpack_device__(self) -> tuple[int, int]:
        return self._data.__dlpack_device__()

    def to_dlpack_for_read(self) -> Any:
        return self._data.__dlpack__()

    def to_dlpack_for_write(self) -> Any:
        return self.__dlpack__()

    def astype(self, dtype: Any, copy: bool = True) -> "NDArray":
        if not copy and np.dtype(dtype) == self.dtype:
            return self
        return _function("cast")(self, dtype=dtype)  # type: ignore[no-any-return]

    def copy(self) -> "NDArray":
        return NDArray(self._data.copy(), self._ctx)

    def copyto(self, other: "NDArray | Context") -> "NDArray":
        if isinstance(other, Context):
            other._open()
            return NDArray(self._data.copy(), other)
        if not isinstance(other, NDArray):
            raise TypeError(f"copyto does not support type {type(other)}")
        if other.shape != self.shape:
            raise MXNetError(f"an array of the shape {self.shape} cannot fill one of {other.shape}")
        other[...] = self
        return other

    def as_in_context(self, context: Context) -> "NDArray":
        return self if context == self._ctx else self.copyto(context)

    def reshape(self, *shape: Any, **kwargs: Any) -> "NDArray":
        """A view. The special values are those of `mx.nd.reshape`."""
        target = shape or kwargs.pop("shape", None)
        if target is None or kwargs.keys() - {"reverse"}:
            raise TypeError("reshape() takes a shape, and `reverse`")
        if len(shape) == 1 and np.ndim(shape[0]):
            target = shape[0]
        if np.ndim(target) and min(target, default=1) > 0 and np.prod(target) == self.size:
            return self._view(self._data.reshape(target))
        sizes = tuple(map(int, np.ravel(target)))
        return self._view(
            self._data.reshape(
                _reshaped(self.shape, sizes, bool(kwargs.get("reverse")), _core.is_np_shape())
            )
        )

    def broadcast_to(self, shape: tuple[int, ...]) -> "NDArray":
        return NDArray(np.broadcast_to(self._data, shape).copy(), self._ctx)

    def broadcast_like(self, other: "NDArray") -> "NDArray":
        return self.broadcast_to(other.shape)

    def wait_to_read(self) -> None:
        """Each operator has finished when it returns."""

    def detach(self) -> "NDArray":
        return self._view(self._data)

    def tostype(self, stype: str) -> "NDArray":
        if stype != "default":
            raise NotSupported.of("sparse storage")
        return self.copy()

    def as_nd_ndarray(self) -> "NDArray":
        return self

    def as_np_ndarray(self) -> NoReturn:
        raise NotSupported.of("`mx.np`")

    def slice_assign(self, rhs: Any, begin: Any, end: Any, step: Any) -> "NDArray":
        self[tuple(map(slice, begin, end, step or [None] * len(begin)))] = rhs
        return self

    slice_assign_scalar = slice_assign

    def attach_grad(self, *args: object, **kwargs: object) -> NoReturn:
        raise NotSupported.of("autograd")

    backward = attach_grad


@functools.lru_cache(1024)
def _reshaped(shape: tuple[int, ...], target: tuple[int, ...], reverse: bool, _mode: bool) -> Any:
    from ..symbol.symbol import Symbol

    def infer() -> object:
        data = Symbol(_core.variable("array", shape, None, {}))
        return _core.Operator("Reshape", "reshape").apply((data, target, reverse), {}).shape()

    return _core.aside(infer)


add_fluent_methods(NDArray, "shapewright.ndarray")

"""Where networks run. Arrays themselves always lie in the host's memory."""

import functools
import os
import threading
from typing import ClassVar

from . import _core
from .base import MXNetError


class _Entered(threading.local):
    def __init__(self) -> None:
        self.contexts: list[Context] = []


class _HasDefault(type):
    @property
    def default_ctx(cls) -> "Context":
        """The older way to read `current_context()`, and to set it for this thread."""
        return current_context()

    @default_ctx.setter
    def default_ctx(cls, ctx: "Context") -> None:
        _entered.contexts[-1:] = [ctx]


class Context(metaclass=_HasDefault):
    """A device. On a GPU, `precision` may be "tf32", "fp16" or "bf16", for tensor cores."""

    devstr2type: ClassVar = {"cpu": 1, "gpu": 2, "cpu_pinned": 3, "cpu_shared": 5}
    devtype2str: ClassVar = {number: name for name, number in devstr2type.items()}

    def __init__(
        self, device_type: "str | Context", device_id: int = 0, precision: str = "fp32"
    ) -> None:
        if isinstance(device_type, Context):
            device_id, precision = device_type.device_id, device_type.precision
            device_type = device_type.device_type
        if precision not in _core.Precision.__members__:
            raise ValueError(f"the precision is one of {', '.join(_core.Precision.__members__)}")
        self.device_typeid = self.devstr2type[device_type]
        self.device_type: str = device_type
        self.device_id: int = device_id
        self.precision: str = precision

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Context) and vars(self) == vars(other)

    def __hash__(self) -> int:
        return hash((self.device_typeid, self.device_id))

    def __repr__(self) -> str:
        return f"{self.device_type}({self.device_id})"

    def __reduce__(self) -> tuple[object, ...]:
        return Context, (self.device_type, self.device_id, self.precision)

    def __enter__(self) -> "Context":
        _entered.contexts.append(self)
        return self

    def __exit__(self, *error: object) -> None:
        _entered.contexts.pop()

    def empty_cache(self) -> None:
        """Memory is not pooled, so there is nothing to free."""

    def _open(self, tunes: bool = True) -> _core.Device:
        if self.device_type != "gpu":
            return _open_cpu()
        return _open_gpu(self.device_id, self.precision, tunes)


@functools.cache
def _open_cpu() -> _core.Device:
    threads = os.environ.get("OMP_NUM_THREADS", "")
    return _core.open_cpu(min(int(threads), 1000) if threads.isdecimal() else 0)


@functools.cache
def _open_gpu(index: int, precision: str, tunes: bool) -> _core.Device:
    return _core.open_gpu(index, _core.Precision[precision], tunes)


def cpu(device_id: int = 0) -> Context:
    return Context("cpu", device_id)


def cpu_pinned(device_id: int = 0) -> Context:
    return Context("cpu_pinned", device_id)


def gpu(device_id: int = 0, precision: str = "fp32") -> Context:
    return Context("gpu", device_id, precision)


def num_gpus() -> int:
    """0 also where the driver or the CUDA executor is missing."""
    try:
        return _core.count_gpus()
    except MXNetError:
        return 0


def current_context() -> Context:
    return _entered.contexts[-1] if _entered.contexts else _DEFAULT


_entered = _Entered()
_DEFAULT = cpu()
_core.seed(int.from_bytes(os.urandom(8), "little"))

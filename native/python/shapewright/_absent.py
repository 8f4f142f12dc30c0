"""The parts of MXNet that are not here. They can be imported and subclassed, but not used."""

import sys
from collections.abc import Callable, Sequence
from importlib import import_module
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any, NoReturn

from .base import NotSupported

MODULES = {
    *("autograd", "callback", "engine", "kvstore", "lr_scheduler", "metric", "monitor", "numpy"),
    *("numpy_extension", "onnx", "optimizer", "profiler", "recordio", "rtc"),
    *("runtime", "ndarray.sparse", "symbol.sparse"),
}
# MXNet's other paths to modules that are here.
_MOVED = {
    "contrib.ndarray": "ndarray.contrib",
    "contrib.symbol": "symbol.contrib",
    "image.image": "image",
    "io.io": "io",
    "module.module": "module",
    "ndarray.utils": "ndarray",
}
_PARTLY_HERE = {"gluon", "contrib", "rnn"}


class _Absent(type):
    def __call__(cls, *args: object, **kwargs: object) -> NoReturn:
        first = next(base for base in cls.__mro__ if base.__module__ == __name__)
        raise NotSupported.of(f"`{first.__name__}`")

    def __getattr__(cls, name: str) -> Any:
        return members_of(cls.__name__)(name)


def members_of(path: str) -> Callable[[str], Any]:
    """A module's `__getattr__`."""

    def member(name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return _Absent(f"{path.replace('shapewright', 'mx')}.{name}", (), {"__module__": __name__})

    return member


class _Finder:
    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        package, _, rest = name.partition(".")
        first = rest.partition(".")[0]
        if package != "shapewright" or not (
            rest in {*MODULES, *_MOVED} or first in MODULES | _PARTLY_HERE
        ):
            return None
        return ModuleSpec(name, self, is_package=True)  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        if moved := _MOVED.get(module.__name__.partition(".")[2]):
            sys.modules[module.__name__] = import_module(f"shapewright.{moved}")
        else:
            vars(module)["__getattr__"] = members_of(module.__name__)


# Last, so that it is asked only for what has no file.
sys.meta_path.append(_Finder())

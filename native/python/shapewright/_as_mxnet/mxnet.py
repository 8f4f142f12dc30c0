"""Makes `mxnet` and each of its submodules another name for shapewright's."""

import sys
from collections.abc import Sequence
from importlib import import_module
from importlib.machinery import ModuleSpec
from importlib.util import find_spec
from types import ModuleType


def _ours(name: str) -> str:
    return "shapewright" + name.removeprefix("mxnet")


class _Aliases:
    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        is_alias = name.startswith("mxnet.") and find_spec(_ours(name))
        return ModuleSpec(name, self) if is_alias else None  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        sys.modules[module.__name__] = import_module(_ours(module.__name__))


sys.meta_path.insert(0, _Aliases())
sys.modules[__name__] = import_module("shapewright")

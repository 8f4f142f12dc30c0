"""MXNet's Symbol API and checkpoints, with every shape explained: `import shapewright as mx`."""

from importlib import import_module
from typing import TYPE_CHECKING

from . import _absent, _core
from .attribute import AttrScope
from .base import MXNetError
from .context import Context, cpu, cpu_pinned, current_context, gpu
from .util import is_np_array, is_np_shape, np_shape, set_np_shape, use_np, use_np_shape

__version__: str = _core.version

_SHORT_NAMES = {
    "sym": "symbol",
    "nd": "ndarray",
    "mod": "module",
    "viz": "visualization",
    "init": "initializer",
    "img": "image",
    "rnd": "random",
    "kv": "kvstore",
    "mon": "monitor",
    "np": "numpy",
    "npx": "numpy_extension",
}
_SUBMODULES = {*_SHORT_NAMES.values(), "contrib", "executor", "gluon", "io", "model", "name"}
_SUBMODULES |= {"operator", "rnn", "test_utils"}

__all__ = [
    "AttrScope",
    "Context",
    "MXNetError",
    "cpu",
    "cpu_pinned",
    "current_context",
    "gpu",
    "is_np_array",
    "is_np_shape",
    "np_shape",
    "set_np_shape",
    "use_np",
    "use_np_shape",
]

__all__ += ["gluon", "image", "init", "io", "mod", "model", "nd", "rnn", "sym", "viz"]

if TYPE_CHECKING:
    from . import contrib, executor, gluon, io, model, name, operator, random, rnn, test_utils  # noqa: F401
    from . import image as image
    from . import initializer as init
    from . import module as mod
    from . import ndarray as nd
    from . import symbol as sym
    from . import visualization as viz
else:
    # Submodules load when they are first used, so that shapes alone never wait for NumPy.
    def __getattr__(key: str) -> object:
        long_name = _SHORT_NAMES.get(key, key)
        if long_name not in _SUBMODULES and long_name not in _absent.MODULES:
            raise AttributeError(f"module 'shapewright' has no attribute {key!r}")
        globals()[key] = import_module(f"{__name__}.{long_name}")
        return globals()[key]

    def __dir__() -> list[str]:
        return sorted({*globals(), *_SHORT_NAMES, *_SUBMODULES})

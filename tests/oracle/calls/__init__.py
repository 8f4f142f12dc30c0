"""Random calls of each operator. Each module here registers some."""

from importlib import import_module
from pkgutil import iter_modules

from .draw import CALLS, TRAITS, Draw

__all__ = ["CALLS", "TRAITS", "Draw"]

for module in iter_modules(__path__):
    import_module(f".{module.name}", __name__)

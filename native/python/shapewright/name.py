"""Automatic names."""

from . import _core


class NameManager:
    """`with mx.name.NameManager():` numbers new symbols from 0 again."""

    def __init__(self) -> None:
        self._names = _core.Names("")

    def get(self, name: str | None, hint: str) -> str:
        return self._names.next(name or "", hint)

    def __enter__(self) -> "NameManager":
        self._names.push()
        return self

    def __exit__(self, *error: object) -> None:
        _core.pop_names()


class Prefix(NameManager):
    """`with mx.name.Prefix("net_"):` also starts each new operator's name with the prefix."""

    def __init__(self, prefix: str) -> None:
        self._names = _core.Names(prefix)

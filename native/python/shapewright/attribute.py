"""Attributes for all the symbols that a block makes."""

from . import _core


class AttrScope:
    """`with mx.AttrScope(group="4"):` gives each new symbol these attributes."""

    def __init__(self, **kwargs: str) -> None:
        if not all(isinstance(value, str) for value in kwargs.values()):
            raise ValueError("Attributes need to be string")
        self._attr = kwargs

    def get(self, attr: dict[str, str] | None) -> dict[str, str]:
        return self._attr | (attr or {})

    def __enter__(self) -> "AttrScope":
        _core.push_attributes(self._attr)
        return self

    def __exit__(self, *error: object) -> None:
        _core.pop_attributes()

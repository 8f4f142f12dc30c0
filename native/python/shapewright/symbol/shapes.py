"""All that inference knows of a network."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any

from .. import _core

Dim = int | str | None


class Shapes(Mapping[str, tuple[Dim, ...] | None]):
    """Each tensor's shape by name. A dim is a number, or a Python expression in the named sizes.

    Printed, or shown in a notebook, it is the table of layers; a notebook adds the graph."""

    def __init__(
        self, symbol: _core.Symbol, shapes: dict[str, Any], dtypes: dict[str, Any] | None = None
    ) -> None:
        self._answer = _core.Answer(symbol, shapes, dtypes or {})

    @cached_property
    def report(self) -> dict[str, Any]:
        """What `shapewright infer --json` prints."""
        import json

        report: dict[str, Any] = json.loads(self._answer.json())
        return report

    @property
    def requires(self) -> list[str]:
        """Conditions on the named sizes that together hold exactly where the network works."""
        return list(self.report["requires"])

    @cached_property
    def _shapes(self) -> dict[str, tuple[Dim, ...] | None]:
        tensors = self.report["tensors"]
        return {t["name"]: None if t["shape"] is None else tuple(t["shape"]) for t in tensors}

    def __getitem__(self, name: str) -> tuple[Dim, ...] | None:
        """A layer's name stands for its output."""
        is_layer = name not in self._shapes and f"{name}_output" in self._shapes
        return self._shapes[f"{name}_output" if is_layer else name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._shapes)

    def __len__(self) -> int:
        return len(self._shapes)

    def why(self, tensor: str) -> str:
        """How each dim of the tensor comes about."""
        return self._answer.why(tensor)

    def dot(self) -> str:
        """The graph in Graphviz's language, with the shapes on its edges."""
        return self._answer.dot()

    def __repr__(self) -> str:
        return self._answer.table().rstrip()

    def _repr_html_(self) -> str:
        from .._html import page_of

        return page_of(self._answer.csv(), self.report)

    def _repr_markdown_(self) -> str:
        return self._answer.markdown()

"""A network as a table or a picture."""

import warnings
from collections import Counter
from typing import Any

from .symbol.shapes import Shapes
from .symbol.symbol import Symbol


def _shapes(
    symbol: Symbol, shape: dict[str, Any] | None, dtype: dict[str, Any] | None = None
) -> Shapes:
    if not isinstance(symbol, Symbol):
        raise TypeError("symbol must be Symbol")
    return Shapes(symbol._handle, shape or {}, dtype)


def print_summary(
    symbol: Symbol,
    shape: dict[str, Any] | None = None,
    line_length: int = 120,
    positions: object = None,
) -> None:
    """Prints the table of `shapewright infer`, whose columns are as wide as they need."""
    print(_shapes(symbol, shape))


def plot_network(
    symbol: Symbol,
    title: str = "plot",
    save_format: str = "pdf",
    shape: dict[str, Any] | None = None,
    dtype: dict[str, Any] | None = None,
    node_attrs: object = None,
    hide_weights: bool = True,
) -> Any:
    """A `graphviz.Source`, with shapes on its edges, to `view`, `render` or show in a notebook."""
    import graphviz

    shapes = _shapes(symbol, shape, dtype)
    names = Counter([*symbol.list_inputs(), *(layer["name"] for layer in shapes.report["layers"])])
    if repeated := [name for name, count in names.items() if count > 1]:
        # Callers' filters look for MXNet's words.
        message = "There are multiple variables with the same name in your graph: "
        warnings.warn(message + ", ".join(repeated), RuntimeWarning, stacklevel=2)
    return graphviz.Source(shapes.dot(), filename=f"{title}.gv", format=save_format)

"""A network as a table or a picture."""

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

    return graphviz.Source(
        _shapes(symbol, shape, dtype).dot(), filename=f"{title}.gv", format=save_format
    )

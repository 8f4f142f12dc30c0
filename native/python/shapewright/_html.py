"""A network's table and graph, for notebooks and for built sites."""

import csv
import html
import io
from collections.abc import Mapping
from typing import Any

from ._drawing import draw

_MOST_ROWS = 2000
_PANE = '<div style="max-height:40em;max-width:100%;overflow:auto">{}</div>'


def table_of(rows: str, most: int | None = None) -> str:
    """Of the first columns of the CSV report."""

    def row(cells: list[str], tag: str) -> str:
        return f"<tr>{''.join(f'<{tag}>{html.escape(cell)}</{tag}>' for cell in cells[:5])}</tr>"

    header, *body = csv.reader(io.StringIO(rows))
    if most is not None and len(body) > most:
        body[most:] = [[f"and {len(body) - most} more"]]
    lines = "".join(row(cells, "td") for cells in body)
    return f"<table><thead>{row(header, 'th')}</thead><tbody>{lines}</tbody></table>"


def preformatted(text: str) -> str:
    return f"<pre>{html.escape(text)}</pre>"


def page_of(rows: str, report: Mapping[str, Any]) -> str:
    """The table beside the graph, and under them what the network requires."""
    panes = "".join(_PANE.format(part) for part in (table_of(rows, _MOST_ROWS), draw(report)))
    notes = [f"requires: {sentence}" for sentence in report["requires_in_words"]]
    notes += [f"warning: {warning['message']}" for warning in report["warnings"]]
    # The classes keep MathJax from reading a name with dollars in it.
    return (
        '<div class="tex2jax_ignore mathjax_ignore">'
        f'<div style="display:flex;flex-wrap:wrap;gap:2em;align-items:flex-start">{panes}</div>'
        f"{preformatted(chr(10).join(notes)) if notes else ''}</div>"
    )

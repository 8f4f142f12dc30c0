"""What the plugins for MkDocs and Sphinx share: checking a page's examples, and their tables."""

import re
from collections.abc import Mapping
from pathlib import Path

from . import _core, _html
from .base import MXNetError
from .context import cpu

WIDGET = Path(__file__).with_name("_widget")
NO_WIDGET = "this build of shapewright has no widget, so examples are static; `make wheel` adds it"


def _pairs(text: str, unnamed: str = "") -> dict[str, str]:
    parts = (
        part.rpartition("=") for part in re.split(r"[\s,;]+(?=[^\s,;=]+=)", text) if part.strip()
    )
    return {name.strip() or unnamed: value.strip() for name, _, value in parts}


class Page:
    """Its examples, in order. Their options are the widget's attributes, and `conflicts`."""

    def __init__(self) -> None:
        self._earlier: dict[str, tuple[str, dict[str, str], dict[str, str]]] = {}

    def table_of(self, script: str, options: Mapping[str, str]) -> str:
        """As HTML. Raises MXNetError unless the shapes conflict exactly if they are meant to."""
        before = options.get("continues", "").removeprefix("#")
        if "continues" in options and before not in self._earlier:
            raise MXNetError(f"there is no earlier example {before} to continue")
        start, shapes, sizes = self._earlier[before] if "continues" in options else ("", {}, {})
        script = f"{start}{script}\n"
        shapes = shapes | _pairs(options.get("shapes", ""), "data")
        sizes = sizes | _pairs(options.get("sizes", ""))
        self._earlier[""] = self._earlier[options.get("id", "")] = script, shapes, sizes
        if not all(size.isdecimal() and len(size) < 16 for size in sizes.values()):
            raise MXNetError("`sizes` takes names with positive integers, such as `N=1 H=224`")
        numbers = [(name, int(size)) for name, size in sizes.items()]
        rows, errors = _core.check_script(
            script, options.get("call", ""), shapes, numbers, cpu()._open()
        )
        if errors and "conflicts" not in options:
            raise MXNetError(
                f"the shapes conflict; if that is meant, mark it `conflicts`\n{errors}"
            )
        if not errors and "conflicts" in options:
            raise MXNetError("the example is marked `conflicts`, but its shapes fit")
        table, shown = _html.table_of(rows), _html.preformatted(errors) if errors else ""
        whole = f"<details><summary>Shapes</summary>{table}{shown}</details>"
        return whole.replace("\n", "&#10;")  # One line, which Markdown leaves alone.

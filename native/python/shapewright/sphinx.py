"""The Sphinx extension `shapewright.sphinx`, with the directive `shapewright`."""

import shutil
from pathlib import Path
from typing import Any, ClassVar

from docutils import nodes
from docutils.parsers.rst import directives
from sphinx.errors import SphinxError
from sphinx.util import logging
from sphinx.util.docutils import SphinxDirective

from . import __version__
from ._examples import NO_WIDGET, WIDGET, Page
from .base import MXNetError

_OPTIONS = "shapes sizes call continues id conflicts views open readonly theme playground"


class Example(SphinxDirective):  # type: ignore[misc]
    has_content = True
    option_spec: ClassVar = dict.fromkeys(_OPTIONS.split(), directives.unchanged)

    def run(self) -> list[Any]:
        script = "\n".join(self.content)
        options = {"playground": "none"} | {
            key: " ".join(text.split()) for key, text in self.options.items()
        }
        try:
            table = self.env.temp_data.setdefault("shapewright", Page()).table_of(script, options)
        except MXNetError as error:
            raise SphinxError(f"{self.get_location()}: {error}") from None
        quoted = (
            f"{key}='{text}'" if '"' in text else f'{key}="{text}"' for key, text in options.items()
        )
        code = f"# shapewright: {' '.join(quoted)}\n{script}"
        return [
            nodes.literal_block(code, code, language="python"),
            nodes.raw("", table, format="html"),
        ]


def _ship_widget(app: Any) -> None:
    if app.builder.format != "html":
        return
    if not WIDGET.is_dir():
        logging.getLogger(__name__).info(NO_WIDGET)
        return
    shutil.copytree(WIDGET, Path(app.outdir, "_static", "shapewright"), dirs_exist_ok=True)
    app.add_js_file("shapewright/shapewright.js", type="module")


def setup(app: Any) -> dict[str, object]:
    app.add_directive("shapewright", Example)
    app.connect("builder-inited", _ship_widget)
    return {"version": __version__, "parallel_read_safe": True}

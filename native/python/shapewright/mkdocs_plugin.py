"""The MkDocs plugin `shapewright`, for code blocks whose first line is `# shapewright`."""

import re
import textwrap
from typing import Any

from mkdocs.config.config_options import ExtraScriptValue
from mkdocs.exceptions import PluginError
from mkdocs.plugins import BasePlugin, get_plugin_logger
from mkdocs.structure.files import File

from ._examples import NO_WIDGET, WIDGET, Page
from .base import MXNetError

_FENCED = re.compile(
    r"(?ms)^(?P<indent> *)(?P<fence>`{3,}|~{3,})(?P<label>[^\n]*)\n"
    r"(?P<code>.*?)^(?P=indent)(?P=fence) *$"
)
_MARKED = re.compile(r"\s*# ?shapewright(?::(?P<options>.*)| *)\n")
_OPTION = re.compile(r"""([\w-]+)(?:=(?:"([^"]*)"|'([^']*)'|(\S*)))?""")
_FOLDER = "assets/shapewright"


class Plugin(BasePlugin):  # type: ignore[misc]
    def on_files(self, files: Any, *, config: Any) -> Any:
        if not WIDGET.is_dir():
            get_plugin_logger(__name__).info(NO_WIDGET)
            return files
        for path in WIDGET.iterdir():
            files.append(File.generated(config, f"{_FOLDER}/{path.name}", abs_src_path=str(path)))
        script = ExtraScriptValue(f"{_FOLDER}/shapewright.js")
        script.type = "module"
        config.extra_javascript.append(script)
        return files

    def on_page_markdown(self, markdown: str, *, page: Any, **_: object) -> str:
        examples = Page()

        def with_table(block: re.Match[str]) -> str:
            code = textwrap.dedent(block["code"])
            marker = _MARKED.match(code)
            if not marker or not re.match(r"[ {.]*(i?py|$)", block["label"], re.IGNORECASE):
                return block[0]
            options = {
                name: "".join(value) for name, *value in _OPTION.findall(marker["options"] or "")
            }
            try:
                table = examples.table_of(code[marker.end() :], options)
            except MXNetError as error:
                line = markdown.count("\n", 0, block.start()) + 1
                raise PluginError(
                    f"{page.file.src_uri}, the example at line {line}: {error}"
                ) from None
            # No playground is shipped to link to, but the author may name one.
            first = f"# shapewright: playground=none {marker['options'] or ''}".rstrip()
            text = block[0].replace(marker[0].strip(), first, 1)
            return f"{text}\n\n{block['indent']}{table}\n"

        return _FENCED.sub(with_table, markdown)

"""MkDocs hooks that make a site of the README and docs/, which are written for a repository."""

import os
import re
from pathlib import Path

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files
from mkdocs.structure.pages import Page

ROOT = Path(__file__).resolve().parents[2]
DOCS = ROOT / "docs"
README = ROOT / "README.md"
# Every Python block on these pages is a script. Elsewhere, a block must be marked to become live.
PAGES_OF_SCRIPTS = ("cli.md", "scripts.md")
UNMARKED_BLOCK = re.compile(r"^```python\n(?!# shapewright)", re.MULTILINE)
# Code comes first, so that what only looks like a link inside it is passed over.
CODE_OR_LINK = re.compile(
    r"(?ms:^(?P<fence>`{3,}).*?^(?P=fence)$)|`[^`\n]*`"
    r"|(?P<label>!?\[(?P<text>[^\]]*)\])\((?P<path>[\w./-]+)(?P<anchor>#[^)]*)?\)"
)


def on_files(files: Files, config: MkDocsConfig) -> Files:
    """Adds the README as the first page. The others follow in the order of its links."""
    readme = README.read_text(encoding="utf-8") if README.exists() else "# shapewright"
    table_rows = "".join(line for line in readme.splitlines() if line.startswith("|"))
    linked = re.findall(r"\(docs/([\w-]+\.md)", table_rows)
    pages = dict.fromkeys(linked + [page.src_uri for page in files.documentation_pages()])
    config.nav = [{"Overview": "index.md"}, *pages, {"Open the playground": "../"}]
    files.append(File.generated(config, "index.md", content=readme))
    files.append(File.generated(config, "icon.svg", abs_src_path=str(ROOT / "web/public/icon.svg")))
    return files


def on_page_markdown(markdown: str, page: Page, **_: object) -> str:
    """Makes the page's scripts live, and its links those of a site."""
    if page.file.src_uri in PAGES_OF_SCRIPTS:
        markdown = UNMARKED_BLOCK.sub(r"\g<0># shapewright: open=none\n", markdown)
    return relinked(markdown, ROOT if page.file.src_uri == "index.md" else DOCS)


def relinked(markdown: str, folder: Path) -> str:
    """Points each link at a page, or else at the source where SOURCE_URL says where that is."""
    source_url = os.environ.get("SOURCE_URL")

    def relink(match: re.Match[str]) -> str:
        if match["path"] is None:
            return match[0]
        target = (folder / match["path"]).resolve()
        if target == README:
            address = "index.md"
        elif DOCS in target.parents:
            address = target.relative_to(DOCS).as_posix()
        elif source_url:
            address = f"{source_url}/{target.relative_to(ROOT).as_posix()}"
        else:
            return match["text"]
        return f"{match['label']}({address}{match['anchor'] or ''})"

    return CODE_OR_LINK.sub(relink, markdown)

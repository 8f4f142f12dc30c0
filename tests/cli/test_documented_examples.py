import os
import re
import subprocess
from pathlib import Path

import pytest


def pattern_for(shown):
    """In the manual, `...` stands for any text, and runs of spaces may differ in length."""
    parts = [" +".join(map(re.escape, re.split(" +", part))) for part in shown.split("...")]
    return re.compile(".*?".join(parts), re.DOTALL)


@pytest.mark.parametrize("page", ["README.md", "docs/cli.md", "docs/files.md", "docs/shapes.md"])
def test_each_command_prints_what_the_page_shows(cli, root, page):
    environment = os.environ | {"PATH": f"{cli.path.parent}{os.pathsep}{os.environ['PATH']}"}
    text = (root / page).read_text()
    scripts = r"```python\n((?:# shapewright\n)?# (\S+\.py)\n.*?)```"
    for script, name in re.findall(scripts, text, re.DOTALL):
        Path(name).write_text(script)
    sessions = "".join(re.findall(r"```console\n(.*?)```", text, re.DOTALL))
    examples = [part.split("\n", 1) for part in re.split(r"^\$ ", sessions, flags=re.MULTILINE)[1:]]
    assert examples
    for command, shown in examples:
        done = subprocess.run(
            command,
            shell=True,
            env=environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
        )
        assert pattern_for(shown).fullmatch(done.stdout), f"$ {command}\n{done.stdout}"


def test_the_cpp_program_prints_what_the_page_shows(cli, root):
    shown = re.search(r"```text\n(.*?)```", (root / "docs/cpp.md").read_text(), re.DOTALL)[1]
    assert subprocess.check_output([cli.path.with_name("documented")], text=True) == shown

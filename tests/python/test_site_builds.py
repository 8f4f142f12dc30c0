"""Real builds, by the site generators of their own environments."""

import os
import re
import subprocess
import textwrap
from pathlib import Path

import pytest

FIRST = """data = mx.sym.var("data")
body = mx.sym.Convolution(data, kernel=(3, 3), num_filter=2, name="<b>")"""
SECOND = "net = data + body"


def mkdocs(root, marks):
    entry_point = re.search(r'mkdocs.plugins"]\n(.*)', (root / "pyproject.toml").read_text())[1]
    Path("found-1.dist-info").mkdir()
    Path("found-1.dist-info/METADATA").write_text("Name: found\n")
    Path("found-1.dist-info/entry_points.txt").write_text(
        "[mkdocs.plugins]\n" + entry_point.replace('"', "")
    )
    Path("mkdocs.yml").write_text("site_name: Test\nplugins: [shapewright]\n")
    Path("docs").mkdir()
    blocks = [
        f"# shapewright: shapes=N,2,H,8 sizes='H=6'\n{FIRST}",
        f"# shapewright: {' '.join(marks)}\n{SECOND}",
    ]
    Path("docs/index.md").write_text(
        "".join(f"Text.\n\n```python\n{block}\n```\n\n" for block in blocks)
    )
    return [root / "build/env/manual/bin/mkdocs", "build", "--strict"]


def sphinx(root, marks):
    Path("conf.py").write_text("extensions = ['shapewright.sphinx']\n")
    blocks = [
        f":shapes: N,2,H,8\n:sizes: H=6\n\n{FIRST}",
        "".join(f":{mark}:\n" for mark in marks) + f"\n{SECOND}",
    ]
    text = "".join(f".. shapewright::\n{textwrap.indent(block, '   ')}\n\n" for block in blocks)
    Path("index.rst").write_text(f"Test\n====\n\n{text}")
    return [root / "build/env/site-checks/bin/sphinx-build", "-W", ".", "site"]


@pytest.fixture(params=[mkdocs, sphinx])
def build(request, root):
    def run(*marks):
        environment = os.environ | {"PYTHONPATH": os.pathsep.join([os.environ["PYTHONPATH"], "."])}
        return subprocess.run(
            request.param(root, marks), env=environment, capture_output=True, text=True
        )

    return run


def test_a_site_gets_the_tables_and_the_widget(build):
    done = build("continues", "conflicts")
    assert done.returncode == 0, done.stderr
    page = Path("site/index.html").read_text()
    assert (
        page.count(
            "<td>&lt;b&gt;</td><td>Convolution</td><td>(N, 2, 6, 8)</td><td>(N, 2, 4, 6)</td>"
        )
        == 2
    )
    assert "needs equal sizes on axis 2, but gets 6 and 4" in page
    scripts = re.findall(r'<script[^>]* src="([^"?]*shapewright\.js)', page)
    assert [Path("site", script).exists() for script in scripts] == [True]


@pytest.mark.parametrize(
    ("marks", "cause"), [(["continues"], "gets 6 and 4"), (["conflicts"], "'data' is not defined")]
)
def test_a_faulty_example_fails_the_build(build, marks, cause):
    done = build(*marks)
    assert done.returncode != 0
    assert cause in done.stderr.replace("`", "'")
    assert "index." in done.stderr

"""The `shapewright` command, which is a program of its own inside the package."""

import os
import sys


def main() -> None:
    program = os.path.join(os.path.dirname(__file__), "bin", "shapewright")
    os.execv(program, [program, *sys.argv[1:]])

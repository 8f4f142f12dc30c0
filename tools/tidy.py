"""Runs clang-tidy on the project's files in some build folders: tidy.py build/native build/wasm

A file is checked under the first folder that compiles it. One that passes is remembered by a hash
of all that the result depends on, so a later run, in any checkout, checks only what has changed.
"""

import functools
import hashlib
import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
CLANG_TIDY = Path(sys.executable).with_name("clang-tidy")
CLANG = CLANG_TIDY.with_name("clang++-22")
CACHE = Path.home() / ".cache" / "shapewright"
PASSED = CACHE / "tidy"
FOLDERS = ("core", "kernels", "native", "tests", "wasm")
INCLUDE = re.compile(r'^#include "([^"]+)"', re.MULTILINE)
PRECOMPILED = re.compile(r"\S+/cmake_pch\.hxx(?=\s)")


@functools.cache
def direct_includes(path: Path) -> list[Path]:
    return [ROOT / name for name in INCLUDE.findall(path.read_text()) if (ROOT / name).exists()]


def with_includes(source: Path) -> list[Path]:
    found = [source]
    for path in found:
        found += [header for header in direct_includes(path) if header not in found]
    return found


def flags_of(command: str) -> list[str]:
    """What clang-tidy needs of a compile command, but for the precompiled header."""
    compiler, *arguments = shlex.split(command)
    flags = [flag for flag in arguments if flag.startswith(("-D", "-I", "-m", "-std="))]
    for position, flag in enumerate(arguments):
        if flag == "-isystem":
            flags += arguments[position : position + 2]
    if Path(compiler).name == "em++":
        sysroot = next(CACHE.glob("emscripten-*/sysroot"))
        flags += ["--target=wasm32-unknown-emscripten", "-fwasm-exceptions", f"--sysroot={sysroot}"]
        return [*flags, "-isystem", f"{sysroot}/include/compat"]
    prefix = Path(compiler).parent.parent
    flags += ["-isystem", f"{prefix}/include", f"--gcc-toolchain={prefix}"]
    for sysroot in prefix.glob("*-conda-linux-gnu/sysroot"):
        flags += [f"--target={sysroot.parent.name}", f"--sysroot={sysroot}"]
    return flags


def stamp_of(source: Path, command: str) -> Path:
    digest = hashlib.sha256(" ".join(flags_of(command)).replace(str(ROOT), "").encode())
    for path in [
        ROOT / ".clang-tidy",
        ROOT / "tools/environments/lint.yml",
        *with_includes(source),
    ]:
        digest.update(path.read_bytes())
    return PASSED / digest.hexdigest()


@functools.cache
def precompile(header: str, flags: tuple[str, ...], folder: str) -> str:
    """Parsing library headers is most of clang-tidy's time, and it cannot read the build's copy."""
    output = f"{folder}/{hash((header, flags)):x}.pch"
    options = ["-xc++-header", "-fpch-instantiate-templates", "-w"]
    subprocess.run([CLANG, *options, *flags, header, "-o", output], check=True)
    return output


def tidy_command(source: Path, command: str, folder: str) -> list[str]:
    flags = flags_of(command)
    if header := PRECOMPILED.search(command):
        flags += ["-include-pch", precompile(header[0], tuple(flags), folder)]
    return [str(CLANG_TIDY), "--quiet", str(source), "--", *flags]


def check(command: list[str], stamp: Path) -> bool:
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode == 0:
        stamp.touch()
    else:
        print(done.stdout or done.stderr, end="", flush=True)
    return done.returncode == 0


def main(build_folders: list[str]) -> int:
    commands: dict[Path, str] = {}
    for folder in build_folders:
        for entry in json.loads(Path(folder, "compile_commands.json").read_text()):
            source = Path(entry["file"])
            is_ours = any(source.is_relative_to(ROOT / name) for name in FOLDERS)
            if is_ours and source.suffix == ".cc":
                commands.setdefault(source, entry["command"])
    PASSED.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(os.cpu_count()) as pool:
        checks = [
            pool.submit(check, tidy_command(source, command, scratch), stamp)
            for source, command in commands.items()
            if not (stamp := stamp_of(source, command)).exists()
        ]
    failures = [done.result() for done in checks].count(False)
    print(f"clang-tidy: {len(commands) - failures} of {len(commands)} files are clean")
    return 1 if failures or not commands else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))

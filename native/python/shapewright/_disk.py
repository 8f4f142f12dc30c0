"""Files that appear whole or not at all."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import BinaryIO

from .base import MXNetError

Path = str | os.PathLike[str]


@contextmanager
def _reporting(verb: str, path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise MXNetError(f"cannot {verb} {os.fspath(path)}: {error.strerror}") from error


@contextmanager
def reading(path: Path) -> Iterator[BinaryIO]:
    with _reporting("read", path), open(os.fspath(path), "rb") as file:
        yield file


@contextmanager
def writing(path: Path) -> Iterator[BinaryIO]:
    target = os.path.realpath(path)
    temporary = f"{target}.{os.urandom(4).hex()}.tmp"
    with _reporting("write", path):
        try:
            with open(temporary, "xb") as file:
                with suppress(FileNotFoundError):
                    os.chmod(temporary, os.stat(target).st_mode)
                yield file
            os.replace(temporary, target)
        finally:
            with suppress(FileNotFoundError):
                os.remove(temporary)

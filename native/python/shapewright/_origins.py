"""Where in the caller's own code a node is made, for diagnostics to point at."""

import functools
import itertools
import linecache
import os
import sys
from types import CodeType, FrameType

from . import _core

_PACKAGE = os.path.dirname(__file__) + os.sep
_LIBRARIES = (os.path.dirname(os.__file__) + os.sep, "<frozen")


class _File:
    def __init__(self, name: str, lines: list[str]) -> None:
        encoded = [line.encode(errors="replace") for line in lines]
        self.lines = lines
        self.starts = [0, *itertools.accumulate(map(len, encoded))]
        self.source = _core.Source(os.path.basename(name), b"".join(encoded))
        self._positions: dict[int, tuple[CodeType, list[tuple[int | None, ...]]]] = {}

    def _position_of(self, frame: FrameType) -> tuple[int | None, ...]:
        """The first and last line, and the two columns, which Python has from 3.11 on."""
        code = frame.f_code
        if id(code) not in self._positions:
            self._positions[id(code)] = code, list(getattr(code, "co_positions", tuple)())
        positions = self._positions[id(code)][1]
        return positions[frame.f_lasti // 2] if positions else (frame.f_lineno, None, None, None)

    def origin_of(self, frame: FrameType, caller: _core.Origin | None) -> _core.Origin | None:
        line, last, begin, end = self._position_of(frame)
        if line is None or not 0 < line <= (last or line) <= len(self.lines):
            return None
        if last is None or begin is None or end is None:
            text = self.lines[line - 1].rstrip().encode(errors="replace")
            last, begin, end = line, len(text) - len(text.lstrip()), len(text)
        first, stop = self.starts[line - 1] + begin, self.starts[last - 1] + end
        return (
            _core.Origin(self.source, first, stop, caller)
            if first <= stop <= self.starts[-1]
            else None
        )


@functools.lru_cache(256)
def _latest(name: str) -> list[_File]:
    return [_File(name, [])]


def _file_of(frame: FrameType) -> _File:
    name = frame.f_code.co_filename
    lines, latest = linecache.getlines(name, frame.f_globals), _latest(name)
    if latest[0].lines is not lines:  # It was reloaded.
        latest[0] = _File(name, lines)
    return latest[0]


def find(depth: int) -> _core.Origin | None:
    """The innermost call outside this package, and the user's calls that led to it."""
    calls: list[FrameType] = []
    frame: FrameType | None = sys._getframe(1)
    for _ in range(depth):
        if frame is None:
            break
        name = frame.f_code.co_filename
        if not name.startswith(_PACKAGE):
            if calls and (name.startswith(_LIBRARIES) or "site-packages" in name):
                break
            calls.append(frame)
        frame = frame.f_back
    origin = None
    for call in reversed(calls):
        origin = _file_of(call).origin_of(call, origin)
    return origin

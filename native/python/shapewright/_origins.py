"""Where in the caller's own code a node is made, for diagnostics to point at."""

import itertools
import os
import sys
from types import CodeType, FrameType

from . import _core

_PACKAGE = os.path.dirname(__file__) + os.sep
_LIBRARIES = (os.path.dirname(os.__file__) + os.sep, "<frozen")
_MOST_CALLS = 6
_MOST_KEPT = 20_000


class _File:
    def __init__(self, name: str, lines: list[str]) -> None:
        encoded = [line.encode(errors="replace") for line in lines]
        self.lines = lines
        self.starts = [0, *itertools.accumulate(map(len, encoded))]
        self.source = _core.Source(os.path.basename(name), b"".join(encoded))


class _Code:
    """It holds the code, whose id is therefore not given to another."""

    def __init__(self, frame: FrameType) -> None:
        import linecache

        self.code: CodeType = frame.f_code
        name = self.code.co_filename
        self.is_ours = name.startswith(_PACKAGE)
        self.is_library = name.startswith(_LIBRARIES) or "site-packages" in name
        self.origins: dict[tuple[int, _core.Origin | None], _core.Origin | None] = {}
        self.positions = list(getattr(self.code, "co_positions", tuple)())  # From Python 3.11 on.
        lines = [] if self.is_ours else linecache.getlines(name, frame.f_globals)
        if name not in _files or _files[name].lines is not lines:
            _files[name] = _File(name, lines)
        self.file = _files[name]

    def origin_of(self, frame: FrameType, caller: _core.Origin | None) -> _core.Origin | None:
        line, last, begin, end = frame.f_lineno, None, None, None
        if self.positions:
            _, last, begin, end = position = self.positions[frame.f_lasti // 2]
            line = position[0] or line
        starts = self.file.starts
        if not 0 < (line or 0) <= (last or line) < len(starts):
            return None
        if begin is None or end is None:
            text = self.file.lines[line - 1].rstrip().encode(errors="replace")
            last, begin, end = line, len(text) - len(text.lstrip()), len(text)
        first, stop = starts[line - 1] + begin, starts[(last or line) - 1] + end
        return _core.Origin(self.file.source, first, stop, caller) if first <= stop <= starts[-1] else None


_files: dict[str, _File] = {}
_codes: dict[int, _Code] = {}


def current() -> _core.Origin | None:
    """The innermost call outside this package, and the user's calls that led to it."""
    if len(_codes) > _MOST_KEPT:
        _codes.clear()
        _files.clear()
    calls: list[tuple[_Code, FrameType]] = []
    frame: FrameType | None = sys._getframe(1).f_back
    while frame is not None and len(calls) < _MOST_CALLS:
        code = _codes.get(id(frame.f_code))
        if code is None:
            code = _codes[id(frame.f_code)] = _Code(frame)
        if not code.is_ours:
            if calls and code.is_library:
                break
            calls.append((code, frame))
        frame = frame.f_back
    origin = None
    for code, frame in reversed(calls):
        key = frame.f_lasti, origin
        if key not in code.origins:
            code.origins[key] = code.origin_of(frame, origin)
        origin = code.origins[key]
    return origin

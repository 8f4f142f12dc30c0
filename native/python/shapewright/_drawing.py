"""A network as SVG: a row for each depth, with lanes for the edges that skip rows."""

import html
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from statistics import fmean
from typing import Any

_MOST_PLACES = 5000
_LONGEST_LINE = 44
_LETTER, _LINE, _HEIGHT, _ROW, _GAP = 7.3, 15, 40, 64, 16


@dataclass(eq=False)
class _Place:
    """A box, or without lines a point that an edge passes through."""

    row: int
    lines: list[str] = field(default_factory=list)
    sources: list["_Place"] = field(default_factory=list)
    is_input: bool = False
    x: float = 0
    below: "_Place | None" = None  # The next point of its lane.

    @property
    def width(self) -> float:
        return _LETTER * max(map(len, self.lines)) + _GAP if self.lines else 0


def _shortened(text: str) -> str:
    text = "".join(letter if letter.isprintable() else "?" for letter in text)
    return text if len(text) <= _LONGEST_LINE else text[: _LONGEST_LINE - 1] + "…"


def _lines(title: str, tensors: list[Any]) -> list[str]:
    shapes = [
        "?" if tensor["shape"] is None else str(tuple(tensor["shape"])).replace("'", "")
        for tensor in tensors
    ]
    is_run = len(shapes) > 1 and len(set(shapes)) == 1
    return [
        _shortened(title),
        _shortened(f"{len(shapes)} x {shapes[0]}" if is_run else " ".join(shapes)),
    ]


def _places(report: Mapping[str, Any]) -> list[_Place] | None:
    """Without the weights. None where there are too many."""
    tensors, places = report["tensors"], []
    makers: dict[int, _Place] = {}
    for index, tensor in enumerate(tensors):
        is_weight = tensor["kind"] in ("parameter", "auxiliary")
        if tensor["op"] is None and (not is_weight or tensor["name"] in report["outputs"]):
            makers[index] = _Place(-1, _lines(tensor["name"], [tensor]), is_input=True)
            places.append(makers[index])
    for layer in report["layers"]:
        sources = list(dict.fromkeys(makers[i] for i in layer["inputs"] if i in makers))
        row = 1 + max([0, *(source.row for source in sources)])
        outputs = [tensors[i] for i in layer["outputs"]]
        box = _Place(row, _lines(f"{layer['name']}: {layer['op']}", outputs))
        for source in sources:
            if source.row < 0:
                source.row = row - 1  # An input sits just above its first reader.
            while source.row < row - 1:
                if source.below is None:
                    source.below = _Place(source.row + 1, sources=[source])
                    places.append(source.below)
                source = source.below
            box.sources.append(source)
        places.append(box)
        makers |= dict.fromkeys(layer["outputs"], box)
        if len(places) > _MOST_PLACES:
            return None
    for place in places:
        place.row = max(place.row, 0)
    return places


def _arrange(places: list[_Place]) -> None:
    """Puts each place under its sources, as far as its neighbours allow."""
    rows = defaultdict(list)
    for place in places:
        rows[place.row].append(place)
    for _, row in sorted(rows.items()):
        for place in row:
            place.x = fmean(source.x for source in place.sources) if place.sources else 0
        row.sort(key=lambda place: (not place.sources, place.x))
        wanted, edge = [place.x for place in row], -float("inf")
        for place in row:
            place.x = max(place.x, edge + _GAP + place.width / 2)
            edge = place.x + place.width / 2
        fed = [place.x - x for place, x in zip(row, wanted, strict=True) if place.sources]
        shift = fmean(fed or [place.x for place in row])
        for place in row:
            place.x -= shift


def _edge(source: _Place, target: _Place) -> str:
    top, bottom = source.row * _ROW + _HEIGHT, target.row * _ROW
    middle, x = (top + bottom) // 2, f"{target.x:.0f}"
    curve = f"M{source.x:.0f} {top}C{source.x:.0f} {middle} {x} {middle} {x} {bottom}"
    return curve + ("m-3 -5l3 5l3 -5" if target.lines else f"v{_HEIGHT}")


def _box(place: _Place) -> str:
    top = place.row * _ROW
    texts = "".join(
        f'<text x="{place.x:.0f}" y="{top + 2 + _LINE * (i + 1)}">{html.escape(line)}</text>'
        for i, line in enumerate(place.lines)
    )
    return (
        f'<rect x="{place.x - place.width / 2:.0f}" y="{top}" width="{place.width:.0f}" '
        f'height="{_HEIGHT}" rx="{_HEIGHT // 2 if place.is_input else 4}" fill="#4080c0" '
        f'fill-opacity="0.12" stroke="#4080c0"/>{texts}'
    )


def draw(report: Mapping[str, Any]) -> str:
    """Of the JSON report. Text and edges take the page's colour."""
    places = _places(report)
    if places is None:
        return "<p>The graph is too large to draw.</p>"
    _arrange(places)
    left = min(place.x - place.width / 2 for place in places) - 4
    width = max(place.x + place.width / 2 for place in places) + 4 - left
    height = max(place.row for place in places) * _ROW + _HEIGHT + 8
    edges = "".join(_edge(source, place) for place in places for source in place.sources)
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" role="img" aria-label="The graph of the layers" '
        f'width="{width:.0f}" height="{height}" viewBox="{left:.0f} -4 {width:.0f} {height}" '
        'style="max-width:none" font-family="monospace" font-size="12" text-anchor="middle" '
        f'fill="currentColor"><path d="{edges}" fill="none" stroke="currentColor" opacity="0.6"/>'
        f"{''.join(_box(place) for place in places if place.lines)}</svg>"
    )

"""Choosing the one or two parts of the mountain that a close-up shows."""

from collections.abc import Iterable, Sequence
from math import dist, hypot
from typing import NamedTuple

from engine import Side
from render.close.boxes import Box

GUTTER = 10

_NARROWEST = 420
"""Room for a city and its signs, which leaves the other frame six columns of hexes."""


class Wish(NamedTuple):
    box: Box
    side: Side
    is_essential: bool
    """Each side of the mountain has one frame, unless something essential needs a second."""


def frame(
    wishes: Iterable[Wish], welcome: Sequence[Box], land: Box, size: tuple[int, int]
) -> list[Box]:
    """Frames that fill `size` side by side, and grant as many wishes as fit, in order.

    Any room that is left goes to the nearest welcome boxes.
    """
    held = core = _granted(wishes, size) or [Box(*land.centre, *land.centre)]
    for box in sorted(welcome, key=lambda box: min(_gap(box, each) for each in core)):
        held = _first_fitting([_widened(held, box)], size) or held
    if _fits([whole := Box.holding(held)], size):
        held = [whole]

    spare = (size[0] - _width(held)) / len(held)
    frames = []
    for box in sorted(held, key=lambda box: box.centre):
        width = int(max(box.width, _NARROWEST) + spare)
        view = Box.around(box.centre, (width, size[1])).moved_into(land)
        left, top = round(view.left), round(view.top)
        frames.append(Box(left, top, left + width, top + size[1]))
    return frames


def _granted(wishes: Iterable[Wish], size: tuple[int, int]) -> list[Box]:
    held: list[Box] = []
    first_side = None
    for box, side, is_essential in wishes:
        if not held:
            held, first_side = _first_fitting([[box]], size), side
            continue
        ways = [_widened(held, box)]
        if len(held) == 1 and side is not first_side:
            ways.insert(0, [*held, box])
        elif len(held) == 1 and is_essential:
            ways.append([*held, box])
        held = _first_fitting(ways, size) or held
    return held


def _widened(held: list[Box], box: Box) -> list[Box]:
    nearest, *other = sorted(held, key=lambda each: _gap(each, box))
    return [Box.holding([nearest, box]), *other]


def _first_fitting(ways: Iterable[list[Box]], size: tuple[int, int]) -> list[Box]:
    return next((way for way in ways if _fits(way, size) or _fits([Box.holding(way)], size)), [])


def _fits(boxes: Sequence[Box], size: tuple[int, int]) -> bool:
    is_small = _width(boxes) <= size[0] and all(box.height <= size[1] for box in boxes)
    return is_small and not boxes[0].touches(boxes[1:])


def _width(boxes: Sequence[Box]) -> float:
    return sum(max(box.width, _NARROWEST) + GUTTER for box in boxes) - GUTTER


def _gap(one: Box, other: Box) -> float:
    across = max(one.left - other.right, other.left - one.right, 0)
    down = max(one.top - other.bottom, other.top - one.bottom, 0)
    # Of two boxes that a third overlaps, the one with the nearer centre is the nearer.
    return hypot(across, down) + dist(one.centre, other.centre) / 100

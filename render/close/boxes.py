"""Rectangles, and finding room for one among others."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from math import hypot
from typing import NamedTuple

from render.sketch import Point


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @classmethod
    def around(cls, centre: Point, size: tuple[float, float]) -> "Box":
        (x, y), (width, height) = centre, size
        return cls(x - width / 2, y - height / 2, x + width / 2, y + height / 2)

    @classmethod
    def holding(cls, boxes: Iterable["Box"]) -> "Box":
        lefts, tops, rights, bottoms = zip(*boxes, strict=True)
        return cls(min(lefts), min(tops), max(rights), max(bottoms))

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def centre(self) -> Point:
        return ((self.left + self.right) / 2, (self.top + self.bottom) / 2)

    def grown(self, margin: float) -> "Box":
        return Box(self.left - margin, self.top - margin, self.right + margin, self.bottom + margin)

    def moved(self, right: float, down: float) -> "Box":
        return Box(self.left + right, self.top + down, self.right + right, self.bottom + down)

    def moved_into(self, bounds: "Box") -> "Box":
        """By the shortest way. Where it is the larger, it comes to cover the bounds instead."""
        across = sorted((bounds.left - self.left, 0, bounds.right - self.right))
        down = sorted((bounds.top - self.top, 0, bounds.bottom - self.bottom))
        return self.moved(across[1], down[1])

    def holds(self, other: "Box") -> bool:
        return (
            self.left <= other.left <= other.right <= self.right
            and self.top <= other.top <= other.bottom <= self.bottom
        )

    def covers(self, point: Point) -> bool:
        x, y = point
        return self.left <= x <= self.right and self.top <= y <= self.bottom

    def touching(self, others: Iterable["Box"]) -> Iterator["Box"]:
        left, top, right, bottom = self
        for box in others:
            if box.left < right and left < box.right and box.top < bottom and top < box.bottom:
                yield box

    def touches(self, others: Iterable["Box"]) -> bool:
        return any(self.touching(others))


def clear_spot(
    wanted: Box,
    taken: Sequence[Box],
    *,
    reach: int,
    step: int,
    within: Box | None = None,
    suits: Callable[[Box], bool] | None = None,
) -> Box | None:
    """The nearest place for a box that suits it, and at which it covers nothing."""
    left, top, right, bottom = wanted
    # This tries hundreds of shifts, so it compares each with bare numbers before making a box.
    barred = [
        (box.left - right, box.top - bottom, box.right - left, box.bottom - top)
        for box in wanted.grown(reach).touching(taken)
    ]
    room = within or wanted.grown(reach + 1)
    least_x, most_x = room.left - left, room.right - right
    least_y, most_y = room.top - top, room.bottom - bottom
    for x, y in _shifts(reach, step):
        if not (least_x <= x <= most_x and least_y <= y <= most_y):
            continue
        for from_x, from_y, to_x, to_y in barred:
            if from_x < x < to_x and from_y < y < to_y:
                break
        else:
            spot = wanted.moved(x, y)
            if suits is None or suits(spot):
                return spot
    return None


@cache
def _shifts(reach: int, step: int) -> list[Point]:
    steps = range(-(reach // step) * step, reach + 1, step)
    return sorted(((x, y) for y in steps for x in steps), key=lambda shift: hypot(*shift))

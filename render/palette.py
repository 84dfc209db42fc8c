"""The colours of the pictures."""

from collections.abc import Mapping, Sequence
from typing import TypeAlias

from engine import City, CityKind, Colour
from render.seats import SeatColour

Ink: TypeAlias = tuple[int, ...]
"""Red, green and blue, and perhaps opacity."""

WHITE: Ink = (255, 255, 255)
PAPER: Ink = (252, 248, 238)
NIGHT: Ink = (18, 27, 46)
PANEL: Ink = (35, 49, 74)
RAISED: Ink = (57, 75, 106)
MIST: Ink = (170, 187, 212)
SLATE: Ink = (58, 72, 96)
GOLD: Ink = (255, 205, 56)
DANGER: Ink = (200, 30, 60)
ROSE: Ink = (250, 200, 204)

ROCK: Ink = (84, 94, 116)
DEADLY_ROCK: Ink = (104, 58, 82)
ICE: Ink = (190, 216, 234)
WALL: Ink = (0, 0, 0)
BED: Ink = (44, 42, 54)
BALLAST: Ink = (214, 196, 164)
FRESH: Ink = (255, 234, 140)
FRESH_RIM: Ink = (206, 122, 0)
GHOST: Ink = (11, 87, 208)
LIT: Ink = (95, 240, 255)
HOMEWARD: Ink = (130, 240, 130)
MARK: Ink = (190, 0, 120)

SKY: Sequence[Ink] = ((16, 34, 78), (30, 72, 138), (72, 132, 194), (158, 196, 224), (250, 222, 196))

GOODS: Mapping[Colour, Ink] = {
    Colour.RED: (216, 50, 42),
    Colour.BLUE: (38, 134, 228),
    Colour.PURPLE: (118, 52, 168),
    Colour.YELLOW: (250, 214, 48),
    Colour.BLACK: (40, 40, 46),
}

LETTERS: Mapping[Colour, str] = {
    Colour.RED: "R",
    Colour.BLUE: "B",
    Colour.PURPLE: "P",
    Colour.YELLOW: "Y",
    Colour.BLACK: "K",
}

SEATS: Mapping[SeatColour, Ink] = {
    SeatColour.GREEN: (56, 200, 100),
    SeatColour.ORANGE: (255, 148, 40),
    SeatColour.WHITE: (255, 255, 255),
    SeatColour.PINK: (255, 150, 200),
    SeatColour.CYAN: (100, 228, 238),
    SeatColour.BROWN: (150, 98, 58),
}


def plate_ink(city: City) -> Ink:
    return {CityKind.BASE: NIGHT, CityKind.SUMMIT: GOLD}.get(city.kind, PAPER)


def mix(one: Ink, other: Ink, share: float) -> Ink:
    """A colour moved this share of the way toward another."""
    return tuple(round(a + (b - a) * share) for a, b in zip(one, other, strict=True))


def ramp(stops: Sequence[Ink], share: float) -> Ink:
    """The colour this share of the way along evenly spaced stops."""
    along = min(max(share, 0), 1) * (len(stops) - 1)
    index = min(int(along), len(stops) - 2)
    return mix(stops[index], stops[index + 1], along - index)


def legible_on(ground: Ink) -> Ink:
    red, green, blue = ground
    return NIGHT if 0.3 * red + 0.59 * green + 0.11 * blue > 135 else WHITE

"""How a player appears in a picture."""

from enum import StrEnum
from typing import NamedTuple


class SeatColour(StrEnum):
    """None is the colour of a cube, and each is drawn as a shape of its own."""

    GREEN = "green"
    ORANGE = "orange"
    WHITE = "white"
    PINK = "pink"
    CYAN = "cyan"
    BROWN = "brown"

    @property
    def emoji(self) -> str:
        return _EMOJI[self]


class SeatLabel(NamedTuple):
    name: str
    colour: SeatColour


_EMOJI = {
    SeatColour.GREEN: "\N{LARGE GREEN CIRCLE}",
    SeatColour.ORANGE: "\N{LARGE ORANGE DIAMOND}",
    SeatColour.WHITE: "\N{MEDIUM WHITE CIRCLE}",
    SeatColour.PINK: "🩷",
    SeatColour.CYAN: "🩵",
    SeatColour.BROWN: "\N{LARGE BROWN CIRCLE}",
}

"""The labels of the hexes in a close-up: whole and clear of everything else, or left out."""

from collections.abc import Iterator, Sequence

from PIL import Image

from engine import Hex, State
from render.cache import sprite
from render.close.boxes import Box, clear_spot
from render.close.cards import Piece
from render.landscape import SMALLEST
from render.layout import Layout
from render.lettering import Weight, length, text
from render.palette import PAPER, SLATE
from render.sketch import ORIGIN, Sketch
from render.tiles import curve

_RAILS = (12, 12)


def label_for(
    layout: Layout, state: State, place: Hex, frame: Box, taken: Sequence[Box]
) -> Piece | None:
    """On a tile it keeps off the track if it can."""
    tile = state.tiles.get(place)
    image = _tag(place) if tile else text(place, SMALLEST + 1, SLATE)
    wanted = Box.around(layout.centres[place], (image.width, SMALLEST))
    rails, reach = list(rails_on(layout, state, place)), 36 if tile else 18
    spot = clear_spot(wanted, [*taken, *rails], reach=reach, step=6, within=frame)
    if tile and not spot:
        spot = clear_spot(wanted, taken, reach=24, step=6, within=frame)
    return Piece(image, spot) if spot else None


def rails_on(layout: Layout, state: State, place: Hex) -> Iterator[Box]:
    (x, y), radius = layout.centres[place], layout.radius
    for track in state.tiles.get(place, ()):
        for right, down in curve(*track)[::4]:
            yield Box.around((x + right * radius, y + down * radius), _RAILS)


@sprite
def _tag(place: Hex) -> Image.Image:
    width = length(place, Weight.PLAIN) + 0.25
    sketch = Sketch(width, 1, SMALLEST)
    sketch.box(ORIGIN, width, 1, PAPER, corner=0.3)
    sketch.write(ORIGIN, place, 1, SLATE, Weight.PLAIN)
    return sketch.finish()

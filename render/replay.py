"""A whole game as an animated GIF."""

from collections.abc import Sequence
from io import BytesIO
from math import ceil
from typing import TypeVar

from PIL import Image

from engine import State
from render.board import board_image
from render.png import quantise
from render.seats import SeatLabel

T = TypeVar("T")

_LONGEST_SIDE = 1150
_MOST_FRAMES = 40
_FRAME_MILLISECONDS = 1200
_LAST_FRAME_MILLISECONDS = 5000


def animate(
    scenes: Sequence[tuple[State, str]], seats: Sequence[SeatLabel], most_bytes: int
) -> bytes:
    """Each scene is a state and its caption. Scenes are skipped evenly if there are too many."""
    scenes = _thinned(scenes, _MOST_FRAMES)
    frames: list[Image.Image] = []
    for index, (state, caption) in enumerate(scenes):
        since = scenes[index - 1][0] if index else None
        image = board_image(state, seats, caption=caption, since=since)
        image.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE), Image.Resampling.BOX)
        # With one palette throughout, a frame holds only what differs from the one before.
        frames.append(
            image.quantize(palette=frames[0], dither=Image.Dither.NONE)
            if frames
            else quantise(image)
        )
    while len(data := _gif(frames)) > most_bytes and len(frames) > 1:
        frames = _thinned(frames, len(frames) // 2)
    return data


def _thinned(items: Sequence[T], most: int) -> list[T]:
    """At most this many, always with the last."""
    stride = ceil(len(items) / most)
    return list(items[::-stride][::-1])


def _gif(frames: list[Image.Image]) -> bytes:
    durations = [_FRAME_MILLISECONDS] * (len(frames) - 1) + [_LAST_FRAME_MILLISECONDS]
    file = BytesIO()
    first, *others = frames
    first.save(
        file,
        "GIF",
        save_all=True,
        append_images=others,
        duration=durations if others else 0,
        loop=0,
    )
    return file.getvalue()

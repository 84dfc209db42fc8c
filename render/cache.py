"""Remembering drawn images within a budget of memory."""

from collections.abc import Callable, Hashable
from functools import partial
from threading import Lock
from typing import ParamSpec

from cachetools import LRUCache, cached
from cachetools.keys import hashkey
from PIL.Image import Image

_Arguments = ParamSpec("_Arguments")

_BYTES_PER_ENTRY = 1_000


class ImageCache:
    """A decorator whose functions share one budget. The least recently used image goes first.

    Callers share the images that they get, and must not draw on them.
    """

    def __init__(self, megabytes: float) -> None:
        room = megabytes * 1_000_000
        # An image that is over the whole budget is the slowest to draw, so it is kept, alone.
        self._images = LRUCache[Hashable, Image](room, lambda image: min(_bytes_in(image), room))
        self._lock = Lock()

    def __call__(self, draw: Callable[_Arguments, Image]) -> Callable[_Arguments, Image]:
        return cached(self._images, partial(hashkey, draw), self._lock)(draw)


def _bytes_in(image: Image) -> int:
    bytes_per_pixel = 1 if image.mode == "P" else 4
    return image.width * image.height * bytes_per_pixel + _BYTES_PER_ENTRY


sprite = ImageCache(megabytes=18)
backdrop = ImageCache(megabytes=14)

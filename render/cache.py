"""Remembering drawn images within a budget of memory."""

from collections import OrderedDict
from collections.abc import Callable, Hashable
from functools import wraps
from threading import Lock
from typing import ParamSpec

from PIL.Image import Image

_Arguments = ParamSpec("_Arguments")

_BYTES_PER_ENTRY = 1_000


class ImageCache:
    """A decorator whose functions share one budget. The least recently used image goes first.

    Callers share the images that they get, and must not draw on them.
    """

    def __init__(self, megabytes: float) -> None:
        self._room = megabytes * 1_000_000
        self._images: OrderedDict[Hashable, Image] = OrderedDict()
        self._lock = Lock()

    def __call__(self, draw: Callable[_Arguments, Image]) -> Callable[_Arguments, Image]:
        @wraps(draw)
        def recall(*args: _Arguments.args, **kwargs: _Arguments.kwargs) -> Image:
            key = (draw, args, *kwargs.items())
            with self._lock:
                if (image := self._images.get(key)) is not None:
                    self._images.move_to_end(key)
                    return image
            return self._keep(key, draw(*args, **kwargs))

        return recall

    def _keep(self, key: Hashable, image: Image) -> Image:
        with self._lock:
            if key not in self._images:
                self._images[key] = image
                self._room -= _weight(image)
            while self._room < 0 and len(self._images) > 1:
                self._room += _weight(self._images.popitem(last=False)[1])
        return image


def _weight(image: Image) -> int:
    bytes_per_pixel = 1 if image.mode == "P" else 4
    return image.width * image.height * bytes_per_pixel + _BYTES_PER_ENTRY


sprite = ImageCache(megabytes=26)
backdrop = ImageCache(megabytes=14)

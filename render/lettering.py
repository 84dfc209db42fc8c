"""Text in the bundled font, made to fit and never drawn as boxes."""

import unicodedata
from enum import StrEnum
from functools import lru_cache
from importlib.resources import as_file, files
from math import ceil

from PIL import Image, ImageDraw, ImageFont

from render.cache import sprite
from render.palette import Ink

CAP_HEIGHT = 0.727

_LONGEST = 120
_MOST_SHRUNK = 0.75
_NO_SUCH_CHARACTER = "\U0010ffff"


class Weight(StrEnum):
    PLAIN = "SemiBold"
    HEAVY = "ExtraBold"


@lru_cache(maxsize=32)
def font(size: int, weight: Weight) -> ImageFont.FreeTypeFont:
    with as_file(files("render") / "fonts" / f"Inter-{weight}.otf") as path:
        # The basic layout is the one that every build of Pillow has.
        return ImageFont.truetype(path, max(size, 1), layout_engine=ImageFont.Layout.BASIC)


@sprite
def text(
    words: str, size: float, ink: Ink, weight: Weight = Weight.PLAIN, *, within: float | None = None
) -> Image.Image:
    """A line whose capitals are centred in the image. It shrinks, then shortens, to fit."""
    pixels = round(size)
    if within is not None:
        words, pixels = fitted(words, pixels, weight, within)
    face = font(pixels, weight)
    image = Image.new("RGBA", (ceil(face.getlength(words)) + 2, 2 * ceil(pixels * 0.7)), (*ink, 0))
    baseline = round((image.height + pixels * CAP_HEIGHT) / 2)
    ImageDraw.Draw(image).text((1, baseline), words, ink, face, anchor="ls")
    return image


def fitted(words: str, size: int, weight: Weight, width: float) -> tuple[str, int]:
    smallest = ceil(size * _MOST_SHRUNK)
    while size > smallest and font(size, weight).getlength(words) > width:
        size -= 1
    while len(words) > 1 and font(size, weight).getlength(words) > width:
        words = words[:-2].rstrip() + "…"
    return words, size


@lru_cache(maxsize=1024)
def drawable(name: str, fallback: str) -> str:
    """A name without the emoji that the font lacks, or the fallback if it lacks any letter."""
    characters = " ".join(unicodedata.normalize("NFKC", name[:_LONGEST]).split())
    if any(each.isalnum() and not _has_glyph(each) for each in characters):
        return fallback
    kept = " ".join("".join(filter(_has_glyph, characters)).split())
    return kept if any(map(str.isalnum, kept)) else fallback


@lru_cache(maxsize=2048)
def _has_glyph(character: str) -> bool:
    is_mark_or_control = unicodedata.category(character)[0] in "MC"
    return not is_mark_or_control and _imprint(character) != _imprint(_NO_SUCH_CHARACTER)


def _imprint(character: str) -> bytes:
    image = Image.new("L", (24, 24))
    ImageDraw.Draw(image).text((0, 0), character, 255, font(16, Weight.PLAIN))
    return image.tobytes()

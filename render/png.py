"""From full colour to a small file."""

from io import BytesIO

from PIL import Image

from render.palette import SKY, ramp

COMPRESSION = 4

_MOST_PIXELS_COMPRESSED_LIGHTLY = 1_000_000
_LIGHT_COMPRESSION = 2
"""Half the work, and a landscape picture is still only about 100 kB."""

_SKY_SHADES = 64
_OTHER_COLOURS = 256 - _SKY_SHADES
_SKY = [level for shade in range(_SKY_SHADES) for level in ramp(SKY, shade / _SKY_SHADES)]


def encode(image: Image.Image) -> bytes:
    file = BytesIO()
    is_small = image.width * image.height <= _MOST_PIXELS_COMPRESSED_LIGHTLY
    level = _LIGHT_COMPRESSION if is_small else COMPRESSION
    quantise(image).save(file, "PNG", compress_level=level)
    return file.getvalue()


def quantise(image: Image.Image) -> Image.Image:
    """Pillow's one fast method would band the sky, so the sky has palette entries set aside."""
    sample = image.resize((image.width // 3, image.height // 3), Image.Resampling.NEAREST)
    found = sample.quantize(_OTHER_COLOURS, Image.Quantize.FASTOCTREE)
    found.putpalette([*_SKY, *(found.getpalette() or ())[: 3 * _OTHER_COLOURS]])
    return image.quantize(palette=found, dither=Image.Dither.NONE)

"""From full colour to a small file."""

from io import BytesIO

from PIL import Image

from render.palette import SKY, ramp

COMPRESSION = 6

_SKY_SHADES = 64
_OTHER_COLOURS = 256 - _SKY_SHADES


def encode(image: Image.Image) -> bytes:
    file = BytesIO()
    quantise(image).save(file, "PNG", compress_level=COMPRESSION)
    return file.getvalue()


def quantise(image: Image.Image) -> Image.Image:
    """Pillow's one fast method would band the sky, so the sky has palette entries set aside."""
    sample = image.resize((image.width // 3, image.height // 3), Image.Resampling.NEAREST)
    found = sample.quantize(_OTHER_COLOURS, Image.Quantize.FASTOCTREE)
    sky = [level for shade in range(_SKY_SHADES) for level in ramp(SKY, shade / _SKY_SHADES)]
    found.putpalette([*sky, *(found.getpalette() or ())[: 3 * _OTHER_COLOURS]])
    return image.quantize(palette=found, dither=Image.Dither.NONE)

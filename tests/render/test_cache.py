from PIL import Image

from render.cache import ImageCache


def test_the_least_recently_used_image_goes_when_the_budget_is_spent():
    drawn = []

    @ImageCache(megabytes=2.5)
    def megabyte_of(colour):
        drawn.append(colour)
        return Image.new("RGB", (500, 500), colour)

    for colour in ("red", "blue", "red", "green", "red", "blue"):
        megabyte_of(colour)

    assert drawn == ["red", "blue", "green", "blue"]

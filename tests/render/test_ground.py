import pytest
from PIL import Image, ImageChops

from render.close import ground
from render.close.boxes import Box
from render.close.view import RADIUS
from render.layout import lay_out_at


@pytest.mark.parametrize("frame", [Box(-90, -120, 700, 514), Box(500, 800, 1300, 1434)])
def test_ground_put_together_from_squares_has_no_seams(start, frame, monkeypatch):
    layout = lay_out_at(start.board, RADIUS)
    joined = ground.ground(layout, frame)

    monkeypatch.setattr(ground, "_SQUARE", 800)
    whole = Image.new("RGB", joined.size)
    whole.paste(ground._square.__wrapped__(layout, frame.left, frame.top))

    differences = ImageChops.difference(joined, whole).convert("L").histogram()
    assert sum(differences[24:]) < 50  # A few pixels of a slanting edge are rounded the other way.

"""A printed map, and a photograph of it. Neither uses any of the product's geometry."""

from dataclasses import dataclass
from itertools import pairwise
from math import cos, dist, radians, sin, sqrt

from PIL import Image, ImageDraw, ImageFilter, ImageFont

RADIUS, MARGIN = 60, 130
INKS = {".": "#dfe5cf", "x": "#e9b3b0", "#": "#6d6a66", "_": "#a9cdea", "=": "#6d6a66"}
ORIENTATION = 0x0112


@dataclass(frozen=True)
class Place:
    kind: str
    side: str
    colours: tuple = ()
    number: int | None = None
    is_deadly: bool = False


@dataclass(frozen=True)
class Print:
    """Cells are (column, row), from the top left. Every second line is shifted right or down."""

    is_pointed: bool
    rows: tuple
    cities: dict
    routes: tuple
    walls: tuple

    @property
    def cells(self):
        return {(c, r): each for r, row in enumerate(self.rows) for c, each in enumerate(row)}

    @property
    def corners(self):
        right, bottom = len(self.rows[0]) - 1, len(self.rows) - 1
        return (0, 0), (right, 0), (right, bottom), (0, bottom)

    def middle(self, cell):
        along, line = cell if self.is_pointed else cell[::-1]
        x, y = sqrt(3) * (along + line % 2 / 2), 1.5 * line
        return tuple(MARGIN + RADIUS * each for each in ((x, y) if self.is_pointed else (y, x)))

    def outline(self, cell, radius=RADIUS):
        (x, y), first = self.middle(cell), 30 * self.is_pointed
        angles = (radians(first + 60 * corner) for corner in range(6))
        return [(x + radius * cos(angle), y + radius * sin(angle)) for angle in angles]

    def side(self, one, other):
        return [at for at in self.outline(one) if dist(at, self.middle(other)) < RADIUS + 1]

    def touch(self, one, other):
        return one != other and dist(self.middle(one), self.middle(other)) < 2 * RADIUS

    def drawn(self):
        size = [
            int(max(self.middle(cell)[axis] for cell in self.cells)) + MARGIN for axis in (0, 1)
        ]
        pen = ImageDraw.Draw(paper := Image.new("RGB", size, "#f4eedd"))
        for cell, symbol in self.cells.items():
            is_deadly = cell in self.cities and self.cities[cell].is_deadly
            pen.polygon(
                self.outline(cell), INKS.get(symbol, INKS["x" if is_deadly else "."]), "#444"
            )
        for route in self.routes:
            for ends in pairwise(map(self.middle, route)):
                pen.line(ends, "white", 14)
        for cell, city in self.cities.items():
            (x, y), colours = self.middle(cell), city.colours or ("white",)
            for index, colour in enumerate(colours):
                turn = [90 + 360 * each / len(colours) for each in (index, index + 1)]
                pen.pieslice((x - 44, y - 44, x + 44, y + 44), *turn, colour, "black")
            words = f"{city.kind.split()[0] * (city.kind != 'Numbered city')}{city.number or ''}"
            style = {"font": ImageFont.load_default(26), "stroke_width": 3, "stroke_fill": "white"}
            pen.text((x, y), words, "black", anchor="mm", **style)
        for wall in self.walls:
            pen.line(self.side(*wall), "black", 16)
        return paper


class Photograph:
    """The print on a table, seen from its bottom left by a phone that was held sideways."""

    size = 2400, 1800
    _FROM_THE_CAMERA = 0.98, 0.36, -620, -0.09, 1.12, -40, -0.00005, 0.00024

    def __init__(self, printed):
        self.printed, self._paper = printed, printed.drawn()
        self._zoom = max(self._paper.width / 1500, self._paper.height / 1150)

    def save(self, file):
        scaled = [each * self._zoom for each in self._FROM_THE_CAMERA[:6]]
        perspective = Image.Transform.PERSPECTIVE, [*scaled, *self._FROM_THE_CAMERA[6:]]
        seen = self._paper.transform(self.size, *perspective, Image.BILINEAR, fillcolor="#7a5230")
        (exif := Image.Exif())[ORIENTATION] = 6
        stored = seen.filter(ImageFilter.GaussianBlur(1)).transpose(Image.Transpose.ROTATE_90)
        stored.save(file, quality=80, exif=exif)
        return file

    def share(self, point):
        """Where a point of the print is, as shares of the photograph's width and height."""
        (a, b, c, d, e, f, g, h), (u, v) = self._FROM_THE_CAMERA, [x / self._zoom for x in point]
        (p, q), (r, s) = (a - g * u, b - h * u), (d - g * v, e - h * v)
        x, y = ((u - c) * s - q * (v - f)), (p * (v - f) - r * (u - c))
        return x / (p * s - q * r) / self.size[0], y / (p * s - q * r) / self.size[1]


TWIN_PEAKS = Print(
    is_pointed=True,
    rows=(
        "___=@@=____",
        "__@###@x___",
        "_xx###xxx__",
        ".@..#..@.._",
        ".....#.....",
        "..@.#.@..@.",
        "@....#.....",
        "....#......",
        ".@.@.#.@...",
    ),
    cities={
        (4, 0): Place("Summit", "nepal", ("red", "yellow", "black"), is_deadly=True),
        (5, 0): Place("Summit", "tibet", ("blue", "purple", "black"), is_deadly=True),
        (2, 1): Place("Step", "nepal", is_deadly=True),
        (6, 1): Place("Step", "tibet", is_deadly=True),
        (1, 3): Place("Numbered city", "nepal", ("purple",), 5, is_deadly=True),
        (7, 3): Place("Numbered city", "tibet", ("red",), 4),
        (2, 5): Place("Numbered city", "nepal", ("yellow",), 3),
        (6, 5): Place("Numbered city", "tibet", ("blue",), 2),
        (0, 6): Place("New City", "nepal"),
        (9, 5): Place("New City", "tibet"),
        (1, 8): Place("Base Camp", "nepal", ("red", "blue"), 1),
        (3, 8): Place("Base Camp", "nepal", ("purple", "yellow")),
        (7, 8): Place("Base Camp", "tibet", ("yellow", "purple"), 1),
    },
    routes=(((2, 1), (3, 0), (4, 0)), ((6, 1), (6, 0), (5, 0))),
    walls=(((2, 7), (3, 8)), ((2, 7), (2, 8)), ((7, 7), (7, 8)), ((7, 4), (8, 4))),
)

"""The landscape picture of the players' figures, with the board small beside them."""

from collections import defaultdict
from collections.abc import Sequence

from PIL import Image, ImageDraw

from engine import Hex, State
from render.board import mountain_image
from render.landscape import HEADER_HEIGHT, HEIGHT, SMALLEST, WIDTH, headed, line
from render.layout import lay_out
from render.lettering import Weight, drawable, text
from render.palette import GOLD, MIST, PANEL, RAISED, WHITE
from render.pieces import token
from render.players import FIGURES, figures_of, ranked, shown_name, status_of
from render.seats import SeatLabel
from render.sketch import LEFT, RIGHT, stamp, stamp_row

_MARGIN = 12
_TABLE_RIGHT = 644
_COLUMN = (_TABLE_RIGHT - _MARGIN - 8) / len(FIGURES)
_HEADINGS_HEIGHT = 40
_TALLEST_ROW = 190


def table_image(state: State, seats: Sequence[SeatLabel], caption: str) -> Image.Image:
    name = drawable(state.board.name, "Everest").upper()
    canvas = headed(drawable(caption, ""), [line(name, 28, GOLD, Weight.HEAVY, within=430)])
    room = HEIGHT - HEADER_HEIGHT - _HEADINGS_HEIGHT - 4
    pitch = min(room // len(seats), _TALLEST_ROW)
    top = HEADER_HEIGHT + _HEADINGS_HEIGHT + (room - pitch * len(seats)) // 2
    for column, heading in enumerate(FIGURES):
        stamp(canvas, text(heading, SMALLEST, MIST), (_column_x(column), top - 21))
    for row, (rank, seat) in enumerate(ranked(state)):
        _draw_row(canvas, state, seat, seats[seat], rank, top + row * pitch, pitch - 8)

    board = _small_board(state, seats)
    x, y = (_TABLE_RIGHT + WIDTH - board.width) // 2, (HEADER_HEIGHT + HEIGHT - board.height) // 2
    canvas.paste(board, (x, y))
    return canvas


def _column_x(column: int) -> float:
    return _MARGIN + 4 + (column + 0.5) * _COLUMN


def _draw_row(
    canvas: Image.Image, state: State, seat: int, label: SeatLabel, rank: str, top: int, height: int
) -> None:
    is_lit = seat == state.due
    bounds = (_MARGIN, top, _TABLE_RIGHT, top + height)
    ImageDraw.Draw(canvas).rounded_rectangle(
        bounds, 12, RAISED if is_lit else PANEL, GOLD if is_lit else None, 4
    )
    ink, y = MIST if state.players[seat].out else WHITE, top + 0.29 * height
    status = line(status_of(state, seat), 32, GOLD, within=330)
    name = line(shown_name(label), 40, ink, within=_TABLE_RIGHT - 160 - status.width)
    stamp(canvas, text(rank, 32, MIST, Weight.HEAVY), (40, y))
    stamp(canvas, token(label.colour, 46), (90, y))
    stamp(canvas, name, (126, y), LEFT)
    stamp(canvas, status, (_TABLE_RIGHT - 18, y), RIGHT)
    for column, figure in enumerate(figures_of(state, seat)):
        written = line(figure, 48, ink, Weight.HEAVY, within=_COLUMN - 8)
        stamp(canvas, written, (_column_x(column), top + 0.72 * height))


def _small_board(state: State, seats: Sequence[SeatLabel]) -> Image.Image:
    """Its climbers are drawn again, large enough to be found."""
    board = mountain_image(state, seats)
    full_width = board.width
    room = (WIDTH - _TABLE_RIGHT - 2 * _MARGIN, HEIGHT - HEADER_HEIGHT - 2 * _MARGIN)
    board.thumbnail(room, Image.Resampling.BILINEAR, reducing_gap=1)

    parties: dict[Hex, list[Image.Image]] = defaultdict(list)
    for seat, player in zip(seats, state.players, strict=True):
        for climber in player.climbers:
            if climber.at:
                parties[climber.at].append(token(seat.colour, 32, summited=climber.summited))
    layout, scale = lay_out(state.board, None), board.width / full_width
    for city, party in parties.items():
        x, y = layout.centres[city]
        edge = 13 * len(party) + 4
        x = min(max(x * scale, edge), board.width - edge)
        stamp_row(board, party, (x, (y - layout.radius) * scale - 14), -16)
    return board

"""The panel of players: in player order during the game, and by standing after it."""

from collections.abc import Sequence

from PIL import Image, ImageDraw

from engine import Phase, Side, Special, State, standings
from render.layout import WIDTH
from render.lettering import Weight, drawable, text, whole_name
from render.palette import GOLD, MIST, PANEL, RAISED, WHITE
from render.pieces import token
from render.seats import SeatLabel
from render.sketch import LEFT, stamp, stamp_row

_HEADINGS_HEIGHT = 48
_ROW = 62
_NAME_X, _NAME_WIDTH = 136, 300
_FIGURES_X, _FIGURES_PITCH = 484, 98
_CLIMBERS_X, _ROUTES_X, _STATUS_X, _STATUS_WIDTH = 1084, 1194, 1258, 230

FIGURES = ("Cash", "Income", "Shares", "Engine", "Oxygen", "Score")


def players_height(state: State) -> int:
    return _HEADINGS_HEIGHT + _ROW * len(state.players)


def shown_name(seat: SeatLabel) -> str:
    return drawable(seat.name, seat.colour.title())


def draw_players(canvas: Image.Image, state: State, seats: Sequence[SeatLabel], top: int) -> None:
    left, y = (canvas.width - WIDTH) // 2, top + 28
    last_heading = {Phase.OVER: "", Phase.AUCTION: "AUCTION"}.get(state.phase, "ACTION")
    first_heading = "STANDINGS" if state.result else "PLAYER ORDER"
    for heading, x in ((first_heading, 36), (last_heading, _STATUS_X)):
        stamp(canvas, text(heading, 20, MIST), (left + x, y), LEFT)
    columns = {name.upper(): _FIGURES_X + at * _FIGURES_PITCH for at, name in enumerate(FIGURES)}
    for heading, x in (columns | {"CLIMBERS": _CLIMBERS_X, "ROUTES": _ROUTES_X}).items():
        stamp(canvas, text(heading, 20, MIST), (left + x, y))
    for row, (rank, seat) in enumerate(ranked(state)):
        _draw_row(canvas, state, seat, seats[seat], rank, top + _HEADINGS_HEIGHT + row * _ROW)


def ranked(state: State) -> list[tuple[str, int]]:
    if state.result:
        return [(str(standing.place), standing.seat) for standing in standings(state)]
    playing = [(str(rank), seat) for rank, seat in enumerate(state.order, 1)]
    return playing + [("", seat) for seat, player in enumerate(state.players) if player.out]


def _draw_row(
    canvas: Image.Image, state: State, seat: int, label: SeatLabel, rank: str, top: int
) -> None:
    player = state.players[seat]
    left, y = (canvas.width - WIDTH) // 2, top + _ROW // 2 - 3
    is_lit = seat == (state.result.winner if state.result else state.due)
    bounds = (left + 22, top, left + WIDTH - 23, top + _ROW - 7)
    ImageDraw.Draw(canvas).rounded_rectangle(
        bounds, 8, RAISED if is_lit else PANEL, GOLD if is_lit else None, 3
    )
    ink = MIST if player.out else WHITE
    stamp(canvas, text(rank, 28, GOLD if is_lit else MIST, Weight.HEAVY), (left + 48, y))
    stamp(canvas, token(label.colour, 38), (left + 98, y))
    stamp(
        canvas,
        whole_name(shown_name(label), 33, ink, within=_NAME_WIDTH),
        (left + _NAME_X, y),
        LEFT,
    )

    for column, figure in enumerate(figures_of(state, seat)):
        x = _FIGURES_X + column * _FIGURES_PITCH
        stamp(canvas, text(figure, 34, ink, Weight.HEAVY), (left + x, y))
    climbers = [
        token(label.colour, 36, climber.side, summited=climber.summited)
        for climber in sorted(player.climbers, key=lambda climber: climber.side)
    ]
    stamp_row(canvas, climbers, (left + _CLIMBERS_X, y), 0)
    routes = " ".join(side[0].upper() for side in Side if side in player.claims)
    stamp(canvas, text(routes or "\N{EN DASH}", 30, ink if routes else MIST), (left + _ROUTES_X, y))
    status = text(status_of(state, seat), 30, GOLD if is_lit else ink, within=_STATUS_WIDTH)
    stamp(canvas, status, (left + _STATUS_X, y), LEFT)


def score_of(state: State, seat: int) -> int:
    """If the game ended now."""
    return next(each.score.total for each in standings(state) if each.seat == seat)


def figures_of(state: State, seat: int) -> list[str]:
    """One for each of `FIGURES`."""
    player = state.players[seat]
    counts = (player.income, player.shares, player.engine, player.oxygen, score_of(state, seat))
    return [f"${player.cash}", *(str(count).replace("-", "\N{MINUS SIGN}") for count in counts)]


def status_of(state: State, seat: int) -> str:
    """A player's fate, bid or action: whichever matters now."""
    player, auction = state.players[seat], state.auction
    fate = "Out" if player.out else "Finished" if seat in state.finishers else ""
    if fate or state.result:
        return fate
    if auction:
        notes = (
            f"bid ${auction.bids[seat]}" if seat in auction.bids else "",
            "Dropped" if seat in auction.dropped else "",
            "Leads" if seat == auction.leader else "",
            "Has pass" if seat == auction.pass_holder and seat in auction.bidders else "",
        )
        return " · ".join(filter(None, notes))
    if state.phase in (Phase.SHARES, Phase.AUCTION):
        # Last turn's actions are spent, except for a pass that is still to be used.
        keeps_pass = state.phase is Phase.SHARES and player.special is Special.TURN_ORDER_PASS
        return "Has pass" if keeps_pass else ""
    return player.special.label if player.special else ""

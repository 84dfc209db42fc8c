"""The chart of how high each climber stood, turn by turn."""

from collections.abc import Iterator, Sequence
from math import ceil
from typing import NamedTuple

from PIL import Image

from engine import CityKind, Hex, Side, State
from render.geometry import Point, spaced
from render.paint.canvas import LEFT, RIGHT, Sketch, stamp, stamp_row
from render.paint.lettering import Weight, shown_name, text, whole_name
from render.paint.pieces import token
from render.palette import DANGER, GOLD, MIST, NIGHT, PANEL, RAISED, ROSE, SEATS, WHITE, mix
from render.seats import SeatLabel

_SIZE = (1400, 1500)
_LEFT, _RIGHT = 160, 1360
_TOPS = {Side.NEPAL: 260, Side.TIBET: 905}
_PLOT_HEIGHT = 510
_INSET = 52
_MOST_TURN_MARKS = 16
_MOST_HEIGHT_MARKS = 7


class Stop(NamedTuple):
    time: float
    """The turn. A half stands for the first of two moves."""
    feet: int
    is_summit: bool = False


class _Axes(NamedTuple):
    turns: int
    lowest: int
    highest: int
    top: int

    def x(self, time: float) -> float:
        return _LEFT + _INSET + (_RIGHT - _LEFT - 2 * _INSET) * time / max(self.turns, 1)

    def y(self, feet: int) -> float:
        share = (self.highest - feet) / max(self.highest - self.lowest, 1)
        return self.top + _INSET + (_PLOT_HEIGHT - 2 * _INSET) * share


def altitudes_image(states: Sequence[State], seats: Sequence[SeatLabel]) -> Image.Image:
    canvas = Image.new("RGB", _SIZE, NIGHT)
    stamp(canvas, text("THE ASCENT", 60, WHITE, Weight.HEAVY), (40, 62), LEFT)
    stamp(canvas, text("altitude in feet, turn by turn", 32, MIST), (_RIGHT, 68), RIGHT)
    room = (_RIGHT - 40) / len(seats)
    for index, seat in enumerate(seats):
        entry = [token(seat.colour, 40), whole_name(shown_name(seat), 36, WHITE, within=room - 76)]
        stamp_row(canvas, entry, (38 + index * room, 146), 8, LEFT)

    board = states[0].board
    heights = [city.feet for city in board.cities]
    for side, top in _TOPS.items():
        axes = _Axes(len(states) - 1, min(heights), max(heights), top)
        stamp(canvas, text(side.upper(), 36, GOLD, Weight.HEAVY), (_LEFT, top - 32), LEFT)
        _draw_grid(canvas, axes, death_zone_line(states, side))
        journeys = [list(journey(states, seat, side)) for seat in range(len(seats))]
        _draw_journeys(canvas, axes, journeys, seats)
    return canvas


def journey(states: Sequence[State], seat: int, side: Side) -> Iterator[Stop]:
    """Where a climber stopped. A Summit that was reached and left in one turn still shows."""
    here: Hex | None = None
    for turn, state in enumerate(states):
        climbers = state.players[seat].climbers
        now = next((climber.at for climber in climbers if climber.side is side), None)
        routes = [climb.route for climb in state.climbs if climb.seat == seat]
        stops = [(float(turn), now)] if now else []
        if len(routes) == 2:
            (start, *_, between), (onward, *_, end) = routes
            if (start, onward, end) == (here, between, now):
                stops.insert(0, (turn - 0.5, between))
        for time, place in stops:
            city = state.board.city_at[place]
            yield Stop(time, city.feet, city.kind is CityKind.SUMMIT and place != here)
            here = place


def death_zone_line(states: Sequence[State], side: Side) -> int | None:
    """The height that parts the Death Zone from the other cities of a side's chart, if any does."""
    board = states[0].board
    if board.death_zone_height is not None:
        return board.death_zone_height
    climbers = (each for state in states for player in state.players for each in player.climbers)
    visited = {climber.at for climber in climbers if climber.side is side}
    cities = [city for city in board.cities if city.side is side or city.hex in visited]
    deadly = [city.feet for city in cities if city.hex in board.death_zone]
    safe = max((city.feet for city in cities if city.hex not in board.death_zone), default=0)
    return (safe + min(deadly)) // 2 if deadly and safe < min(deadly) else None


def _draw_grid(canvas: Image.Image, axes: _Axes, death_zone_above: int | None) -> None:
    bottom = axes.top + _PLOT_HEIGHT
    canvas.paste(PANEL, (_LEFT, axes.top, _RIGHT, bottom))
    if death_zone_above is not None and death_zone_above < axes.highest:
        line = min(round(axes.y(death_zone_above)), bottom)
        canvas.paste(mix(PANEL, DANGER, 0.4), (_LEFT, axes.top, _RIGHT, line))
        stamp(canvas, text("DEATH ZONE", 28, ROSE, Weight.HEAVY), (_LEFT + 18, axes.top + 30), LEFT)

    step = _round_step((axes.highest - axes.lowest) / _MOST_HEIGHT_MARKS)
    for feet in range(ceil(axes.lowest / step) * step, axes.highest + 1, step):
        y = round(axes.y(feet))
        canvas.paste(RAISED, (_LEFT, y - 1, _RIGHT, y + 1))
        stamp(canvas, text(f"{feet:,}", 32, MIST, within=_LEFT - 24), (_LEFT - 14, y), RIGHT)
    for turn in range(0, axes.turns + 1, axes.turns // _MOST_TURN_MARKS + 1):
        x = round(axes.x(turn))
        canvas.paste(RAISED, (x - 1, bottom, x + 1, bottom + 10))
        stamp(canvas, text(str(turn or "start"), 32, MIST), (x, bottom + 34))


def _round_step(least: float) -> int:
    power = 10 ** (len(str(int(least))) - 1)
    return next(int(step * power) for step in (1, 2, 5, 10) if step * power >= least)


def _draw_journeys(
    canvas: Image.Image, axes: _Axes, journeys: list[list[Stop]], seats: Sequence[SeatLabel]
) -> None:
    def point(stop: Stop, nudge: float) -> Point:
        return (axes.x(stop.time) + 2.2 * nudge, axes.y(stop.feet) + nudge)

    # Climbers often travel together, so each line is nudged clear of the others.
    lines = list(zip(journeys, seats, spaced(len(seats), 8), strict=True))
    middle = (canvas.width / 2, axes.top + _PLOT_HEIGHT / 2)
    sketch = Sketch(canvas.width, _PLOT_HEIGHT, 1, zoom=2)
    for stops, seat, nudge in lines:
        points = [(x - middle[0], y - middle[1]) for x, y in (point(s, nudge) for s in stops)]
        sketch.line(points, 11, PANEL)
        sketch.line(points, 7, SEATS[seat.colour])
    stamp(canvas, sketch.finish(), middle)
    for summits in (False, True):
        for stops, seat, nudge in lines:
            marker = token(seat.colour, 42 if summits else 21, summited=summits)
            for stop in stops:
                if stop.is_summit == summits:
                    stamp(canvas, marker, point(stop, nudge))

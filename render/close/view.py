"""Deciding everything that a close-up shows and where, before any of it is drawn."""

from collections.abc import Mapping, Sequence
from math import copysign, dist, hypot
from typing import NamedTuple

from engine import Hex, Phase, State
from render.changes import Changes
from render.close.boxes import Box
from render.close.cards import Card, Piece, bounds, place_cards
from render.close.framing import Wish, frame
from render.close.interest import Focus, Group, interest, ways_from
from render.close.labels import label_for
from render.close.signs import Sign, exits, put_up
from render.landscape import HEADER_HEIGHT, HEIGHT, WIDTH
from render.layout import APOTHEM, Layout, lay_out_at
from render.lettering import drawable
from render.palette import DANGER, GOLD, WHITE
from render.seats import SeatLabel
from render.sketch import Point

RADIUS = 62
"""The largest at which three tiles and their two cities fit from top to bottom, with room over."""
BORDER = 6
ROOM = (WIDTH - 2 * BORDER, HEIGHT - HEADER_HEIGHT - BORDER)

_HEX = (2 * RADIUS, 2 * APOTHEM * RADIUS)
_MOST_POINTED_TO = 3
_FURTHEST_MOVED = 40
_SIGN_REACH = 98


class Panel(NamedTuple):
    frame: Box
    cards: dict[Hex, Card]
    """Of the cities that are wholly in the frame. Any other is drawn without lettering."""
    signs: dict[Hex, Piece]
    labels: dict[Hex, Piece]
    exits: dict[Hex, Point]
    """Where the link to each signed city leaves the frame."""

    @property
    def pieces(self) -> list[Piece]:
        on_cities = (piece for card in self.cards.values() for piece in card)
        return [*self.labels.values(), *on_cities, *self.signs.values()]

    @property
    def taken(self) -> list[Box]:
        return [piece.box for piece in self.pieces]


class View(NamedTuple):
    state: State
    seats: Sequence[SeatLabel]
    focus: Focus
    changes: Changes
    layout: Layout
    panels: list[Panel]

    @property
    def cities(self) -> list[Hex]:
        return list(dict.fromkeys(city for panel in self.panels for city in panel.cards))


def compose(state: State, seats: Sequence[SeatLabel], focus: Focus, changes: Changes) -> View:
    layout = lay_out_at(state.board, RADIUS)
    cards = place_cards(layout, state, seats, changes)
    essential, further, named = interest(layout, state, focus, changes)
    frames = _frames(layout, state, cards, essential, further)
    panels = [Panel(box, _cards_in(box, cards), {}, {}, {}) for box in frames]
    view = View(state, seats, focus, changes, layout, panels)
    if focus.pointer:
        _label(view, [focus.pointer, *filter(None, state.board.grid.neighbours[focus.pointer])])
    _sign_exits(view, named)
    _point_to(view, named)
    _name_the_rest(view)
    # Track that is already there needs its labels only when it may be built on.
    is_building = state.phase is Phase.BUILD
    _label(
        view,
        [it for it in layout.centres if is_building or it not in state.tiles or it in focus.about],
    )
    return view


def _frames(
    layout: Layout,
    state: State,
    cards: Mapping[Hex, Card],
    essential: Sequence[Group],
    further: Sequence[Group],
) -> list[Box]:
    tight = {place: Box.around(centre, _HEX) for place, centre in layout.centres.items()}
    tight |= {it: Box.holding([tight[it], bounds(card).grown(4)]) for it, card in cards.items()}
    roomy = tight | {it: _with_room_for_signs(layout, state, it, tight[it]) for it in cards}

    def wish(group: Group, extents: Mapping[Hex, Box]) -> Wish:
        box = Box.holding(extents[place] for place in group)
        nearest = min(state.board.cities, key=lambda it: dist(layout.centres[it.hex], box.centre))
        return Wish(box, nearest.side, is_essential=extents is tight)

    wishes = [wish(group, tight) for group in essential]
    wishes += (wish(group, roomy) for group in dict.fromkeys((*essential, *further)))
    land = Box.holding(tight.values()).grown(16)
    return frame(wishes, [roomy[city] for city in cards], land, ROOM)


def _with_room_for_signs(layout: Layout, state: State, city: Hex, box: Box) -> Box:
    """Above a city from which a link goes up, and below one from which a link goes down."""
    x, y = layout.centres[city]
    ends = (layout.centres[way[-1]][1] for way in ways_from(state, city))
    signs = (y + copysign(_SIGN_REACH, end - y) for end in ends)
    return Box.holding([box, *(Box(x, level, x, level) for level in signs)])


def _cards_in(frame: Box, cards: Mapping[Hex, Card]) -> dict[Hex, Card]:
    """One that the edge would only just cut is moved in, if there is room."""
    shown = {city: card for city, card in cards.items() if frame.holds(bounds(card))}
    for city, card in cards.items():
        box = bounds(card)
        inside = box.moved_into(frame.grown(-2))
        shift = (inside.left - box.left, inside.top - box.top)
        is_near = city not in shown and hypot(*shift) <= _FURTHEST_MOVED
        if is_near and not inside.touches(map(bounds, shown.values())):
            shown[city] = [piece.moved(*shift) for piece in card]
    return shown


def _label(view: View, places: Sequence[Hex]) -> None:
    layout, state = view.layout, view.state
    for panel in view.panels:
        taken = panel.taken
        for place in places:
            if place not in state.board.ground or place in panel.labels:
                continue
            if panel.frame.covers(layout.centres[place]) and (
                label := label_for(layout, state, place, panel.frame, taken)
            ):
                panel.labels[place] = label
                taken.append(label.box)


def _sign_exits(view: View, named: Sequence[Hex]) -> None:
    """The links from the places that matter most have the first choice of room."""
    for panel in view.panels:
        starts = dict.fromkeys(city for city in (*named, *panel.cards) if city in panel.cards)
        for city, at in exits(view.layout, view.state, panel.frame, starts).items():
            if city not in panel.cards:
                panel.exits[city] = at
                _add_sign(view, panel, city, at)


def _point_to(view: View, places: Sequence[Hex]) -> None:
    """Toward the first few places that matter and are nowhere to be seen."""
    missing = [
        place
        for place in dict.fromkeys(places)
        if not any(
            place in panel.signs or panel.frame.covers(view.layout.centres[place])
            for panel in view.panels
        )
    ]
    for place in missing[:_MOST_POINTED_TO]:
        at = view.layout.centres[place]
        nearest = min(view.panels, key=lambda panel: abs(panel.frame.centre[0] - at[0]))
        _add_sign(view, nearest, place, at)


def _name_the_rest(view: View) -> None:
    """No city that is mostly in view goes without its name."""
    for panel in view.panels:
        for city in view.state.board.city_at:
            at = view.layout.centres[city]
            if panel.frame.covers(at) and city not in panel.cards and city not in panel.signs:
                _add_sign(view, panel, city, at)


def _add_sign(view: View, panel: Panel, place: Hex, at: Point) -> None:
    state, changes, seat = view.state, view.changes, view.focus.seat
    is_new = place in (*changes.tiles, *changes.cubes, *changes.cubes_gone)
    is_new |= any(place == moved.end for moved in changes.moved)
    is_own = seat is not None and any(each.at == place for each in state.players[seat].climbers)
    sign = Sign(
        name=drawable(state.board.name_of(place), place),
        accepts=state.accepts(place) if place in state.board.city_at else (),
        rim=GOLD if is_new else DANGER if place in state.board.death_zone else WHITE,
        climber=view.seats[seat].colour if seat is not None and is_own else None,
    )
    centres = view.layout.centres
    fresh = [Box.around(centres[each], (RADIUS, RADIUS)) for each in changes.tiles]
    if piece := put_up(sign, at, centres[place], panel.frame, panel.taken, fresh):
        panel.signs[place] = piece

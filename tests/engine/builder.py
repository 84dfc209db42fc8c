"""Sets up a position on the shipped board in a few lines, and plays it in notation.

    game = Game(Phase.MOVE).track("Khumbu F12 Icefall").cubes(KHUMBU, "purple")
    game.play("deliver purple Icefall")

A game starts bare: the seats in order, no track, and every cube in the bag. Each move played or
refused is also checked against the list of legal moves.
"""

import re
from functools import cache

import pytest
from msgspec.structs import replace

import engine
from engine import Colour, IllegalAction, Phase, SecretChance, Side
from engine.actions import Build, Move
from engine.base.auction import Auction
from engine.base.goods import ALL_CUBES
from engine.base.track import SHAPES, link_between, tile_of
from engine.notation.words import places
from engine.state import Climber

ANN, BOB, CAT, DAN = range(4)

GORAK_SHEP, KHUMBU, ICEFALL, LHO_LA, WESTERN_CWM = "B13", "F13", "F11", "B11", "F9"
GENEVA_SPUR, SOUTH_COL, CORNICE, HILLARY_STEP, SAGARMATHA = "E7", "F5", "D3", "E2", "G1"
RONGBUK, NORTH_BASE, YAK_CAMP, RAPHU_LA, NORTH_COL = "J13", "N13", "I11", "J9", "I7"
HIGH_CAMP, MUSHROOM_ROCK, THIRD_STEP, CHOMOLUNGMA = "J5", "L3", "J2", "H1"

NEPAL_ASCENT = (
    "Khumbu F12 Icefall F10 Western Cwm E9 E8 Geneva Spur "
    "E6 South Col E5 D4 Cornice D2 Hillary Step"
)
TIBET_ASCENT = (
    "Rongbuk J12 I12 Yak Camp I10 Raphu La J8 I8 North Col "
    "I6 High Camp K5 L4 Mushroom Rock K3 Third Step"
)

NEW_CITY_TILES = {
    LHO_LA: "A",  # red
    WESTERN_CWM: "B",  # blue
    "B7": "C",  # black
    "N9": "D",  # black
    SOUTH_COL: "E",  # yellow
    YAK_CAMP: "F",  # purple
    NORTH_COL: "G",  # black
    "N5": "H",  # black
}


def colours(words):
    return tuple(map(Colour, words.split()))


class LoadedDice(SecretChance):
    def __init__(self, light, dark):
        super().__init__("loaded")
        self.faces = {"light dice": light, "dark dice": dark}

    def numbers(self, turn, purpose, bounds):
        return tuple(face - 1 for face in self.faces[purpose])


class Game:
    def __init__(self, phase, *, players=3, turn=2):
        order = tuple(range(players))
        queues = {Phase.CLIMBERS: order + order[::-1], Phase.MOVE: order * 2}
        self.chance = SecretChance("everest")
        self.events = []
        self.state = replace(
            _bare_mountain(players),
            turn=turn,
            phase=phase,
            order=order,
            queue=queues.get(phase, order),
            auction=Auction(order) if phase is Phase.AUCTION else None,
        )
        if turn > 1 or phase in (Phase.BUILD, Phase.MOVE):
            climbers = (Climber(Side.NEPAL, KHUMBU), Climber(Side.TIBET, RONGBUK))
            for seat in order:
                self.given(seat, climbers=climbers)

    def __getitem__(self, seat):
        return self.state.players[seat]

    def where(self, **fields):
        self.state = replace(self.state, **fields)
        return self

    def given(self, seat, **fields):
        self.state = self.state.with_player(seat, **fields)
        return self

    def climber(self, seat, city, *, summited=False):
        """Stand a seat's climber on a city of its own side."""
        moved = Climber(self.state.board.city_at[city].side, city, summited)
        climbers = (moved if each.side is moved.side else each for each in self[seat].climbers)
        return self.given(seat, climbers=tuple(climbers))

    def cubes(self, city, words):
        """Move cubes from the bag to a city."""
        state, added = self.state, colours(words)
        bag = {colour: count - added.count(colour) for colour, count in state.bag.items()}
        return self.where(cubes={**state.cubes, city: state.cubes[city] + added}, bag=bag)

    def bag(self, words):
        return self.where(bag={colour: colours(words).count(colour) for colour in Colour})

    def display(self, **columns):
        stocked = {column: colours(words) for column, words in columns.items()}
        return self.where(display={**self.state.display, **stocked})

    def dice(self, *, light, dark):
        self.chance = LoadedDice(light, dark)
        return self

    def track(self, *paths):
        """Put track on the board without asking the rules. A path's last place gets no tile."""
        board, tiles = self.state.board, dict(self.state.tiles)
        for path in paths:
            hexes = places(path, board)
            for before, place, after in zip(hexes, hexes[1:], hexes[2:], strict=False):
                if place not in board.city_at:
                    edges = [board.grid.neighbours[place].index(end) for end in (before, after)]
                    tiles[place] = tile_of([*tiles.get(place, ()), edges])
        assert set(tiles.values()) <= SHAPES.keys()
        self.where(tiles=tiles)
        return self.where(links=tuple(self.state.network.links()))

    def terrain(self, place, terrain):
        """Redraw a hex, for the corners that the shipped board does not have."""
        board = self.state.board
        column, row = board.grid.places[place]
        rows = list(board.rows)
        rows[row] = rows[row][:column] + terrain + rows[row][column + 1 :]
        return self.where(board=replace(board, rows=tuple(rows)))

    def walls(self, *pairs):
        """Print a thick line between each pair of places."""
        board = self.state.board
        walls = (link_between(*places(pair, board)) for pair in pairs)
        return self.where(board=replace(board, walls=tuple(sorted(walls))))

    def city(self, place, **fields):
        board = self.state.board
        cities = (replace(city, **fields) if city.hex == place else city for city in board.cities)
        return self.where(board=replace(board, cities=tuple(cities)))

    def play(self, *moves, by=None):
        """Play each move for whoever is due. `events` keeps what the last one caused."""
        for move in moves:
            action = self._read(move)
            after, self.events = self._apply(action, by)
            if _is_listable(action):
                assert action in engine.legal_moves(self.state), f"{move} was not listed"
            self.state = after
        return self

    def pass_until(self, phase):
        while self.state.phase is not phase:
            self.play("pass")
        return self

    def close_turn(self):
        """Pass the remaining builds and moves."""
        while self.state.phase in (Phase.BUILD, Phase.MOVE):
            self.play("pass")
        return self

    def refuses(self, move, rule, words, *, by=None):
        """A move in a player's words gets the rules' refusal as soon as it is read."""
        action = None
        with pytest.raises(IllegalAction) as refusal:
            self._apply(action := self._read(move), by)
        assert (str(refusal.value), refusal.value.rule) == (words, rule), refusal.value.args
        if _is_listable(action) and by is None:
            assert action not in engine.legal_moves(self.state), f"{move} was listed"

    def accepted(self, actions):
        """Those of these actions that the rules would allow now."""
        allowed = []
        for action in actions:
            try:
                self._apply(action, None)
            except IllegalAction:
                continue
            allowed.append(action)
        return allowed

    @property
    def moves(self):
        return [engine.notate(move) for move in engine.legal_moves(self.state)]

    @property
    def in_bag(self):
        return " ".join(colour for colour, count in self.state.bag.items() for _ in range(count))

    def happened(self, *kinds):
        return [event for event in self.events if isinstance(event, kinds)]

    def _read(self, move):
        if not isinstance(move, str):
            return move
        for city in self.state.board.cities:
            move = re.sub(rf"\b{re.escape(city.name)}\b", city.hex, move)
        return engine.parse_action(move, self.state)

    def _apply(self, action, seat):
        return engine.apply(
            self.state, self.state.due if seat is None else seat, action, self.chance
        )


def _is_listable(action):
    return isinstance(action, Move) and not isinstance(action, Build)


@cache
def _bare_mountain(players):
    state = engine.new_game(engine.shipped_board(), players, SecretChance("everest"))
    return replace(
        state,
        new_cities=NEW_CITY_TILES,
        cubes=dict.fromkeys(state.cubes, ()),
        display=dict.fromkeys(state.display, ()),
        bag=dict(ALL_CUBES),
    )

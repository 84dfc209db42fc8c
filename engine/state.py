"""Everything that changes during a game. All of it is frozen, and none of it is secret."""

from collections.abc import Mapping
from enum import StrEnum
from typing import Any, Self, TypeAlias

from msgspec import Struct, json
from msgspec.structs import astuple, replace

from engine.base.auction import Auction
from engine.base.finance import MOST_SHARES, Ledger
from engine.base.goods import NEW_CITIES, Colour, Cubes, Dice, Display, without_cube
from engine.base.hexes import EDGES, Hex
from engine.base.track import Link, Network, Route, Shape, Tile, Trail, left_in_box
from engine.board import Board, Side

Spot: TypeAlias = tuple[Hex, bool]
"""Where a climber stands, and whether it has summited."""
Cube: TypeAlias = tuple[Hex, Colour]
"""A cube of one colour, in one city."""


def arrival(board: Board, spot: Spot, city: Hex) -> Spot:
    """The spot of a climber that has gone from this one to a city."""
    return city, spot[1] or city in board.summits


class Phase(StrEnum):
    SHARES = "shares"
    AUCTION = "auction"
    ACTIONS = "actions"
    CLIMBERS = "climbers"
    BUILD = "build"
    MOVE = "move"
    CLOSE = "close"
    """Income, expenses, income reduction and goods growth, in which nobody decides anything."""
    OVER = "over"

    @property
    def number(self) -> int:
        """Where the phase comes in a turn."""
        return list(Phase).index(self)


class Special(StrEnum):
    """The five actions of the Select Actions phase."""

    SUMMIT_PUSH = "summit-push"
    SHERPA = "sherpa"
    OXYGEN = "oxygen"
    RESUPPLY = "resupply"
    TURN_ORDER_PASS = "turn-order-pass"

    @property
    def label(self) -> str:
        return self.replace("-", " ").title()


class Ending(StrEnum):
    """Why a game ended."""

    FINISHED = "finished"
    LAST_PLAYER = "last-player"
    NOBODY_LEFT = "nobody-left"
    TURN_LIMIT = "turn-limit"
    CALLED_OFF = "called-off"
    FORFEITED = "forfeited"
    """All who finished have forfeited, so the best placed of the others wins."""


class Result(Struct, frozen=True, omit_defaults=True):
    """How a game ended, and the seat that won, if any did."""

    ending: Ending
    winner: int | None
    forfeits: tuple[int, ...] = ()
    """The seats that were put last, as their players had stopped playing."""


class Climber(Struct, frozen=True):
    """One of a player's two climbers."""

    side: Side
    """The side it started on, which is also its name."""
    at: Hex | None
    """None once its player is out."""
    summited: bool = False


class Climb(Struct, frozen=True):
    """The cities that a delivery or Slow Plod passed through."""

    seat: int
    route: Route


class Player(Struct, frozen=True):
    cash: int
    shares: int
    engine: int
    income: int = 0
    oxygen: int = 0
    special: Special | None = None
    climbers: tuple[Climber, ...] = ()
    claims: tuple[Side, ...] = ()
    improved_engine: bool = False
    out: bool = False
    outlasted: int = 0
    """Once out, how many others had gone out earlier."""

    @property
    def ledger(self) -> Ledger:
        """The accounts if the turn closed now."""
        return Ledger(self.cash, self.income, self.shares, self.engine)

    @property
    def shares_left(self) -> int:
        """How many more shares the player may ever issue."""
        return MOST_SHARES - self.shares

    @property
    def summits(self) -> int:
        """How many of the player's climbers have summited."""
        return sum(climber.summited for climber in self.climbers)

    def climber(self, side: Side) -> Climber:
        return next(climber for climber in self.climbers if climber.side is side)


class Position(Struct, frozen=True):
    """A state without its board: what is saved after every step."""

    turn: int
    last_turn: int
    phase: Phase
    players: tuple[Player, ...]
    """By seat."""
    order: tuple[int, ...]
    """The seats still in the game, in player order."""
    queue: tuple[int, ...]
    """The seats yet to decide in this phase, starting with the one that is due."""
    new_cities: Mapping[Hex, str]
    cubes: Mapping[Hex, Cubes]
    display: Display
    bag: Mapping[Colour, int]
    tiles: Mapping[Hex, Tile] = {}
    links: tuple[Link, ...] = ()
    auction: Auction | None = None
    drawn: Cubes = ()
    """Resupply cubes waiting to be placed."""
    built: tuple[Hex, ...] = ()
    """Where the player now building has built this turn. A claim is listed by its Summit."""
    climbs: tuple[Climb, ...] = ()
    """This turn's deliveries and Slow Plods."""
    dice: Dice | None = None
    """The latest goods growth roll."""
    finishers: tuple[int, ...] = ()
    result: Result | None = None

    def on(self, board: Board) -> "State":
        return State(*astuple(self), board=board)


class State(Position, frozen=True, kw_only=True):
    """A game at one moment: a position, and the board that it is on."""

    board: Board

    @property
    def position(self) -> Position:
        return Position(*astuple(self)[:-1])

    @property
    def due(self) -> int | None:
        """The seat that must decide next; None once the game is over."""
        return self.queue[0] if self.queue else None

    @property
    def seat(self) -> int:
        """The seat that is due, for code that knows the game is running."""
        return self.queue[0]

    @property
    def player(self) -> Player:
        return self.players[self.queue[0]]

    @property
    def is_last_turn(self) -> bool:
        """Whether the game would end if this turn closed now."""
        return bool(self.finishers) or len(self.order) < 2 or self.turn >= self.last_turn

    @property
    def network(self) -> Network:
        return Network(self.board.grid, self.board.city_at, self.tiles)

    @property
    def cubes_in_bag(self) -> int:
        return sum(self.bag.values())

    @property
    def columns(self) -> dict[str, Hex]:
        """The city that each column of the goods display feeds."""
        numbered = {city.column: city.hex for city in self.board.cities if city.column}
        return numbered | {letter: city for city, letter in self.new_cities.items()}

    @property
    def tiles_left(self) -> dict[Shape, int]:
        """How many tiles of each shape are still in the box."""
        return left_in_box(self.tiles.values())

    def die_for(self, column: str) -> str:
        """The roll that takes a cube from a column of the goods display, as in "light 3"."""
        numbered = NEW_CITIES[column].under if column in NEW_CITIES else column
        return f"{numbered[:-1]} {numbered[-1]}"

    def trails_from(self, city: Hex) -> list[Trail]:
        """The track that leaves a city, complete or not, clockwise from the top."""
        network = self.network
        return [trail for edge in EDGES if (trail := network.follow(city, edge)).hexes]

    def accepts(self, city: Hex) -> tuple[Colour, ...]:
        """The colours of cube that can be delivered to a city."""
        if letter := self.new_cities.get(city):
            return (NEW_CITIES[letter].colour,)
        return self.board.city_at[city].colours

    def with_player(self, seat: int, **changes: Any) -> Self:
        players = list(self.players)
        players[seat] = replace(players[seat], **changes)
        return replace(self, players=tuple(players))

    def with_cube(self, city: Hex, colour: Colour) -> Self:
        return replace(self, cubes={**self.cubes, city: (*self.cubes[city], colour)})

    def without_cube(self, city: Hex, colour: Colour) -> Self:
        return replace(self, cubes={**self.cubes, city: without_cube(self.cubes[city], colour)})

    def with_finisher(self, seat: int) -> Self:
        """The same state with a seat finished, and so with no moves left to make."""
        queue = tuple(other for other in self.queue if other != seat)
        return replace(self, queue=queue, finishers=(*self.finishers, seat))

    def with_bagged(self, cubes: Cubes) -> Self:
        bag = {colour: count + cubes.count(colour) for colour, count in self.bag.items()}
        return replace(self, bag=bag)

    def without_draw(self) -> Self:
        """The same state with any Resupply cubes back in the bag."""
        return replace(self.with_bagged(self.drawn), drawn=())

    def advanced(self) -> Self:
        """The same state with the next seat due."""
        return replace(self, queue=self.queue[1:], built=())


_POSITION = json.Decoder(Position)


def encode_state(state: State) -> bytes:
    """A state as JSON, without the board, which a game saves only once."""
    return json.encode(state.position)


def decode_state(data: bytes, board: Board) -> State:
    return _POSITION.decode(data).on(board)

"""The lessons of a guided game, in words, with figures from the learner's position."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from enum import Enum, auto
from typing import NamedTuple, TypeAlias

from bot.game.game import LEARNER
from bot.messages.spans import Command, Name, Strong, Words, lines
from bot.wording.carrying import climbers_cities
from engine import Board, Colour, Hex, Side, Special, State, standings
from engine.analysis.reach import Reach
from engine.base.finance import MOST_SHARES, SHARE_PRICE
from engine.rules.build import claim_cost
from engine.text import counted, listed

_Lines: TypeAlias = Iterator[Words]


class Explanation(NamedTuple):
    """A lesson's words, and the places that they name, each with any short tag for a map."""

    words: Words = ()
    places: Mapping[Hex, str] = {}


class Lesson(Enum):
    """An idea to explain. Of two that matter at once, the first is given and the other waits."""

    DEBT = auto()
    ORDER = auto()
    ACTIONS = auto()
    CUBES = auto()
    TRACK = auto()
    SHARING = auto()
    ENGINE = auto()
    WALL = auto()
    WAY_DOWN = auto()
    DEATH_ZONE = auto()
    HALFWAY = auto()
    SCORE = auto()
    GROWTH = auto()
    REDUCTION = auto()


class _Rival(NamedTuple):
    seat: int
    name: Name


class _Pointer:
    """Names places for a lesson, and remembers them, so that a map shows what the words say."""

    def __init__(self, board: Board) -> None:
        self._board = board
        self.places: dict[Hex, str] = {}

    def __call__(self, place: Hex, tag: str = "") -> str:
        self.places[place] = tag or self.places.get(place, "")
        return self._board.name_of(place)


def explained(lesson: Lesson, state: State, names: Sequence[Name]) -> Explanation:
    """A lesson in words, with figures from the learner's position."""
    title, explain = _LESSONS[lesson]
    rival = next(_Rival(seat, name) for seat, name in enumerate(names) if seat != state.seat)
    point = _Pointer(state.board)
    told = lines(list(explain(state, rival, point)))
    return Explanation(("🎓 ", Strong(title), "\n", told), point.places)


def _debt(state: State, rival: _Rival, point: _Pointer) -> _Lines:
    player = state.player
    yield (
        f"You have ${player.cash}. At the end of every turn you collect your income, now "
        f"${player.income}, and pay ${player.ledger.expenses}: $1 for each of your "
        f"{player.shares} shares and $1 for your engine."
    )
    yield (
        "A new share adds to that bill for good. But you can borrow only at the start of a turn, "
        "so allow for track at $3 a tile and deliveries at $2 each."
    )
    yield "Each dollar that you cannot pay costs 1 income, and below 0 income you are out."


def _order(state: State, rival: _Rival, point: _Pointer) -> _Lines:
    yield "Going first gives you the first pick of actions, and of any cube that you both want."
    yield (
        "The winner pays their bid, and the first to drop out pays nothing. ",
        (rival.name, f" has ${state.players[rival.seat].cash}. Your ${state.player.cash} "),
        "must last the whole turn, so bid only for something that you need.",
    )


def _actions(state: State, rival: _Rival, point: _Pointer) -> _Lines:
    taken = state.players[rival.seat].special if rival.seat not in state.queue else None
    yield (
        ("Every turn you take one action. ", rival.name),
        f" has taken {taken.label}." if taken else " comes after you, so you pick first.",
    )
    uses = {
        Special.SHERPA: f"Sherpa saves up to $4 of your ${state.player.cash}.",
        Special.OXYGEN: "Oxygen can be kept for the last climb.",
        Special.RESUPPLY: "Resupply helps a climber that has no cube to carry.",
    }
    yield " ".join(use for special, use in uses.items() if special is not taken)


def _cubes(state: State, rival: _Rival, point: _Pointer) -> _Lines:
    yield (
        "A climber goes up only by carrying a cube from its city, along track, "
        "to the first city of that cube's colour. The cube is then used up."
    )
    if way := _easiest_opening(state, state.board.base_camps):
        start, end = point(way.start, f"has {way.colour}"), point(way.end, f"accepts {way.colour}")
        yield (
            f"{start} has a {way.colour} cube, for instance, and {end} accepts "
            f"{way.colour}, {counted(way.tiles, 'tile')} away."
        )
    yield "You start one climber in Nepal and one in Tibet. Look for cubes with somewhere to go."


def _track(state: State, rival: _Rival, point: _Pointer) -> _Lines:
    yield "Lay up to 3 tiles a turn, working out from a Base Camp, to link one city to the next."
    if way := _easiest_opening(state, climbers_cities(state, state.seat)):
        need = f"needs {counted(way.tiles, 'tile')}" if way.tiles else "already has the track"
        start = point(way.start, f"{way.colour} cube")
        end = point(way.end, f"{counted(way.tiles, 'tile')} away" if way.tiles else "linked")
        yield f"For instance, the {way.colour} cube at {start} {need} to reach {end}."
    theirs: Words = ("whatever ", rival.name, " builds")
    if state.links:
        ends = sorted(state.links[0], key=lambda city: state.board.city_at[city].feet)
        theirs = f"the link from {' to '.join(map(point, ends))}"
    yield "Nobody owns track, so you may use ", theirs, "."


def _sharing(state: State, rival: _Rival, point: _Pointer) -> _Lines:
    yield (
        ("You pay for a link, but ", rival.name, " may use it at no extra cost, and earns as "),
        "much from each trip. Whoever moves first can even take the cube that you built it for.",
    )
    starts = climbers_cities(state, rival.seat)
    if way := _easiest_opening(state, starts, rival.seat, least_tiles=1):
        start, end = point(way.start, f"{way.colour} cube"), point(way.end, "rival's goal")
        yield (
            (rival.name, f" needs {counted(way.tiles, 'tile')} to carry {way.colour} from "),
            f"{start} to {end}. Build there only if it helps you more.",
        )
    else:
        yield "Before you build, look at where ", rival.name, "'s climbers stand."


def _wall(state: State, rival: _Rival, point: _Pointer) -> _Lines:
    player = state.player
    left = player.shares_left
    yield (
        f"You have {player.shares} of your {MOST_SHARES} shares, so you can borrow only "
        f"${left * SHARE_PRICE} more in the whole game. A share is never paid back."
    )
    yield (
        f"With all {MOST_SHARES}, you would owe ${player.ledger.expenses + left} a turn, and "
        f"only your income, now ${player.income}, could pay for that and for track. "
        "Keep some shares for your last links and Summit routes."
    )


def _engine(state: State, rival: _Rival, point: _Pointer) -> _Lines:
    player = state.player
    yield (
        "You have two moves a turn. A delivery costs $2 and earns 1 income for each link. "
        f"Your engine is {player.engine}, so a trip can cover {counted(player.engine, 'link')}."
    )
    carries = Reach(state, state.seat).carries()
    if carry := next((each for each in carries if each.is_onward), None):
        start = point(player.climber(carry.side).at or "", f"{carry.colour} cube")
        end = point(carry.to, f"engine {carry.engine}")
        yield f"From {start}, {carry.colour} goes to {end} with engine {carry.engine}."
    else:
        cities = listed(map(point, climbers_cities(state, state.seat)), "or")
        yield f"No cube at {cities} has track to go up yet."
    yield "One move a turn may improve your engine instead. Start early: a Summit takes engine 4."


def _way_down(state: State, rival: _Rival, point: _Pointer) -> _Lines:
    board = state.board
    climber = next(c for c in state.player.climbers if c.summited and c.at not in board.base_camps)
    here = board.city_at[climber.at or ""]
    camps = (camp for camp in board.base_camps if board.city_at[camp].side is here.side)
    yield (
        f"Your {climber.side.title()} climber has summited! Now it must get back to a Base Camp, "
        f"such as {listed((point(camp, 'home') for camp in camps), 'or')}."
    )
    carry = "Carry a cube" if state.cubes[here.hex] else "Take Resupply for a cube to carry"
    yield (
        f"{point(here.hex, 'your climber')} has {_stock(state, here.hex)}. "
        f"{carry} down, or plod one link a move."
    )


def _halfway(state: State, rival: _Rival, point: _Pointer) -> _Lines:
    summit = state.board.route(_leading_side(state)).summit
    yield (
        f"A Summit is only halfway, and {point(summit, 'halfway')} has {_stock(state, summit)} "
        "to carry down. With none, a climber plods: one link a move, for no fee and no income, "
        "while your expenses go on."
    )
    yield (
        "One cube can bring it down several links, and earn income. So leave one high on your "
        "route for the trip home, or plan to take Resupply."
    )


def _leading_side(state: State) -> Side:
    """The side on which the learner's highest climber that has yet to summit stands."""
    climbing = (state.board.city_at[c.at] for c in state.player.climbers if c.at and not c.summited)
    return max(climbing, key=lambda city: city.feet).side


def _death_zone(state: State, rival: _Rival, point: _Pointer) -> _Lines:
    player, board, side = state.player, state.board, _leading_side(state)
    below = (c for c in board.cities if c.side is side and c.hex not in board.death_zone)
    camp, route = max(below, key=lambda city: city.feet), board.route(side)
    effort = board.effort(camp.hex, route.step) + board.effort(route.step, route.summit)
    start, step = point(camp.hex, "last camp"), point(route.step, "no stop")
    summit = point(route.summit, f"engine {effort}")
    yield (
        f"Above {board.death_zone_above:,} ft a link takes 2 engine levels, and {step} accepts no "
        f"cubes. So {start} to the Summit is one trip, which takes engine {effort}. "
        f"Yours is {player.engine}, with {player.oxygen or 'no'} oxygen."
    )
    yield (
        f"That Summit, {summit}, accepts {listed(state.accepts(route.summit), 'or')}. "
        f"{start} has {_stock(state, camp.hex)}."
    )
    if side not in player.claims:
        is_open = side in Reach(state, state.seat).open_routes()
        when = "Now that" if is_open else "Once"
        yield (
            f"{when} track reaches {step}, you must also claim the {side.title()} Summit route "
            f"for yourself: one build and ${claim_cost(state, side)}."
        )


def _score(state: State, rival: _Rival, point: _Pointer) -> _Lines:
    scores = {each.seat: each.score for each in standings(state)}
    player, mine = state.player, scores[state.seat]
    yield (
        ("Get both climbers home in an earlier turn than ", rival.name, " and you win. "),
        "If you both finish in the same turn, the score decides.",
    )
    yield (
        f"Yours is {mine.total}: {mine.income:+} for income {player.income}, "
        f"{mine.shares:+} for {player.shares} shares and "
        f"{mine.claims:+} for {counted(len(player.claims), 'Summit route')}. ",
        (rival.name, f" has {scores[rival.seat].total}."),
    )
    yield "Cash scores nothing, so borrow only what you will spend."


def _growth(state: State, rival: _Rival, point: _Pointer) -> _Lines:
    yield (
        "After every turn, dice bring a few new cubes to the cities. ",
        (Command("goods"), " shows what is waiting for each."),
    )
    feeding = {city: column for column, city in state.columns.items() if state.display.get(column)}
    if city := next((city for city in climbers_cities(state, state.seat) if city in feeding), None):
        cube, roll = state.display[feeding[city]][0], state.die_for(feeding[city])
        name = point(city, f"{cube} on {roll}")
        yield f"You have a climber at {name}, which gets a {cube} cube on a roll of {roll}."
    yield (
        f"Delivered cubes go into the bag, which now holds {state.cubes_in_bag}. "
        "Only the Resupply action brings one back."
    )


def _reduction(state: State, rival: _Rival, point: _Pointer) -> _Lines:
    ledger = state.player.ledger
    yield "An income over 10 falls at the end of every turn: by 2 up to 20, and by more above that."
    yield (
        f"As things stand you will collect all ${ledger.collected}, "
        f"then start the next turn with income {ledger.income}."
    )


def _stock(state: State, city: Hex) -> str:
    return listed(sorted(set(state.cubes[city]))) or "no cubes"


class _Opening(NamedTuple):
    """A cube, and a higher city that accepts it."""

    tiles: int
    start: Hex
    colour: Colour
    end: Hex


def _easiest_opening(
    state: State, starts: Iterable[Hex], seat: int = LEARNER, *, least_tiles: int = 0
) -> _Opening | None:
    reach, city_at = Reach(state, seat), state.board.city_at
    openings = (
        _Opening(tiles, start, colour, end)
        for start in starts
        for end, tiles in reach.tiles_from(start).items()
        for colour in state.accepts(end)
        if colour in state.cubes[start] and city_at[end].feet > city_at[start].feet
        if end not in state.board.base_camps and tiles >= least_tiles
    )
    return min(
        openings,
        key=lambda way: (way.tiles, city_at[way.start].name, way.colour, city_at[way.end].name),
        default=None,
    )


_LESSONS: Mapping[Lesson, tuple[str, Callable[[State, _Rival, _Pointer], _Lines]]] = {
    Lesson.DEBT: ("Shares are debt", _debt),
    Lesson.ORDER: ("Player order", _order),
    Lesson.ACTIONS: ("Actions", _actions),
    Lesson.CUBES: ("Cubes are the only way up", _cubes),
    Lesson.TRACK: ("Track", _track),
    Lesson.SHARING: ("A link serves your rival too", _sharing),
    Lesson.WALL: (f"{MOST_SHARES} shares is a wall", _wall),
    Lesson.HALFWAY: ("Plan the way down", _halfway),
    Lesson.ENGINE: ("Moves and your engine", _engine),
    Lesson.WAY_DOWN: ("The way down", _way_down),
    Lesson.DEATH_ZONE: ("The Death Zone", _death_zone),
    Lesson.SCORE: ("The score", _score),
    Lesson.GROWTH: ("New cubes", _growth),
    Lesson.REDUCTION: ("Income reduction", _reduction),
}

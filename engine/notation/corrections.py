"""Reading and completing a moderator's correction, such as "Bo cash +3" or "add red to Khumbu"."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain
from typing import TypeAlias

from engine.actions import Change, Correct, Holding, MoveCube, SetClimber, SetHolding, SetTile
from engine.analysis.offers import in_turns
from engine.base.goods import Colour
from engine.base.hexes import Hex
from engine.base.refusals import IllegalAction, is_allowed, unclear
from engine.base.track import SHAPES, Tile, tile_of
from engine.board import CityKind, Side
from engine.notation.exact import BAG, TRACK, tile_in
from engine.notation.words import places
from engine.rules.corrections import correct, placed_climber
from engine.state import State
from engine.text import fold, listed, matches, names_fitting, quoted

LONGEST_CHANGE = 200

Names: TypeAlias = Sequence[Sequence[str]]
"""For each seat, everything that its player may be called, the best first."""

_TOKEN = re.compile(r"\b[0-5]-[0-5]\b|->|[+\-$→]|[^\s+\-$→=,:;]+")
_DASHES = str.maketrans("\u2212\u2013\u2014", "---")
_SYNONYMS = {
    "+": "add give gain gains gets plus",
    "-": "remove take lose loses minus subtract return lift clear none",
    "to": "on onto at -> →",
    "from": "off",
    "cash": "money dollar dollars",
    "shares": "share",
    "engine": "loco locomotive",
    "oxygen": "o2 disc discs",
    "summited": "summitted",
    "not": "un",
    "tile": "track lay replace",
    "": "the a an and has is of set move put place cube back with",
}
_MEANINGS = {word: meaning for meaning, words in _SYNONYMS.items() for word in words.split()}
_KEYWORDS = {*_SYNONYMS, *Holding, *Colour, *Side, "$", "climber", BAG}


def read_correction(text: str, state: State, names: Names) -> Correct:
    """The correction that a text names, sound or not. Raises `IllegalAction` if it is unclear."""
    if len(text) > LONGEST_CHANGE:
        raise unclear(f"That is too long for a change: keep it to {LONGEST_CHANGE} characters.")
    # A player may be called anything, so each way of finding one in the text is tried.
    changes: list[Change] = []
    doubts = []
    for seat, rest in (*_without_a_name(text, names), (None, text)):
        try:
            changes.append(_Phrase(rest, state, seat, names).change())
        except IllegalAction as doubt:
            doubts.append(doubt.message)
    if not changes:
        raise unclear(doubts[0])
    if len(set(changes)) > 1:
        raise unclear(f"That could mean more than one thing. {_name_a_player(names, -1)}")
    return Correct(changes[0])


def _without_a_name(text: str, names: Names) -> list[tuple[int, str]]:
    """Each seat that the text may name, and the rest of the text. The longest name is first."""
    seats = [(seat, name) for seat, aliases in enumerate(names) for name in aliases]
    words = [word for word in re.findall(r"[^\W\d_]{2,}", text) if _meaning(word) not in _KEYWORDS]
    shortened = [(seat, word) for word in words for seat, n in seats if names_fitting(word, [n])]
    for spellings in (seats, shortened):
        found = [
            (seat, f"{text[: match.start()]} {text[match.end() :]}")
            for seat, name in spellings
            for match in re.finditer(rf"(?i)(?<!\w)@?{re.escape(name)}(['\u2019]s)?(?!\w)", text)
        ]
        if found:
            return sorted(found, key=lambda each: len(each[1]))
    return []


def _name_a_player(names: Names, alias: int = 0) -> str:
    return f"Name one player: {listed((aliases[alias] for aliases in names), 'or')}."


def _meaning(word: str) -> str:
    word = word.casefold().strip(".!\"'")
    return _MEANINGS.get(word, word)


class _Phrase:
    """Reads one change from its words, less the player's name."""

    def __init__(self, text: str, state: State, seat: int | None, names: Names) -> None:
        self._state, self._seat, self._names = state, seat, names
        self._words = list(filter(None, self._read(text)))
        self._player = names[seat or 0][0]
        self._camp, self._other_camp = (
            state.board.name_of(state.board.base_camps[index]) for index in (0, -1)
        )

    def _read(self, text: str) -> Iterator[str]:
        """Each word's meaning. A city's name becomes its label, as it may hold "Yellow"."""
        text = re.sub(r"(?i)\bun(?=summit)", "not ", text.translate(_DASHES))
        cities = {fold(city.name): city.hex for city in self._state.board.cities}
        words = _TOKEN.findall(text)
        while words:
            ends = (end for end in range(len(words), 0, -1) if fold(words[end - 1]))
            end = next((end for end in ends if fold("".join(words[:end])) in cities), 0)
            if end and fold(words[0]):
                yield cities[fold("".join(words[:end]))]
                del words[:end]
            else:
                yield _meaning(words.pop(0))

    def change(self) -> Change:
        said = set(self._words)
        if not said.isdisjoint((*Holding, "$")):
            return self._holding()
        if not said.isdisjoint((*Side, "climber", "summited")):
            return self._climber()
        if self._seat is None and not said.isdisjoint(Colour):
            return self._cube()
        if self._seat is None and ("tile" in said or any(map(TRACK.fullmatch, said))):
            return self._tile()
        raise unclear(
            f'I cannot tell what to change. Try "{self._player} cash +3" (or income, shares, '
            f'engine or oxygen), "{self._player} Nepal climber to {self._camp}", '
            f'"add red to {self._camp}" or "remove tile {self._some_ground()}".'
        )

    def _holding(self) -> SetHolding:
        holdings = [Holding(word) for word in self._take(*Holding)]
        holding = holdings[0] if holdings else Holding.CASH
        example = f'"{self._player} {holding} +1", or "{self._player} {holding} 3" to set it to 3'
        seat = self._require_seat()
        numbers = self._take(*(word for word in self._words if re.fullmatch("[0-9]{1,9}", word)))
        signs, dollars = set(self._take("+", "-")), self._take("$")
        self._take("to", "from")
        if self._words:
            raise unclear(f"I do not follow {quoted(self._words[0])} there. Try {example}.")
        is_mixed = len(holdings) > 1 or len(signs) > 1 or (dollars and holding is not Holding.CASH)
        if is_mixed or len(numbers) != 1 or not (holdings or signs):
            raise unclear(f"Change one thing by one whole number. Try {example}.")
        amount, now = int(numbers[0]), getattr(self._state.players[seat], holding)
        if signs:
            amount = now + amount if "+" in signs else now - amount
        return SetHolding(seat, holding, amount)

    def _climber(self) -> SetClimber:
        board, seat = self._state.board, self._require_seat()
        sides = [Side(word) for word in self._take(*Side)]
        summited, denied = self._take("summited"), self._take("not")
        self._take("climber")
        starts, ends = self._starts_and_ends()
        cities = [place for place in (*starts, *ends) if place in board.city_at]
        sides = sides or [board.city_at[city].side for city in cities[:1]]
        if len(sides) != 1 or len(ends) > 1 or not (summited or (ends and not denied)):
            raise unclear(
                f'Say which climber and what changes, as in "{self._player} Nepal climber to '
                f'{self._camp}" or "{self._player} Tibet climber not summited".'
            )
        climber = placed_climber(self._state, seat, sides[0])
        assert climber.at
        if starts not in ([], [climber.at]):
            at = board.name_of(climber.at)
            raise unclear(f"Their {climber.side.title()} climber is at {at}. Say only where to.")
        city = ends[0] if ends else climber.at
        has_summited = not denied if summited else climber.summited or city in board.summits
        return SetClimber(seat, climber.side, city, has_summited)

    def _cube(self) -> MoveCube:
        colours, signs = self._take(*Colour), self._take("+", "-")
        self._take("1", "one")
        starts, ends = self._starts_and_ends()
        match signs, starts, ends:
            case _ if len(colours) > 1:
                pass
            case ["-"], [], [city] if city != BAG:
                return MoveCube(Colour(colours[0]), city, None)
            case ["-"] | [], [city], []:
                return MoveCube(Colour(colours[0]), _unless_bag(city), None)
            case ["+"] | [], [], [city]:
                return MoveCube(Colour(colours[0]), None, _unless_bag(city))
            case (_, [start], [end]) | (_, [], [start, end]):
                return MoveCube(Colour(colours[0]), _unless_bag(start), _unless_bag(end))
        raise unclear(
            f'Name one cube and where it goes: "add red to {self._camp}", "remove red from '
            f'{self._camp}" or "move red from {self._camp} to {self._other_camp}".'
        )

    def _tile(self) -> SetTile:
        edges = " ".join(self._take(*filter(TRACK.fullmatch, self._words)))
        is_removal = self._take("-")
        self._take("tile", "to", "from", "+")
        match places(" ".join(self._words), self._state.board):
            case [place] if bool(edges) != bool(is_removal):
                return SetTile(place, tile_in(edges))
            case [place, *beside] if len(beside) in (2, 4) and not (edges or is_removal):
                return SetTile(place, self._joining(place, beside))
        place = self._some_ground()
        one, *_, other = self._neighbours(place)
        raise unclear(
            f'Name a hex and the two neighbours that each track joins: "tile {place} {one} to '
            f'{other}". Or say "remove tile {place}".'
        )

    def _joining(self, place: Hex, beside: list[Hex]) -> Tile:
        edges = []
        for neighbour in beside:
            if (edge := self._state.board.grid.edge_toward(place, neighbour)) is None:
                name = self._state.board.name_of
                raise unclear(
                    f"{name(neighbour)} is not next to {name(place)}. "
                    f"Choose from {listed(self._neighbours(place))}."
                )
            edges.append(edge)
        return tile_of(zip(edges[::2], edges[1::2], strict=True))

    def _starts_and_ends(self) -> tuple[list[Hex], list[Hex]]:
        """The places that follow "from", and the others."""
        starts: list[Hex] = []
        ends: list[Hex] = []
        side = ends
        for part in re.split(rf"\b(from|to|{BAG})\b", " ".join(self._words)):
            if part in ("from", "to"):
                side = starts if part == "from" else ends
            else:
                side += [BAG] if part == BAG else places(part, self._state.board)
        return starts, ends

    def _take(self, *wanted: str) -> list[str]:
        taken = [word for word in self._words if word in wanted]
        self._words = [word for word in self._words if word not in wanted]
        return taken

    def _require_seat(self) -> int:
        if self._seat is None:
            raise unclear(f"Whose is that? {_name_a_player(self._names)}")
        return self._seat

    def _neighbours(self, place: Hex) -> list[str]:
        """The neighbours that track on a hex could join, or all of them if no two could be."""
        board = self._state.board
        usable = list(filter(None, board.exits[place]))
        beside = usable if usable[1:] else filter(None, board.grid.neighbours[place])
        return list(map(board.name_of, beside))

    def _some_ground(self) -> Hex:
        """A hex to use in an example: the one that was named, or else one beside a Base Camp."""
        board = self._state.board
        named: list[Hex] = []
        with suppress(IllegalAction):
            named = places(" ".join(self._words), board)
        beside = filter(None, board.grid.neighbours[board.base_camps[0]])
        return next(each for each in (*named, *beside, *board.ground) if each in board.ground)


def _unless_bag(place: str) -> Hex | None:
    return None if place == BAG else place


def suggest_corrections(typed: str, state: State, names: Names, longest: int) -> Iterator[str]:
    """Sound corrections that fit what is typed, each in words that `read_correction` reads as it.

    What the text already means is first, and then the kinds of change take turns.
    """

    def fitting(changes: Iterator[Change]) -> Iterator[Change]:
        for change in changes:
            aliases = " ".join(_aliases(change, names))
            words = f"{_spelled(state, change, aliases)} {_kind(change)}"
            if matches(typed, words) and _is_sound(state, change):
                yield change

    meant: list[Change] = []
    with suppress(IllegalAction):
        meant.append(read_correction(typed, state, names).change)
    if meant and not _is_sound(state, meant[0]):
        return  # Something else that merely looks like it would be a trap.
    kinds = (_holdings(state, typed), _climbers(state), _cubes(state), _tiles(state, typed))
    others = in_turns(map(fitting, kinds))
    for change in chain(meant, (each for each in others if each not in meant)):
        if wording := _wording(state, change, names, longest):
            yield wording


def _holdings(state: State, typed: str) -> Iterator[Change]:
    found = re.search(r"([+-])\s*\$?([0-9]{0,4})", typed)
    steps = [int(found[1] + (found[2] or "1"))] if found else [1, -1]
    for step in steps:
        for holding in Holding:
            for seat in state.order:
                yield SetHolding(seat, holding, getattr(state.players[seat], holding) + step)


def _climbers(state: State) -> Iterator[Change]:
    """Every change to a climber, those nearest in height to where it is first."""
    cities = state.board.city_at
    changes = []
    for seat in state.order:
        for climber in state.players[seat].climbers:
            assert climber.at
            here = cities[climber.at]
            for city in cities.values():
                summited = climber.summited or city.kind is CityKind.SUMMIT
                summited = not climber.summited if city is here else summited
                remoteness = city.side is not here.side, abs(city.feet - here.feet)
                changes.append((remoteness, SetClimber(seat, climber.side, city.hex, summited)))
    return (change for _, change in sorted(changes, key=lambda each: each[0]))


def _cubes(state: State) -> Iterator[Change]:
    lying = [(c, city) for city, cubes in state.cubes.items() for c in dict.fromkeys(cubes)]
    yield from (MoveCube(c, None, city) for city in state.cubes for c in Colour if state.bag[c])
    yield from (MoveCube(colour, city, None) for colour, city in lying)
    yield from (MoveCube(colour, city, end) for colour, city in lying for end in state.cubes)


def _tiles(state: State, typed: str) -> Iterator[Change]:
    """Every removal, then any tile for a named hex, or else straight ones to show the form."""
    named = [word for word in typed.upper().split() if word in state.board.ground][:1]
    yield from (SetTile(place, ()) for place in sorted(state.tiles))
    for place in named or sorted(state.board.ground):
        yield from (SetTile(place, tile) for tile in (SHAPES if named else [((0, 3),)]))


def _is_sound(state: State, change: Change) -> bool:
    return is_allowed(lambda: correct(state, Correct(change)))


def _wording(state: State, change: Change, names: Names, longest: int) -> str | None:
    for player in _aliases(change, names):
        wording = _spelled(state, change, player)
        with suppress(IllegalAction):
            is_read = read_correction(wording, state, names).change == change
            if is_read and len(wording) <= longest:
                return wording
    return None


def _aliases(change: Change, names: Names) -> list[str]:
    return list(names[change.seat]) if isinstance(change, SetHolding | SetClimber) else [""]


def _kind(change: Change) -> str:
    """Words that may be typed for a change, although its wording lacks them."""
    return {SetClimber: "move", SetTile: "lay replace track"}.get(type(change), "")


def _spelled(state: State, change: Change, player: str) -> str:
    name = state.board.name_of
    match change:
        case SetHolding(seat, holding, amount):
            return f"{player} {holding} {amount - getattr(state.players[seat], holding):+}"
        case MoveCube(colour, start, end):
            verb = "move" if start and end else "add" if end else "remove"
            way = (f" from {name(start)}" if start else "") + (f" to {name(end)}" if end else "")
            return f"{verb} {colour} cube{way}"
        case SetClimber(seat, side, city, summited):
            old, words = state.players[seat].climber(side), [player, side.title(), "climber"]
            words += [f"to {name(city)}"] * (city != old.at)
            words += ["summited" if summited else "not summited"] * (summited != old.summited)
            return " ".join(words)
        case SetTile(place, tile):
            around = [name(each or "") for each in state.board.grid.neighbours[place]]
            tracks = " and ".join(f"{around[one]} to {around[other]}" for one, other in tile)
            return f"tile {place}: {tracks}" if tile else f"remove tile {place}"

"""Accounting for every word of a text as a part of one move."""

from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import product
from math import prod
from typing import NamedTuple

from engine.base.goods import Colour
from engine.base.hexes import Hex
from engine.board import Board, Side
from engine.notation.loose.senses import CLIMB, Doubt, Figure, Kind, Pause, Role, Sense, Slot
from engine.notation.loose.weak_words import is_small_talk
from engine.notation.loose.words import Word
from engine.notation.names import unclear
from engine.state import Special
from engine.text import listed, quoted

_MOST_READINGS = 64


class Mention(NamedTuple):
    """A place in a text, and the words that lead up to it."""

    text: str
    hexes: tuple[Hex, ...]
    """More than one if the name is not enough to tell."""
    role: Role | None = None
    pause: Pause | None = None

    def place(self, board: Board) -> Hex:
        """Raises `IllegalAction` if it could be several."""
        if len(self.hexes) > 1:
            names = listed(map(board.name_of, self.hexes), "or")
            raise unclear(f"{quoted(self.text)} could be {names}. Which one?")
        return self.hexes[0]


@dataclass
class Intent:
    """One reading of a text: a kind of move, and whatever is said about it."""

    kind: Kind
    is_said: bool = False
    """A word asks for this kind of move."""
    number: int | None = None
    colour: Colour | None = None
    side: Side | None = None
    special: Special | None = None
    places: list[Mention] = field(default_factory=list)
    figures: dict[Figure, int] = field(default_factory=dict)
    is_small_talk: bool = False

    @property
    def is_enough(self) -> bool:
        """Whether to play the move that fits, if only one does, or only to offer it."""
        if self.is_small_talk and not (self.places or self.side or self.figures):
            return False
        match self.kind:
            case Kind.SHARES:
                return self.number is not None
            case Kind.BID:
                return self.number is not None or bool(self.figures)
            case Kind.ACTION:
                return self.special is not None
            case Kind.RESUPPLY | Kind.CLIMBER:
                return bool(self.places)
            case Kind.BUILD:
                return len(self.places) > 1
            case Kind.DELIVER:
                return self.colour is not None or (self.is_said and bool(self.places))
        return self.is_said


def intents_of(words: Sequence[Word], kinds: Kind) -> list[Intent]:
    """Every reading, as one of these kinds of move, that leaves no word over."""
    intents: list[Intent] = []
    for kind in kinds:
        choices = [word.senses_in(kind) for word in words]
        if prod(map(len, choices)) <= _MOST_READINGS:
            readings = (_intent(kind, words, senses) for senses in product(*choices))
            intents += (each for each in readings if each and each not in intents)
    # Where a city is called Red, "deliver red" is still about a cube.
    if any(intent.colour for intent in intents):
        return [each for each in intents if each.colour or each.kind not in CLIMB | Kind.RESUPPLY]
    return intents


def in_travel_order(mentions: Sequence[Mention], *, names_its_start: bool) -> list[Mention]:
    """Makes A, B, C of "to C via B from A". Each place on the way is marked as such."""
    marked: list[Mention] = []
    for mention in mentions:
        continues = mention.role is None and marked and marked[-1].role is Role.VIA
        marked.append(mention._replace(role=Role.VIA) if continues else mention)
    marked.sort(key=lambda mention: mention.role is not Role.FROM)
    stops = [mention for mention in marked if mention.role is not Role.VIA]
    if not stops or stops[-1].role is Role.FROM:
        return marked
    if names_its_start and len(stops) == 1 and stops[0].role is None:
        return marked
    if len(stops) == 2:
        return [stops[0], *(each for each in marked if each.role is Role.VIA), stops[1]]
    return [*(mention for mention in marked if mention is not stops[-1]), stops[-1]]


def clauses(words: Sequence[Word], at: Container[Pause | Doubt]) -> Iterator[list[Word]]:
    """The stretches between these pauses or doubts."""
    clause: list[Word] = []
    for word in words:
        if word.is_one_of(at):
            yield from [clause] if clause else []
            clause = []
        else:
            clause.append(word)
    yield from [clause] if clause else []


def _intent(kind: Kind, words: Sequence[Word], senses: Iterable[Sense]) -> Intent | None:
    """None if the words contradict each other."""
    intent = Intent(kind)
    role = pause = None
    for word, (_, says, slot, value) in zip(words, senses, strict=True):
        intent.is_said |= kind in says
        match slot:
            case None:
                pass
            case Slot.ROLE:
                role = value
            case Slot.PAUSE:
                pause = max(pause or value, value, key=lambda each: each.value)
            case Slot.PLACE:
                intent.places.append(Mention(word.text, value, role, pause))
                role = pause = None
            case Slot.NUMBER if intent.number is None:
                intent.number = value
            case Slot.COLOUR if intent.colour is None:
                intent.colour = value
            case Slot.SIDE if intent.side in (None, value):
                intent.side = value
            case Slot.SPECIAL if intent.special in (None, value):
                intent.special = value
            case Figure() if slot not in intent.figures:
                intent.figures[slot] = value
            case _:
                return None
    intent.is_small_talk = is_small_talk(words, kind)
    return intent

"""One build or move of a plan, in the plain form in which it waits for its moment."""

import re
from typing import NamedTuple, Self

from engine.actions import Build, Claim, Deliver, Lay, Move
from engine.base.refusals import IllegalAction, Rule
from engine.board import Board, Side
from engine.notation.codes import read_move
from engine.notation.loose.intents import intents_of
from engine.notation.loose.matching import moves_meant
from engine.notation.loose.reading import is_canonical
from engine.notation.loose.senses import Kind
from engine.notation.loose.words import words_of
from engine.rules.build import construct
from engine.rules.move import oxygen_needed
from engine.state import Phase, State
from engine.text import listed

MOST_ALTERNATIVES = 4
"""Each may take a search when its moment comes, while the game is locked."""

PASS = "pass"
SKIP = "skip"
"""Go on to the next build, where a pass would finish building."""

_ELSE = " or else "
_LIMITED = re.compile(r"(.*?)(?: up to \$([0-9]+))?", re.DOTALL)
_BUILDS_IN_WORDS = {PASS: "finish building", SKIP: "skip it"}


class Alternative(NamedTuple):
    text: str
    limit: int | None = None
    """The most that a build may cost."""

    def __str__(self) -> str:
        return self.text if self.limit is None else f"{self.text} up to ${self.limit}"

    @property
    def is_declining(self) -> bool:
        return self.text in (PASS, SKIP)

    def move_in(self, state: State) -> Move | None:
        """None skips the step. Raises `IllegalAction` if no move fits, or if it costs too much."""
        if self.text == SKIP and state.phase is Phase.BUILD:
            return None
        try:
            move = read_move(self.text, state)
        except IllegalAction:
            if delivery := _by_the_best_route(self.text, state):
                return delivery
            raise
        if self.limit is not None and isinstance(move, Lay | Build | Claim):
            after, _ = construct(state, move)
            cost = state.player.cash - after.player.cash
            if cost > self.limit:
                raise IllegalAction(
                    f"That costs ${cost}, and your limit was ${self.limit}.", Rule.BUILDING
                )
        return move

    def spelled(self, board: Board, phase: Phase) -> str:
        if phase is Phase.BUILD and self.is_declining:
            return _BUILDS_IN_WORDS[self.text]
        limit = str(self).removeprefix(self.text)
        match self.text.replace(";", " and").split():
            case ["engine"]:
                words = ["improve your engine"]
            case ["build", one, other]:
                words = ["build", one, "to", other]
            case ["deliver", _, colour, start, *via, end] if is_canonical(self.text):
                between = [f"via {listed(map(board.name_of, via))}"] * bool(via)
                words = ["deliver", colour, "from", start, "to", end, *between]
            case words:
                pass
        return " ".join(w.title() if w in tuple(Side) else board.name_of(w) for w in words) + limit


class Step(NamedTuple):
    alternatives: tuple[Alternative, ...]
    """The first that can be played is."""

    @classmethod
    def stored_as(cls, text: str) -> Self:
        """The reverse of `str`."""
        parts = filter(None, map(_LIMITED.fullmatch, text.split(_ELSE)))
        return cls(tuple(Alternative(p[1], int(p[2]) if p[2] else None) for p in parts))

    def __str__(self) -> str:
        return _ELSE.join(map(str, self.alternatives))

    @property
    def last(self) -> Alternative:
        return self.alternatives[-1]

    @property
    def is_open(self) -> bool:
        """Whether it has room for another alternative, and could come to need one."""
        return len(self.alternatives) < MOST_ALTERNATIVES and not self.last.is_declining

    def without_last(self) -> "Step":
        return Step(self.alternatives[:-1])

    def limited_to(self, dollars: int | None) -> "Step":
        """With this price limit on its last alternative."""
        return Step((*self.alternatives[:-1], self.last._replace(limit=dollars)))

    def spelled(self, board: Board, phase: Phase) -> str:
        """With names for the cities."""
        return _ELSE.join(each.spelled(board, phase) for each in self.alternatives)


def best_route(state: State, deliveries: list[Deliver]) -> Deliver:
    """The one that spends least oxygen, and then earns most."""
    return min(deliveries, key=lambda move: (oxygen_needed(state, move.route), -len(move.route)))


def _by_the_best_route(text: str, state: State) -> Deliver | None:
    """A planner is not there to be asked which route, if that is all that was left open."""
    if state.phase is not Phase.MOVE:
        return None
    intents = intents_of(words_of(text, state.board), Kind.DELIVER)
    if len(intents) != 1 or not intents[0].is_enough:
        return None
    try:
        fitting = [move for move in moves_meant(state, intents[0]) if isinstance(move, Deliver)]
    except IllegalAction:
        return None
    is_one_journey = len({(move.climber, move.colour, move.route[-1]) for move in fitting}) == 1
    return best_route(state, fitting) if is_one_journey else None

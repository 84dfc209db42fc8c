"""What happened in a turn that cost a player much. It is told as fact, and blames nobody."""

from collections.abc import Iterator, Sequence
from itertools import chain, islice

from msgspec.structs import replace

from engine import events as ev
from engine.computer.expert.chances import chances
from engine.computer.reviewing.findings import Fall, Sentence
from engine.computer.reviewing.turns import Played, Turn, advance, sound_plan, spots_of
from engine.rules.ending import score
from engine.state import Phase, Special, State

_MOST_FACTS = 2


def explain(
    seat: int, played: Played, before: Sequence[float], after: Sequence[float]
) -> Fall | None:
    """From a whole turn, and everyone's chances at either end of it."""
    start, outcome = played.positions[0], played.outcome()
    rivals = (each for each in start.order if each != seat)
    gainer = max(rivals, key=lambda each: after[each] - before[each])
    turn = _BadTurn(start, outcome, seat, gainer)
    facts: list[Sentence]
    if turn.own.player.out:
        facts = [(seat, " went out of the game")]
    elif turn.end.result:
        facts = list(turn.ending())
    else:
        halfway = (before[seat] + after[seat]) / 2
        found = chain(turn.dice(halfway), turn.setbacks(), turn.rivals_progress())
        facts = list(islice(found, _MOST_FACTS))
    return Fall(seat, start.turn, _joined(facts)) if facts else None


class _BadTurn:
    """Each fact is a sentence without its full stop."""

    def __init__(self, start: State, outcome: ev.Outcome, seat: int, gainer: int) -> None:
        self.start, self.end, self.name = start, outcome[0], start.board.name_of
        self.turns = {each: Turn(outcome, each) for each in start.order}
        self.own, self.rival = self.turns[seat], self.turns[gainer]

    def ending(self) -> Iterator[Sentence]:
        own, rival = self.own, self.rival
        if not rival.wins:
            return
        points, fewer = score(rival.player).total, score(own.player).total
        if not own.finishes:
            yield rival.seat, " finished and won"
        elif points > fewer:
            yield rival.seat, f" finished too, and won on score, {points} to {fewer}"
        else:
            yield rival.seat, " finished first, with the same score"

    def dice(self, halfway: float) -> Iterator[Sentence]:
        """If without the cubes that they brought, the chance would not have fallen halfway."""
        moved, seat = self.own.end_of(Phase.MOVE), self.rival.seat
        if not moved or chances(replace(self.end, cubes=moved.cubes))[self.own.seat] < halfway:
            return
        for city, colour in sound_plan(self.end, seat).lines[-1].carried:
            if self.end.cubes[city].count(colour) > moved.cubes[city].count(colour):
                cube = f"a {colour} cube to {self.name(city)}"
                yield f"The dice brought {cube}, in reach of ", seat
                return
        yield "The dice brought cubes that suited ", seat

    def setbacks(self) -> Iterator[Sentence]:
        """The weightiest, if there was any."""
        own = self.own
        lost = next(self._lost_cubes(), None)
        if own.shortfall:
            yield own.seat, f" fell ${own.shortfall} short of expenses"
        elif lost:
            yield lost
        elif not own.routes:
            yield own.seat, " moved neither climber"
        elif not self._progress(own):
            yield own.seat, " ended no further on"

    def rivals_progress(self) -> Iterator[Sentence]:
        rival = self.rival
        if progress := self._progress(rival):
            yield rival.seat, f" got {progress}"
        elif gained := max(rival.earned - self.start.players[rival.seat].income, 0):
            yield rival.seat, f" gained {gained} income"
        if rival.special is Special.OXYGEN:
            yield rival.seat, " took Oxygen"

    def _lost_cubes(self) -> Iterator[Sentence]:
        """The last of a colour that the player's plan needed."""
        own, moved = self.own, self.own.end_of(Phase.MOVE)
        if not moved or not spots_of(self.start.players[own.seat]):
            return
        for cube in (*own.placed, *sound_plan(self.start, own.seat).lines[-1].carried):
            city, colour = cube
            if cube not in own.cubes and colour not in moved.cubes[city]:
                for taker in (each.seat for each in self.turns.values() if cube in each.cubes):
                    yield taker, f" took the last {colour} cube at {self.name(city)}"

    def _progress(self, turn: Turn) -> str | None:
        placed = turn.after(Phase.CLIMBERS) or self.start.players[turn.seat]
        return advance(self.start.board, turn.spots, spots_of(placed))


def _joined(facts: Sequence[Sentence]) -> Sentence:
    match facts:
        case (int(who), first), (int(same), second) if who == same:
            return who, f"{first}, and{second}."
        case first, second:
            return *first, ", and ", *second, "."
    return *facts[0], "."

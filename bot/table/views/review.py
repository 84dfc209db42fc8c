"""A review in words: an overview, and a page for each player."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from bot.table.messages.controls import ShowReview, TryInstead
from bot.table.messages.message import Button, Message, Tone
from bot.table.messages.people import Person, Stamp
from bot.table.messages.spans import Command, Name, Strong, Words, item, lines, note, separated
from bot.table.model.game import Game
from bot.table.views.tried import deed
from engine import Board, Phase
from engine import events as ev
from engine.computer import Mistake, Review
from engine.text import counted

REVIEW_BUTTON = Button("Review the game", ShowReview(), Tone.MAIN)

_BAR = 10
_LEAST_SWING = 0.1
_TASKS = {
    Phase.SHARES: "shares",
    Phase.AUCTION: "the auction",
    Phase.ACTIONS: "actions",
    Phase.CLIMBERS: "placing a climber",
    Phase.BUILD: "building",
    Phase.MOVE: "moving",
}


@dataclass(frozen=True)
class Commentary:
    """The words alone, which need no table."""

    board: Board
    names: Sequence[Name]
    reader: int | None = None

    def overview(self, review: Review) -> Words:
        return (
            ("🔎 ", Strong("The game in review."), self._turning_point(review.chances)),
            [
                item(name, ": ", _in_brief(review.mistakes_of(n)))
                for n, name in enumerate(self.names)
            ],
            _caveat(review),
        )

    def decisions_of(self, review: Review, seat: int) -> Words:
        mistakes, name = review.mistakes_of(seat), self.names[seat]
        heading = "🔎 What cost ", name, " most:"
        if not mistakes:
            heading = "🔎 I found no clear mistake by ", name, "."
        told = (self._told(number, mistake) for number, mistake in enumerate(mistakes, start=1))
        chances = [each[seat] for each in review.chances]
        falls = (self._fall(chances, fall.turn, fall.what) for fall in review.falls_of(seat))
        return separated([heading, *told, *falls], "\n\n")

    def advice(self, mistake: Mistake) -> Words:
        return lines(
            [
                f"Played: {self._move(mistake.made)}.",
                f"Better: {self._move(mistake.better)}.",
                separated(map(self._sentence, mistake.why), " "),
            ]
        )

    def _told(self, number: int, mistake: Mistake) -> Words:
        player = mistake.position.players[mistake.seat]
        means = f"${player.cash}, income {player.income}, engine {player.engine}"
        chances = f"{_percent(mistake.chance)} instead of {_percent(mistake.better_chance)}"
        return (
            (Strong(f"{number}. {_occasion(mistake)}"), f" ({means})\n"),
            self.advice(mistake),
            note(f"Chance of winning: {chances}."),
        )

    def _fall(self, chances: Sequence[float], turn: int, what: Sequence[str | int]) -> Words:
        before, after = map(_percent, chances[turn - 1 : turn + 1])
        return (
            Strong(f"Turn {turn}"),
            f": the chance of winning fell from {before} to {after}. ",
            tuple(self._sentence(what)),
        )

    def _turning_point(self, chances: Sequence[Sequence[float]]) -> Words:
        """The turn in which the winner gained most."""
        if max(chances[-1]) < 1:
            return ()
        winner = chances[-1].index(max(chances[-1]))
        turns = enumerate(pairwise(each[winner] for each in chances), start=1)
        turn, (before, after) = max(turns, key=lambda each: each[1][1] - each[1][0])
        if after - before < _LEAST_SWING:
            return ()
        rise = "a win" if turn == len(chances) - 1 else _percent(after)
        return (
            (f" Turn {turn} did most for ", self.names[winner]),
            f", whose chance went from {_percent(before)} to {rise}.",
        )

    def _sentence(self, parts: Sequence[str | int]) -> Iterator[Words]:
        for index, part in enumerate(parts):
            if isinstance(part, str):
                yield part
            elif part == self.reader:
                yield "you" if index else "You"
            else:
                yield self.names[part]

    def _move(self, events: Sequence[ev.Event]) -> str:
        return ", then ".join(map(self._deed, events))

    def _deed(self, event: ev.Event) -> str:
        name = self.board.name_of
        match event:
            case ev.Delivered(colour=colour, route=(start, *between, end)):
                return f"{colour} from {name(start)} to {name(end)} (+{len(between) + 1})"
            case ev.Plodded(route=(start, end)):
                return f"plod from {name(start)} to {name(end)}"
            case ev.EngineImproved(level=level):
                return f"improve the engine to {level}"
            case ev.Passed(phase=Phase.BUILD):
                return "build nothing"
        return deed(self.board, event)


def page(game: Game, review: Review, reader: Person, seat: int | None) -> Message:
    commentary = Commentary(game.board, game.seats.names, game.seats.number_of(reader))
    players = [
        Button(f"{each.colour.emoji} {game.who(n).text}", ShowReview(n), enabled=n != seat)
        for n, each in enumerate(game.seats)
    ]
    if seat is None:
        return Message(commentary.overview(review), [players], Stamp(game.id))
    trials = [
        Button(
            f"Try {n}: turn {m.position.turn}", TryInstead(game.timeline.head, m.number), Tone.MAIN
        )
        for n, m in enumerate(review.mistakes_of(seat), start=1)
    ]
    rows = [trials, [*players, Button("Overview", ShowReview())]]
    return Message(commentary.decisions_of(review, seat), [*filter(None, rows)], Stamp(game.id))


def progress(share: float) -> str:
    done = int(share * _BAR)
    return f"🔎 Reviewing the game… {'▰' * done}{'▱' * (_BAR - done)} {share:.0%}"


def not_over(*, has_ended_before: bool) -> Words:
    if has_ended_before:
        return "This game's ending was undone. I can review it once it is over again."
    return (
        "I can review this game once it is over. ",
        ("For another game, pick it in ", Command("game review", "game:"), "."),
    )


def _in_brief(mistakes: Sequence[Mistake]) -> str:
    if not mistakes:
        return "no clear mistake."
    worst = max(mistakes, key=lambda mistake: mistake.cost)
    count = counted(len(mistakes), "costly decision")
    return f"{count}, {'the worst ' if mistakes[1:] else ''}in turn {worst.position.turn}."


def _caveat(review: Review) -> Words:
    part = f" I looked at {review.examined} of the game's {review.decisions} decisions."
    is_partial = review.examined < review.decisions
    return note("These are my estimates, from playing each turn out again.", part * is_partial)


def _occasion(mistake: Mistake) -> str:
    position = mistake.position
    return f"Turn {position.turn}, {'Resupply' if position.drawn else _TASKS[position.phase]}"


def _percent(chance: float) -> str:
    return f"{chance:.0%}"

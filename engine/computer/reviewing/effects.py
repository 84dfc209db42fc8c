"""What came of it. "Then" is said of the move made, and "would have" of the better one."""

from collections.abc import Iterator

from engine.computer.reviewing.findings import Sentence
from engine.computer.reviewing.turns import Comparison, further
from engine.rules.ending import score
from engine.text import counted, listed

_LEAST_DOLLARS = 3
_LEAST_INCOME = 2


def going_out(lines: Comparison) -> Iterator[Sentence]:
    if lines.made.shortfall and not lines.better.player.out:
        short = f"${lines.made.shortfall} short of expenses"
        yield lines.seat, f" would then be {short}, and go out of the game."


def ending(lines: Comparison) -> Iterator[Sentence]:
    made, better, seat = lines.made, lines.better, lines.seat
    points, fewer = score(better.player).total, score(made.player).total
    if better.wins and not made.wins:
        if not better.finishes:
            yield seat, " would have been the last player left."
        elif not made.finishes:
            yield seat, " would have finished that turn, and won."
        elif points > fewer:
            yield seat, f" would have won, with a score of {points} instead of {fewer}."
        else:
            yield seat, " would have won the finish."
    for rival, then, otherwise in lines.rivals:
        if then.wins and not otherwise.finishes and not better.wins:
            yield rival, " could then finish and win."
        elif then.wins and made.finishes and better.wins and points <= fewer:
            yield rival, f" could then win, with a score of {score(then.player).total}."


def shortfall(lines: Comparison) -> Iterator[Sentence]:
    if lines.made.shortfall and lines.made.player.income < lines.better.player.income:
        short = f"${lines.made.shortfall} short of expenses"
        yield lines.seat, f" would then be {short}, losing income."


def climb(lines: Comparison) -> Iterator[Sentence]:
    if place := further(lines.board, lines.better.spots, lines.made.spots):
        yield lines.seat, f" would have got {place} that turn."


def rivals_climb(lines: Comparison) -> Iterator[Sentence]:
    for rival, then, otherwise in lines.rivals:
        if then.player.out:
            continue
        if otherwise.player.out:
            yield rival, " would have gone out of the game."
        elif place := further(lines.board, then.spots, otherwise.spots):
            yield rival, f" could then get {place}."


def next_climb(lines: Comparison) -> Iterator[Sentence]:
    if place := further(lines.board, lines.better.next_spots, lines.made.next_spots):
        yield "A turn later, ", lines.seat, f" could have got {place}."


def means(lines: Comparison) -> Iterator[Sentence]:
    """Income that was bought with as many shares is no gain."""
    made, better = lines.made.player, lines.better.player
    income, shares = better.income - made.income, made.shares - better.shares
    if (income or shares) and income + shares <= 0:
        return
    gains = [
        *[f"{income} more income"] * (income > 0),
        *[counted(shares, "share") + " fewer"] * (shares > 0),
        *[f"engine {better.engine}"] * (better.engine > made.engine),
        *["an oxygen disc in hand"] * (better.oxygen > made.oxygen),
    ]
    if (dollars := better.cash - made.cash) >= _LEAST_DOLLARS and shares >= 0:
        gains.append(f"${dollars} more")
    is_same_climb = lines.made.spots == lines.better.spots
    if gains and (is_same_climb or income + shares >= _LEAST_INCOME):
        same = ", for the same climb" * is_same_climb
        yield lines.seat, f" would have ended the turn with {listed(gains)}{same}."


EFFECTS = (shortfall, climb, rivals_climb, next_climb, means)
"""In a turn that the game and the player outlast. Those that matter most come first."""

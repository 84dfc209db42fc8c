"""Drawing a round: who sits out, and who sits with whom."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import combinations, islice
from math import exp
from random import Random
from typing import TypeAlias

Group: TypeAlias = Sequence[int]
"""The members at one table. One alone has a bye."""

_SWAPS = 60_000
_FIRST_HEAT = 0.6
"""How readily a swap for the worse is tried at first, so as not to settle too soon."""


def draw(members: Sequence[int], earlier: Iterable[Group], random: Random) -> list[Group]:
    """Tables of four and then of three, where people have met as seldom as can be found."""
    groups = list(earlier)
    byes = Counter(group[0] for group in groups if len(group) == 1)
    met = Counter(frozenset(pair) for group in groups for pair in combinations(group, 2))
    waiting = random.sample(members, len(members))
    if len(waiting) == 5:  # The only count from 3 up that is no sum of threes and fours.
        waiting.sort(key=byes.__getitem__)
        return [waiting[1:], waiting[:1]]
    threes, queue = -len(waiting) % 4, iter(waiting)
    sizes = [4] * ((len(waiting) - 3 * threes) // 4) + [3] * threes
    return _with_fewest_repeats([list(islice(queue, size)) for size in sizes], met, random)


def _with_fewest_repeats(
    tables: list[list[int]], met: Counter[frozenset[int]], random: Random
) -> list[Group]:
    """By simulated annealing. It stops as soon as nobody meets anybody again."""

    def repeats(*groups: Group) -> int:
        return sum(met[frozenset(pair)] for group in groups for pair in combinations(group, 2))

    best: list[Group] = list(map(tuple, tables))
    least = cost = repeats(*tables)
    for left in range(_SWAPS, 0, -1):
        if least == 0 or len(tables) == 1:
            break
        one, other = random.sample(tables, 2)
        a, b, before = random.randrange(len(one)), random.randrange(len(other)), repeats(one, other)
        one[a], other[b] = other[b], one[a]
        change = repeats(one, other) - before
        if change > 0 and random.random() > exp(-change * _SWAPS / (_FIRST_HEAT * left)):
            one[a], other[b] = other[b], one[a]
        elif (cost := cost + change) < least:
            best, least = list(map(tuple, tables)), cost
    return best

"""The search of moves, made quick: it ranks them by a rough cost, and plays only those it keeps."""

from operator import itemgetter
from typing import TypeAlias

from msgspec.structs import replace

from engine.computer import worth
from engine.computer.expert.onward import QuickDistances
from engine.computer.legs import Leg
from engine.computer.line import LINK_INCOME, Line
from engine.computer.search import Search
from engine.rules.move import BEST_ENGINE

_Option: TypeAlias = tuple[float, Line, int, Leg | None]
"""A rough cost, a line, and its next move: a climber and its leg, or one of the two below."""

_IDLE, _IMPROVE = -1, -2
_WORST_WORTH_TRYING = 1.2
"""In moves, beside a climber's best leg so far."""


class RoughSearch(Search):
    def _play_turn(self, lines: list[Line], last_move: int) -> tuple[list[Line], list[Line]]:
        home: list[Line] = []
        for _ in range(lines[0].moves, last_move):
            options: list[_Option] = []
            for line in lines:
                options += self._options(line)
            kept: dict[object, Line] = {}
            for _, line, climber, leg in sorted(options, key=itemgetter(0)):
                if (after := self._after(line, climber, leg)) is None:
                    continue
                if self._is_home(after):
                    home.append(after)
                    continue
                kept.setdefault((after.spots, after.engine, after.oxygen), after)
                if len(kept) == 2 * self.skill.breadth:
                    break
            lines = list(kept.values())
        return lines, home

    def _options(self, line: Line) -> list[_Option]:
        """Some may turn out to be beyond the player's means."""
        distances, spots, engine, built = self.distances, line.spots, line.engine, line.built
        assert isinstance(distances, QuickDistances)
        base = line.risk + line.peril - line.wealth - line.oxygen * worth.OXYGEN
        idle = distances.estimate(spots, engine)[0]
        options: list[_Option] = [(base + idle, line, _IDLE, None)]
        if line.may_improve and engine < BEST_ENGINE:
            options.append((base + distances.estimate(spots, engine + 1)[0], line, _IMPROVE, None))
        delays, prices, tiles = distances.delays, self.prices, distances.leg_table.builds
        power, fee = engine + line.oxygen + line.has_action, line.fee * worth.DOLLAR
        for climber in (0, 1):
            limit = idle + _WORST_WORTH_TRYING
            for cost, effort, cube, leg in distances.onward(
                spots[climber], spots[1 - climber], engine
            ):
                if cost > limit:
                    break
                if effort > power:
                    continue
                if cube:
                    if delays[cube] >= worth.COMING_CUBE and not line.has_action:
                        continue
                    cost += delays[cube] + fee
                if effort > engine:
                    cost += (effort - engine) * worth.OXYGEN
                builds = line.builds
                for link in leg.missing:
                    if link not in built:
                        builds -= tiles[link]
                        cost += prices[link] * worth.DOLLAR - LINK_INCOME * worth.INCOME
                if builds >= 0 and cost <= limit:
                    options.append((base + cost, line, climber, leg))
                    if cost + _WORST_WORTH_TRYING < limit:
                        limit = cost + _WORST_WORTH_TRYING
        return options

    def _after(self, line: Line, climber: int, leg: Leg | None) -> Line | None:
        if leg:
            return self._climb(line, climber, leg)
        idle = replace(line, before=line, leg=None, moves=line.moves + 1)
        if climber == _IDLE:
            return idle
        return replace(idle, engine=line.engine + 1, may_improve=False)

"""The words for what happened: one line for each event."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from bot.table.wording.text import bold, escape
from engine import Board, Phase
from engine import events as ev
from engine.base.finance import Ledger
from engine.base.hexes import Hex
from engine.base.routes import Route
from engine.state import Ending, Result, Special
from engine.text import counted, listed

_CONSTRAINTS = {
    ev.Constraint.NO_SHARES_LEFT: "at the share limit",
    ev.Constraint.CANNOT_OUTBID: "not enough cash to bid",
    ev.Constraint.ONE_CHOICE: "the only choice",
    ev.Constraint.CANNOT_PAY: "not enough cash to build",
    ev.Constraint.NOTHING_TO_BUILD: "nowhere to build",
    ev.Constraint.NO_MOVE: "no other move",
}
_PASSES = {
    Phase.AUCTION: "uses Turn Order Pass and stays in",
    Phase.BUILD: "is done building",
    Phase.MOVE: "passes",
}
_DEPARTURES = {
    ev.Departure.BANKRUPT: "cannot pay, and is out of the game",
    ev.Departure.RESIGNED: "resigns",
    ev.Departure.REMOVED: "is removed from the game",
}


class Narrator:
    def __init__(self, board: Board, names: Sequence[str]) -> None:
        self._board = board
        self._names = names

    def tell(self, events: Iterable[ev.Event], aside: str = "") -> Iterator[str | ev.PhaseEnded]:
        """Lines, with the ends of phases between them. The aside goes on the first line."""
        for event in events:
            if isinstance(event, ev.Forced):
                aside = f"automatic: {_CONSTRAINTS[event.reason]}"
            elif isinstance(event, ev.PhaseEnded):
                yield event
            else:
                line = self._line(event)
                yield f"{line.removesuffix('.')} ({aside})." if aside else line
                aside = ""

    def lines(self, events: Iterable[ev.Event], aside: str = "") -> list[str]:
        return [line for line in self.tell(events, aside) if isinstance(line, str)]

    def outcome(self, result: Result) -> str:
        winner = "" if result.winner is None else self._who(result.winner)
        return {
            Ending.FINISHED: f"🏆 {winner} wins Everest!",
            Ending.LAST_PLAYER: f"🏆 {winner} is the last player left, and wins.",
            Ending.NOBODY_LEFT: "Everyone is out, so the game ends with no winner.",
            Ending.TURN_LIMIT: "That was the last turn, so the game ends with no winner.",
            Ending.CALLED_OFF: "The game ends here, with no winner.",
        }[result.ending]

    def _line(self, event: ev.Event) -> str:
        match event:
            case ev.TurnBegan(turn, order):
                return f"**Turn {turn}.** Player order: {', '.join(map(self._who, order))}."
            case ev.AuctionSettled(order, paid):
                places = (
                    f"{self._who(seat)} (pays {f'${price}' if price else 'nothing'})"
                    for seat, price in zip(order, paid, strict=True)
                )
                return f"New player order: {', '.join(places)}."
            case ev.AccountsSettled(seat, ledger):
                return f"{self._who(seat)}: {_accounts(ledger)}"
            case ev.GoodsGrew():
                return self._growth(event)
            case ev.GameEnded(result):
                return self.outcome(result)
        assert not isinstance(event, ev.Forced | ev.PhaseEnded)
        return f"{self._who(event.seat)} {self._deed(event)}"

    def _deed(self, event: ev.Event) -> str:
        match event:
            case ev.SharesIssued(count=0):
                return "issues no shares."
            case ev.SharesIssued(_, count, dollars):
                return f"issues {counted(count, 'share')} for ${dollars}."
            case ev.BidMade(_, dollars):
                return f"bids ${dollars}."
            case ev.DroppedOut():
                return "drops out."
            case ev.Passed(_, phase):
                return f"{_PASSES[phase]}."
            case ev.SpecialChosen(_, special):
                disc = ", and gains a disc" if special is Special.OXYGEN else ""
                return f"takes {special.label}{disc}."
            case ev.CubesDrawn(_, cubes):
                return f"draws {listed(cubes)}." if cubes else "finds the bag empty."
            case ev.CubePlaced(_, colour, city):
                return f"puts a {colour} cube on {self._place(city)}."
            case ev.ClimberPlaced(_, city):
                side = self._board.city_at[city].side.title()
                return f"starts their {side} climber at {self._place(city)}."
            case ev.TrackBuilt(_, hexes, links, cost):
                built = f"builds on {listed(hexes)} for ${cost}"
                joined = listed(" to ".join(map(self._place, self._upward(x))) for x in links)
                return f"{built}, linking {joined}: +{len(links)} income." if links else f"{built}."
            case ev.RouteClaimed(_, side, cost):
                return f"claims the {side.title()} Summit route for ${cost}: +1 income."
            case ev.Delivered(_, _, colour, route, fee, oxygen):
                terms = f"+{len(route) - 1} income, {f'${fee} fee' if fee else 'no fee'}"
                terms += f", {oxygen} oxygen" if oxygen else ""
                return f"carries {colour} {self._journey(route)}: {terms}."
            case ev.Plodded(_, _, route, oxygen):
                using = f", using {oxygen} oxygen" if oxygen else ""
                return f"plods down {self._journey(route)}{using}."
            case ev.EngineImproved(_, level):
                return f"improves their engine to {level}."
            case ev.Summited(_, climber):
                return f"reaches the Summit with their {climber.title()} climber! 🏔️"
            case ev.Finished():
                return "has both climbers safely home! The game ends with this turn."
            case ev.PlayerLeft(_, reason):
                return f"{_DEPARTURES[reason]}."
        raise AssertionError(f"No words for {event!r}")

    def _growth(self, event: ev.GoodsGrew) -> str:
        light, dark = (" ".join(map(str, dice)) for dice in (event.dice.light, event.dice.dark))
        by_city = groupby(sorted(event.arrivals), key=lambda arrival: arrival[0])
        arrivals = "; ".join(
            f"{self._place(city)} gets {listed(colour for _, colour in cubes)}"
            for city, cubes in by_city
        )
        return f"🎲 Goods growth: light {light}, dark {dark}. {arrivals or 'No cubes arrive'}."

    def _journey(self, route: Route) -> str:
        start, *between, end = map(self._place, route)
        return f"from {start} to {end}" + (f" via {listed(between)}" if between else "")

    def _upward(self, cities: Iterable[Hex]) -> list[Hex]:
        return sorted(cities, key=lambda city: self._board.city_at[city].feet)

    def _who(self, seat: int) -> str:
        return bold(self._names[seat])

    def _place(self, place: Hex) -> str:
        return escape(self._board.name_of(place))


def _accounts(ledger: Ledger) -> str:
    sums = (
        f"${ledger.cash_before} cash + ${ledger.collected} income "
        f"- ${ledger.shares} shares - ${ledger.engine} engine"
    )
    line = f"{sums} = ${ledger.cash}."
    before_reduction = ledger.income + ledger.reduction
    if ledger.shortfall:
        line = f"{sums} is ${ledger.shortfall} short, so income falls to {before_reduction}."
    if ledger.reduction:
        line += f" Income reduction: {before_reduction} to {ledger.income}."
    return line

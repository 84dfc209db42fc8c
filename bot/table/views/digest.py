"""Events in brief: a line for a phase where that will do, and none for what changes nothing."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby

from bot.table.messages.spans import Strong, Words, separated
from bot.table.model.game import Game
from bot.table.views.narration import Narrator
from engine import events as ev
from engine.text import counted, listed

_LISTS = {
    ev.SharesIssued: "Shares issued",
    ev.BidMade: "Bids",
    ev.SpecialChosen: "Actions",
    ev.ClimberPlaced: "Climbers placed",
    ev.EngineImproved: "Engines improved",
}
_LISTED_WITH: Mapping[type[ev.Event], type[ev.Event]] = {
    ev.DroppedOut: ev.BidMade,
    ev.CubePlaced: ev.SpecialChosen,
}


def digest(game: Game, events: Iterable[ev.Event]) -> Iterator[Words]:
    for kind, run in groupby(_worth_telling(events), key=_kind):
        if kind in _LISTS:
            yield f"{_LISTS[kind]}: ", separated((_entry(game, each) for each in run), ", "), "."
        else:
            yield from (_line(game, event) for event in run)


def _worth_telling(events: Iterable[ev.Event]) -> list[ev.Event]:
    kept: list[ev.Event] = []
    for event in events:
        match event:
            case ev.Forced() | ev.PhaseEnded() | ev.Passed() | ev.CubesDrawn() | ev.GameEnded():
                continue
            case ev.AccountsSettled(_, ledger) if not ledger.shortfall:
                continue
            case ev.GoodsGrew(arrivals=()):
                continue
            case ev.BidMade(seat):
                kept = [e for e in kept if not (isinstance(e, ev.BidMade) and e.seat == seat)]
            case ev.AuctionSettled():
                kept = [each for each in kept if not isinstance(each, ev.BidMade | ev.DroppedOut)]
        kept.append(event)
    return kept


def _kind(event: ev.Event) -> type[ev.Event]:
    return _LISTED_WITH.get(type(event), type(event))


def _entry(game: Game, event: ev.Event) -> Words:
    match event:
        case ev.SharesIssued(seat, count):
            return game.who(seat), f" {count or 'none'}"
        case ev.BidMade(seat, dollars):
            return game.who(seat), f" ${dollars}"
        case ev.DroppedOut(seat):
            return game.who(seat), " dropped out"
        case ev.SpecialChosen(seat, special):
            return game.who(seat), f" {special.label}"
        case ev.CubePlaced(seat, colour, city):
            return game.who(seat), f" puts {colour} on {game.board.name_of(city)}"
        case ev.ClimberPlaced(seat, city):
            return game.who(seat), f" at {game.board.name_of(city)}"
        case ev.EngineImproved(seat, level):
            return game.who(seat), f" to {level}"
    raise AssertionError(f"No entry for {event!r}")


def _line(game: Game, event: ev.Event) -> Words:
    name_of = game.board.name_of
    match event:
        case ev.TurnBegan(turn):
            return Strong(f"Turn {turn}"), " begins."
        case ev.AuctionSettled(order, paid):
            places = (
                (game.who(seat), f" (paid ${price})" if price else "")
                for seat, price in zip(order, paid, strict=True)
            )
            return "New player order: ", separated(places, ", "), "."
        case ev.TrackBuilt(seat, hexes, ()):
            return game.who(seat), f" lays {counted(len(hexes), 'tile')}, completing no link."
        case ev.TrackBuilt(seat, _, links):
            joined = listed(" to ".join(map(name_of, link)) for link in links)
            return game.who(seat), f" links {joined}."
        case ev.Delivered(seat, _, colour, route):
            journey = f"from {name_of(route[0])} to {name_of(route[-1])}"
            return game.who(seat), f" carries {colour} {journey}."
        case ev.AccountsSettled(seat, ledger):
            short = f" is ${ledger.shortfall} short, and falls to income {ledger.income}."
            return game.who(seat), short
        case ev.GoodsGrew(_, arrivals):
            cubes = (
                f"{listed(colour for _, colour in there)} at {name_of(city)}"
                for city, there in groupby(sorted(arrivals), key=lambda arrival: arrival[0])
            )
            return f"New cubes: {'; '.join(cubes)}."
    return Narrator(game).lines([event])

"""What a player needs to know for the decision at hand, with the arithmetic done."""

from collections.abc import Iterator

from bot.table.messages.spans import Strong, Words, flat, item
from bot.table.views.asking import question
from bot.table.views.carrying import why_no_delivery
from bot.table.views.money import purse
from engine import Reach, State, claim_cost, decision, decisions
from engine.actions import Choose
from engine.notation import describe


def guidance(state: State) -> Words:
    """It searches the position, so keep it off the event loop."""
    return flat((question(state).detail, _remarks(state), f"\n{purse(state)}"))


def _remarks(state: State) -> Iterator[Words]:
    match decision(state):
        case decisions.ChoosingAction(free):
            for special in free:
                effect = describe(state, Choose(special)).removeprefix(special.label)
                yield item(Strong(special.label), f"{effect}.")
        case decisions.IssuingShares():
            for side in Reach(state, state.seat).open_routes():
                yield f" Claiming the {side.title()} Summit route costs ${claim_cost(state, side)}."
        case decisions.Building():
            for side in Reach(state, state.seat).open_routes():
                if (cost := claim_cost(state, side)) > state.player.cash:
                    yield f" You cannot afford the ${cost} to claim the {side.title()} route."
        case decisions.Moving():
            yield from why_no_delivery(state)

"""Suggestions for a move that is being typed: what may legally be done now, or be planned."""

from itertools import islice

from bot.table.messages.message import Suggestion, Typing
from bot.table.messages.people import Caller
from bot.table.messages.refusals import require_moderator
from bot.table.model.orders import steps_of
from bot.table.model.plans import Slot
from bot.table.requests.moves.playing import own_turn
from bot.table.table import Table
from bot.table.views.asking import UNLISTED_ROUTES
from engine import Phase, State, notate, offers, skip_to
from engine.notation import code_for, label_for, suggest, suggest_plan
from engine.text import matches


async def moves(table: Table, caller: Caller, typed: Typing, verb: str = "") -> list[Suggestion]:
    """Moves with this verb, which the values then leave out, or with any."""
    game = await own_turn(table, caller)
    return await table.workers.search(caller.server, suggestions_for, game.state, typed, verb)


async def moves_for_another(table: Table, caller: Caller, typed: Typing) -> list[Suggestion]:
    require_moderator(caller)
    game = await table.game(caller)
    game.require_running()
    return await table.workers.search(caller.server, suggestions_for, game.state, typed, "")


async def resupply_colours(table: Table, caller: Caller, typed: Typing) -> list[Suggestion]:
    drawn = dict.fromkeys((await own_turn(table, caller)).state.drawn)
    return [Suggestion(colour, colour) for colour in drawn if matches(typed.text, colour)]


async def resupply_cities(table: Table, caller: Caller, typed: Typing) -> list[Suggestion]:
    state = (await own_turn(table, caller)).state
    cities = state.board.cities if state.drawn else ()
    labelled = (Suggestion(f"{c.name} ({c.side.title()}, {c.hex})", c.hex) for c in cities)
    return [each for each in labelled if matches(typed.text, each.label)]


async def planned(table: Table, caller: Caller, typed: Typing, phase: Phase) -> list[Suggestion]:
    """Builds or moves for a plan, at any time. Each label is its own value."""
    async with table.look(caller) as game:
        seat, plans = game.require_player(caller), await game.plans()
    turn = skip_to(game.state, seat, Phase.BUILD).turn
    plan = plans.get(Slot(caller.person, turn, Phase.BUILD))
    builds = steps_of(plan.order) if plan and not plan.problem else ()

    def search() -> list[Suggestion]:
        texts = suggest_plan(game.state, seat, phase, typed.text, builds, typed.longest)
        return [Suggestion(text, text) for text in islice(texts, typed.most)]

    return await table.workers.search(caller.server, search)


def suggestions_for(state: State, typed: Typing, verb: str) -> list[Suggestion]:
    """It searches the position, so keep it off the event loop."""
    is_cut_short = verb in ("deliver", "") and not offers(state).is_complete
    notice = [Suggestion(UNLISTED_ROUTES, UNLISTED_ROUTES)] * is_cut_short
    suggestions = []
    for move in islice(suggest(state, verb, typed.text), typed.most - len(notice)):
        value = notate(move).removeprefix(verb).strip()
        value = value if len(value) <= typed.longest else code_for(state, move)
        suggestions.append(Suggestion(label_for(state, move, verb, typed.longest), value))
    return [*suggestions, *notice]

"""Reading several moves for the sandbox. "back", "reset" and "as NAME" may stand among them."""

import re
from contextlib import suppress

from bot.table.messages.refusals import Refusal, refusing_if_illegal
from bot.table.messages.spans import Words
from bot.table.model.sandboxes import Visit
from bot.table.requests.games.seats import seat_named
from engine import IllegalAction, Sandbox
from engine.actions import Build
from engine.text import quoted

MOST_TYPED = 20


def after_typing(visit: Visit, text: str) -> tuple[Visit, Words | None]:
    """As far as the first piece that fails, and why it did. It is not for the event loop."""
    pieces = [piece.strip() for piece in re.split("[;\n]", text) if piece.strip()]
    if len(pieces) > MOST_TYPED:
        raise Refusal(f"Type at most {MOST_TYPED} moves at a time. The line goes on from there.")
    while pieces:
        if pieces[1:] and _are_one_build(visit.sandbox, *pieces[:2]):
            pieces[:2] = ["; ".join(pieces[:2])]
        first, *pieces = pieces
        try:
            with refusing_if_illegal():
                visit = _after(visit, first)
        except Refusal as refusal:
            return visit, (f"I stopped at {quoted(first)}. ", refusal.words)
        if pieces and visit.sandbox.has_passed_already(pieces[0]):
            del pieces[0]
    return visit, None


def _after(visit: Visit, piece: str) -> Visit:
    match piece.lower().split(maxsplit=1):
        case ["back"]:
            return visit.changed_to(visit.sandbox.back())
        case ["reset"]:
            return visit.reset()
        case ["as", _]:
            seat = seat_named(visit.game, piece.split(maxsplit=1)[1])
            if seat not in visit.sandbox.start.order:
                raise Refusal(visit.game.who(seat), " is out of the game.")
            return visit.changed_to(visit.sandbox.as_seat(seat))
    return visit.after(piece)


def _are_one_build(sandbox: Sandbox, one: str, other: str) -> bool:
    """The notation puts a semicolon between paths too, and those that share a tile go together."""
    try:
        move = sandbox.play(f"{one}; {other}").line[-1].move
    except IllegalAction:
        return False
    if not (isinstance(move, Build) and move.paths[1:]):
        return False
    with suppress(IllegalAction):
        *_, first, second = sandbox.play(one).play(other).line
        return first.before.turn != second.before.turn
    return True

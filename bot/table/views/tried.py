"""The words for a line that has been tried: a few for each move, and each turn's accounts."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from bot.table.messages.spans import Item, Name, Strong, Words, item, separated
from bot.table.views.narration import link_in_words
from engine import Board, Phase, Rehearsal, Sandbox
from engine import events as ev
from engine.text import counted, listed

_MOST_MOVES_SHOWN = 24
_PASSES = {Phase.AUCTION: "stay in", Phase.BUILD: "finish building", Phase.MOVE: "pass"}


def line_so_far(sandbox: Sandbox, names: Sequence[Name], reader: int | None) -> Iterator[Item]:
    """A line for each turn, up to the one that is being played."""
    shown = sandbox.line[-_MOST_MOVES_SHOWN:]
    if hidden := len(sandbox.line) - len(shown):
        yield item(f"{counted(hidden, 'earlier move')}, which Back still reaches")
    turns = {step.before.turn for step in shown}
    for turn in sorted(turns | {sandbox.state.turn} if sandbox.has_choice else turns):
        steps = [step for step in shown if step.before.turn == turn]
        moves = (separated(_by_seat(steps, names, reader), "; "), ". ") if steps else ()
        yield item(Strong(f"Turn {turn}:"), " ", moves, _close(sandbox, turn, names, reader))


def in_brief(step: Rehearsal) -> str:
    board = step.before.board
    return ", ".join(filter(None, (deed(board, event) for event in step.events)))


def accounts_in_words(sandbox: Sandbox, ledger: ev.Ledger) -> str:
    if ledger.is_bankrupt and sandbox.seat not in sandbox.state.finishers:
        return f"${ledger.shortfall} short, and out of the game"
    if ledger.shortfall:
        return f"${ledger.shortfall} short, so income falls to {ledger.income}"
    return f"with ${ledger.cash} and income {ledger.income}"


def _by_seat(
    steps: Sequence[Rehearsal], names: Sequence[Name], reader: int | None
) -> Iterator[Words]:
    is_shared = any(step.before.seat != reader for step in steps)
    for seat, run in groupby(steps, key=lambda step: step.before.seat):
        yield (names[seat], ": ") if is_shared else (), " → ".join(map(in_brief, run))


def _close(sandbox: Sandbox, turn: int, names: Sequence[Name], reader: int | None) -> Words:
    if (ledger := sandbox.accounts(turn)) is None:
        return ()
    is_open = sandbox.has_choice and turn == sandbox.state.turn
    is_own = sandbox.seat == reader
    if is_open:
        who = "you would" if is_own else (names[sandbox.seat], " would")
        opening: Words = "With no more moves, ", who, " close it "
    else:
        opening = "You close it " if is_own else (names[sandbox.seat], " closes it ")
    return opening, accounts_in_words(sandbox, ledger), "."


def deed(board: Board, event: ev.Event) -> str:
    match event:
        case ev.SharesIssued(_, count):
            return counted(count, "share") if count else "no shares"
        case ev.BidMade(_, dollars):
            return f"bid ${dollars}"
        case ev.DroppedOut():
            return "drop out"
        case ev.Passed(_, phase):
            return _PASSES[phase]
        case ev.SpecialChosen(_, special):
            return special.label
        case ev.CubePlaced(_, colour, city):
            return f"{colour} cube on {board.name_of(city)}"
        case ev.ClimberPlaced(_, city):
            return f"start at {board.name_of(city)}"
        case ev.TrackBuilt(_, hexes, links, cost):
            joined = listed(link_in_words(board, link) for link in links)
            return f"link {joined} (${cost})" if links else f"track on {listed(hexes)} (${cost})"
        case ev.RouteClaimed(_, side, cost):
            return f"claim {side.title()} (${cost})"
        case ev.Delivered(_, _, colour, route):
            return f"{colour} to {board.name_of(route[-1])} (+{len(route) - 1})"
        case ev.Plodded(_, _, route):
            return f"plod to {board.name_of(route[-1])}"
        case ev.EngineImproved(_, level):
            return f"engine {level}"
        case ev.Summited():
            return "summit 🏔️"
        case ev.Finished():
            return "both home 🏁"
    return ""

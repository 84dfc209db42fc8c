"""Showing a moderator what a correction would do."""

from collections.abc import Iterator, Sequence
from itertools import takewhile

from bot.table.messages.controls import Control, Dismiss
from bot.table.messages.message import Button, Message, Tone
from bot.table.messages.reasons import because
from bot.table.messages.spans import Strong, Words, item, lines, note
from bot.table.model.game import Game
from bot.table.views.changes import places_changed, what_changed
from bot.table.views.narration import Narrator
from bot.table.views.scenes import Scene, close_up, seat_labels
from engine import State
from engine.actions import Holding, SetHolding, SetTile
from engine.events import Corrected, Event, GoodsGrew


def preview(game: Game, event: Corrected, following: Sequence[Event], confirm: Control) -> Message:
    """Any dice in `following` are make-believe, so it is told only as far as them."""
    change = what_changed(event, game.board, game.seats.names)
    told: list[Words] = [(Strong("Make this correction?"), "\n", change, because(event.reason))]
    certain = list(takewhile(lambda each: not isinstance(each, GoodsGrew), following))
    if sequel := Narrator(game).lines(certain):
        told += ["⚠️ This would follow at once:", *map(item, sequel)]
    if len(certain) < len(following):
        told.append(item("🎲 The dice are rolled, and the next turn begins."))
    told += map(note, _left_alone(event))
    buttons = [Button("Correct it", confirm, Tone.DANGER), Button("Leave it", Dismiss())]
    return Message(lines(told), [buttons], game.stamp, is_question=True)


def preview_scene(game: Game, event: Corrected, after: State) -> Scene | None:
    if not (about := places_changed(event)):
        return None
    seats = seat_labels(game)
    return close_up("preview", after, seats, seat=event.seat, since=game.state, about=about)


def _left_alone(event: Corrected) -> Iterator[str]:
    match event.change:
        case SetTile():
            yield "Nobody's cash or income changes. Correct those too if they should."
        case SetHolding(holding=Holding.SHARES):
            yield "Their cash does not change. Correct that too if it should."
    if event.undoes_finish:
        yield "They do not get back any move that they went without this turn."

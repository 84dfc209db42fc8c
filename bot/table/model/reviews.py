"""A finished game's review, which is kept with the ending that it was made for."""

import logging

from msgspec import json
from sqlmodel import select

from bot.storage.kinds import StepKind
from bot.storage.models import ReviewRow, StepRow
from bot.storage.packing import pack
from bot.table.messages.refusals import DamagedGame
from bot.table.model.game import Game
from bot.table.model.history import Moment, decoded
from engine.computer import Review

log = logging.getLogger(__name__)

_REVIEW = json.Decoder(Review)


async def kept_review(game: Game) -> Review | None:
    row = await game.session.get(ReviewRow, game.id)
    if row is None or row.head != game.timeline.head:
        return None
    try:
        return decoded(_REVIEW.decode, row.findings)
    except DamagedGame as damage:  # It can be made again.
        log.error("Game %d: its review cannot be read: %s", game.id, damage.__cause__)
        return None


async def keep_review(game: Game, review: Review) -> None:
    findings = pack(json.encode(review))
    await game.session.merge(ReviewRow(game_id=game.id, head=game.timeline.head, findings=findings))


async def an_ending_was_undone(game: Game) -> bool:
    undone = select(StepRow.parent).filter_by(game_id=game.id, kind=StepKind.UNDO).distinct()
    for head in (await game.session.exec(undone)).all():
        if head is not None and (await game.history.state_at(Moment(head))).result:
            return True
    return False

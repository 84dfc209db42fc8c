"""A finished game's review, which is kept with the ending that it was made for."""

import logging

from msgspec import json

from bot.storage.models import ReviewRow
from bot.storage.packing import pack
from bot.table.messages.refusals import DamagedGame
from bot.table.model.game import Game
from bot.table.model.history import decoded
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

"""Deciding whose a mail is, and what it may do. A From line alone proves nothing."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from bot.mail import answers, identity, joining, stopping
from bot.mail.controls import OpenGame, TakeSeat
from bot.mail.conversation import Conversation
from bot.mail.incoming import Bounce, Reply, read_mail
from bot.mail.limits import MOST_IDLE, MOST_UNPROVEN, Allowance
from bot.mail.model import contacts
from bot.mail.model.contacts import Contact
from bot.mail.model.received import Received, forget_old_mail
from bot.mail.model.sent import Sent, sent_with
from bot.table.messages.controls import read_control
from bot.table.messages.message import Message
from bot.table.messages.people import Caller, Stamp
from bot.table.messages.refusals import DamagedGame, Refusal
from bot.table.messages.spans import Code, Words
from bot.table.model import posts
from bot.table.model.game import Game
from bot.table.model.posts import Address, Post
from bot.table.table import Table

_MOST_GAMES_RESENT = 3
_INTERRUPTED = "I was interrupted while I read your mail, so check how far it got."
_NO_KEY = "Your mail was no reply to one of mine, so it changed nothing. Reply to this one."
_NOT_SEATED = "That mail was sent to a seat that has changed hands, so nothing changed."
_TOO_MANY = (
    f"That is {MOST_IDLE} mails in an hour without a move, so I will answer no more for a while."
)


class _Answer(NamedTuple):
    game: Game | None
    posts: list[Post]


class Receiver:
    def __init__(self, table: Table, deliver: Callable[[Address], None]) -> None:
        self._table, self._deliver = table, deliver
        self._idle, self._unproven = Allowance(MOST_IDLE), Allowance(MOST_UNPROVEN)

    async def receive(self, data: bytes, size: int) -> None:
        """Once this returns, the mail is dealt with. After `StorageError`, bring it again."""
        address = self._table.settings.mail_address
        match await asyncio.to_thread(read_mail, data, address, size):
            case Bounce(key):
                await stopping.note_bounce(self._table, key)
            case Reply() as reply:
                await self._receive_reply(reply)

    async def tidy(self) -> None:
        async with self._table.database.writing() as session:
            await forget_old_mail(session, self._table.clock())
            await contacts.forget_the_unseated(session, self._table.clock())

    async def _receive_reply(self, reply: Reply) -> None:
        received = Received(reply.sender, reply.message_id, self._table.clock())
        async with self._table.database.reading() as session:
            contact = await contacts.contact_at(session, reply.sender)
            sent = await sent_with(session, reply.key) if reply.key else None
            was_answered = await received.was_answered(session)
        if was_answered:
            return
        if contact and was_answered is False:
            found = await self._their_games(contact, _INTERRUPTED)
        elif asking := await self._asking_to_sit(reply):
            async with self._table.database.writing() as session:
                contact = await contacts.meet(session, reply.sender, self._table.clock())
                await contacts.set_stopped(session, contact, False)
            found = [_Answer(None, [answers.by_itself(contact.person, asking)])]
        elif contact and sent and sent.contact_id == contact.id:
            found = await self._answer_with_a_key(contact, sent, reply, received)
        elif contact and self._may_answer_unproven(reply):
            found = await self._their_games(contact, _NO_KEY)
        else:
            return
        await self._post(contact, found, reply, received)

    async def _asking_to_sit(self, reply: Reply) -> Message | None:
        now = self._table.clock()
        if not self._unproven.left(reply.sender, now):
            return None
        if asking := await joining.question_for(self._table, reply):
            self._unproven.use(reply.sender, now)
        return asking

    def _may_answer_unproven(self, reply: Reply) -> bool:
        if may_answer := self._unproven.left(reply.sender, self._table.clock()) > 0:
            self._unproven.use(reply.sender, self._table.clock())
        return may_answer

    async def _answer_with_a_key(
        self, contact: Contact, sent: Sent, reply: Reply, received: Received
    ) -> list[_Answer]:
        table, person, now = self._table, contact.person, self._table.clock()
        if [line.lower().rstrip(".!") for line in reply.lines[:1]] in (["stop"], ["unsubscribe"]):
            await stopping.stop(table, contact)
            return []
        if not (left := self._idle.left(reply.sender, now)):
            return []
        await stopping.note_reply(table, contact)
        game, has_moved = None, False
        try:
            game = await table.game(sent.game_id) if sent.game_id else None
            asked = read_control(sent.question) if sent.question else None
            if reply.problem or left == 1:
                raise Refusal(reply.problem or _TOO_MANY)
            if isinstance(asked, TakeSeat | OpenGame):
                game, words = await joining.confirm(table, person, reply, asked, received.receipt)
                found = [answers.with_the_position(person, words)]
            else:
                conversation = Conversation(table, _caller(contact, sent, game, received), asked)
                found, has_moved = await conversation.answer(reply.lines), conversation.has_moved
        except Refusal as refusal:
            found = [answers.by_itself(person, Message(refusal.words))]
        if not has_moved:
            self._idle.use(reply.sender, now)
        return [_Answer(game, found)]

    async def _their_games(self, contact: Contact, words: Words) -> list[_Answer]:
        """The position in each, which also serves somebody who has lost our mail."""
        async with self._table.database.reading() as session:
            ids = await contacts.unfinished_games(session, contact.person)
        found = []
        for game_id in ids[-_MOST_GAMES_RESENT:]:
            with suppress(DamagedGame):
                game = await self._table.game(game_id)
                found.append(_Answer(game, [answers.with_the_position(contact.person, words)]))
        return found

    async def _post(
        self, contact: Contact, found: list[_Answer], reply: Reply, received: Received
    ) -> None:
        """The answer is saved together with the fact that the mail has one."""
        servers = set()
        async with self._table.database.writing() as session:
            await received.note_answered(session)
            if await contacts.contact_of(session, contact.person) is None:  # They are erased.
                return
            for game, answer in found:
                server, game_id = (game.server, game.id) if game else (identity.SERVER, None)
                await posts.insert(session, server, game_id, answer)
                now = self._table.clock()
                await contacts.hear_from(session, contact, reply.message_id, game_id, now)
                servers.add(server)
        for server in servers:
            self._deliver(Address(server, contact.person))


def _caller(contact: Contact, sent: Sent, game: Game | None, received: Received) -> Caller:
    if game is None:
        raise Refusal("That mail was about no game. To join one, send ", Code("join CODE"), ".")
    number = game.seats.number_of(contact.person)
    if number is None or (seat := game.seats[number]).tenure != sent.tenure:
        raise Refusal(_NOT_SEATED)
    # A mail that showed no position must not allow a move, and no game has this revision.
    stamp = Stamp(game.id, -2 if sent.revision is None else sent.revision)
    return Caller(
        contact.person, seat.name, game.server, game.channel, stamp=stamp, receipt=received.receipt
    )

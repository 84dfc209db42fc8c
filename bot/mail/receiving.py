"""Deciding whose a mail is, and what it may do. A From line alone proves nothing."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from datetime import timedelta

from bot.mail import identity, joining, own_data, stopping
from bot.mail.answers import Answer, by_itself, with_the_position
from bot.mail.commands import is_a_command
from bot.mail.controls import OpenGame, TakeSeat
from bot.mail.conversation import Conversation
from bot.mail.incoming import Bounce, Reply, read_mail
from bot.mail.limits import MOST_IDLE, MOST_UNPROVEN, MOST_WITHOUT_A_COMMAND, Allowance
from bot.mail.lines import first_line
from bot.mail.model import contacts
from bot.mail.model.contacts import Contact
from bot.mail.model.received import Received, forget_old_mail
from bot.mail.model.sent import Sent, sent_with
from bot.storage.database import Receipt
from bot.storage.kinds import Status
from bot.table.messages.controls import read_control
from bot.table.messages.message import Message
from bot.table.messages.people import Caller, Person, Stamp
from bot.table.messages.refusals import DamagedGame, Refusal
from bot.table.messages.spans import Code, Words, note
from bot.table.model import posts
from bot.table.model.game import Game
from bot.table.model.posts import Address
from bot.table.table import Table

_MOST_GAMES_RESENT = 3
_NO_REVISION = -2
"""No game has it, so a mail that showed no position allows no move."""
_INTERRUPTED = "I was interrupted while I read your mail, so check how far it got."
_NO_KEY = "Your mail was no reply to one of mine, so it changed nothing. Reply to this one."
_OTHER_ADDRESS = "A reply came from another address, so it changed nothing. Write from this one."
_NOT_SEATED = "The seats have changed since the mail that you answered, so that changed nothing."
_NO_GAME = "The mail that you answered was about no game, so that changed nothing."
_RESTARTED = "You will get my mail again."
_HOW_TO_JOIN = ("You are in no game. To join one, send ", Code("join CODE"), " with its code.")
_TOO_MANY = (
    f"That is {MOST_IDLE} mails in an hour without a move, so I will answer no more for a while."
)
_LOOPING = note(
    "In case a program is writing these, for a day I will answer only a move or a command, ",
    ("such as ", Code("help"), "."),
)


class Receiver:
    def __init__(self, table: Table, deliver: Callable[[Address], None]) -> None:
        self._table, self._deliver = table, deliver
        self._idle, self._unproven = Allowance(MOST_IDLE), Allowance(MOST_UNPROVEN)
        self._without_a_command = Allowance(MOST_WITHOUT_A_COMMAND, timedelta(days=1))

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
            was_answered = await received.was_answered(session)
            sender = await contacts.contact_at(session, reply.sender)
            sent = await sent_with(session, reply.key) if reply.key else None
        if was_answered:
            return
        if sender and was_answered is False:
            found = await self._their_games(sender, _INTERRUPTED, sent.game_id if sent else None)
        elif sent and stopping.is_asked_for(reply):
            found = await stopping.stop(self._table, sent.contact_id)
        elif asking := await self._asking_to_sit(reply):
            async with self._table.database.writing() as session:
                sender = await contacts.meet(session, reply.sender, self._table.clock())
            found = [by_itself(None, sender.person, asking)]
        elif sender and sent and sent.contact_id == sender.id:
            found = await self._answer_with_a_key(sender, sent, reply, received)
            found = self._unless_a_loop(found, reply, received)
        else:
            found = await self._answer_without_proof(sender, sent)
            found = self._unless_a_loop(found, reply, received)
        if found:
            await self._post(found, reply, received)

    def _unless_a_loop(self, found: list[Answer], reply: Reply, received: Received) -> list[Answer]:
        if not found or received.receipt.may_be_saved or is_a_command(first_line(reply.lines)):
            return found
        if not (left := self._without_a_command.left(reply.sender, now := self._table.clock())):
            return []
        self._without_a_command.use(reply.sender, now)
        game, post = found[0]
        return found if left > 1 else [Answer(game, post._replace(words=(post.words, _LOOPING)))]

    async def _asking_to_sit(self, reply: Reply) -> Message | None:
        now = self._table.clock()
        if not self._unproven.left(reply.sender, now):
            return None
        if asking := await joining.question_for(self._table, reply):
            self._unproven.use(reply.sender, now)
        return asking

    async def _answer_without_proof(
        self, sender: Contact | None, sent: Sent | None
    ) -> list[Answer]:
        """A stranger gets nothing. If they had somebody's key, that may be its owner's alias."""
        contact, why, now = sender, _NO_KEY, self._table.clock()
        if sent and not sender:
            async with self._table.database.reading() as session:
                contact = await contacts.contact_of(session, identity.person(sent.contact_id))
            why = _OTHER_ADDRESS
        if contact is None or not self._unproven.left(contact.address, now):
            return []
        self._unproven.use(contact.address, now)
        return await self._their_games(contact, why)

    async def _answer_with_a_key(
        self, contact: Contact, sent: Sent, reply: Reply, received: Received
    ) -> list[Answer]:
        table, now = self._table, self._table.clock()
        if not (left := self._idle.left(reply.sender, now)):
            return []
        if contact.is_stopped and not (sent.game_id or is_a_command(first_line(reply.lines))):
            return []  # Such as "Thank you", in answer to our saying that we have stopped.
        await stopping.note_reply(table, contact)
        game, has_moved = None, False
        try:
            game = await table.game(sent.game_id) if sent.game_id else None
            if reply.problem or left == 1:
                raise Refusal(reply.problem or _TOO_MANY)
            found, has_moved = await self._act(contact, sent, game, reply, received.receipt)
        except Refusal as refusal:
            found = [
                with_the_position(game, contact.person, refusal.words)
                if game
                else by_itself(None, contact.person, Message(refusal.words))
            ]
        if not has_moved:
            self._idle.use(reply.sender, now)
        return found

    async def _act(
        self, contact: Contact, sent: Sent, game: Game | None, reply: Reply, receipt: Receipt
    ) -> tuple[list[Answer], bool]:
        """The answers, and whether a move was made."""
        table, person = self._table, contact.person
        asked = read_control(sent.question) if sent.question else None
        if said := await own_data.answer(table, person, first_line(reply.lines), asked, receipt):
            return [by_itself(game, person, said)], False
        if isinstance(asked, TakeSeat | OpenGame):
            return [await joining.confirm(table, person, reply, asked, receipt)], False
        if game:
            conversation = Conversation(table, _caller(person, sent, game, receipt), asked)
            return await conversation.answer(reply.lines), conversation.has_moved
        found = await self._their_games(contact, _RESTARTED if contact.is_stopped else _NO_GAME)
        return found or [by_itself(None, person, Message(_HOW_TO_JOIN))], False

    async def _their_games(
        self, contact: Contact, words: Words, only: int | None = None
    ) -> list[Answer]:
        """The position in each, which also serves somebody who has lost our mail."""
        async with self._table.database.reading() as session:
            ids = [only] if only else await contacts.unfinished_games(session, contact.person)
        found = []
        for game_id in ids[-_MOST_GAMES_RESENT:]:
            with suppress(DamagedGame):
                found.append(
                    with_the_position(await self._table.game(game_id), contact.person, words)
                )
        return found

    async def _post(self, found: list[Answer], reply: Reply, received: Received) -> None:
        """The answer is saved together with the fact that the mail has one."""
        addresses, now = set(), self._table.clock()
        async with self._table.database.writing() as session:
            await received.note_answered(session)
            for game, post in found:
                assert isinstance(post.destination, Person)
                if (contact := await contacts.contact_of(session, post.destination)) is None:
                    continue  # They have just erased themselves.
                server, game_id = (game.server, game.id) if game else (identity.SERVER, None)
                await posts.insert(session, server, game_id, [post])
                if contact.address == reply.sender:
                    await contacts.hear_from(session, contact, reply.message_id, game_id, now)
                addresses.add(Address(server, contact.person))
        for address in addresses:
            self._deliver(address)


def _caller(person: Person, sent: Sent, game: Game, receipt: Receipt) -> Caller:
    """A key is good for one spell in a seat, or in the lobby of somebody who has none yet."""
    if game.status is Status.CANCELLED:
        raise Refusal("That game was called off, so your mail changed nothing.")
    name = game.name_of_member(person)
    if name is None or game.seats.tenure_of(person) != sent.tenure:
        raise Refusal(_NOT_SEATED)
    stamp = Stamp(game.id, _NO_REVISION if sent.revision is None else sent.revision)
    return Caller(person, name, game.server, game.channel, stamp=stamp, receipt=receipt)

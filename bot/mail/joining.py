"""Sitting down by mail: `join CODE` or `new`, and then the reply that confirms it."""

import hashlib

from msgspec.structs import replace

from bot.mail import identity
from bot.mail.controls import OpenGame, TakeSeat
from bot.mail.incoming import Reply
from bot.storage.database import Receipt
from bot.table.cooldowns import Effort
from bot.table.messages.message import Button, Message
from bot.table.messages.people import Caller, Channel, Person, tidy_name
from bot.table.messages.refusals import Refusal
from bot.table.messages.spans import Code, Name, Words, joined, note
from bot.table.model import codes, finding
from bot.table.model.game import Game
from bot.table.requests.games import codes as offers
from bot.table.requests.games import lobby
from bot.table.table import Table

_HELP = note("Reply ", Code("help"), " to see all that you can write.")
_CHANNEL_BYTES = 5
"""Which keeps a mail game's channel id below any of Discord's."""


async def question_for(table: Table, reply: Reply) -> Message | None:
    """None unless the mail shows a right to an answer: a live code, or an organiser's address."""
    name = tidy_name("" if "@" in reply.name else reply.name)
    for line in (*reply.lines[:3], reply.subject):
        match line.lower().rstrip(".!").split():
            case ["new"] if is_an_organiser(table, reply.sender):
                return _confirming("open a game of Everest", OpenGame(name))
            case ["join", code] if game := await _answerable(table, code):
                players = ("with ", joined(game.seats.names)) if len(game.seats) else "here"
                return _confirming(("play Everest ", players), TakeSeat(code, name))
    return None


def is_an_organiser(table: Table, address: str) -> bool:
    _, _, domain = address.rpartition("@")
    return not table.settings.mail_organisers.isdisjoint({address, domain, f"@{domain}"})


async def confirm(
    table: Table, person: Person, reply: Reply, asked: TakeSeat | OpenGame, receipt: Receipt
) -> tuple[Game, Words]:
    match (reply.lines or [""])[0].rstrip(".!").split(maxsplit=2):
        case [yes, as_, name] if (yes.lower().rstrip(","), as_.lower()) == ("yes", "as"):
            asked = replace(asked, name=tidy_name(name))
        case [yes, *_] if yes.lower().rstrip(",") == "yes":
            pass
        case _:
            again = "To go ahead, reply ", Code("yes"), " to my first mail."
            raise Refusal("Nothing has changed. ", again)
    if isinstance(asked, TakeSeat):
        return await _take_seat(table, person, asked, receipt)
    assert reply.key
    if not is_an_organiser(table, reply.sender):
        raise Refusal("My host no longer lets this address open games.")
    return await _open_game(table, _in_a_new_game(person, asked.name, reply.key, receipt))


async def _take_seat(
    table: Table, person: Person, asked: TakeSeat, receipt: Receipt
) -> tuple[Game, Words]:
    async with table.database.reading() as session:
        offer = await codes.offer_of(session, asked.code, table.clock())
    if offer is None or not offer.stands_in(game := await table.game(offer.game_id)):
        raise Refusal(offers.LAPSED)
    stamp = game.stamp._replace(revision=None)
    caller = Caller(person, asked.name, game.server, game.channel, stamp=stamp, receipt=receipt)
    welcome = await offers.take_seat(table, caller, offer)
    return game, (welcome.words, " I will write when it is your turn.", _HELP)


async def _open_game(table: Table, caller: Caller) -> tuple[Game, Words]:
    async with table.database.reading() as session:
        if await finding.has_had_a_game(session, caller.channel):
            raise Refusal("That game has been opened. For another, send ", Code("new"), ".")
    table.spend(caller, Effort.NEW_GAME)
    await lobby.new(table, caller)
    invitation = await offers.invite(table, caller)
    return await table.game(caller), (invitation.words, _HELP)


def _in_a_new_game(person: Person, name: str, key: str, receipt: Receipt) -> Caller:
    """Its channel follows from the key, so that a second yes opens no second game."""
    number = int.from_bytes(hashlib.sha256(key.encode()).digest()[:_CHANNEL_BYTES])
    return Caller(person, name, identity.SERVER, Channel(identity.FRONT, number), receipt=receipt)


async def _answerable(table: Table, code: str) -> Game | None:
    async with table.database.reading() as session:
        offer = await codes.offer_of(session, code, table.clock())
    if offer is None:
        return None
    async with table.database.writing() as session:
        may_answer = await codes.count_answer(session, code)
    return await table.game(offer.game_id) if may_answer else None


def _confirming(deed: Words, control: TakeSeat | OpenGame) -> Message:
    words = (
        ("To ", deed, ", reply ", Code("yes"), ". The others will know you as "),
        (Name(control.name), ", and never see your address. For another name, reply "),
        (Code("yes as Tenzing"), "."),
        note("If you did not ask for this, ignore it, and you will hear no more."),
    )
    return Message(words, [[Button("Yes", control)]], is_question=True)

"""A new game, on its creator's terms."""

from collections.abc import Sequence

from bot.club.club import Club
from bot.club.gathering import views
from bot.club.places import NoThread
from bot.table.messages.message import Message, Upload
from bot.table.messages.people import Caller, Newcomer, tidy_name
from bot.table.messages.proposals import GameSettings
from bot.table.messages.refusals import Refusal
from bot.table.messages.spans import Code, Name, Where
from bot.table.messages.terms import Terms
from bot.table.messages.titles import read_title
from bot.table.model.creating import ChannelTaken
from bot.table.requests.games import boards, lobby
from bot.table.times import read_seconds
from engine import PLAYER_COUNTS
from render import SeatColour


async def new_game(
    club: Club,
    caller: Caller,
    *,
    colour: SeatColour | None = None,
    board_name: str | None = None,
    file: Upload | None = None,
    title: str | None = None,
    guests: Sequence[Newcomer] = (),
    shut_out: Sequence[Newcomer] = (),
    deadline: str | None = None,
    seats: int | None = None,
    plays: bool = True,
    in_a_thread: bool = False,
) -> Message:
    """`shut_out` are those of the guests who cannot see the channel."""
    if colour and not plays:
        raise Refusal(
            "A colour is for a player. Leave out ", Code("colour"), " or ", Code("play"), "."
        )
    terms = Terms(
        title=None if title is None else read_title(title),
        guests=list({guest.person: guest for guest in guests}.values()),
        settings=GameSettings(
            deadline_seconds=None if deadline is None else read_seconds(deadline)
        ),
        starts_with=seats,
        creator_plays=plays,
    )
    _require_invitable(caller, terms, shut_out)
    table, board = club.table, await boards.chosen(club.table, caller, board_name, file)
    if not in_a_thread:
        return await lobby.new(table, caller, colour, board, terms)
    try:
        name = terms.title or f"{tidy_name(caller.name)}'s game of Everest"
        async with club.new_thread(caller, name) as there:
            answer = await lobby.new(table, there, colour, board, terms)
        return answer.followed_by("\nIt is in ", Where(there.channel), ".")
    except NoThread as no_thread:
        try:
            answer = await lobby.new(table, caller, colour, board, terms)
        except ChannelTaken:
            raise Refusal(no_thread.words, " ", views.NOR_HERE) from None
        return answer.followed_by("\nI opened it here instead of in a thread. ", no_thread.words)


def _require_invitable(caller: Caller, terms: Terms, shut_out: Sequence[Newcomer]) -> None:
    for guest in terms.guests:
        name = Name(tidy_name(guest.name), guest.person)
        if guest.is_bot:
            raise Refusal("A Discord bot cannot take a seat. Invite a person.")
        if guest.person == caller.person:
            raise Refusal("You need no invitation to your own game. Invite only the others.")
        if guest in shut_out:
            raise Refusal(name, " cannot see this channel. Open the game in one that they can.")
    wanted, room = len(terms.guests) + terms.creator_plays, terms.starts_with or PLAYER_COUNTS[-1]
    if wanted > room:
        who = "You and your guests" if terms.creator_plays else "Your guests"
        raise Refusal(f"{who} would need {wanted} seats, and the game has {room}. Invite fewer.")

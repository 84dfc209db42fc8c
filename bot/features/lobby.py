"""The lobby: choosing a board, gathering players and starting a game."""

import asyncio
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path, PurePath
from typing import NamedTuple

from bot.commands import Form, Topic, command, handles
from bot.features.moderation import lift_pause
from bot.game import steps
from bot.game.game import Game
from bot.game.journal import News
from bot.game.settings import GameSettings
from bot.limits import Effort
from bot.messages.controls import (
    AddComputer,
    AddComputerAt,
    ChooseLevel,
    Decline,
    Join,
    Leave,
    RemoveComputer,
    Start,
)
from bot.messages.message import Button, Done, Message, Question, Suggestion, Typing, Upload
from bot.messages.people import Caller, Newcomer, Person, Stamp
from bot.messages.refusals import OutOfDate, Refusal, refusing_if_illegal
from bot.messages.spans import Code, Command, Strong, When, Words, clipped, item, joined, name_of
from bot.storage.kinds import Status
from bot.table import Table
from bot.wording.status import WHO_WINS
from engine import Board, shipped_board
from engine.boards import shipped_names
from engine.boards.problems import BoardError
from engine.boards.reading import MOST_BYTES, read_board
from engine.computer import Level
from engine.game import PLAYER_COUNTS
from engine.text import pick
from render import SeatColour

_JOIN, _START = Command("game join"), Command("game start")

_MOST_PROBLEMS = 12


class Terms(NamedTuple):
    """What the creator of a game asks for."""

    title: str | None = None
    guests: Sequence[Newcomer] = ()
    """They are invited, not seated."""
    settings: GameSettings = GameSettings()
    starts_with: int | None = None
    """The number of players at which it starts by itself."""
    creator_plays: bool = True


async def new(
    table: Table,
    caller: Caller,
    colour: SeatColour | None = None,
    board: Board | None = None,
    terms: Terms | None = None,
) -> Message:
    """Open a lobby in the caller's channel."""
    async with table.create(caller, board or shipped_board()) as game:
        set_up(game, caller, colour, terms or Terms())
        where = (
            () if game.board == shipped_board() else (", on the board ", Strong(game.board.name))
        )
        title = Strong("Age of Steam: Everest")
        game.journal.say(name_of(caller), " opens a game of ", title, where, ".")
        await table.save(game)
    return Done(what_next(game, caller))


def set_up(game: Game, caller: Caller, colour: SeatColour | None, terms: Terms) -> None:
    """Apply its creator's terms to a new lobby."""
    game.set_title(terms.title)
    game.set_settings(terms.settings)
    game.lobby.start_with(terms.starts_with)
    if terms.creator_plays:
        game.seats.add(caller.name, colour, person=caller.person)
    else:
        game.lobby.set_organiser(name_of(caller))
    for guest in terms.guests:
        game.lobby.invite(guest.person, guest.name)
    game.journal.report(News.INVITED, *game.lobby.invited)


def what_next(game: Game, creator: Caller) -> Words:
    """Tell the creator of a new lobby how it will start."""
    seat, full = game.seats.number_of(creator.person), game.lobby.starts_with
    return (
        "The game is open, and yours to run. "
        if seat is None
        else f"You are in, playing {game.seats[seat].colour}. ",
        f"It starts by itself at {full} players."
        if full
        else ("Use ", _START, " once others have joined."),
    )


@command("join", Topic.LOBBY, "Accept an invitation", form=Form.DEED, control=Join)
async def join(table: Table, caller: Caller, colour: SeatColour | None = None) -> Message:
    """Take a seat, or change one's colour."""
    async with table.open(caller) as game:
        require_lobby(game)
        if (number := game.seats.number_of(caller.person)) is None:
            _require_a_seat_not_kept(game, caller.person)
            colour = game.seats.add(caller.name, colour, person=caller.person).colour
            await game.lobby.uninvite(caller.person)
            _welcome(game, caller, " joins.")
        elif colour is None or colour == game.seats[number].colour:
            raise Refusal("You are already in. Use ", _START, " once everyone has joined.")
        else:
            game.seats.recolour(number, colour)
        await table.save(game)
    return Done(f"You are in, playing {colour}.")


def _welcome(game: Game, caller: Caller, words: str) -> None:
    """Announce the latest player, and start the game if that fills it."""
    game.journal.say(game.who(-1), words)
    game.lobby.wait_afresh()
    if len(game.seats) == game.lobby.starts_with:
        begin(game, caller.person, None)
    elif len(game.seats) == PLAYER_COUNTS[-1]:
        game.journal.report(News.LOBBY_FULL)


def _require_a_seat_not_kept(game: Game, person: Person | None) -> None:
    invited = game.lobby.invited
    if invited and person not in invited and len(game.seats) + len(invited) >= game.lobby.size:
        raise Refusal(
            ("Every free seat is kept, for ", joined(invited.values()), ". One opens if somebody "),
            ("declines, or else ", When(game.lobby.wake_at), "."),
        )


@command("decline", Topic.LOBBY, "Turn an invitation down", form=Form.DEED, control=Decline)
async def decline(table: Table, caller: Caller) -> Message:
    async with table.open(caller) as game:
        require_lobby(game)
        if caller.person in game.seats.people:
            raise Refusal("You already have a seat. To give it up, choose Leave.")
        if caller.person not in game.lobby.invited:
            raise Refusal("You have no invitation to this game, so there is nothing to decline.")
        return await _decline(table, game, caller)


async def _decline(table: Table, game: Game, caller: Caller) -> Message:
    await game.lobby.uninvite(caller.person)
    game.journal.say(name_of(caller), " declines the invitation.")
    game.journal.report(News.INVITATION_DECLINED)
    await table.save(game)
    if caller.person.gets_letters:
        return Done("You have declined. If you change your mind, ask for a join code.")
    return Done("You have declined. If you change your mind, tap Join while a seat is free.")


@command(
    "add-computer [level]",
    Topic.LOBBY,
    "Seat an easy, normal, hard or expert computer",
    example="hard",
    form=Form.DEED,
    control=AddComputer,
)
@handles(AddComputerAt)
async def add_computer(
    table: Table, caller: Caller, seats_seen: int | None = None, level: Level = Level.NORMAL
) -> Message:
    async with table.open(caller) as game:
        _require_room_for_a_computer(game, caller, seats_seen)
        game.seats.add_computer(level)
        _welcome(game, caller, f" joins: a computer, playing at the {level} level.")
        await table.save(game)
    return Done(("✓ ", game.who(-1), " has a seat."), is_in_the_story=True)


@handles(ChooseLevel)
async def choose_level(table: Table, caller: Caller, seats_seen: int) -> Message:
    game = await table.game(caller)
    _require_room_for_a_computer(game, caller, seats_seen)
    usual = {Level.NORMAL: AddComputer(seats_seen)}
    levels = [Button(at.title(), usual.get(at, AddComputerAt(seats_seen, at))) for at in Level]
    return Question("How well should the computer play?", [levels], Stamp(game.id))


def _require_room_for_a_computer(game: Game, caller: Caller, seats_seen: int | None) -> None:
    _require_seats(game, seats_seen)
    require_organiser(game, caller, "add a computer")
    _require_a_seat_not_kept(game, None)
    if not game.seats.people and len(game.seats) + 1 == game.lobby.size:
        raise Refusal("The last seat must go to a person, as computers do not play alone.")


@command(
    "remove-computer",
    Topic.LOBBY,
    "Free the last computer's seat",
    form=Form.DEED,
    control=RemoveComputer,
)
async def remove_computer(table: Table, caller: Caller, seats_seen: int | None = None) -> Message:
    async with table.open(caller) as game:
        _require_seats(game, seats_seen)
        computers = [number for number, seat in enumerate(game.seats) if seat.computer]
        if not computers:
            raise OutOfDate("No computer has a seat now.")
        require_organiser(game, caller, "remove a computer")
        who = game.who(computers[-1])
        game.journal.say(who, " leaves.")
        await game.unseat(computers[-1])
        await table.save(game)
    return Done(("✓ ", who, " no longer has a seat."), is_in_the_story=True)


def _require_seats(game: Game, seats_seen: int | None) -> None:
    """Refuse if the seats have changed. A lobby has no revisions to catch a double tap."""
    require_lobby(game)
    if seats_seen not in (None, len(game.seats)):
        raise OutOfDate("The seats have changed since then, so I did nothing.")


@command("leave", Topic.LOBBY, "Give up your seat", form=Form.DEED, control=Leave)
async def leave(table: Table, caller: Caller) -> Message:
    async with table.open(caller) as game:
        require_lobby(game)
        if caller.person in game.lobby.invited:
            return await _decline(table, game, caller)
        if (number := game.seats.number_of(caller.person)) is None:
            raise Refusal("You are not in this game. You can join it with ", _JOIN, ".")
        game.journal.say(game.who(number), " leaves.")
        await game.unseat(number)
        await table.save(game)
    return Done("You have left the game.")


@command("start", Topic.LOBBY, "Start the game", form=Form.TURNING, control=Start)
async def start(table: Table, caller: Caller, secret: str | None = None) -> Message:
    """Start the game, or resume it if it is paused."""
    async with table.open(caller) as game:
        if game.position and game.pauses.reason:
            return await lift_pause(table, game, caller)
        require_organiser(game, caller, "start it")
        if len(game.seats) >= PLAYER_COUNTS[0] and not game.seats.people:
            raise Refusal("Computers do not play alone. Somebody must ", _JOIN, " first.")
        begin(game, caller.person, secret)
        await table.save(game)
    return Done("The game has started. Good luck!", is_in_the_story=True)


def begin(game: Game, person: Person | None, secret: str | None) -> None:
    if len(game.seats) < PLAYER_COUNTS[0]:
        remedies = "Someone can ", _JOIN, ", or you can ", Command("game add-computer"), "."
        raise Refusal("Everest needs 2 to 4 players. ", remedies)
    game.journal.say(f"The race is on! Get both climbers to the Summit and home. {WHO_WINS}")
    steps.begin(game, person, secret)


def require_lobby(game: Game) -> None:
    if game.status is not Status.LOBBY:
        game.require_running()
        status = Command("status")
        raise Refusal("This game has already started. See where it stands with ", status, ".")


def require_organiser(game: Game, caller: Caller, deed: str) -> None:
    """Refuse all but the lobby's creator or a moderator."""
    require_lobby(game)
    if caller.person != game.seats.creator and not caller.is_moderator:
        creator = game.creator_name or game.who(0)
        raise Refusal("This is ", creator, f"'s game: only they or a moderator can {deed}.")


async def chosen_board(
    table: Table, caller: Caller, name: str | None, file: Upload | None
) -> Board:
    """The board for a new game: a named one, an uploaded one, or else the standard one."""
    if name and file:
        raise Refusal("Give either a board's name or a board file, not both.")
    table.spend(caller, Effort.NEW_GAME)
    if file is None:
        return await board_named(table, name)
    data = await file.read(MOST_BYTES, "256 kB")
    return await _playable(partial(read_board, data, PurePath(file.name).stem))


async def board_named(table: Table, name: str | None) -> Board:
    """A shipped board or one of the host's, by default the standard one."""
    if not name:
        return shipped_board()
    return await _playable(partial(_named, name, table.settings.boards))


async def board_names(table: Table, caller: Caller, typed: Typing) -> list[Suggestion]:
    return typed.matching(await asyncio.to_thread(_on_offer, table.settings.boards))


def _on_offer(folder: Path | None) -> dict[str, Path | None]:
    """Each board's name and any file. Names are looked up here, so no typed text becomes a path."""
    files = sorted(folder.glob("*.toml")) if folder else []
    own = {file.stem: file for file in files if file.is_file()}
    return {**dict.fromkeys(shipped_names()), **own}


def _named(text: str, folder: Path | None) -> Board:
    boards = _on_offer(folder)
    with refusing_if_illegal():
        name = pick(text, {name: name for name in boards}, "a board that I have")
    if (file := boards[name]) is None:
        return shipped_board(name)
    with file.open("rb") as source:
        return read_board(source.read(MOST_BYTES + 1), name)


async def _playable(read: Callable[[], Board]) -> Board:
    """Read a board off the event loop, or refuse with what is wrong with it."""
    try:
        return await asyncio.to_thread(read)
    except BoardError as error:
        shown = [item(clipped(each, 300)) for each in error.problems[:_MOST_PROBLEMS]]
        more = len(error.problems) - len(shown)
        rest = (f"…and {more} more, which ", Code("everest board check"), " lists.") if more else ()
        raise Refusal("That board cannot be played yet:", shown, rest) from error

"""Gathering players and starting a game."""

from bot.storage.models import Decider, Status, StepKind
from bot.table.game import Game
from bot.table.messages import Caller, Message, OutOfDate, Refusal
from bot.table.news import News
from bot.table.requests.pausing import lift_pause
from bot.table.seats import add_computer_seat, add_seat, free_colour, unseat
from bot.table.story import Moment
from bot.table.table import Table
from bot.table.wording.results import WHO_WINS
from bot.table.wording.text import bold
from engine import Board, new_game, shipped_board
from engine.computer import Level
from engine.events import TurnBegan
from engine.rules.setup import PLAYER_COUNTS
from render import SeatColour


async def new(
    table: Table, caller: Caller, colour: SeatColour | None = None, board: Board | None = None
) -> Message:
    async with table.create(caller, board or shipped_board()) as game:
        seat = add_seat(game, caller.name, colour, user_id=caller.user_id)
        where = "" if game.board == shipped_board() else f", on the board {bold(game.board.name)}"
        game.story.say(f"{game.who(0)} opens a game of **Age of Steam: Everest**{where}.")
    return Message(f"You are in, playing {seat.colour}. Use `/game start` once others have joined.")


async def join(table: Table, caller: Caller, colour: SeatColour | None = None) -> Message:
    async with table.open(caller) as game:
        require_lobby(game)
        if (number := game.seat_of(caller.user_id)) is None:
            seat = add_seat(game, caller.name, colour, user_id=caller.user_id)
            game.story.say(f"{game.who(-1)} joins.")
            _report_if_full(game)
        elif colour is None or colour == game.seats[number].colour:
            raise Refusal("You are already in. Use `/game start` once everyone has joined.")
        else:
            seat = game.seats[number]
            seat.colour = free_colour(game, colour)
    return Message(f"You are in, playing {seat.colour}.")


async def add_computer(
    table: Table, caller: Caller, level: Level = Level.NORMAL, seats_seen: int | None = None
) -> Message:
    async with table.open(caller) as game:
        require_lobby(game)
        require_organiser(game, caller, "add a computer")
        _require_seats(game, seats_seen)
        add_computer_seat(game, level)
        game.story.say(f"{game.who(-1)} joins: a computer, playing at the {level} level.")
        _report_if_full(game)
    return Message(f"✓ {game.who(-1)} has a seat.")


async def remove_computer(table: Table, caller: Caller, seats_seen: int | None = None) -> Message:
    """The one that was added last."""
    async with table.open(caller) as game:
        require_lobby(game)
        require_organiser(game, caller, "remove a computer")
        _require_seats(game, seats_seen)
        computers = [number for number, seat in enumerate(game.seats) if seat.computer]
        if not computers:
            raise OutOfDate("No computer has a seat now.")
        who = game.who(computers[-1])
        game.story.say(f"{who} leaves.")
        await unseat(game, computers[-1])
    return Message(f"✓ {who} no longer has a seat.")


async def leave(table: Table, caller: Caller) -> Message:
    async with table.open(caller) as game:
        require_lobby(game)
        number = game.seat_of(caller.user_id)
        if number is None:
            raise Refusal("You are not in this game. You can join it with `/game join`.")
        game.story.say(f"{game.who(number)} leaves.")
        await unseat(game, number)
    return Message("You have left the game.")


async def start(table: Table, caller: Caller, secret: str | None = None) -> Message:
    """Or resume, as that is the same wish."""
    async with table.open(caller) as game:
        if game.position and game.row.pause:
            return lift_pause(game, caller)
        require_lobby(game)
        require_organiser(game, caller, "start it")
        begin(game, caller.user_id, secret)
    return Message("The game has started. Good luck!")


def begin(game: Game, user_id: int | None, secret: str | None = None) -> None:
    if len(game.seats) < PLAYER_COUNTS[0]:
        raise Refusal(
            "Everest needs 2 to 4 players. "
            "Someone can `/game join`, or you can `/game add-computer`."
        )
    game.story.say(f"The race is on! Get both climbers to the Summit and home. {WHO_WINS}")
    game.report(News.STARTED)
    game.draw_secret(secret)
    chance = game.chance()
    state = new_game(game.board, len(game.seats), chance, last_turn=game.row.turn_limit)
    events = [TurnBegan(state.turn, state.order)]
    game.add_step(StepKind.START, Decider.PLAYER, user_id, state, events, chance.draws)
    game.story.say(game.narrator.lines(events)[0])
    game.story.show("start", Moment(game.row.revision))
    game.ask_afresh()


def require_lobby(game: Game) -> None:
    if game.row.status is not Status.LOBBY:
        game.require_running()
        raise Refusal("This game has already started. See where it stands with `/status`.")


def require_organiser(game: Game, caller: Caller, deed: str) -> None:
    if caller.user_id != game.row.creator_id and not caller.is_moderator:
        creator = game.seat_of(game.row.creator_id or 0) or 0
        raise Refusal(f"This is {game.who(creator)}'s game: only they or a moderator can {deed}.")


def _report_if_full(game: Game) -> None:
    if len(game.seats) == PLAYER_COUNTS[-1]:
        game.report(News.LOBBY_FULL)


def _require_seats(game: Game, seats_seen: int | None) -> None:
    """A lobby has no revisions, so this is what makes a double tap act once."""
    if seats_seen not in (None, len(game.seats)):
        raise OutOfDate("The seats have changed since then, so I did nothing.")

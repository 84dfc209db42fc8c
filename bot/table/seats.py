"""Who sits where."""

from bot.storage.models import SeatRow, Status
from bot.table.game import Game
from bot.table.messages import Refusal
from bot.table.news import News
from bot.table.wording.text import tidy_name
from engine.computer import Level
from engine.rules.setup import PLAYER_COUNTS
from engine.text import listed
from render import SeatColour

_COMPUTER_NAMES = ("Yak", "Chough", "Pika", "Tahr", "Monal")


def add_seat(
    game: Game,
    name: str,
    colour: SeatColour | None = None,
    *,
    user_id: int | None = None,
    computer: str | None = None,
) -> SeatRow:
    if len(game.seats) >= PLAYER_COUNTS[-1]:
        raise Refusal("This game is full. You can watch, or start another in a different channel.")
    seat = SeatRow(
        game_id=game.row.id,
        user_id=user_id,
        computer=computer,
        name=tidy_name(name),
        colour=free_colour(game, colour),
    )
    game.seats.append(seat)
    game.session.add(seat)
    return seat


def add_computer_seat(game: Game, level: Level) -> SeatRow:
    return add_seat(game, computer_name(game), computer=level.value)


def computer_name(game: Game) -> str:
    return next(name for name in _COMPUTER_NAMES if name not in game.names)


def hand_over(
    seat: SeatRow, name: str, *, user_id: int | None = None, computer: Level | None = None
) -> None:
    seat.name, seat.user_id, seat.computer = tidy_name(name), user_id, computer
    seat.waits, seat.overtime_seconds = [], 0


async def unseat(game: Game, number: int) -> None:
    await game.session.delete(game.seats.pop(number))
    if not game.people_playing:
        cancel(game, "Nobody is left, so the game is off.")
    elif game.row.creator_id not in game.people_playing:
        game.row.creator_id = game.people_playing[0]
        game.report(News.LOBBY_INHERITED)


def cancel(game: Game, notice: str) -> None:
    game.set_status(Status.CANCELLED)
    game.story.say(notice)
    game.report(News.CALLED_OFF)


def free_colour(game: Game, wish: SeatColour | None) -> str:
    taken = {seat.colour for seat in game.seats}
    free = [colour for colour in SeatColour if colour not in taken]
    if wish and wish not in free:
        raise Refusal(f"Somebody has {wish}. Choose {listed(free, 'or')}.")
    return (wish or free[0]).value

"""Games in a list, in a suggestion, and at the head of an answer."""

from collections.abc import Mapping, Sequence

from bot.club.record.controls import JoinListed, ShowGames, ShowListed, Stage
from bot.club.record.model.games import LONG_WAIT, Summary
from bot.storage.kinds import Pause, Status
from bot.table.messages.message import Button, Menu, Message, Option, Row, Tone
from bot.table.messages.people import Person
from bot.table.messages.spans import (
    Command,
    Jump,
    Strong,
    When,
    Where,
    Words,
    clipped,
    item,
    joined,
    note,
    plain,
)
from bot.table.times import spoken
from engine.text import counted

SEPARATOR = " · "

_TITLE_START, _TITLE_END = 16, 19
_NONE: Mapping[Stage, Words] = {
    Stage.OPEN: ("No game is looking for players. Open one with ", Command("game new"), "."),
    Stage.RUNNING: "No game is under way.",
    Stage.STALLED: f"No game is paused, or has waited {spoken(LONG_WAIT)} for a move.",
    Stage.FINISHED: "No game has finished yet.",
}
_PAUSES: Mapping[Pause | None, str] = {
    Pause.MODERATOR: "Paused by a moderator",
    Pause.UNATTENDED: "Paused, as nobody was playing",
    Pause.UNDONE: "Paused after an undo",
}


def page_of_games(
    games: Sequence[Summary],
    reader: Person,
    counts: Mapping[Stage, int],
    stage: Stage,
    page: int,
    last: int,
) -> Message:
    rows: list[Row] = []
    if stage is Stage.OPEN:
        rows += filter(None, [[_join_button(game) for game in games if _has_room(game, reader)]])
    elif games:
        rows.append(Menu("See a game's board", [_option(game) for game in games]))
    if last > 1:
        back = Button("Previous", ShowGames(stage, max(page - 1, 1)), enabled=page > 1)
        rows.append([back, Button("Next", ShowGames(stage, page + 1), enabled=page < last)])
    rows.append(
        [
            Button(f"{each.title()} ({count:,})", ShowGames(each), enabled=each is not stage)
            for each, count in counts.items()
        ]
    )
    title = Strong(f"{stage.title()} games"), f", page {page} of {last:,}" * (last > 1)
    entries = [item(_named(game), ". ", _standing(game), _link(game)) for game in games]
    return Message((title, entries) if games else _NONE[stage], rows)


def joined_game(answer: Message, game: Summary) -> Message:
    back = Button("Open games", ShowGames(Stage.OPEN))
    return Message((answer.words, " The game is in ", Where(game.channel), "."), [[back]])


def heading(game: Summary) -> Words:
    title = (", ", game.title) if game.title else ()
    return note(f"Game #{game.id}", title, ", in ", Where(game.channel))


def label(game: Summary, length: int) -> str:
    """It starts with the game's number, which alone says what it means."""
    start = [f"#{game.id}", *([_abridged(game.title)] if game.title else [])]
    room = length - len(SEPARATOR.join([*start, "", _dated(game)]))
    return SEPARATOR.join([*start, clipped(_players(game), room), _dated(game)])


def _abridged(title: str) -> str:
    """The end is kept, as that tells a league's games apart."""
    start, end = title[:_TITLE_START], title[-_TITLE_END:]
    return min(title, f"{start}…{end}", key=len)


def _named(game: Summary) -> Words:
    return Strong(_title(game)), " in ", Where(game.channel)


def _title(game: Summary) -> str:
    return f"#{game.id} {game.title}" if game.title else f"Game #{game.id}"


def _standing(game: Summary) -> Words:
    players = plain(joined(game.players))
    if game.status is Status.LOBBY:
        room = counted(game.free_seats, "seat") if game.free_seats > 0 else "no seat"
        kept = f" and {len(game.invited)} kept by invitation" if game.invited else ""
        seats = f"{players or 'Nobody'} so far, with {room} free{kept}."
        return seats, " Opened ", When(game.date), "."
    if game.status is Status.OVER:
        outcome = (game.winner.text, " won ") if game.winner else "Ended with no winner "
        return players, ". ", outcome, When(game.date), "."
    if game.pause:
        return players, ". ", _PAUSES.get(game.pause, "Paused"), "."
    due = game.due.text if game.due else "a computer"
    return players, ". Waiting for ", due, ", asked ", When(game.waiting_since), "."


def _link(game: Summary) -> Words:
    if game.prompt_message_id is None:
        return ()
    return " ", Jump("Go there", game.server, game.channel, game.prompt_message_id)


def _has_room(game: Summary, reader: Person) -> bool:
    is_seated = any(player.person == reader for player in game.players)
    return (game.free_seats > 0 or reader in game.invited) and not is_seated


def _join_button(game: Summary) -> Button:
    return Button(f"Join #{game.id}", JoinListed(game.id), Tone.MAIN)


def _option(game: Summary) -> Option:
    return Option(_title(game), ShowListed(game.id), _players(game))


def _players(game: Summary) -> str:
    return ", ".join(player.text for player in game.players)


def _dated(game: Summary) -> str:
    day = f"{game.date.day} {game.date:%b %Y}"
    return day if game.status is Status.OVER else f"since {day}"

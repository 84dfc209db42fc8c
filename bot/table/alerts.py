"""Whom each piece of news concerns, and the one alert that each of them gets for a request.

An alert is a ping in the channel or, by the person's own choice, a direct message. Every other post
is silent.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from bot.storage.models import PostKind, PostRow
from bot.table.game import Game
from bot.table.news import News, Notice
from bot.table.wording.text import mention
from engine.text import listed

_WORDS: Mapping[News, str] = {
    News.LOBBY_FULL: "The table is full. Tap Start when you are ready.",
    News.LOBBY_INHERITED: "The game is now yours to start.",
    News.CALLED_OFF: "The game is called off.",
    News.STARTED: "The game has started.",
    News.ENDED: "🏁 {}",
    News.REOPENED: "A moderator undid the ending, so the game goes on.",
    News.PAUSED: "A moderator paused the game.",
    News.STALLED: "The game is paused until one of its players taps Resume.",
    News.STILL_STALLED: "⏰ The game is still paused. Tap Resume to go on.",
    News.PROPOSED: "Tap Vote to answer a proposal: {}.",
    News.DECLINED: "The proposal of {} was declined.",
    News.SETTINGS_CHANGED: "From now on the game has {}.",
    News.REMINDER: "⏰",
    News.DEADLINE_NEAR: "⏳ Your time is nearly up.",
    News.DEADLINE_PUT_OFF: "I was out of reach, so you have a little longer.",
    News.TIMED_OUT: "Your time ran out, so I made a cautious move for you.",
    News.MOVED_FOR: "A moderator made a move for you.",
    News.MOVES_UNDONE: "A moderator took back moves of yours.",
    News.MOVES_REDONE: "A moderator brought back moves of yours.",
    News.BANKRUPT: "You could not pay your expenses, and are out of the game.",
    News.REMOVED: "A moderator took you out of the game.",
    News.UNSEATED: "A moderator gave your seat to someone else.",
    News.SEATED: "A moderator gave you a seat in this game.",
}


def _concerned(game: Game, notice: Notice) -> Iterable[int | None]:
    """Nobody is told what they did themselves, but anybody may be told what came of it."""
    seated = [seat.user_id for seat in game.seats]
    people: Iterable[int | None]
    match notice.news:
        case News.STARTED | News.ENDED:
            return seated
        case News.BANKRUPT:
            return notice.about
        case News.STALLED:
            return game.people_playing
        case News.CALLED_OFF | News.REOPENED:
            people = seated
        case News.PAUSED | News.SETTINGS_CHANGED:
            people = game.people_playing
        case News.LOBBY_FULL | News.LOBBY_INHERITED:
            people = {game.row.creator_id}.intersection(seated)
        case _:
            people = notice.about
    return (user for user in people if user != game.caller_id)


async def with_alerts(game: Game) -> list[PostRow]:
    """The story, then the alerts, then the prompt, which is the alert of the player who is due."""
    news: dict[int, dict[News, str]] = defaultdict(dict)
    for notice in game.notices:
        for user in filter(None, _concerned(game, notice)):
            news[user][notice.news] = _WORDS[notice.news].format(notice.detail)

    story, prompt, due = game.story.posts(), game.story.new_prompt, game.row.due_user_id
    last = [prompt] if prompt else []
    if prompt and due is not None and (prompt.ping or due in news):
        lead = " ".join(text for each, text in news.pop(due, {}).items() if each != News.STARTED)
        prompt.ping = not (await game.person(due)).direct
        if prompt.ping:
            prompt.text, prompt.mentions = lead, [due]
        else:
            last.append(game.story.post(PostKind.DIRECT, lead, [due]))
    return [*story, *await _alerts(game, news), *last]


def pinging(users: Iterable[int], text: str) -> str:
    return f"{listed(map(mention, users))}: {text}"


async def _alerts(game: Game, news: Mapping[int, Mapping[News, str]]) -> list[PostRow]:
    direct, audiences = [], defaultdict(list)
    for user, items in news.items():
        text = " ".join(items.values())
        if (await game.person(user)).direct:
            direct.append(game.story.post(PostKind.ALERT, text, [user]))
        else:
            audiences[text].append(user)
    shared = audiences.items()
    return [*(game.story.post(PostKind.STORY, pinging(to, t), to) for t, to in shared), *direct]

"""Help for a newcomer, and the rules, which are served from the same text as the manual."""

from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path

from bot.table.messages.controls import ShowRules
from bot.table.messages.message import Menu, Message, Option, Suggestion, Typing
from bot.table.messages.people import Caller
from bot.table.messages.refusals import Refusal, refusing_if_illegal
from bot.table.messages.spans import Article
from bot.table.table import Table
from bot.table.views.help import help_page
from engine.text import matches, pick

_PACKED = Path(__file__).with_name("rules.md")
_IN_CHECKOUT = Path(__file__).parents[4] / "docs" / "rules.md"


async def help_(table: Table, caller: Caller) -> Message:
    game = None
    with suppress(Refusal):
        game = await table.game(caller)
    return help_page(game, caller.person)


async def rules(table: Table, caller: Caller, topic: str | None = None) -> Message:
    with refusing_if_illegal():
        article = pick(topic or "overview", topics(), "a topic of the rules")
    options = [Option(each.title, ShowRules(name)) for name, each in topics().items()]
    return Message(article, [Menu("Read another topic", options)])


async def topic_names(table: Table, caller: Caller, typed: Typing) -> list[Suggestion]:
    titled = (Suggestion(article.title, name) for name, article in topics().items())
    return [each for each in titled if matches(typed.text, each.label)]


@cache
def topics() -> Mapping[str, Article]:
    """By the names that refusals use."""
    source = (_PACKED if _PACKED.exists() else _IN_CHECKOUT).read_text(encoding="utf-8")
    sections = (section.split("\n", 1) for section in source.split("\n## ")[1:])
    return {
        title.lower().replace(" ", "-"): Article(title, text.strip()) for title, text in sections
    }

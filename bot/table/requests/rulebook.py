"""The rules, served from the same text as the manual."""

import re
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import NamedTuple

from bot.table.messages import MENU_SIZE, Caller, Menu, Message, Option, Refusal, Stamp
from bot.table.table import Table
from bot.table.wording.text import escape, matches
from engine import IllegalAction
from engine.text import pick

_PACKED = Path(__file__).with_name("rules.md")
_IN_CHECKOUT = Path(__file__).parents[3] / "docs" / "rules.md"


class Topic(NamedTuple):
    title: str
    text: str


@cache
def topics() -> Mapping[str, Topic]:
    """By the names that refusals use."""
    source = (_PACKED if _PACKED.exists() else _IN_CHECKOUT).read_text(encoding="utf-8")
    sections = (section.split("\n", 1) for section in source.split("\n## ")[1:])
    return {
        title.lower().replace(" ", "-"): Topic(title, _unwrapped(text)) for title, text in sections
    }


async def rules(table: Table, caller: Caller, topic: str | None = None) -> Message:
    try:
        title, text = pick(topic or "overview", topics(), "a topic of the rules")
    except IllegalAction as unclear:
        raise Refusal(escape(unclear.message)) from unclear
    menu = Menu("Read another topic", "rules", await topic_options(table, caller, ""))
    return Message(f"## {title}\n{text}", [menu], Stamp(game=0))


async def topic_options(table: Table, caller: Caller, typed: str) -> list[Option]:
    options = (Option(topic.title, name) for name, topic in topics().items())
    return [option for option in options if matches(typed, option.label)][:MENU_SIZE]


def _unwrapped(markdown: str) -> str:
    """Chat keeps every line break, so those inside a paragraph or a list item must go."""
    return re.sub(r"(?<!\n)\n(?!\n|- |\d\. ) *", " ", markdown.strip())

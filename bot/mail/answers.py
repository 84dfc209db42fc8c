"""Answers, as the posts that will carry them."""

from bot.storage.kinds import PostKind
from bot.table.messages.message import Button, Menu, Message
from bot.table.messages.people import Person
from bot.table.messages.spans import Words
from bot.table.model.posts import Enclosure, Post


def with_the_position(person: Person, words: Words = ()) -> Post:
    return Post(person, PostKind.LETTER, words)


def by_itself(person: Person, answer: Message, revision: int | None = None) -> Post:
    """`revision` is that of the position which it speaks of, unless it names its own."""
    buttons: list[Button] = []
    for row in answer.controls:
        offered = row.options if isinstance(row, Menu) else [each for each in row if each.enabled]
        buttons += (Button(each.label, each.control) for each in offered)
    if answer.stamp and answer.stamp.revision is not None:
        revision = answer.stamp.revision
    enclosure = Enclosure(revision, answer.is_question, answer.attachment)
    return Post(person, PostKind.LETTER, answer.words, buttons=buttons, enclosure=enclosure)

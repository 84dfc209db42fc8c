"""Words as HTML, in which everyone's text stays text, and the templates that use it."""

from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from itertools import groupby
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from bot.messages import spans
from bot.messages.spans import Article, Inline, Item, Note, Span, Words, flat, plain
from engine.text import counted


def _style(sheet: str) -> Markup:
    folder = files(__package__) / "static"
    return Markup("".join((folder / each).read_text("utf-8") for each in ("shared.css", sheet)))


STYLE, EDITOR_STYLE = _style("page.css"), _style("editor.css")


def html(words: Words) -> Markup:
    """A paragraph for each line, with small print and lists."""
    parts = []
    for is_list, blocks in groupby(_blocks(words), lambda block: isinstance(block, Item)):
        joined = Markup().join(map(_block, blocks))
        parts.append(Markup("<ul>{}</ul>").format(joined) if is_list else joined)
    return Markup().join(parts)


def inline(words: Words) -> Markup:
    """One line."""
    return Markup().join(map(_span, flat(words)))


def _blocks(words: Words) -> Iterator[list[Inline] | Note | Item | Article]:
    line: list[Inline] = []
    for span in (*flat(words), "\n"):
        if isinstance(span, Note | Item | Article):
            yield span
            continue
        first, *others = span.split("\n") if isinstance(span, str) else [span]
        line.append(first)
        for other in others:
            yield from [line] if any(line) else ()
            line = [other]


def _block(block: list[Inline] | Note | Item | Article) -> Markup:
    match block:
        case Note(inner):
            return Markup('<p class="note">{}</p>').format(inline(inner))
        case Item(inner):
            return Markup("<li>{}</li>").format(inline(inner))
        case Article(title, body):
            return Markup("<h2>{}</h2>{}").format(title, _manual(body))
    return Markup("<p>{}</p>").format(inline(block))


@cache
def _manual(body: str) -> Markup:
    from markdown_it import MarkdownIt  # Most processes never show the rules on a page.

    return Markup(MarkdownIt("commonmark", {"html": False}).enable("table").render(body))


def _span(span: Span) -> Markup:
    match span:
        case spans.Strong(text):
            return Markup("<b>{}</b>").format(text)
        case spans.Name(text) | spans.Mention(text):
            return Markup("<bdi>{}</bdi>").format(text)
        case spans.Code() | spans.Command():
            is_discords = isinstance(span, spans.Command) and " " in span.name
            return Markup("<code>{}{}</code>").format("/" * is_discords, plain(span))
        case spans.When(time, is_relative):
            tag = Markup('<time datetime="{}" class="{}">{}</time>')
            return tag.format(time.isoformat(), "relative" * is_relative, plain(span))
        case spans.Where():
            return Markup("the game's channel")
    return escape(plain(span))


templates = Environment(
    loader=PackageLoader(__package__ or ""),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
templates.filters |= {"html": html, "inline": inline}
templates.globals |= {"style": STYLE, "editor_style": EDITOR_STYLE, "counted": counted}


def part(name: str, *arguments: Any) -> Markup:
    """Render one of the macros in parts.html."""
    return Markup(getattr(templates.get_template("parts.html").module, name)(*arguments))

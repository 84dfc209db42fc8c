"""A page as HTML, in which everyone's words stay words.

Some clients drop a style sheet, so styles are inline. Text and background take the client's own
colours, and all else is a colour that reads well on both light and dark.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby

from markdown_it import MarkdownIt
from markupsafe import Markup, escape

from bot.mail.outgoing import headers
from bot.mail.outgoing.choices import Choice, Group
from bot.mail.outgoing.envelope import Envelope
from bot.mail.outgoing.page import Line, Page, Paragraph
from bot.table.messages import spans
from bot.table.messages.message import Tone
from bot.table.messages.spans import Article, Inline, Item, Note, clipped, plain

_DOCUMENT = Markup("""<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width,initial-scale=1">
<meta name="color-scheme" content="light dark">
<meta name="format-detection" content="telephone=no,date=no,address=no">
<style>:root{{color-scheme:light dark}}
@media (prefers-color-scheme:dark){{.grey{{color:#a3abb5!important}}}}</style>
</head><body>{}</body></html>""")

_WHOLE = (
    "max-width:600px;margin:0 auto;padding:0 4px;overflow-wrap:break-word;"
    "font:16px/1.45 -apple-system,'Segoe UI',Roboto,Helvetica,Arial,sans-serif"
)
_MONOSPACE = "font-family:Menlo,Consolas,monospace"
_TINT = "background:rgba(128,128,128,.16)"
_CODE = f"{_MONOSPACE};{_TINT};font-size:90%;padding:1px 4px;border-radius:4px"
_CHOICE = "margin:0 0 8px;padding:9px 12px;border-radius:8px;text-decoration:none;line-height:1.3"
_FILLS = {
    Tone.PLAIN: "color:#1c2733;background:#e6ecf3",
    Tone.MAIN: "color:#ffffff;background:#1f5fbf",
    Tone.DANGER: "color:#ffffff;background:#b3261e",
}
_PREVIEW_LENGTH = 90

_MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable("table")
_MAKES_A_LINK = re.compile(r"[.@:](?=\S)")


def as_html(page: Page, envelope: Envelope) -> str:
    parts = (
        _grey(page.marker, "font-size:11px;margin:0 0 14px"),
        _preview(page),
        *map(_paragraph, page.opening),
        _picture(page, envelope),
        _paragraph(page.question),
        *(_group(group, envelope) for group in page.groups),
        _paragraph(page.small_print),
        _grey(_inline(page.footer), "font-size:12px;padding:10px 0;border-top:1px solid #999"),
    )
    return _DOCUMENT.format(_tag("div", Markup("\n").join(parts), _WHOLE))


def _preview(page: Page) -> str:
    """An inbox shows a mail's first words, and the story can wait until it is opened."""
    if not page.question or not isinstance(first := page.question[0], tuple):
        return ""
    return _tag("div", clipped(plain(first), _PREVIEW_LENGTH), "display:none;mso-hide:all")


def _picture(page: Page, envelope: Envelope) -> str:
    if page.picture is None:
        return ""
    style = "display:block;width:100%;max-width:600px;height:auto;margin:0 0 16px;border-radius:8px"
    image = Markup('<img src="cid:{}" alt="{}" width="600" style="{}">')
    return image.format(headers.picture_id(envelope), page.picture.alt, style)


def _group(group: Group, envelope: Envelope) -> Markup:
    shape = "display:block" if group.title else "display:inline-block;margin-right:4px"
    parts = (
        _tag("div", group.title, "font-weight:600;margin:0 0 8px") if group.title else "",
        *(_choice(choice, shape, envelope) for choice in group.choices),
        _grey(f"{group.left_out} more are not listed.") if group.left_out else "",
    )
    return _tag("div", Markup("\n").join(parts), "margin:0 0 10px")


def _choice(choice: Choice, shape: str, envelope: Envelope) -> Markup:
    lines = (
        _tag("b", choice.label),
        _tag("span", choice.detail, "font-size:14px") if choice.detail else "",
        _tag("span", choice.reply, f"{_MONOSPACE};font-size:12px"),
    )
    return Markup('<a href="{}" style="{}">{}</a>').format(
        headers.reply_link(envelope, choice.reply),
        f"{_CHOICE};{shape};{_FILLS[choice.tone]}",
        Markup("<br>").join(filter(None, lines)),
    )


def _paragraph(paragraph: Paragraph) -> str:
    return _tag("div", Markup().join(_blocks(paragraph)), "margin:0 0 16px") if paragraph else ""


def _blocks(paragraph: Paragraph) -> Iterator[Markup]:
    for list_tag, lines in groupby(paragraph, key=_list_tag):
        written = Markup("\n").join(map(_line, lines))
        yield _tag(list_tag, written, "margin:4px 0;padding-left:22px") if list_tag else written


def _list_tag(line: Line) -> str:
    return ("ol" if line.number else "ul") if isinstance(line, Item) else ""


def _line(line: Line) -> Markup:
    match line:
        case Note(inner):
            return _grey(_inline(inner))
        case Item(inner, None):
            return _tag("li", _inline(inner), "margin:0 0 4px")
        case Item(inner, number):
            return Markup('<li value="{}">{}</li>').format(number, _inline(inner))
        case Article(title, body):
            return _tag("h2", title, "font-size:20px;margin:0") + Markup(_MARKDOWN.render(body))
    return _tag("div", _inline(line), "margin:0 0 4px")


def _inline(words: Iterable[Inline]) -> Markup:
    return Markup().join(map(_span, words))


def _span(span: Inline) -> Markup:
    match span:
        case spans.Strong(text) | spans.Name(text) | spans.Mention(text):
            # A client makes a link of whatever looks like an address, unless this splits it.
            return _tag("b", _MAKES_A_LINK.sub("\\g<0>\u200c", text))
        case spans.Code(text):
            return _tag("code", text, _CODE)
        case spans.Link(url):
            return Markup('<a href="{0}">{0}</a>').format(url)
    return escape(plain(span))


def _grey(content: str, style: str = "font-size:14px;margin:4px 0") -> Markup:
    return Markup('<div class="grey" style="color:#6b727b;{}">{}</div>').format(style, content)


def _tag(name: str, content: str, style: str = "") -> Markup:
    """Content is escaped unless it is already `Markup`."""
    styled = Markup(' style="{}"').format(style) if style else ""
    return Markup("<{0}{1}>{2}</{0}>").format(name, styled, content)

"""What one line of a reply looks like: a greeting, a name, an afterthought or half a sentence."""

import hashlib
import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice, pairwise, takewhile

from bot.commands import Form
from bot.fronts.mail.commands import form_of, is_a_command, is_talk
from bot.fronts.mail.courtesy import STOP_WORD, is_a_greeting, is_polite, set_apart
from bot.fronts.mail.incoming import Reply
from bot.fronts.mail.incoming.wording import typed_into
from engine import Board, shipped_board
from engine.notation.remarks import Bearing, Remark
from engine.text import fold

_PLEASE = re.compile(r"^(but )?please,? |,? (please|thanks|thank you)$")
_ONLY_STOP = re.compile(
    r"unsubscribe( me)?|stop( (e-?)?mailing me| writing to me"
    r"|( sending( me)?)?( the| these| all| your)? ((e-?)?mails?|messages))?"
)
_FOOTER_LINK = re.compile(r"Unsubscribe|UNSUBSCRIBE")
_FOOTER_TEXT = re.compile(  # What lists and firms say of themselves, and a person seldom types.
    r"(?i:\byou('re| are| have|'ve)? (receiv|got th|getting|subscri|signed up|opted|a member)"
    r"|\bif you('d| would)? (rather|prefer|wish|(no longer|do not|don.t) w)"
    r"|^(don.t|no longer) w.*\?$"
    r"|\b(was|been|message|e-?mail) sent (to|by|from)\b|\b(sent|powered) (by|via)\b"
    r"|\b(manage|update|change|e-?mail) (\w+ ){0,2}(preferences|subscriptions?|settings|profile)"
    r"|privacy (policy|notice|statement)|terms (of|and|&) |in (your |a )?browser"
    r"|mailing address|all rights reserved|copyright|registered (in|office)|follow us|contact us"
    r"|^[\w&'. -]{0,40}\b(mailing list|newsletter)\W*$|^<?(https?://|www\.)\S+$)"
    r"|©| [|·•] |\w,? (Ltd|Limited|Inc|LLC|LLP|PLC|plc|GmbH|Corp)\b|\bP\.? ?O\.? Box"
    r"|\b\d+ ([A-Z]\w+ ){1,3}(St|Street|Rd|Road|Ave|Avenue|Lane|Way|Drive|Blvd)\b"
)
_IN_PERSON = re.compile(r"\b(i|me|my(?! (preferences|settings))|too (many|much)|enough)\b", re.I)
_PLAIN_SAY = re.compile(r"/|say(:| [\"“])", re.IGNORECASE)
_SLOGAN = re.compile(r"say (no|yes) to\b", re.IGNORECASE)
_SUPPOSED_MOVE = re.compile(r"say (that )?(i|we) ", re.IGNORECASE)
_WHAT_IF = re.compile(r"say (?!wh|how)\w+ .*(\b(would|what|then)\b|\?)", re.IGNORECASE)
_ANOTHERS_MOVE = re.compile(r"say \w+ (bid|drop|passe|take|build|deliver)s\b", re.IGNORECASE)
_TALK = re.compile(r"\bsay\b:? .+", re.IGNORECASE)
_MOST_LINES_ABOVE_STOP = 10
_MOST_POLITE_LINES = 6
_LONGEST_LINE = 500
_IN_QUOTES = re.compile(r"[\"'`“‘„«]([^\"“”]+)[\"'`”’“»]\.?")  # noqa: RUF001
_BULLET = re.compile(r"^(\d[.)]|[-*•]) ")
_LEFT_OPEN = re.compile(r"([;,:]|\b(or|else|then|and|to|via|will))$", re.IGNORECASE)
_POSTSCRIPT = re.compile(r"p\.? ?s\b", re.IGNORECASE)
_PROSE = re.compile(r"[^\d@/|:.]+\.*")
_WORD = re.compile(r"[^\W_]+")
_NARROWEST_WRAP = 60
_MOST_WORDS_IN_A_NAME = 3
_MOST_WORDS_IN_AN_AFTERTHOUGHT = 8
_MOST_LINES = 60


@dataclass
class Line:
    """A line of a reply, with the line above it and the names that its writer goes by."""

    text: str
    above: str
    names: Iterable[str]
    board: Board

    @cached_property
    def form(self) -> Form:
        return form_of(self.text)

    @cached_property
    def remark(self) -> Remark:
        return Remark(self.text, self.board)

    @property
    def previous(self) -> "Line":
        return replace(self, text=self.above, above="")

    @property
    def is_left_open(self) -> bool:
        return bool(_LEFT_OPEN.search(self.text))

    @property
    def is_run_on(self) -> bool:
        """Whether this and the line above may be one, broken by a mail program or its writer."""
        is_full = len(self.above) + len(self.text.split()[0]) >= _NARROWEST_WRAP
        return is_full or (self.previous.is_left_open and not is_a_greeting(self.above))

    @property
    def is_a_closing(self) -> bool:
        """Whether it is the likes of "Best wishes,"."""
        if not self.text.endswith(",") or is_a_greeting(self.text):
            return False
        is_short = len(_WORD.findall(self.text)) <= _MOST_WORDS_IN_A_NAME
        return is_short and not (self.remark.bearing or self.remark.corrects)

    @property
    def is_their_name(self) -> bool:
        words = _folded_words(self.text)
        return bool(words) and words <= self._name_words and not is_a_command(self.text)

    @property
    def is_a_slogan(self) -> bool:
        return bool(_SLOGAN.match(self.text))

    @property
    def may_only_start_with_say(self) -> bool:
        """Whether its "Say" could be a sentence's first word, and not the command."""
        is_unmarked = is_talk(self.text) and not _PLAIN_SAY.match(self.text)
        return is_unmarked and self.text[0].isupper()

    @property
    def supposes(self) -> bool:
        """Whether its "say" may mean "suppose", as in "Say I bid 5, would Bo drop?"."""
        if _PLAIN_SAY.match(self.text):
            return False
        if _WHAT_IF.match(self.text):
            return bool(self.remark.bearing or _ANOTHERS_MOVE.match(self.text))
        return bool(_SUPPOSED_MOVE.match(self.text)) and self.remark.bearing is Bearing.MUCH

    @property
    def talk(self) -> str:
        """The "say good luck" at its end, which the reader of moves would take for courtesy."""
        found = _TALK.search(self.text)
        return found[0] if found and not Remark(found[0], self.board).bearing else ""

    def signs_off(self, *, is_under_an_order: bool) -> bool:
        """Whether it is their name, alone or with a courtesy, or any name under a closing."""
        if self.is_their_name:
            return True
        words, remark = _WORD.findall(self.text), self.remark
        if self.previous.is_a_closing and 0 < len(words) <= _MOST_WORDS_IN_A_NAME:
            return (
                all(word[0].isupper() for word in (words[0], words[-1]))
                and not (remark.starts_a_move or remark.takes_back)
                and (len(words) == 1 or not remark.bearing)
            )
        has_their_name = any(len(word) > 1 and fold(word) in self._name_words for word in words)
        others = [w for w in re.split(r"[\s,]+", self.text) if fold(w) not in self._name_words]
        rest = Remark(" ".join(others), self.board)
        is_prose = sum(map(str.islower, others)) > 1 and not rest.is_pleasantry
        says_more = rest.bearing or rest.corrects or is_prose
        return is_under_an_order and has_their_name and not says_more

    def is_an_afterthought(self, *, is_below_the_quotation: bool) -> bool:
        """Whether it was typed for this mail, unlike the signature or disclaimer around it."""
        text, words = self.text, self.text.split()
        if _POSTSCRIPT.match(text):
            return True
        is_long = len(self.above) >= _NARROWEST_WRAP or len(words) > _MOST_WORDS_IN_AN_AFTERTHOUGHT
        if is_long or self.remark.is_a_notice:
            return False
        if is_below_the_quotation:
            return not (words[1:] and text[0].isupper() and words[-1].istitle())
        is_informal = text[0].islower() or not words[1:] or self.remark.points_back
        return is_informal and bool(_PROSE.fullmatch(text))

    @cached_property
    def _name_words(self) -> set[str]:
        return _folded_words(" ".join(self.names))


def own_lines(reply: Reply, signature: str = "", wording: str = "") -> list[str]:
    """List the start of each line of theirs, less those that they always send.

    If they are only polite above the quotation, what they surely wrote in it or under it follows.
    """

    def new(written: Iterable[str]) -> list[str]:
        lines = list(map(unquoted, islice(filter(None, written), _MOST_LINES)))
        return [
            line[:_LONGEST_LINE]
            for number, line in enumerate(lines)
            if not _is_always_sent(line, lines[:number], signature)
        ]

    if after_greeting(above := new(reply.lines)):
        return above
    typed = typed_into(reply.quotation, wording) if reply.is_direct else {}
    later = (line for line in reply.later_lines if line not in reply.unsure)
    below = new(dict.fromkeys([*filter(typed.get, typed), *later]))
    # Under other text down there, "Unsubscribe" is the link in a firm's footer.
    return above + [
        line
        for number, line in enumerate(below)
        if not (_FOOTER_LINK.fullmatch(line) and after_greeting(below[:number]))
    ]


def _is_always_sent(line: str, above: list[str], signature: str) -> bool:
    """Whether a line is of their signature, or is the "Unsubscribe" link of a footer.

    A signature may hold that word, so only what stands above it tells a link from a request.
    """
    is_known = digest(line) in signature
    if line.lower() != "unsubscribe":
        return is_known and not is_a_command(line)
    starts = (each[:_LONGEST_LINE] for each in reversed(above))
    impersonal = takewhile(lambda each: not _IN_PERSON.search(each), starts)
    is_under_its_signature = is_known and bool(above) and digest(above[-1]) in signature
    return is_under_its_signature or any(map(_FOOTER_TEXT.search, impersonal))


def after_greeting(written: Iterable[str]) -> list[str]:
    """Drop the polite words that come before their business."""
    lines = list(islice(filter(None, map(unquoted, written)), _MOST_LINES))
    for number, line in enumerate(lines[:_MOST_POLITE_LINES]):
        if not is_polite(rest := set_apart(line)[1]):
            return [rest, *lines[number + 1 :]]
    return lines[_MOST_POLITE_LINES:]


def first_line(written: Iterable[str]) -> str:
    """Return their first line of business, in lower case, less any "please" and full stop."""
    line = "".join(after_greeting(written)[:1])
    return _PLEASE.sub("", line.lower().removeprefix("/").rstrip(".!"))


def says_stop(written: list[str]) -> bool:
    """Whether their first order is to stop, under whatever their server has put above it."""
    for above, line in pairwise(["", *written[:_MOST_LINES_ABOVE_STOP]]):
        if STOP_WORD.search(line):
            runs_on = above[-1:].isalnum() and not (above.isupper() or is_polite(above))
            return bool(_ONLY_STOP.fullmatch(first_line([line]))) and not runs_on
        remark = Remark(line, shipped_board())
        if is_a_command(line) or (remark.bearing is Bearing.MUCH and not remark.takes_back):
            break
    return False


def is_taken_back(written: Iterable[str]) -> bool:
    """Whether a line under the first says little but the likes of "no, wait"."""
    remarks = (Remark(line, shipped_board()) for line in after_greeting(written)[1:])
    return any(each.takes_back and each.bearing is Bearing.MUCH for each in remarks)


def unquoted(line: str) -> str:
    """Strip the quotation marks that people copy along with a reply from our plain text."""
    found = _IN_QUOTES.fullmatch(line)
    return found[1].strip() if found else line


def bare(line: str) -> str:
    """Strip any quotation marks, and the bullet of an order in a list."""
    item = _BULLET.sub("", line)
    return unquoted(item if is_a_command(item) else line)


def digest(line: str) -> str:
    """Hash a line of a signature, so that it can be recognised without being stored."""
    return hashlib.sha256(fold(line).encode()).hexdigest()[:10]


def signature_with(signature: str, digests: Iterable[str]) -> str:
    """Add lines to a stored signature, dropping the oldest if it is full."""
    return " ".join(list(dict.fromkeys((*signature.split(), *digests)))[-_MOST_LINES:])


def _folded_words(text: str) -> set[str]:
    return set(map(fold, _WORD.findall(text)))

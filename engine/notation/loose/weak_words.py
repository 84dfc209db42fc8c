"""Words that mean a move only in the right company: "I'm out" does, and "time out" does not.

Each list is a regular expression over a text's words in lower case, with "#" for any number.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from engine.base.goods import Colour
from engine.notation.loose.senses import Kind
from engine.notation.loose.vocabulary import NUMBER_WORDS
from engine.notation.loose.words import Word
from engine.text import fold

_HARMLESS = (
    "(and )?(thanks?( you| u| a lot| very much)?|please)|pls|plz|thx|ty|tyvm|ta|cheers|ok|okay"
    "|alright|right|yes|yeah|yep|yup|yea|sure|hi|hey|hello|bot|sorry|lol|haha|oh|ah|well|so|then"
    "|actually|anyway|definitely|of course|good luck|gl|gg|mate|folks|guys|everyone|kindly|simply"
    "|just|only|(for )?(now|today|this (turn|round|time))|again|too|also|for me|it is|i|ill|we"
    "|will|lets|let me(?! out)|(im |am )?(gonna|going to)|(id|would) like( to)?|wanna|gotta"
    "|(want|need)( to)?|have to|go ahead( and)?|choose( to)?|pick|select|do"
)
_TAKING = "tak(e|es|ing)|get|grab|gimme|give me|have|(go|going) (with|for)"


class _Weak(NamedTuple):
    kind: Kind
    words: str
    firm: str
    """The beginnings of words that settle what is meant, whatever else is said."""
    company: str
    """All that may be said besides, if there is no such word."""


_WEAK = (
    _Weak(
        Kind.SHARES,
        "#|couple|pair",
        "sh|s #|stock|issu|sell|sold",
        f"{_TAKING}|take out|put me down for|make it|go|more|another|extra|additional|x|a|count",
    ),
    _Weak(
        Kind.BID,
        "#",
        "b$|bi|outbid|overbid|offer|rais|bump|increas|wager|bet|dollar|buck",
        "(go|going|up it)( to| with| for)?|make it|say|pay|(open|start|counter)( at| with)?|im"
        "|(stay|stays|staying|still|remain)( in)?( for| at| with)?|in (for|at)|put me down for"
        "|(plus|up) #|# more",
    ),
    _Weak(
        Kind.DROP,
        "out|drop",
        "auction|bid|fold|withdraw|rich",
        "im|am|count me|(drop|drops|dropping|dropped)( me)?|sit|sitting|bow|bowing|opt|pull|back"
        "|pass|done|and|(of )?this( #)?",
    ),
    _Weak(Kind.STAY_IN, "top", "pass|stay|us[ei]", "play|playing|my"),
    _Weak(
        Kind.ACTION,
        "top|push|summit|tank|bottle|dis[ck]|supply|supplies",
        "ac|oxy|o2|order|summit push|re ?supply",
        f"({_TAKING})( the| a)?",
    ),
    _Weak(
        Kind.FINISH,
        "finish|finishes|finished|finishing|stop",
        "done|pass|skip|no",
        "im|am|(with )?(my )?(build|builds|building|turn)|here",
    ),
    _Weak(Kind.SKIP, "rest|finish|finished", "done|pass|skip|no", "im|am|(my )?(move|turn)|moving"),
    _Weak(Kind.CLAIM, "route|summit", "cla|buil|buy|tak|grab", "(the )?summit (route|link|path)"),
    _Weak(Kind.PLOD, "down", "plo|slow|descen|climber", "go|move|walk|climb|head|hike"),
    _Weak(
        Kind.DELIVER,
        "|".join(Colour),
        "del|dlv|ship|carr|haul|transport|ferry|lug|cube|climber|mov|send|bring|run",
        "(take|taking)( the| a)?|the|#|up|down|(with|using|use) (oxygen|o2)",
    ),
    _Weak(
        Kind.ENGINE,
        "engines?|loco|locomotive|trains?",
        "improv|upgrad|increas|increment|rais|bump|boost|advanc|level|lvl|buy|better|bigger",
        "(take|get)(?! train)|up( my| the)?|to|from|#",
    ),
)


def is_small_talk(words: Sequence[Word], kind: Kind) -> bool:
    """Whether only a weak word asks for this kind of move, among words that may change it."""
    keys = filter(None, (fold(part) for word in words for part in word.text.split()))
    text = "".join(f" {'#' if key.isdecimal() or key in NUMBER_WORDS else key}" for key in keys)
    return any(
        kind is weak.kind
        and re.search(f" ({weak.words})(?!\\S)", text)
        and not re.search(f" ({weak.firm})", text)
        and re.sub(f" ({weak.company}|{_HARMLESS}|{weak.words})(?!\\S)", "", text)
        for weak in _WEAK
    )

"""Reading a move as a person types it.

The text is cut into words (`words`), every word must have a part in one move (`intents`), and
exactly one legal move must fit (`matching`). Anything less plays nothing: see `likely`.
The exception is a command that `parse_action` reads, however short: see `commands`.
"""

import re

from engine.actions import Move
from engine.base.goods import Colour
from engine.base.refusals import IllegalAction, Rule
from engine.board import Board, Side
from engine.notation.loose.commands import commanded
from engine.notation.loose.intents import Intent, intents_of
from engine.notation.loose.matching import moves_meant
from engine.notation.loose.senses import ANY, WITH_PLACES, Figure, Kind, kinds_now
from engine.notation.loose.words import Word, respelled, words_of
from engine.notation.names import unclear
from engine.notation.strict.climbing import whole_delivery
from engine.notation.strict.reading import parse_action, require_short
from engine.state import Phase, Special, State
from engine.text import listed, quoted

_HEX = "[A-Z]{1,2}[0-9]{1,2}"
_PATH = f"{_HEX}(?: {_HEX})+"
_SIDE, _COLOUR = "|".join(Side), "|".join(Colour)
_CANONICAL = re.compile(
    f"(?:shares|bid) -?[0-9]+|drop|pass|engine|action (?:{'|'.join(Special)})|claim (?:{_SIDE})"
    f"|(?:resupply (?:{_COLOUR})|climber|plod (?:{_SIDE})) {_HEX}|build {_PATH}(?:; {_PATH})*"
    f"|(?i:/?lay {_HEX}(?:[ ,]+[0-5]-[0-5])+)"
    f"|deliver (?P<side>{_SIDE}) (?P<colour>{_COLOUR}) (?P<route>{_PATH})"
)

_WHAT_WORKS = {
    Kind.SHARES: ("It is time to issue shares.", Rule.SHARES),
    Kind.BID: ("The auction is on: bid or drop out.", Rule.AUCTION),
    Kind.ACTION: ("It is time to select an action.", Rule.ACTIONS),
    Kind.RESUPPLY: ("It is time to put a cube that you drew on a city.", Rule.ACTIONS),
    Kind.CLIMBER: ("It is time to start a climber at a Base Camp.", Rule.CLIMBERS),
    Kind.BUILD: ("It is time to build track, claim a Summit route or pass.", Rule.BUILDING),
    Kind.DELIVER: ("It is time to move: deliver, plod, improve your engine or pass.", Rule.MOVING),
}


def is_canonical(text: str) -> bool:
    """Whether it has the form that `notate` writes, which is read with no search."""
    return _CANONICAL.fullmatch(text) is not None


def read_typed(text: str, state: State) -> Move:
    """The one move that the text can mean, for the seat that is due. Never a resignation.

    Raises `IllegalAction` if there is any doubt. Only canonical text can give an illegal move.
    """
    require_short(text)
    if state.result:
        raise IllegalAction("The game is over.", Rule.ENDING)
    if exact := _read_canonical(text.strip(), state):
        return exact
    words = words_of(text, state.board)
    try:
        return _read_words(words, state)
    except IllegalAction:
        if move := commanded(text, words, state):
            return move
        raise


def _read_words(words: list[Word], state: State) -> Move:
    require_plain(words, state.board, kinds_now(state))
    intents = intents_of(words, kinds_now(state))
    is_slight = all(word.is_slight or not word.is_telling for word in words)
    if is_slight or not any(intent.is_enough for intent in intents):
        raise _not_enough(words, intents, state)
    _require_one_amount(intents)
    return _only_move(state, intents)


def _require_one_amount(intents: list[Intent]) -> None:
    """Even if only one of the two bids is legal, the other may be the one that was meant."""
    bids = [intent for intent in intents if intent.kind is Kind.BID]
    rises = {bid.figures.get(Figure.RISE) for bid in bids}
    for amount in (bid.number for bid in bids if bid.number is not None and not bid.figures):
        if amount in rises:
            raise unclear(
                f'Raise by ${amount}, or to ${amount}? Say "raise by {amount}" or "bid {amount}".'
            )


def require_plain(words: list[Word], board: Board, kinds: Kind) -> None:
    """Every word is known, and none casts doubt on the rest."""
    if doubt := next(filter(None, (word.doubt for word in words)), None):
        raise unclear(doubt.value)
    if unknown := next((word for word in words if not word.is_known), None):
        guess = "".join(word.text for word in respelled(unknown, board))
        hint = f" Did you mean {quoted(guess)}?" if guess else ""
        raise unclear(f"{quoted(unknown.text)} is not {_what_is_missing(words, kinds)}.{hint}")


def _read_canonical(text: str, state: State) -> Move | None:
    found = _CANONICAL.fullmatch(text)
    if not found:
        return None
    if not found["route"]:
        action = parse_action(text, state)
        return action if isinstance(action, Move) else None
    if state.phase is not Phase.MOVE:
        return None
    route = tuple(found["route"].split())
    return whole_delivery(state, [Side(found["side"])], Colour(found["colour"]), route)


def _only_move(state: State, intents: list[Intent]) -> Move:
    meant: dict[Move, bool] = {}
    refusals = []
    # "Down to Khumbu" is enough for a Slow Plod, unless a cube could go there too.
    for intent in sorted(intents, key=lambda intent: not intent.is_enough):
        if intent.is_enough or intent.kind is Kind.DELIVER:
            try:
                for move in moves_meant(state, intent):
                    meant.setdefault(move, intent.is_enough)
            except IllegalAction as refusal:
                refusals.append(refusal)
    if not any(meant.values()):
        raise refusals[0]
    if len(meant) > 1:
        raise unclear("That could be more than one move.")
    return next(iter(meant))


def _not_enough(words: list[Word], intents: list[Intent], state: State) -> IllegalAction:
    now = kinds_now(state)
    advice, rule = next(each for kind, each in _WHAT_WORKS.items() if kind in now)
    if intents:
        return IllegalAction(f"I need more than that to go on. {advice}", rule)
    if intents_of(words, ANY & ~now):
        return IllegalAction(advice, rule)
    return IllegalAction(f"I cannot make one move of all those words. {advice}", rule)


def _what_is_missing(words: list[Word], possible: Kind) -> str:
    """What an unknown word would have to be, going by the others."""
    known = [word for word in words if word.is_known]
    # One word may be small talk, but several are a move, even if it is not the time for it.
    intents = intents_of(known, possible) or (intents_of(known, ANY) if known[1:] else [])
    kinds = {intent.kind for intent in intents}
    if kinds == {Kind.ACTION} and not intents[0].special:
        return f"an action: choose {listed((special.label for special in Special), 'or')}"
    if kinds == {Kind.DELIVER} and not intents[0].colour:
        return "a cube colour or a city"
    if kinds and all(kind in WITH_PLACES for kind in kinds):
        return "a city or hex on this board"
    return "a word that I know in a move" if known else "a move"

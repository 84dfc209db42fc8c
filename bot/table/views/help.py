"""Enough to get a newcomer through a first turn, starting from where the game is."""

from bot.storage.kinds import Status
from bot.table.messages.controls import ShowRules
from bot.table.messages.message import Button, Message
from bot.table.messages.people import Person
from bot.table.messages.spans import Command, Strong, Words, item, note
from bot.table.model.game import Game
from bot.table.views.asking import question
from bot.table.views.results import WHO_WINS
from engine import Phase, Rule

_GOAL = (
    Strong("Everest"),
    " is a race: get both your climbers to a Summit and back to a Base Camp. "
    f"{WHO_WINS} You score 3 for each income, -3 for each share and 1 for each Summit route.\n"
    "A climber travels by carrying a cube along track to a city of the cube's colour.",
)
_STEPS = {
    Phase.SHARES: (
        Rule.SHARES,
        Strong("Shares."),
        " Raise the cash for this whole turn. In turn 1, two shares pay for three "
        "tiles, a delivery and your expenses.",
    ),
    Phase.AUCTION: (
        Rule.AUCTION,
        Strong("Auction."),
        " Bid to go first, or drop out. The first to drop out pays nothing.",
    ),
    Phase.ACTIONS: (
        Rule.ACTIONS,
        Strong("Action."),
        " Take one advantage. Sherpa and Oxygen are good at any time.",
    ),
    Phase.CLIMBERS: (
        Rule.CLIMBERS,
        Strong("Climbers"),
        " (turn 1). Start each at a Base Camp with a cube that a nearby city accepts.",
    ),
    Phase.BUILD: (
        Rule.BUILDING,
        Strong("Build."),
        " Lay up to 3 tiles from a Base Camp upward. Each link is +1 income.",
    ),
    Phase.MOVE: (
        Rule.MOVING,
        Strong("Move"),
        ", twice. Deliver a cube for +1 income a link, or improve your engine to go "
        "further. You need engine and oxygen adding up to 4 for the last climb.",
    ),
}
_CLOSE = (
    "Then you collect income and pay $1 for each share and engine level. "
    "Keep enough to pay, or you can go out."
)
_WHERE_NEXT = note(
    "I ping you when it is your turn, with buttons for your choices. ",
    (Command("turn"), " catches you up, ", Command("try"), " lets you try moves in private, "),
    (Command("race"), " shows how far everyone has to go, and "),
    (Command("rules"), " has every rule."),
)
_LEARN_ELSEWHERE = note(
    "New to it? In a channel or thread with no game, ", Command("learn"), " starts a guided one."
)


def help_page(game: Game | None, reader: Person) -> Message:
    phase = game.position.phase if game and game.position else None
    steps = [
        item("👉 " if each is phase else "", title, text, number=number)
        for number, (each, (_, title, text)) in enumerate(_STEPS.items(), start=1)
    ]
    words: Words = _GOAL, "\n👉 ", _now(game, reader), "\n\nEach turn:", steps, _CLOSE, _WHERE_NEXT
    if game and game.status is not Status.OVER and game.learner != reader:
        words = words, _LEARN_ELSEWHERE
    topic = str(_STEPS[phase][0]) if phase in _STEPS else "overview"
    return Message(words, [[Button(f"Rules: {topic}", ShowRules(topic))]])


def _now(game: Game | None, reader: Person) -> Words:
    if game is None or game.status is Status.OVER:
        return (
            ("New to it? ", Command("learn"), " starts a guided game here at once. "),
            ("Or open a game in this channel with ", Command("game new"), ", or let "),
            (Command("queue"), " find you one."),
        )
    if game.position is None:
        return "A game is gathering here. Tap Join, then Start when 2 to 4 are in."
    if game.pauses.reason:
        return "The game is paused. My latest message says who can resume it."
    asked = question(game.state)
    if game.due_person == reader:
        advice = "Tap a choice on my latest message, or use ", asked.commands, "."
        return f"It is your turn to {asked.task}. ", advice
    return "It is ", game.who(game.state.seat), f"'s turn to {asked.task}."

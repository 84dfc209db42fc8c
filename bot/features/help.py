"""Help: what to do now and, on request, how a turn goes, every command and the rules."""

from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path

from bot.commands import Topic, command, handles
from bot.game.game import Game
from bot.messages.controls import Control, Help, Scope, written_as
from bot.messages.message import Button, Menu, Message, Option, Suggestion, Typing
from bot.messages.people import Caller, Person
from bot.messages.refusals import Refusal, refusing_if_illegal
from bot.messages.spans import Article, Command, Link, Strong, Words, flat, item, note, separated
from bot.storage.kinds import Status
from bot.table import Table
from bot.wording.questions import question, terms
from bot.wording.status import WHO_WINS
from engine import Phase, Rule
from engine.text import matches, pick

_PACKED = Path(__file__).with_name("rules.md")
_IN_CHECKOUT = Path(__file__).parents[2] / "docs" / "rules.md"

_GOAL = Strong("Everest"), " is a race: get both your climbers to a Summit and back to a Base Camp."
_WINNING = (
    f" {WHO_WINS} You score 3 for each income, -3 for each share and 1 for each Summit route.\n"
    "A climber travels by carrying a cube along track to a city of the cube's colour."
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
_HANDFUL = {
    "turn": "catches you up",
    "board": "shows the map",
    "try": "lets you try moves in private",
    "plan": "moves for you while you are away",
    "undo": "takes your move back",
}
_COMMANDS = {
    "Moves": "shares bid drop action resupply climber build claim deliver plod engine pass move",
    "The position": "turn board status race moves goods tiles log",
    "Thinking": "try plan notes undo",
    "Learning": "learn rules help",
    "Finding and running games": "game queue games mygames stats league",
    "For yourself": "remind away privacy",
    "For moderators": "admin",
}
_LEARN_ELSEWHERE = note(
    "New to it? In a channel or thread with no game, ", Command("learn"), " starts a guided one."
)


@written_as("rules {topic}", Scope.ANYWHERE)
class ShowRules(Control, frozen=True):
    topic: str


@written_as("how-to-play", Scope.ANYWHERE)
class HowToPlay(Control, frozen=True): ...


@written_as("commands", Scope.ANYWHERE)
class ShowCommands(Control, frozen=True): ...


_EVERY_COMMAND = Button("Every command", ShowCommands())


@command("help", Topic.QUESTIONS, "What you can do", control=Help)
async def help_(table: Table, caller: Caller) -> Message:
    game = await _game_here(table, caller)
    words: Words = _GOAL, "\n👉 ", _now(game, caller.person)
    if game and game.status is Status.RUNNING:
        words = words, "\n\n", [item(Command(name), f" {does}.") for name, does in _HANDFUL.items()]
    if game and game.status is not Status.OVER and game.learner != caller.person:
        words = words, _LEARN_ELSEWHERE
    buttons = [Button("How to play", HowToPlay()), _EVERY_COMMAND, _rules_button(game)]
    return Message(words, [buttons])


@handles(HowToPlay)
async def how_to_play(table: Table, caller: Caller) -> Message:
    game = await _game_here(table, caller)
    steps = [
        item("👉 " if each is _phase(game) else "", title, text, number=number)
        for number, (each, (_, title, text)) in enumerate(_STEPS.items(), start=1)
    ]
    words = _GOAL, _WINNING, "\n\nEach turn:", steps, _CLOSE
    return Message(words, [[_EVERY_COMMAND, _rules_button(game)]])


@handles(ShowCommands)
async def every_command(table: Table, caller: Caller) -> Message:
    groups = (
        item(Strong(f"{heading}:"), " ", separated(map(Command, names.split()), ", "))
        for heading, names in _COMMANDS.items()
    )
    url = table.settings.web_url
    editor = note("To play on your own map, ", Link(f"{url}/editor/", "make a board"), ".")
    return Message((groups, note("Start typing one to see what it does."), editor if url else ()))


async def _game_here(table: Table, caller: Caller) -> Game | None:
    with suppress(Refusal):
        return await table.game(caller)
    return None


def _phase(game: Game | None) -> Phase | None:
    return game.position.phase if game and game.position else None


def _rules_button(game: Game | None) -> Button:
    phase = _phase(game)
    topic = str(_STEPS[phase][0]) if phase in _STEPS else "overview"
    return Button(f"Rules: {topic}", ShowRules(topic))


def _now(game: Game | None, reader: Person) -> Words:
    """Say what the reader can do in this channel now."""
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
        return f"It is your turn to {asked.task}. ", advice, _explanation(game)
    return "It is ", game.who(game.state.seat), f"'s turn to {asked.task}."


def _explanation(game: Game) -> Words:
    """What a prompt says only the first time."""
    explained = flat(terms(game.state))
    missed = "\nIf you miss the deadline, I make a cautious move for you."
    return ("\n", explained) if explained else (), missed if game.clock.deadline else ()


@command("rules [topic]", Topic.QUESTIONS, "The rules", example="auction", control=ShowRules)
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
    """The sections of the rules, by the names that refusals use."""
    source = (_PACKED if _PACKED.exists() else _IN_CHECKOUT).read_text(encoding="utf-8")
    sections = (section.split("\n", 1) for section in source.split("\n## ")[1:])
    return {
        title.lower().replace(" ", "-"): Article(title, text.strip()) for title, text in sections
    }

"""Enough to get a newcomer through a first turn, starting from where the game is."""

from contextlib import suppress

from bot.storage.models import Status
from bot.table.game import Game
from bot.table.messages import Button, Caller, Message, Refusal, Stamp
from bot.table.table import Table
from bot.table.wording.asking import question
from bot.table.wording.results import WHO_WINS
from engine import Phase
from engine.base.refusals import Rule

_GOAL = (
    "**Everest** is a race: get both your climbers to a Summit and back to a Base Camp. "
    f"{WHO_WINS} You score 3 for each income, -3 for each share and 1 for each Summit route.\n"
    "A climber travels by carrying a cube along track to a city of the cube's colour."
)
_STEPS = {
    Phase.SHARES: (
        Rule.SHARES,
        "**Shares.** Raise the cash for this whole turn. In turn 1, two shares pay for three "
        "tiles, a delivery and your expenses.",
    ),
    Phase.AUCTION: (
        Rule.AUCTION,
        "**Auction.** Bid to go first, or drop out. The first to drop out pays nothing.",
    ),
    Phase.ACTIONS: (
        Rule.ACTIONS,
        "**Action.** Take one advantage. Sherpa and Oxygen are good at any time.",
    ),
    Phase.CLIMBERS: (
        Rule.CLIMBERS,
        "**Climbers** (turn 1). Start each at a Base Camp with a cube that a nearby city accepts.",
    ),
    Phase.BUILD: (
        Rule.BUILDING,
        "**Build.** Lay up to 3 tiles from a Base Camp upward. Each link is +1 income.",
    ),
    Phase.MOVE: (
        Rule.MOVING,
        "**Move**, twice. Deliver a cube for +1 income a link, or improve your engine to go "
        "further. You need engine and oxygen adding up to 4 for the last climb.",
    ),
}
_CLOSE = (
    "Then you collect income and pay $1 for each share and engine level. "
    "Keep enough to pay, or you can go out."
)
_WHERE_NEXT = (
    "-# I ping you when it is your turn, with buttons for your choices. "
    "`/board` and `/status` show the position, and `/rules` has every rule."
)


async def help_(table: Table, caller: Caller) -> Message:
    game = None
    with suppress(Refusal):
        async with table.look(caller) as game:
            pass
    phase = game.position.phase if game and game.position else None
    steps = (
        f"{number}. {'👉 ' if each is phase else ''}{text}"
        for number, (each, (_, text)) in enumerate(_STEPS.items(), start=1)
    )
    text = "\n".join([_GOAL, _now(game, caller), "", "Each turn:", *steps, _CLOSE, _WHERE_NEXT])
    topic = _STEPS[phase][0] if phase in _STEPS else "overview"
    return Message(text, [[Button(f"Rules: {topic}", f"rules {topic}")]], Stamp(game=0))


def _now(game: Game | None, caller: Caller) -> str:
    if game is None or game.row.status is Status.OVER:
        return "👉 Open a game in this channel with `/game new`."
    if game.position is None:
        return "👉 A game is gathering here. Tap Join, then Start when 2 to 4 are in."
    if game.row.pause:
        return "👉 The game is paused. My latest message says who can resume it."
    task, _, commands = question(game.state)
    if game.seat_of(caller.user_id) == game.state.due:
        return (
            f"👉 It is your turn to {task}. Tap a choice on my latest message, or use {commands}."
        )
    return f"👉 It is {game.who(game.state.seat)}'s turn to {task}."

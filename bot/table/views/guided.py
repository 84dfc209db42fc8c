"""What a guided game says as it opens and ends, and the buttons that it adds."""

from bot.table.messages.controls import Hint, ShowBoard, TakeBack
from bot.table.messages.message import Button, Message, Tone
from bot.table.messages.spans import Command, Strong, Words
from bot.table.model.game import LEARNER, Game
from engine import Ending, Phase


def welcome(game: Game) -> Words:
    return (
        (game.who(LEARNER), " starts a guided game of ", Strong("Age of Steam: Everest")),
        (" against ", game.who(-1), ", an easy computer. "),
        "It is a race: get both your climbers to a Summit and back down to a Base Camp. "
        "They travel by delivering cubes along track that you build.\n",
        "I explain each idea when it first matters. You can ask for a hint at every decision, "
        "and undo any move.",
    )


def aids(game: Game) -> list[Button]:
    """For the learner, who is due."""
    is_first_decision = game.state.turn == 1 and game.state.phase is Phase.SHARES
    hint = [Button("Hint", Hint(), Tone.MAIN)] if game.settings.hints else []
    return hint if is_first_decision else [*hint, _undo(game)]


def farewell(game: Game) -> Message | None:
    """It stands in place of the prompt once the game is over."""
    result, learner = game.state.result, game.who(LEARNER)
    if result is None or result.ending is Ending.CALLED_OFF:
        return None
    words: Words
    if game.state.players[LEARNER].out:
        words = (
            (learner, ", you are out, but you can undo that, a move at a time. "),
            "If money ran short, go back to the start of the turn and issue another share.",
        )
    elif result.winner == LEARNER:
        words = "Well played, ", learner, "! Now you know how it goes."
    else:
        words = learner, ", you can undo your last moves and try another way."
    onward = (
        ("\n", Command("game new"), " opens a game on the full mountain, with friends or "),
        ("computers, and ", Command("learn"), " starts another like this one."),
    )
    undo = [] if result.winner == LEARNER else [_undo(game)]
    return Message((words, onward), [[*undo, Button("Board", ShowBoard())]], game.stamp)


def _undo(game: Game) -> Button:
    return Button("Undo", TakeBack(game.timeline.revision))

"""Reading "this or else that, then the other", whether of builds or of moves."""

from collections.abc import Callable, Sequence

from engine.notation.loose.intents import clauses
from engine.notation.loose.senses import Doubt
from engine.notation.loose.words import Word
from engine.notation.names import unclear
from engine.notation.steps import MOST_ALTERNATIVES, Alternative, Step


def steps_in(
    words: list[Word], read: Callable[[list[Word]], list[Alternative]], after: Sequence[Step]
) -> list[Step]:
    """The steps so far, and these. Words that begin with "else" add to the last of those.

    `read` gives what a stretch with no "else" in it lists. An "else" joins only its neighbours.
    """
    if words and words[-1].doubt is Doubt.ALTERNATIVE:
        raise unclear(f'Say what to do after "{words[-1].text}".')
    steps = list(after)
    is_fallback = bool(steps and words) and words[0].doubt is Doubt.ALTERNATIVE
    for stretch in clauses(words, at=(Doubt.ALTERNATIVE,)):
        listed = read(stretch)
        if is_fallback and listed:
            steps[-1] = Step(tuple(dict.fromkeys((*steps[-1].alternatives, listed.pop(0)))))
        steps += (Step((each,)) for each in listed)
        is_fallback = bool(steps)
    if any(len(step.alternatives) > MOST_ALTERNATIVES for step in steps):
        raise unclear(f"Give at most {MOST_ALTERNATIVES} alternatives for one build or move.")
    return steps

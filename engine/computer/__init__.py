"""Computer players. They see only the state, and remember nothing between decisions.

`buildable` finds the links that could be built, `legs` the moves that those would allow, and
`distances` how far each city is from finishing. `search` uses them to plan the next few turns, and
a module for each phase turns that plan into a move. `expert` builds on all of those.
"""

from engine.computer.advice import Advice
from engine.computer.cautious import cautious_move
from engine.computer.choosing import choose, choose_at_random
from engine.computer.levels import Level
from engine.computer.reviewing.findings import Mistake, Review
from engine.computer.reviewing.reviewer import Reviewer

__all__ = [
    "Advice",
    "Level",
    "Mistake",
    "Review",
    "Reviewer",
    "cautious_move",
    "choose",
    "choose_at_random",
]

"""What things are worth. The game is a race, so the unit is one move."""

DOLLAR = 0.05
INCOME = 0.17
SHARE = 0.45
"""What a share costs, before counting the dollars that it brings."""
SAFE_SHARES = 9
PERIL = 0.05
"""For each dollar lost a turn, times each share beyond the safe number."""
OXYGEN = 0.4
BUILD = 0.28
"""A tile or a claim that is still to be paid for."""
UPGRADE = 1.15
"""More than the move it takes, since the engine grows only once a turn and so cannot wait."""

MISSING_CUBE = 3.0
"""The wait for a cube that only Resupply can bring."""
COMING_CUBE = 2.0
"""The wait for a cube at the top of its column."""
LAST_CUBE = 0.15
"""The risk in counting on a cube with no other of its colour beside it."""
HOPED_OXYGEN = 0.4
"""Counting on the Oxygen action in a later turn."""
HASTE = 0.2
"""Charged at the end of each planned turn on every move still to go."""
LOST_RACE = 1.2
"""Counting on a cube that a rival should reach first."""
WON_RACE = 0.5
"""Taking a cube that a rival counts on."""

FINISH_NOW = 3.0
"""Finishing in this very turn, which leaves a rival no time to finish first."""
HOPELESS = 500.0
"""A climber that has no way to finish."""
BANKRUPTCY = 5000.0

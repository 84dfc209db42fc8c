"""What things are worth. The game is a race, so the unit is one move."""

DOLLAR = 0.03
INCOME = 0.13
SHARE = 0.25
"""What a share costs, before counting the dollars that it brings."""
DEBT = 0.004
"""Times the square of the shares issued: the last ones are all that stands before bankruptcy."""
OXYGEN = 0.4
BUILD = 0.1
UPGRADE = 1.15
"""More than the move it takes, since the engine grows only once a turn and so cannot wait."""

MISSING_CUBE = 3.0
"""The wait for a cube that only Resupply can bring."""
COMING_CUBE = 2.0
"""The wait for a cube at the top of its column."""
LAST_CUBE = 0.15
"""The risk in counting on a cube with no other of its colour beside it."""

HOPELESS = 50.0
"""A climber that has no way to finish."""
BANKRUPTCY = 200.0

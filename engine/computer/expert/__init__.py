"""The expert, who plays to win rather than to finish soon.

For each of a few `candidates`, `foresight` has everyone play out the turn by a quick `policy`, and
`chances` judges the position that they reach. `planning` makes all those plans cheap.
"""

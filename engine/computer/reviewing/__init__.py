"""Going over a finished game with the expert's judgement.

`reviewer` chooses the decisions to look at, `comparing` sets each against its alternatives, and
`contrasts` says how the two lines differ. `findings` is what comes of it.
"""

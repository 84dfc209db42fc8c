"""Going over a finished game with the expert's judgement.

`reviewer` chooses the decisions to look at, and `comparing` sets each against its alternatives,
with any bid at the price that `bids` finds. `contrasts` says why one is better, from the `causes`
and `effects` that tell two `turns` apart. `falls` says what happened where nobody is to blame.
`findings` is what comes of it all.
"""

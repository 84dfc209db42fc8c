"""A game for the length of a transaction. Nothing else reads or writes the database's rows.

Each column has one owner: `Timeline`, `Seats`, `TurnClock`, `Pauses`, `Proposals`, `Plans`, or
`Game`, which holds them all. What happens is noted in the game's `Journal`, to be told later.
"""

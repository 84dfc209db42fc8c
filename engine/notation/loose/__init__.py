"""The reader of moves in a player's own words. Start at `reading`."""

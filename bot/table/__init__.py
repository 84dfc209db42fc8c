"""Running games, free of Discord. Start with `table.py` and `game.py`."""

"""One game, in no front's terms. Start with `table.py`; docs/architecture.md has the map."""

"""The terminal front: a game at one keyboard, in a file of its own."""

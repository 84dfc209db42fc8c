"""What the table says: facts go in and messages come out. Nothing here changes or opens a game."""

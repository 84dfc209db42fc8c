"""What the table says: narration, prompts and their controls. Nothing here changes a game."""

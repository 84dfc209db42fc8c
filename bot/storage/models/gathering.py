"""People who are looking for a game, or are wanted for one."""

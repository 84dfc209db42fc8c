"""Questions about many games, each answered only from those that the caller may see."""

"""Questions about many games. What a caller is told comes only from those that they may see."""

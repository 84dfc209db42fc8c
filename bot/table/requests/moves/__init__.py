"""Making moves, planning them and taking them back."""

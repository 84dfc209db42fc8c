"""The e-mail front."""

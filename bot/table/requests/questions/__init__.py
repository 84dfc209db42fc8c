"""Requests that only look. Spectators may make them too."""

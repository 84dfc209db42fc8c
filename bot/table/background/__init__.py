"""The work that goes on between requests."""

"""A game as a file: the export format, and checking that an export adds up."""

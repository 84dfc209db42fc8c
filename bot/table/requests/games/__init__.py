"""Setting a game up, changing who plays it and how, and stopping it."""

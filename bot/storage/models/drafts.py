"""What a moderator has been shown, and has yet to confirm."""

"""What people keep for themselves, and its erasure."""

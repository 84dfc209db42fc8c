"""The reader of commands: a verb, then its arguments, either of which may be abbreviated."""

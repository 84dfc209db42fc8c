"""Many games: finding one, their record, and leagues. Only each subject's `model` touches rows."""

"""Its rows: the queue, rematches and forum tags."""

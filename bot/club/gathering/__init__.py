"""Getting a table: new games, rematches and the queue."""

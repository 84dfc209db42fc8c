"""The record: lists of games, earlier games, statistics and ratings."""

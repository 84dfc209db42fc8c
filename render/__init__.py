"""Pictures of a game: a state goes in, and a PNG with its alt text comes out."""

from render.pictures import Picture, draw_altitudes, draw_board, draw_empty_board
from render.replay import animate
from render.seats import SeatColour, SeatLabel

__all__ = [
    "Picture",
    "SeatColour",
    "SeatLabel",
    "animate",
    "draw_altitudes",
    "draw_board",
    "draw_empty_board",
]

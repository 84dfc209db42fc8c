"""Why a move is advised, in one sentence of plain text.

Nearly all are worded from plans that were made anyway, and so cost no search of their own.
"""

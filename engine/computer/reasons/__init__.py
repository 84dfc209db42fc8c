"""Why a move is advised, in one sentence of plain text.

Each is worded from plans that were made anyway, so a reason costs no search of its own.
"""

"""Actions as text.

`notate` writes one exact form, and `parse_action` reads it and its abbreviations. `typed` reads
moves as people type them, and `planned` reads those that they queue for later.
"""

from engine.notation.reading import parse_action
from engine.notation.writing import notate

__all__ = ["notate", "parse_action"]

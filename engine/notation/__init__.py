"""Actions as text. `notate` writes one exact form; `parse_action` also reads what people type."""

from engine.notation.reading import parse_action
from engine.notation.writing import notate

__all__ = ["notate", "parse_action"]

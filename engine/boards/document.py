"""From the bytes of a file, however an editor saved them, to a TOML document."""

import re
import tomllib

from engine.boards.problems import BoardError, plain
from engine.text import text_of

MOST_BYTES = 256 * 1024

_ODD_SPACES = re.compile("[\u00a0\u2000-\u200a\u202f\u3000]")
_INVISIBLE = re.compile("[\u00ad\u200b\u200e\u200f\u2060\ufeff\x1a\x80-\x9f]")
# tomllib takes quadratic time over a dotted key. A row of the map can pass for 20 parts of one.
_ENDLESS_KEY = re.compile(
    r"""(?:\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+){32}"""
)
_HINTS = {
    "^```": "Delete the lines of backticks.",
    "[\u2018\u2019\u201c\u201d\u201e]": 'Use straight quotes, as in "Khumbu".',
    r"=\s*\d+[, ]\d{3}\b": 'Write a number as 28839 or "28,839".',
    r"[=\[]\s*(?!true|false)[A-Za-z]\w*\s*(?:[,}]|$)": "Text needs quotes around it.",
    r"^\s*\{": "Check the commas, quotes and brackets here and on the line above.",
}
_LONGEST_LINE_SHOWN = 140


def parse(data: bytes) -> dict[str, object]:
    if len(data) > MOST_BYTES:
        raise BoardError(f"The file is too large: a board takes at most {MOST_BYTES // 1024} kB.")
    text = _INVISIBLE.sub("", _ODD_SPACES.sub(" ", re.sub(r"\r+\n?", "\n", text_of(data))))
    if "\0" in text:
        raise BoardError("The file is not text. A board is a TOML file, saved as UTF-8.")
    if _ENDLESS_KEY.search(text):
        raise BoardError(
            "The file is not a board: it has a key, or a row of the map, far too long."
        )
    try:
        document = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise BoardError(_explain(str(error), text)) from None
    except (ValueError, RecursionError):
        raise BoardError("The file is not a board: a value is too long or too deep.") from None
    if not document:
        raise BoardError("The file is empty. A board needs shifted_down, map, route and city.")
    return document


def _explain(complaint: str, text: str) -> str:
    problem = f"The file is not valid TOML: {plain(complaint, _LONGEST_LINE_SHOWN)}."
    if not (place := re.search(r"\(at line (\d+), column \d+\)$", complaint)):
        return f"{problem} Look for a quote or a bracket that is never closed."
    line = plain(" ".join(text.split("\n")[int(place[1]) - 1].split()), _LONGEST_LINE_SHOWN)
    hint = next((f" {hint}" for sign, hint in _HINTS.items() if re.search(sign, line)), "")
    return f"{problem}{hint} The line reads: {line}"

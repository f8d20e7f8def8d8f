"""Text as a fixed-width page sees it: decoded once, and measured in display cells.

A CJK character fills two cells and `é` one, so lengths and columns do not depend on how a
file was saved.
"""

import codecs
import re
import unicodedata
from functools import cache

DETECTED = ["ascii", "utf_8", "utf_16", "gb18030", "cp1252"]
_SAS_ENCODINGS = {
    "wlatin1": "cp1252",
    "wlatin2": "cp1250",
    "wcyrillic": "cp1251",
    "wgreek": "cp1253",
    "wturkish": "cp1254",
    "euc-cn": "gb18030",
    "ms-936": "gb18030",
    "ms-949": "cp949",
    "ms-950": "cp950",
    "ms-932": "cp932",
}

# What web pages and word processors put in place of ASCII, one character for one.
PASTED = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | {
    ord(character): ord(plain)
    for characters, plain in (
        ("\u00a0\u2002\u2003\u2007\u2009\u200a\u200b\u202f\u3000\ufeff", " "),
        ("\u2010\u2011\u2012\u2013\u2014\u2212", "-"),
    )
    for character in characters
}
ODD_SPACES = {code: plain for code, plain in PASTED.items() if plain == ord(" ")}

# Stands for the second cell of a wide character, so that an index is a column.
FILLER = "\uffff"


def detect_encoding(sample: bytes) -> str | None:
    from charset_normalizer import from_bytes

    match = from_bytes(sample, threshold=1.0, cp_isolation=DETECTED).best()
    return match.encoding if match is not None else None


def python_encoding(name: str) -> str:
    """Translate SAS's or Python's name of an encoding. Raises LookupError for any other."""
    codec = codecs.lookup(_SAS_ENCODINGS.get(name.lower(), name)).name
    b"  ".decode(codec, "ignore")  # Rejects codecs, such as zip, that do not yield text.
    return codec


def plain_lines(text: str) -> str:
    """Drop a byte order mark and any Ctrl-Z, and end every line with a line feed."""
    return text.removeprefix("\ufeff").replace("\x1a", "").replace("\r\n", "\n").replace("\r", "\n")


@cache
def _cells(character: str) -> int:
    if unicodedata.combining(character):
        return 0
    return 2 if unicodedata.east_asian_width(character) in "WF" else 1


def width(text: str) -> int:
    return len(text) if text.isascii() else sum(map(_cells, text))


def cut(text: str, cells: int) -> str:
    """Keep the whole characters that fit."""
    if text.isascii():
        return text[:cells]
    for position, character in enumerate(text):
        cells -= _cells(character)
        if cells < 0:
            return text[:position]
    return text


def spread(text: str) -> str:
    if text.isascii():
        return text
    composed = unicodedata.normalize("NFC", text)
    return "".join(c + FILLER if _cells(c) == 2 else c for c in composed)


def columns(text: str, start: int, stop: int | None) -> str:
    """Slice by cells. A wide character belongs to the cell that it starts in."""
    return spread(text)[start:stop].replace(FILLER, "")


def left(text: str, cells: int) -> str:
    return text + " " * (cells - width(text))


def right(text: str, cells: int) -> str:
    return " " * (cells - width(text)) + text


def wrap(text: str, cells: int) -> list[str]:
    """Break at line feeds, then at blanks, and inside a word only if it is too long."""
    lines = []
    for rest in text.split("\n"):
        while width(rest) > cells:
            fitting = cut(rest, cells) or rest[0]
            head = rest[: len(fitting) + 1].rpartition(" ")[0].rstrip() or fitting
            lines.append(head)
            rest = rest[len(head) :].lstrip(" ")
        lines.append(rest)
    return lines


def printable(text: str) -> str:
    """Blank the control characters, which would break a page or drive a terminal."""
    return text if text.isprintable() else re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", text)

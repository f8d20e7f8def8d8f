"""Macro quoting: a special character is hidden, for a while, as a private-use one."""

import re

_HIDDEN = 0xF0000
_SPECIAL = " \t\n;,'\"()+-*/<>=^~|#"
_MASK = {ord(character): _HIDDEN + ord(character) for character in _SPECIAL}
_MASK_TRIGGERS = _MASK | {ord(character): _HIDDEN + ord(character) for character in "&%"}
_UNMASK = {_HIDDEN + code: code for code in range(128)}
_MNEMONIC = re.compile(r"\b(?=(?:and|or|not|eq|ne|lt|le|gt|ge|in)\b)\w", re.IGNORECASE | re.ASCII)


def mask(text: str, *, triggers: bool = False) -> str:
    text = _MNEMONIC.sub(lambda letter: chr(_HIDDEN + ord(letter[0])), text)
    return text.translate(_MASK_TRIGGERS if triggers else _MASK)


def unmask(text: str) -> str:
    return text if text.isascii() else text.translate(_UNMASK)

"""Character functions. Positions and lengths count display cells."""

import re
import string
from collections.abc import Callable
from functools import lru_cache
from typing import Any

from pydiscrim.data import informats
from pydiscrim.data.dataset import FormatName
from pydiscrim.data.formats import LONGEST_TEXT
from pydiscrim.data.missing import MISSING
from pydiscrim.data.numbers import Best, Format
from pydiscrim.diagnostics import ScriptError
from pydiscrim.expressions.catalog import DEFAULT_LENGTH, SAME_LENGTH, Environment, Function
from pydiscrim.expressions.numeric import choose
from pydiscrim.expressions.operators import truth
from pydiscrim.text import columns, cut, left, right, width

_WORD_BREAKS = " !$%&()*+,-./;<^|"
_CLASSES = {
    "A": string.ascii_letters,
    "D": string.digits,
    "L": string.ascii_lowercase,
    "N": string.ascii_letters + string.digits + "_",
    "P": string.punctuation,
    "S": string.whitespace,
    "U": string.ascii_uppercase,
}
_BEST = Best(12)


def formatted(format: Format, value: Any) -> str:
    """A value padded to its format's width, as the PUT function gives it."""
    return (left if format.aligns_left else right)(format.text(value), format.width)


def read_or_missing(read: informats.Reader, cells: int, text: str) -> Any:
    try:
        return read(cut(text, cells).strip(" "))
    except ValueError:
        return MISSING


def _whole(value: float) -> int:
    return int(max(-1e9, min(value, 1e9))) if value == value else 0


def substr(text: str, start: float, count: float = 0) -> str:
    first, cells = _whole(start) - 1, _whole(count)
    return columns(text, first, first + cells if cells > 0 else None) if first >= 0 else ""


def replace_part(new: str, text: str, start: float, count: float = 0) -> str:
    """SUBSTR on the left of an assignment."""
    first = _whole(start) - 1
    if not 0 <= first < width(text):
        return text
    cells = min(max(_whole(count), 0) or LONGEST_TEXT, width(text) - first)
    return (
        columns(text, 0, first) + left(cut(new, cells), cells) + columns(text, first + cells, None)
    )


def _chosen(characters: str, modifiers: str) -> str:
    chosen = characters + "".join(_CLASSES.get(letter, "") for letter in modifiers.upper())
    return chosen + chosen.swapcase() if "I" in modifiers.upper() else chosen


def _words(text: str, breaks: str = "", modifiers: str = "") -> list[str]:
    words = re.split(f"[{re.escape(_chosen(breaks, modifiers) or _WORD_BREAKS)}]", text)
    return words if "M" in modifiers.upper() else [word for word in words if word]


def _scan(text: str, count: float, breaks: str = "", modifiers: str = "") -> str:
    return str(choose(count, _words(text, breaks, modifiers), ""))


def _compress(text: str, characters: str = "", modifiers: str = "") -> str:
    chosen, keep = _chosen(characters, modifiers) or " ", "K" in modifiers.upper()
    return "".join(character for character in text if (character in chosen) == keep)


def _position(text: str, index: int) -> float:
    return 0.0 if index < 0 else width(text[:index]) + 1.0


def _first(text: str, test: Callable[[str], bool]) -> float:
    return _position(text, next((i for i, character in enumerate(text) if test(character)), -1))


def _find(text: str, wanted: str, *options: Any) -> float:
    modifiers = "".join(option for option in options if isinstance(option, str)).upper()
    start = next((_whole(option) for option in options if not isinstance(option, str)), 1)
    if "I" in modifiers:
        text, wanted = text.upper(), wanted.upper()
    wanted = wanted.rstrip(" ") if "T" in modifiers else wanted
    if start < 0:
        return _position(text, text.rfind(wanted, 0, len(wanted) - start - 1))
    return _position(text, text.find(wanted, len(cut(text, start - 1))) if wanted else -1)


def _indexw(text: str, word: str, breaks: str = " ") -> float:
    edge = f"[^{re.escape(breaks or ' ')}]"
    found = re.search(f"(?<!{edge}){re.escape(word.strip(' '))}(?!{edge})", text)
    return _position(text, found.start() if found and word.strip() else -1)


def _translate(text: str, new: str, old: str) -> str:
    return text.translate(str.maketrans(old[::-1], new.ljust(len(old))[: len(old)][::-1]))


def _replace(text: str, old: str, new: str) -> str:
    return (
        text.replace(old, new, LONGEST_TEXT // max(len(new), 1) + 1)[:LONGEST_TEXT] if old else text
    )


def as_text(value: Any) -> str:
    return value if isinstance(value, str) else _BEST.text(value)


def _catx(separator: str, *values: Any) -> str:
    return separator.join(filter(None, (as_text(value).strip(" ") for value in values)))


@lru_cache(64)
def _perl_pattern(written: str) -> re.Pattern[str]:
    parts = re.fullmatch(r"m?(\W)(.*)\1([imsxo]*)", written.strip(), re.DOTALL)
    try:
        if parts:
            flags = parts[3].replace("o", "")
            return re.compile(f"(?{flags}){parts[2]}" if flags else parts[2])
    except (re.error, OverflowError):
        pass
    raise ScriptError(f"{written.strip()} is not a pattern, such as /ab+c/i.")


def _prxmatch(pattern: str, text: str) -> float:
    found = _perl_pattern(pattern).search(text)
    return _position(text, found.start() if found else -1)


def _format_name(written: str) -> FormatName:
    name = FormatName.parse(written.strip()) or FormatName.parse(written.strip() + ".")
    if name is None:
        raise ScriptError(f"{written.strip()} is not a format.")
    return name


def put_by_name(environment: Environment, value: Any, written: str) -> str:
    name = _format_name(written)
    found = environment.formats.find(name, width(as_text(value)))
    if found is None or name.is_text != isinstance(value, str):
        raise ScriptError(f"The format {name} was not found, or is of the wrong type.")
    return formatted(found, value)


def _inputn(environment: Environment, text: str, written: str) -> Any:
    name = _format_name(written.replace("$", ""))
    read = informats.reader(name, environment.formats, None)
    return read_or_missing(read, name.width or len(text), text)


def _getoption(environment: Environment, name: str, form: str = "") -> str:
    value = environment.option(name)
    return f"{name.upper()}={value}" if value.isdigit() and form.upper() == "KEYWORD" else value


def _same(call: Callable[..., str], parameters: str = "t") -> Function:
    return Function(call, parameters, SAME_LENGTH)


def _long(call: Callable[..., str], parameters: str) -> Function:
    return Function(call, parameters, DEFAULT_LENGTH)


def _asking(call: Callable[..., Any], parameters: str, length: int = DEFAULT_LENGTH) -> Function:
    return Function(call, parameters, length, "environment")


FUNCTIONS = {
    "BYTE": Function(lambda code: chr(_whole(code) % 256), "n", 1),
    "CAT": _long(lambda *values: "".join(map(as_text, values)), "a*"),
    "CATS": _long(lambda *values: _catx("", *values), "a*"),
    "CATT": _long(lambda *values: "".join(as_text(v).rstrip(" ") for v in values), "a*"),
    "CATX": _long(_catx, "ta*"),
    "CHAR": Function(lambda text, place: substr(text, place, 1), "tn", 1),
    "CHOOSEC": _long(lambda place, *texts: choose(place, texts, ""), "nt*"),
    "COALESCEC": _long(lambda *texts: next(filter(None, texts), ""), "s*"),
    "COMPBL": _same(lambda text: re.sub(" +", " ", text)),
    "COMPRESS": _same(_compress, "t|ts"),
    "DEQUOTE": _same(lambda text: re.sub(r"""^(['"])(.*?)\1.*""", r"\2", text)),
    "FIRST": Function(lambda text: text[:1], "t", 1),
    "IFC": _long(lambda condition, yes, no: yes if truth(condition) else no, "ntt"),
    "KSUBSTR": _same(
        lambda text, start, n=0: text[_whole(start) - 1 :][: _whole(n) or None], "tn|n"
    ),
    "LEFT": _same(lambda text: left(text.lstrip(" "), width(text))),
    "LOWCASE": _same(str.lower),
    "PROPCASE": _same(lambda text: re.sub(r"[^ /(.\t-]+", lambda m: m[0].capitalize(), text)),
    "QUOTE": _long(lambda text: '"' + text.replace('"', '""') + '"', "t"),
    "REPEAT": _long(
        lambda text, n: text * min(_whole(n) + 1, LONGEST_TEXT // (len(text) or 1)), "tn"
    ),
    "REVERSE": _same(lambda text: text[::-1]),
    "RIGHT": _same(lambda text: right(text.rstrip(" "), width(text))),
    "SCAN": _long(_scan, "tn|ts"),
    "STRIP": _same(lambda text: text.lstrip(" "), "s"),
    "SUBSTR": _same(substr, "tn|n"),
    "SUBSTRN": _same(substr, "tn|n"),
    "TRANSLATE": _same(_translate, "ttt"),
    "TRANWRD": _long(_replace, "ttt"),
    "TRIM": _same(lambda text: text or " ", "s"),
    "TRIMN": _same(str, "s"),
    "UPCASE": _same(str.upper),
    # Positions and counts
    "ANYALPHA": Function(lambda text: _first(text, str.isalpha), "t"),
    "ANYDIGIT": Function(lambda text: _first(text, str.isdigit), "t"),
    "NOTDIGIT": Function(lambda text: _first(text, lambda c: not c.isdigit()), "t"),
    "COUNT": Function(lambda text, part: float(text.count(part)), "tt"),
    "COUNTC": Function(lambda text, some: float(sum(c in some for c in text)), "tt"),
    "COUNTW": Function(lambda *arguments: float(len(_words(*arguments))), "t|ts"),
    "FIND": Function(_find, "tt|aa"),
    "INDEX": Function(_find, "tt"),
    "INDEXC": Function(lambda text, *sets: _first(text, "".join(sets).__contains__), "tt*"),
    "INDEXW": Function(_indexw, "tt|t"),
    "KLENGTH": Function(lambda text: float(len(text) or 1), "s"),
    "LENGTH": Function(lambda text: float(width(text) or 1), "s"),
    "LENGTHC": Function(lambda text: float(width(text)), "t"),
    "LENGTHN": Function(lambda text: float(width(text)), "s"),
    "PRXMATCH": Function(_prxmatch, "st"),
    "RANK": Function(lambda text: float(ord(text[:1] or " ")), "t"),
    "VERIFY": Function(lambda text, some: _first(text, lambda c: c not in some), "tt"),
    "WHICHC": Function(lambda x, *texts: texts.index(x) + 1.0 if x in texts else 0.0, "ss*"),
    # Formats and the run
    "PUTN": _asking(put_by_name, "ns"),
    "PUTC": _asking(put_by_name, "ts"),
    "INPUTN": _asking(_inputn, "ts", 0),
    "EXIST": _asking(lambda run, name, _="": float(run.dataset_exists(name)), "s|s", 0),
    "GETOPTION": _asking(_getoption, "s|s"),
    "SYMGET": _asking(lambda run, name: run.symbols.get(name) or "", "s"),
    "SYSPARM": _asking(lambda run: run.symbols.get("SYSPARM") or "", ""),
}

"""The lines of a raw data file or of CARDS, in blocks of UTF-8 that end with a whole line."""

import codecs
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

from pydiscrim.diagnostics import ScriptError, Span

LONGEST_LINE = 64 << 20
BULK_BYTES = 1 << 18  # Less than this is read row by row before Arrow could be imported.


class Origin(NamedTuple):
    name: str
    first_line: int
    size: int
    chunks: Callable[[int], Iterable[bytes]]  # Given a size, the text in pieces of about that.
    is_cards: bool = False


def from_cards(span: Span) -> Origin:
    def chunks(size: int) -> Iterator[bytes]:
        for start in range(span.start, span.end, size):
            yield span.source.text[start : min(start + size, span.end)].encode(errors="replace")

    return Origin(span.source.name, span.line, span.end - span.start, chunks, is_cards=True)


def from_file(path: Path, encoding: str) -> Origin:
    def chunks(size: int) -> Iterator[bytes]:
        with path.open("rb") as file:
            raw = iter(partial(file.read, size), b"")
            yield from raw if encoding == "utf-8" else _transcoded(raw, encoding)

    return Origin(path.as_posix(), 1, path.stat().st_size, chunks)


def _transcoded(chunks: Iterable[bytes], encoding: str) -> Iterator[bytes]:
    """What does not decode becomes a byte that is not UTF-8, which `decoded` then reports."""
    for text in codecs.iterdecode(chunks, encoding, "replace"):
        yield text.encode().replace("\ufffd".encode(), b"\xff")


def blocks(origin: Origin, size: int, first: int, last: int) -> Iterator[bytes]:
    """Lines `first` to `last`, each ended by a line feed alone."""
    skip, room = first - 1, last
    for block in _whole_lines(origin, size):
        if room < 2**62:
            lines = block.split(b"\n", room)
            block, room = block[: len(block) - len(lines[-1])], room - len(lines) + 1
        if skip:
            lines = block.split(b"\n", skip)
            block, skip = lines[-1], skip - len(lines) + 1
        if block:
            yield block
        if not room:
            return


def _whole_lines(origin: Origin, size: int) -> Iterator[bytes]:
    rest = b""
    for number, chunk in enumerate(origin.chunks(size)):
        chunk = chunk if number else chunk.removeprefix(codecs.BOM_UTF8)
        # A carriage return at the very end may be half of a pair.
        end = chunk.rfind(b"\n") + 1 or chunk.rfind(b"\r", 0, -1) + 1
        if end:
            yield _plain_ends(b"".join([rest, memoryview(chunk)[:end]]))
        rest = chunk[end:] if end else rest + chunk
        if len(rest) > LONGEST_LINE:
            raise ScriptError(f"{origin.name} has a line of more than {LONGEST_LINE >> 20} MiB.")
    if rest := rest.rstrip(b"\x1a"):
        yield _plain_ends(rest + b"\n")


def _plain_ends(block: bytes) -> bytes:
    block = block.replace(b"\x1a", b"") if b"\x1a" in block[-4:] else block
    return block.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in block else block


def decoded(block: bytes, name: str, first_line: int) -> list[str]:
    try:
        return block.decode().split("\n")[:-1]
    except UnicodeDecodeError as error:
        raise ScriptError(
            f"This line is not in the encoding that the rest of {name} was read in.",
            Span.of_line(name, first_line + block.count(b"\n", 0, error.start)),
            "Name the file's encoding with ENCODING=, as in encoding='gbk'.",
        ) from None

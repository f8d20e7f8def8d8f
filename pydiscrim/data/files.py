"""The files of one run: finding its inputs, and writing outputs that never harm one."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path, PureWindowsPath
from typing import IO, Any

from pydiscrim.diagnostics import Log, ScriptError, Source, Span
from pydiscrim.text import detect_encoding, plain_lines, python_encoding

DETECTION_BYTES = 1 << 20
_GUESSES = {"gb18030": "GBK (Chinese)", "cp1252": "Windows-1252 (Western)"}


class Files:
    def __init__(self, log: Log, data_dirs: Sequence[Path] = (), encoding: str = "") -> None:
        self.log = log
        self.script_dir = Path()
        self.data_dirs = data_dirs
        self.encoding = encoding
        self.inputs: list[Path] = []

    def protect(self, path: Path) -> None:
        if path not in self.inputs:
            self.inputs.append(path)

    def folder(self, written: str) -> Path | None:
        return next((path for path in self._as_written(written) if os.path.isdir(path)), None)  # noqa: PTH112

    def find(self, written: str, at: Span | None) -> Path:
        """Find an input as written, then by its base name, and protect it from outputs."""
        path = self.at_hand(written) or self.search([PureWindowsPath(written).name], written, at)
        if path is None:
            raise ScriptError(
                f"The file {written} does not exist.",
                at,
                "Put it in the script's folder, or name its folder with --data-dir.",
            )
        self.protect(path)
        return path

    def at_hand(self, written: str) -> Path | None:
        # Unlike Path.is_file, this is false for names that the system cannot hold.
        return next((path for path in self._as_written(written) if os.path.isfile(path)), None)  # noqa: PTH113

    def search(self, names: Sequence[str], wanted: str, at: Span | None) -> Path | None:
        """Look for base names, in any letter case, beside the script and in the data folders."""
        from filecmp import cmp

        folded = {name.casefold() for name in names}
        found = sorted(in_folder(self.script_dir, folded))
        for root in self.data_dirs:
            for folder, _, files in sorted(os.walk(root)):
                found += sorted(Path(folder, name) for name in files if name.casefold() in folded)
        if not found:
            return None
        first = found[0]
        if other := next((path for path in found if not cmp(first, path, shallow=False)), None):
            raise ScriptError(
                f"{wanted} could be {first.as_posix()} or {other.as_posix()}, which differ.",
                at,
                "Keep only the folder of the one that you mean in --data-dir.",
            )
        self.log.note(f"{wanted} was found as {first.as_posix()}.", at)
        return first

    def encoding_of(self, sample: bytes, name: str, named: str, at: Span | None) -> str:
        """The encoding that was named, or else the one that the sample is in."""
        if named := named or self.encoding:
            try:
                return python_encoding(named)
            except (LookupError, ValueError):
                hint = "Use a name such as utf-8, gbk or wlatin1."
                raise ScriptError(f"The encoding {named} is not known.", at, hint) from None
        cure = "Name the encoding with -encoding, or with ENCODING= for a data file."
        encoding = detect_encoding(sample)
        if encoding is None:
            raise ScriptError(
                f"{name} is not text in UTF-8, UTF-16, GBK or Windows-1252.", at, cure
            )
        if encoding in _GUESSES:
            self.log.note(
                f"{name} was read as {_GUESSES[encoding]}.", at, f"If that is wrong: {cure}"
            )
        return "utf-8" if encoding == "ascii" else python_encoding(encoding)

    def data_encoding(self, path: Path, named: str, at: Span | None) -> str:
        with path.open("rb") as file:
            sample = file.read(DETECTION_BYTES)
        if len(sample) == DETECTION_BYTES and b"\0" not in sample:
            sample = sample[: sample.rfind(b"\n") + 1] or sample  # No character is cut in half.
        return self.encoding_of(sample, path.as_posix(), named, at)

    def decode(self, content: bytes, name: str, at: Span | None = None) -> Source:
        encoding = self.encoding_of(content, name, "", at or Span.of_line(name, 1))
        try:
            return Source(name, plain_lines(content.decode(encoding)))
        except UnicodeDecodeError as error:
            line = Span.of_line(name, content.count(b"\n", 0, error.start) + 1)
            raise ScriptError(f"{name} is not {encoding} text.", line, "Check -encoding.") from None

    def check_target(self, path: Path, at: Span | None) -> None:
        if os.path.isfile(path) and any(p.exists() and path.samefile(p) for p in self.inputs):  # noqa: PTH113
            message = f"{path.as_posix()} is an input of this run, so it was not replaced."
            raise ScriptError(message, at, "Write to another file.")
        foreign = os.name != "nt" and PureWindowsPath(path).drive.endswith(":")
        if foreign or not os.path.isdir(path.parent):  # noqa: PTH112
            raise ScriptError(
                f"{path.as_posix()} cannot be written: its folder does not exist.",
                at,
                "Give a path on this computer, or just a file name.",
            )

    @contextmanager
    def writing(self, path: Path, at: Span | None = None, mode: str = "w") -> Iterator[IO[Any]]:
        """Open a file that appears whole, once the block ends well, or not at all."""
        self.check_target(path, at)
        options: dict[str, Any] = {} if "b" in mode else {"encoding": "utf-8", "newline": ""}
        is_device = path.exists() and not path.is_file()
        target = path if is_device else path.resolve()
        draft = target if is_device else target.with_name(f".pydiscrim-{os.urandom(6).hex()}")
        try:
            with draft.open(mode, **options) as file:
                yield file
            self.check_target(path, at)  # The run may have read it in the meantime.
            if not is_device:
                if target.exists():
                    draft.chmod(target.stat().st_mode)
                draft.replace(target)
        except OSError as error:
            message = f"{path.as_posix()} could not be written: {error.strerror or error}."
            raise ScriptError(message, at) from None
        finally:
            if not is_device:
                draft.unlink(missing_ok=True)

    def _as_written(self, written: str) -> list[Path]:
        # A UNC path would reach the network, which a script may not do.
        if not written or written.replace("\\", "/").startswith("//"):
            return []
        path = Path(os.path.expanduser(written.replace("\\", "/")))  # noqa: PTH111
        return [path, self.script_dir / path]


def in_folder(folder: Path, folded_names: set[str]) -> list[Path]:
    return [p for p in folder.iterdir() if p.name.casefold() in folded_names and p.is_file()]


def is_workbook(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(4) in (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")

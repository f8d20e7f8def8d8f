"""Where data sets live: WORK, SASHELP, and libraries that are folders."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from pydiscrim.data.dataset import Dataset
from pydiscrim.data.files import Files, in_folder
from pydiscrim.data.sashelp import SAMPLES, sample
from pydiscrim.diagnostics import ScriptError, Span, did_you_mean

WORK = "WORK"
_SUFFIXES = (".parquet", ".sas7bdat")


class Member(NamedTuple):
    library: str
    name: str

    @classmethod
    def parse(cls, text: str) -> "Member":
        library, _, name = text.upper().rpartition(".")
        return cls(library or WORK, name)

    def __str__(self) -> str:
        return f"{self.library}.{self.name}"


class Libraries:
    def __init__(self, files: Files, fixed: Mapping[str, Path]) -> None:
        self.files = files
        self.latest: Member | None = None
        self.in_memory: dict[Member, Dataset] = {}
        self._fixed = {name.upper(): folder for name, folder in fixed.items()}
        self._assigned: dict[str, Path | None] = {}
        self._unusable: dict[Member, str] = {}
        self._deleted: set[Member] = set()
        self._unnamed = 0

    def assign(self, library: str, folder: Path | None) -> None:
        self._assigned[library.upper()] = folder

    def unnamed(self) -> Member:
        """DATA1, DATA2 and so on."""
        self._unnamed += 1
        return Member(WORK, f"DATA{self._unnamed}")

    def spoil(self, member: Member, reason: str, *, deleted: bool = False) -> None:
        """Refuse to read a member until it is written again."""
        self._unusable[member] = reason
        self._deleted = self._deleted | {member} if deleted else self._deleted - {member}
        self.in_memory.pop(member, None)
        self.latest = member

    def exists(self, member: Member) -> bool:
        try:
            self.read(member, None)
        except ScriptError:
            return False
        return True

    def is_known(self, member: Member) -> bool:
        """Whether it exists, or should have been written by now."""
        return member not in self._deleted if member in self._unusable else self.exists(member)

    def read(self, member: Member | None, at: Span | None) -> Dataset:
        member = member or self.latest
        if member is None:
            hint = "Make one with a DATA step first, or name one with DATA=."
            raise ScriptError("There is no data set for this step to read.", at, hint)
        if member in self._unusable:
            message = f"Data set {member} cannot be used, because {self._unusable[member]}."
            raise ScriptError(message, at, "This step was skipped. It needs that one to run first.")
        if member in self.in_memory:
            return self.in_memory[member]
        if member.library == "SASHELP":
            return sample(member.name, at)
        if path := self._file_of(member, at):
            return self.read_file(path, at).described(name=str(member))
        others = [other.name for other in self.in_memory if other.library == member.library]
        hint = did_you_mean(member.name, others)
        if member.name in SAMPLES:
            hint = hint or f"Did you mean SASHELP.{member.name}?"
        if member.library != WORK:
            hint = hint or f"Name its folder with --lib {member.library.lower()}=DIR or --data-dir."
        raise ScriptError(f"Data set {member} does not exist.", at, hint)

    def read_file(self, path: Path, at: Span | None) -> Dataset:
        if path.suffix.lower() == ".sas7bdat":
            from pydiscrim.data.sas7bdat import read_sas7bdat

            return read_sas7bdat(path, self.files, at)
        from pydiscrim.data.parquet import read_member

        return read_member(path, at)

    def write(self, member: Member, dataset: Dataset, at: Span | None) -> None:
        if member.library == "SASHELP":
            raise ScriptError("The SASHELP library cannot be written to.", at)
        if folder := self._folder(member.library):
            from pydiscrim.data.parquet import write_member

            with self.files.writing(folder / f"{member.name.lower()}.parquet", at, "wb") as file:
                write_member(dataset, file)
            self.in_memory.pop(member, None)
        else:
            self.in_memory[member] = dataset.described(name=str(member))
            if member.library != WORK:
                self.files.log.warn(
                    f"Library {member.library} has no folder, so {member} lasts for this run only.",
                    at,
                    f"To keep it, add --lib {member.library.lower()}=DIR.",
                )
        self._unusable.pop(member, None)
        self.latest = member
        self.files.log.record(
            f"The data set {member} has {dataset.size} observations "
            f"and {len(dataset.variables)} variables."
        )

    def _folder(self, library: str) -> Path | None:
        return None if library == WORK else self._fixed.get(library) or self._assigned.get(library)

    def _file_of(self, member: Member, at: Span | None) -> Path | None:
        if member.library == WORK:
            return None
        names = [member.name.casefold() + suffix for suffix in _SUFFIXES]
        if folder := self._folder(member.library):
            # A member that we wrote replaces the SAS file of the same name, which stays as it is.
            return next((path for name in names for path in in_folder(folder, {name})), None)
        return self.files.search(names, str(member), at)

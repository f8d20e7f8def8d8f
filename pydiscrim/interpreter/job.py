"""A session with its destinations: what the command and the Python API both run."""

from collections.abc import Sequence
from pathlib import Path

from pydiscrim.diagnostics import Log, ScriptError, Source, Span
from pydiscrim.interpreter import Interpreter
from pydiscrim.output.listing import Listing
from pydiscrim.output.ods import Collector, Placed
from pydiscrim.output.pages import Writable
from pydiscrim.output.plot import Plot
from pydiscrim.session import Session, Settings


class Job:
    def __init__(self, settings: Settings, log: Log) -> None:
        self.session = Session(settings, log)
        self.log, self.files = log, self.session.files
        self.sources: list[Source] = []
        self.items: list[Placed] = []
        self._interpreter = Interpreter(self.session)

    def read(self, path: Path) -> Source:
        """Read a script. Its data are then looked for beside it."""
        try:
            content = path.read_bytes()
        except OSError as error:
            raise ScriptError(f"{path.as_posix()} cannot be read: {error.strerror}.") from None
        self.files.protect(path)
        self.files.script_dir = path.parent
        return self.files.decode(content, path.as_posix())

    def run(self, sources: Sequence[Source], file: Writable | None, *, keep: bool) -> None:
        """With `keep`, what the scripts show is left in `items`."""
        ods, collector = self.session.ods, Collector()
        listing = Listing(file, self.session.page) if file else None
        ods.destinations = [one for one in (listing, collector if keep else None) if one]
        self.sources, self.items = list(sources), collector.items
        for source in sources:
            if not source.text.strip():
                self.log.warn(f"{source.name} is empty.", None, "Has it been saved?")
            self._interpreter.run(source)
        if listing:
            listing.close()
        reports = self._interpreter.globals.ods.reports
        while reports:
            path, at, shown = reports.pop(0)
            try:
                self.write_html(path, shown.items, at)
            except ScriptError as error:
                self.log.error(error)

    def write_html(self, path: Path, items: Sequence[Placed], at: Span | None = None) -> None:
        from pydiscrim.output.html import write_page

        with self.files.writing(path, at) as file:
            write_page(file, self.sources, items, self.log.diagnostics)

    def write_json(self, path: Path) -> None:
        from pydiscrim.output.json import write_json

        with self.files.writing(path) as file:
            name = self.sources[-1].name if self.sources else ""
            write_json(file, name, self.items, self.log.diagnostics)

    def write_plots(self, folder: Path, prefix: str) -> None:
        plots = [item for item, _ in self.items if isinstance(item, Plot)]
        for number, plot in enumerate(plots, 1):
            from pydiscrim.output.figures import render

            for kind, content in render(plot, ("svg", "png")).items():
                path = folder / f"{prefix}-{number:02}-{plot.name}.{kind}"
                with self.files.writing(path, mode="wb") as file:
                    file.write(content)

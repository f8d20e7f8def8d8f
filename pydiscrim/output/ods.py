"""Route what procedures show to the destinations, as ODS SELECT, EXCLUDE and OUTPUT ask."""

from collections.abc import Collection, Sequence
from typing import NamedTuple, Protocol, TypeAlias

from pydiscrim.data.dataset import Dataset, Value, Variable
from pydiscrim.output.plot import Plot
from pydiscrim.output.table import Lines, Page, Table, Text

Item: TypeAlias = Table | Text | Lines | Plot
ALL = "ALL"
DEFAULT_TITLE = "The SAS System"


class Destination(Protocol):
    def submit(self, item: Item, page: Page) -> None: ...


class Placed(NamedTuple):
    item: Item
    page: Page


class Collector:
    """Keeps every item, for the destinations that are written when the run is over."""

    def __init__(self) -> None:
        self.items: list[Placed] = []

    def submit(self, item: Item, page: Page) -> None:
        self.items.append(Placed(item, page))


class Selection(NamedTuple):
    names: Collection[str] = ()
    excludes: bool = True
    persists: bool = True

    def allows(self, name: str) -> bool:
        return (ALL in self.names or name.upper() in self.names) != self.excludes


class Ods:
    def __init__(self) -> None:
        self.titles = [DEFAULT_TITLE]
        self.footnotes: list[str] = []
        self.destinations: list[Destination] = []
        self.selection = Selection()
        self.procedure_titles = True
        self.wants_plots = False
        self.captured: dict[str, list[Placed]] = {}  # The tables that ODS OUTPUT asks for.
        self.made: set[str] = set()  # The names of what this procedure has offered.
        self._page = Page(0, 0, "", False, (), (), (), "")

    def begin(self, procedure: str, *, announced: bool = True) -> None:
        announced = announced and self.procedure_titles
        headings = (tuple(self.titles), tuple(self.footnotes))
        serial = self._page.serial + 1
        self._page = Page(serial, serial, procedure, announced, *headings, (), "")

    def new_page(self, subtitles: Sequence[str] = ()) -> None:
        self._page = self._page._replace(serial=self._page.serial + 1, subtitles=tuple(subtitles))

    def same_page(self) -> None:
        """Go on without a break, unless this page has subtitles, which would no longer apply."""
        if self._page.subtitles:
            self.new_page()

    def by_group(
        self, line: str, values: Sequence[tuple[Variable, Value]], *, new_page: bool = True
    ) -> None:
        self._page = self._page._replace(by_line=line, by_values=values)
        if new_page:
            self.new_page()

    def show(self, *items: Item) -> None:
        for item in items:
            self.made.add(item.name)
            if isinstance(item, Table) and item.name.upper() in self.captured:
                self.captured[item.name.upper()].append(Placed(item, self._page))
            if self.selection.allows(item.name):
                for destination in self.destinations:
                    destination.submit(item, self._page)

    def end_procedure(self) -> None:
        self.made = set()
        if not self.selection.persists:
            self.selection = Selection()


def as_dataset(tables: Sequence[Placed]) -> Dataset:
    """Tables of one name, one under another, with their BY values in front."""
    parts = []
    for table, page in tables:
        assert isinstance(table, Table)
        labelled = [
            v._replace(label=" ".join(c.heading.split()) * (c.heading != v.name))
            for c, v in zip(table.columns, table.variables, strict=True)
        ]
        by = [
            (variable, value)
            for variable, value in page.by_values
            if variable.key not in table.rows.variables
        ]
        parts.append(table.rows.described(labelled).with_constants(by))
    return Dataset.united(parts)

"""The HTML destination: one page that needs no other file, or a fragment for a notebook."""

import re
from collections.abc import Iterable, Iterator, Sequence
from html import escape
from itertools import groupby, islice
from pathlib import Path

from pydiscrim.diagnostics import Diagnostic, Source
from pydiscrim.output.cells import Shown, plain_rows, shown_columns
from pydiscrim.output.ods import DEFAULT_TITLE, Item, Placed
from pydiscrim.output.pages import Writable
from pydiscrim.output.plot import Plot
from pydiscrim.output.table import Lines, Page, Spanner, Table, Text
from pydiscrim.text import printable
from pydiscrim.version import VERSION

PAGE_ROWS, NOTEBOOK_ROWS = 20_000, 200  # Of one table. A browser gives up on many more.
_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:"


def write_page(
    file: Writable,
    sources: Sequence[Source],
    items: Sequence[Placed],
    diagnostics: Sequence[Diagnostic],
) -> None:
    name = Path(sources[-1].name).name if sources else "pydiscrim"
    titles = (title for _, page in items for title in page.titles[:1] if title != DEFAULT_TITLE)
    title = next(filter(None, titles), name)
    sections = list(_sections(items))
    file.write(
        '<!DOCTYPE html>\n<html lang="en">\n<head>\n<meta charset="utf-8">\n'
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f'{_tag("title", title)}\n{_style()}\n</head>\n<body class="pydiscrim page">\n'
        f"<header>{_tag('h1', title)}{_tag('p', f'{name} · pydiscrim {VERSION}')}</header>\n"
    )
    file.write(_contents(sections, has_messages=bool(diagnostics)) + "<main>\n")
    if diagnostics:
        file.write(f'<section id="messages"><h2>Messages</h2>{_messages(diagnostics)}</section>\n')
    for part in _body(sections, PAGE_ROWS, title):
        file.write(part)
    file.write('<section id="script"><h2>Script</h2>')
    for source in sources:
        *lines, rest = (source.text.strip("\n") + "\n").split("\n", PAGE_ROWS)
        file.write(_preformatted(lines) + _cut_short(PAGE_ROWS, "lines") * bool(rest))
    file.write("</section>\n</main>\n</body>\n</html>\n")


def fragment(items: Sequence[Placed], diagnostics: Sequence[Diagnostic]) -> str:
    body = "".join(_body(list(_sections(items)), NOTEBOOK_ROWS, ""))
    # The classes keep a notebook's MathJax from reading a label such as $x$.
    classes = "pydiscrim tex2jax_ignore mathjax_ignore"
    return f'<div class="{classes}">{_style()}{_messages(diagnostics)}{body}</div>'


def _text(text: str) -> str:
    return escape(printable(text))


def _tag(name: str, text: str, kind: str = "") -> str:
    return f"<{name}{kind and f' class={kind!r}'}>{_text(text)}</{name}>"


def _preformatted(lines: Iterable[str], kind: str = "") -> str:
    return (
        f'<pre class="{kind}">' + "\n".join(_text(line.expandtabs(4)) for line in lines) + "</pre>"
    )


def _style() -> str:
    return f"<style>\n{Path(__file__).with_name('report.css').read_text('utf-8')}</style>"


def _cut_short(count: int, noun: str) -> str:
    return _tag("p", f"Only the first {count:,} {noun} are shown here.", "note")


def _messages(diagnostics: Sequence[Diagnostic]) -> str:
    return "".join(_preformatted(str(one).split("\n"), one.severity.lower()) for one in diagnostics)


_Section = list[tuple[int, Item, Page]]  # Each item has the number of its anchor.


def _sections(items: Sequence[Placed]) -> Iterator[_Section]:
    numbered = ((number, item, page) for number, (item, page) in enumerate(items, 1))
    return (
        list(run) for _, run in groupby(numbered, lambda entry: (entry[2].step, entry[2].by_line))
    )


def _heading(page: Page) -> str:
    name = "DATA step" if page.procedure == "DATA" else f"The {page.procedure} Procedure"
    return f"{name}: {page.by_line}" if page.by_line else name


def _contents(sections: Sequence[_Section], *, has_messages: bool) -> str:
    def link(anchor: str, text: str, below: str = "") -> str:
        return f'<li><a href="#{anchor}">{_text(text)}</a>{below and f"<ul>{below}</ul>"}</li>\n'

    entries = [link("messages", "Messages")] * has_messages
    for section in sections:
        labels = {_label(item, page): number for number, item, page in reversed(section)}
        links = (
            link(f"item{number}", label)
            for label, number in sorted(labels.items(), key=lambda pair: pair[1])
            if label
        )
        entries.append(link(f"step{section[0][0]}", _heading(section[0][2]), "".join(links)))
    return f"<nav><h2>Contents</h2><ul>\n{''.join(entries)}{link('script', 'Script')}</ul></nav>\n"


def _label(item: Item, page: Page) -> str:
    """Tables that share a subtitle share its entry in the contents."""
    if isinstance(item, Plot):
        return f"Figure: {item.title or item.grid[0][0].y_label}"
    if page.subtitles:
        return page.subtitles[-1].partition(" using ")[0]
    return item.titles[0].partition(",  ")[0] if isinstance(item, Table) and item.titles else ""


def _body(sections: Sequence[_Section], most_rows: int, title: str) -> Iterator[str]:
    for section in sections:
        first, _, opening = section[0]
        yield f'<section id="step{first}">{_tag("h2", _heading(opening))}'
        yield from (
            _tag("p", t, "title") for t in opening.titles if t not in ("", DEFAULT_TITLE, title)
        )
        for subtitles, run in groupby(section, lambda entry: entry[2].subtitles):
            for place, (number, item, _) in enumerate(run):
                kind = "item" if place or subtitles else "item after"
                yield f'<div class="{kind}" id="item{number}">'
                if subtitles and not place:
                    yield _tag("h3", subtitles[-1]) + "".join(
                        _tag("p", t, "title") for t in subtitles[:-1]
                    )
                yield from _item(item, most_rows)
                yield "</div>\n"
        yield "".join(_tag("p", line, "note") for line in opening.footnotes) + "</section>\n"


def _item(item: Item, most_rows: int) -> Iterator[str]:
    match item:
        case Table():
            for formula in item.formulas:
                heading = formula.heading and _tag("p", formula.heading)
                yield f'<div class="formula">{heading}{formula.mathml()}</div>'
            yield from _table(item, most_rows)
            yield from (_tag("p", note, "note") for note in (*item.notes, *item.footnotes))
        case Text():
            yield from (
                _tag("p", line) for line in (item.title and f"{item.title}:", *item.lines) if line
            )
        case Lines():
            yield _preformatted(item.lines)
        case Plot():
            yield _figure(item)


def _figure(plot: Plot) -> str:
    """Its ids would clash with those of the page's other figures."""
    from pydiscrim.output.figures import render

    svg = render(plot, ["svg"])["svg"].decode()
    content = re.sub(r'<g id="[^"]*"', "<g", svg[svg.index(">", svg.index("<svg")) :])
    size = " ".join(re.findall(r'(?:width|viewBox)="[^"]*"', svg)[:2])
    return f'<figure><svg {size} role="img" aria-label="{_text(plot.title)}"{content}</figure>'


def _table(table: Table, most_rows: int) -> Iterator[str]:
    columns = shown_columns(table)
    caption = "<br>".join(map(_text, table.titles[: -1 if table.style == "boxed" else None]))
    yield f'<div class="scroll"><table class="{table.style}" data-name="{table.name}">'
    yield f"<caption>{caption}</caption>" * bool(caption)
    if table.style != "pairs":
        yield f"<thead>{_spanners(columns)}<tr>"
        for shown in columns:
            lines = shown.column.heading.split("\n")
            yield f'<th scope="col"{_side(shown)}>{"<br>".join(map(_text, lines))}</th>'
        yield "</tr></thead>"
    yield "<tbody>\n"
    cells = "".join(f"<td{_side(shown)}>{{}}</td>" for shown in columns)
    for place, row in enumerate(islice(plain_rows(table), most_rows)):
        if any(row):
            kind = ' class="group"' * (place - 1 in table.breaks)
            yield f"<tr{kind}>{cells.format(*map(escape, row))}</tr>\n"
    yield "</tbody></table></div>" + _cut_short(most_rows, "rows") * (table.rows.size > most_rows)


def _side(shown: Shown) -> str:
    return ' class="text"' * (shown.is_text and shown.column.align != "right")


def _spanners(columns: Sequence[Shown]) -> str:
    runs = groupby(columns, lambda shown: " ".join((shown.column.spanner or Spanner()).lines))
    cells = [
        f'<th colspan="{len(list(run))}" class="span">{_text(text)}</th>' for text, run in runs
    ]
    return f"<tr>{''.join(cells)}</tr>" * (len(cells) > 1)

"""Some rows of a table, as columns. Arrow takes plain blocks; `from_rows` is the definition."""

from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

import numpy as np

from pydiscrim.data.dataset import Values, factorize, text_column
from pydiscrim.procs.importing import spellings
from pydiscrim.procs.importing.header import Row

Coded = tuple[Values, list[str]]


class Plan(NamedTuple):
    """The `plain` columns should hold nothing but plain numbers, and are not kept as text."""

    width: int
    plain: Collection[int] = ()
    mark: str = "."


class Part(NamedTuple):
    numbers: dict[int, Values]
    texts: dict[int, Coded]
    size: int


def from_rows(rows: Sequence[Row], plan: Plan) -> Part:
    """A plain column that holds anything else is left out."""
    padded = (row.cells + [""] * (plan.width - len(row.cells)) for row in rows)
    part = Part({}, {}, len(rows))
    for place, cells in zip(range(plan.width), zip(*padded, strict=False), strict=False):
        codes, distinct = factorize(text_column(cells))
        if place not in plan.plain:
            part.texts[place] = codes, distinct.tolist()
        elif (values := plain_numbers(distinct.tolist(), plan.mark)) is not None:
            part.numbers[place] = values[codes]
    return part


def plain_numbers(cells: Sequence[str], mark: str) -> Values | None:
    values = [np.nan if c in spellings.MISSING else spellings.plain_number(c, mark) for c in cells]
    return None if None in values or spellings.are_codes(cells) else np.array(values)


def from_block(block: bytes, delimiter: str, plan: Plan) -> Part | None:
    """None for whatever `from_rows` might read in another way."""
    import pyarrow as pa

    from pydiscrim.data.arrow import TEXT, coded_texts_from, numbers_from

    if delimiter == " " or not delimiter.isascii():
        return None
    try:
        kinds = {i: pa.float64() if i in plan.plain else TEXT for i in range(plan.width)}
        arrays = _arrays(block, delimiter, plan, kinds)
        numbers = {i: numbers_from(arrays[i]) for i in plan.plain}
        coded = {i: coded_texts_from(array) for i, array in arrays.items() if i not in plan.plain}
        whole = [i for i, values in numbers.items() if not (values[:50] % 1 > 0).any()]
        if whole and _may_have_codes(block, delimiter, [numbers[i] for i in whole]):
            as_text = _arrays(block, delimiter, plan, dict.fromkeys(whole, TEXT)).values()
            cells = (cell.strip() for array in as_text for cell in coded_texts_from(array)[1])
            if any(map(spellings.is_code, cells)):
                return None
    except pa.ArrowException:
        return None
    if any(
        np.count_nonzero(np.isfinite(v)) + arrays[i].null_count < len(v) for i, v in numbers.items()
    ):
        return None
    if any(mark in "".join(cells) for _, cells in coded.values() for mark in '"\n'):
        return None
    texts = {i: (codes, list(map(str.strip, cells))) for i, (codes, cells) in coded.items()}
    return Part(numbers, texts, len(arrays[0]))


def _arrays(block: bytes, delimiter: str, plan: Plan, kinds: dict[int, Any]) -> dict[int, Any]:
    import pyarrow as pa
    from pyarrow import csv

    names = list(map(str, range(plan.width)))
    table = csv.read_csv(
        pa.BufferReader(block),
        csv.ReadOptions(use_threads=False, block_size=len(block) + 1, column_names=names),
        csv.ParseOptions(delimiter=delimiter),
        csv.ConvertOptions(
            column_types={names[place]: kind for place, kind in kinds.items()},
            include_columns=[names[place] for place in kinds],
            null_values=list(spellings.MISSING),
            decimal_point=plan.mark,
        ),
    )
    if any(column.num_chunks != 1 for column in table.columns):
        raise pa.ArrowInvalid("no rows")
    return {place: table.column(names[place]).chunk(0) for place in kinds}


def _may_have_codes(block: bytes, delimiter: str, columns: Sequence[Values]) -> bool:
    data = np.frombuffer(b"\n" + block, np.uint8)
    before, after = data[:-2], data[2:]
    opens = (before <= ord('"')) | (before == ord(delimiter))
    zero_led = opens & (data[1:-1] == ord("0")) & (after - ord("0") < 10)
    return bool(zero_led.any()) or any((values >= 1e15).any() for values in columns)

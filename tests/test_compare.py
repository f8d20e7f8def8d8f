import re
from functools import cache

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from support import FIXTURES, SCRIPTS, write

import pydiscrim
from pydiscrim.compare import compare
from pydiscrim.diagnostics import Source

IRIS = FIXTURES / "iris" / "script.sas"
scripts = st.sampled_from(SCRIPTS)
layouts = st.fixed_dictionaries(
    {"line_size": st.integers(64, 256), "page_size": st.integers(15, 200)}
    | dict.fromkeys(["center", "date", "number"], st.booleans())
)


@cache
def items(script):
    return pydiscrim.run_file(script)._record.items


def verdict(script, listing):
    return compare(items(script), Source("golden", listing), [])


@settings(max_examples=80)
@given(scripts, layouts)
@example(FIXTURES / "fish_stepwise" / "script.sas", {"line_size": 67, "page_size": 15})
@example(FIXTURES / "fish_stepwise" / "script.sas", {"line_size": 68, "page_size": 20})
def test_a_fixture_agrees_with_itself_in_any_layout(script, layout):
    found = verdict(script, pydiscrim.run_file(script, **layout).listing)
    assert found.agrees, str(found)


@settings(max_examples=80)
@given(scripts, layouts, st.data())
def test_any_changed_figure_is_caught(script, layout, data):
    listing = pydiscrim.run_file(script, **layout | {"date": False, "number": False}).listing
    figures = list(re.finditer(r"(?<=  )-?\d+(\.\d+)?(?=  |\n| \|)", listing))
    figure = data.draw(st.sampled_from([m for m in figures if m[1] or not is_art(listing, m)]))
    digit = str((int(figure[0][-1]) + 2) % 10)
    changed = listing[: figure.end() - 1] + digit + listing[figure.end() :]
    assert not verdict(script, changed).agrees


def is_art(listing, figure):
    """Whether it stands in a formula, or just above one."""
    start = listing.rfind("\n", 0, figure.start())
    return bool(re.search(r"[=|_]|\+ 3P", "".join(listing[start:].split("\n", 3)[:3])))


@pytest.mark.parametrize("script", SCRIPTS, ids=lambda script: script.parent.name)
def test_swapped_row_labels_are_caught(script):
    lines, swaps = pydiscrim.run_file(script).listing.split("\n"), 0
    for place in range(len(lines) - 1):
        pair = [re.match(r"( +)([^\W\d]\w*)(.* \d*\.\d.*)", line) for line in lines[place:][:2]]
        if all(pair) and pair[0][2] != pair[1][2]:
            cells = max(len(match[2]) for match in pair)
            swapped = [
                own[1] + other[2].ljust(cells) + own[3][cells - len(own[2]) :]
                for own, other in (pair, pair[::-1])
            ]
            swaps += 1
            changed = "\n".join([*lines[:place], *swapped, *lines[place + 2 :]])
            assert not verdict(script, changed).agrees, swapped
    assert swaps


@pytest.mark.parametrize(
    "change",
    [
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\f", ""),
        lambda text: re.sub("-{4,}", lambda rule: "ƒ" * len(rule[0]), text),
        lambda text: text.replace("Three species", "Other title"),
        lambda text: text.replace("0.02343863", "  0.023439"),
        lambda text: text.encode("utf-16"),
    ],
)
def test_what_does_not_count(change, command):
    golden = write("golden.lst", change(IRIS.with_suffix(".lst").read_text("utf-8")))
    assert command(IRIS, "--compare", golden)[0] == 0


def test_the_old_opening_table_does_not_count(command):
    command(IRIS, "--sas-release", "9.1", "-print", "old.lst")
    assert command(IRIS, "--compare", "old.lst")[0] == 0


def test_a_difference_names_its_place_and_both_values(command):
    listing = IRIS.with_suffix(".lst").read_text("utf-8").replace("-85.20986", "-85.20988")
    line = listing[: listing.index("-85.20988")].count("\n") + 1
    status, out, _ = command(IRIS, "--compare", write("golden.lst", listing))
    assert status == 1
    assert "Linear Discriminant Function for Species" in out
    place = f"golden.lst:{line}: row Constant, column Setosa"
    assert f"{place}: golden has -85.20988, this run has -85.20986" in out


def test_a_table_on_one_side_only_is_a_difference(command):
    fewer = write("fewer.sas", IRIS.read_text().replace(" manova", ""))
    command(fewer, "-print", "fewer.lst")
    assert "only in the golden" in command(fewer, "--compare", IRIS.with_suffix(".lst"))[1]
    assert "only in this run" in command(IRIS, "--compare", "fewer.lst")[1]


def test_a_skipped_procedure_is_named_as_not_compared(command):
    script = write("glm.sas", IRIS.read_text() + "proc glm; model y = x; run; quit;")
    page = "\fTitle\n\nThe GLM Procedure\n\nSource   DF   Sum\nModel     2   1.50\n"
    golden = write("golden.lst", IRIS.with_suffix(".lst").read_text("utf-8") + page)
    status, out, _ = command(script, "--compare", golden)
    assert (status, "Not compared: PROC GLM" in out) == (0, True)


@pytest.mark.parametrize("content", [None, b"", b"no listing\n", bytes(range(256))])
def test_a_golden_file_that_is_no_listing_never_passes(content, command):
    if content is not None:
        write("golden.lst", content)
    assert command(IRIS, "--compare", "golden.lst")[0] in (1, 2)


def test_update_writes_a_golden_file_unless_the_script_fails(command, folder):
    assert command(IRIS, "--compare", "golden.lst", "--update")[0] == 0
    broken = write("broken.sas", IRIS.read_text() + "proc discrim data=absent; class g;")
    before = (folder / "golden.lst").read_bytes()
    assert command(broken, "--compare", "golden.lst", "--update")[0] == 2
    assert (folder / "golden.lst").read_bytes() == before
    assert command(IRIS, "--compare", "golden.lst")[0] == 0


def test_a_failure_suggests_as_sas_if_the_run_kept_data_that_sas_loses(command):
    script = write("a.sas", "data a; input x; cards;\n1.5\n2.5\n3.5;\nproc print;")
    command(script, "--as-sas", "-print", "sas.lst")
    assert "--as-sas" in command(script, "--compare", "sas.lst")[1]


@pytest.mark.parametrize(
    "lost",
    [
        "data _null_; file print; put 'accuracy=0.98';",
        "data a; g = 'setosa'; proc print noobs;",
        "proc print data=sashelp.iris(obs=3); proc sql; quit;",
    ],
)
def test_output_that_has_vanished_is_a_difference(lost, command):
    command(write("a.sas", IRIS.read_text() + lost), "--compare", "golden/", "--update")
    write("a.sas", IRIS.read_text() + "proc sql; quit;" * ("sql" in lost))
    assert "only in the golden" in command("a.sas", "--compare", "golden")[1]


def test_figures_in_a_footnote_do_not_count(command):
    script = "footnote 'Run  {}  0.5';" + IRIS.read_text()
    command(write("a.sas", script.format(3)), "-print", "a.lst")
    assert command(write("a.sas", script.format(4)), "--compare", "a.lst")[0] == 0


def test_one_script_finds_the_golden_file_that_it_got_among_its_namesakes(command):
    assert command(*SCRIPTS[:2], "--compare", "golden", "--update")[0] == 0
    assert command(SCRIPTS[1], "--compare", "golden")[0] == 0


def test_a_page_of_formulas_with_no_procedure_title_does_not_count(command):
    script = write("a.sas", "ods noproctitle;" + IRIS.read_text())
    command(script, "-ls", 64, "-ps", 15, "-print", "a.lst")
    assert command(script, "--compare", "a.lst")[0] == 0

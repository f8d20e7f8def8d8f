"""A mistake gets its cause and cure, its step is skipped, and the rest of the script runs."""

import pytest
from support import FIXTURES, attempt, messages, write

import pydiscrim

IRIS = "proc discrim data=sashelp.iris"
MISTAKES = {
    f"{IRIS}; class Species; var PetalWidht;": "Did you mean PetalWidth?",
    f"{IRIS} class Species;": "Is a semicolon missing before class?",
    f"{IRIS}; class Species\nvar PetalWidth;": "Is a semicolon missing before var?",
    f"{IRIS};": "needs a CLASS statement",
    f"{IRIS}; class Species; var Species;": "Species is a character variable",
    f"{IRIS}; class Species; priors Setosa=.5 Virginica=.5;": "nothing for class Versicolor",
    f"{IRIS}; class Species; where Species = 'Setosa';": "only one class, Setosa",
    f"{IRIS}; class Species; where PetalWidth > 99;": "has no rows",
    f"{IRIS}; class Species; by PetalWidth;": "not sorted by PetalWidth",
    f"{IRIS} testdata=sashelp.fish; class Species;": "has no variable SepalLength",
    f"{IRIS} method=npar; class Species;": "needs K=, KPROP= or R=",
    f"{IRIS} method=npar k=3 r=1; class Species;": "Drop R=",
    f"{IRIS} k=3; class Species;": "add METHOD=NPAR",
    f"{IRIS} testlist; class Species;": "add TESTDATA=",
    f"{IRIS} pool=maybe; class Species;": "Use YES, NO or TEST",
    f"{IRIS} slpool=2; class Species;": "between 0 and 1",
    f"{IRIS} shrinkage=1; class Species;": "no option SHRINKAGE",
    "data a; input x g; cards;\n1 A\n2 B\n;\nproc discrim; class g;": "put $ after it",
    "data a; input x\ncards;\n1\n;": "A semicolon is missing before CARDS",
    "data a; x = 1\ny = 2;": "Is a semicolon missing",
    "data a; x = (1 + 2;": "never closed",
    "data a; do i = 1 to 2;": "DO has no END",
    "data a; array v{2}; v{3} = 1;": "Subscript 3 is outside array v",
    "data a; x = sqroot(2);": "Did you mean SQRT?",
    "data a; infile 'absent.txt'; input x;": "--data-dir",
    "title 'open;\n": "quote is never closed",
    "proc print data=absent;": "WORK.ABSENT does not exist",
    "proc nothing;": "no procedure NOTHING",
    f"{IRIS}; pool=test;": "POOL is an option",
    f"{IRIS}; if PetalWidth > 1;": "use WHERE",
    f"{IRIS}; class Species; priors=prop;": "Leave out the =",
    f"{IRIS}; class Species; where Species ne Setosa;": "put it in quotes",
    "proc print data=iris;": "Did you mean SASHELP.IRIS?",
    "data a; y = x^2;": "x**2",
    "data a; if x != 1;": "^= or NE",
    "data a; if x == 1;": "One =",
    "data a; if x then y = 1 else y = 2;": "semicolon before ELSE",
    "data a; y = ln(2);": "Did you mean LOG?",
    "%let k=1; proc sql; select 2 into :k from a; quit; data a; x = &k;": "because PROC SQL",
    # Guards
    "x 'ls';": "cannot run shell commands",
    "%sysexec ls;": "cannot run shell commands",
    "data a; call system('ls');": "cannot run shell commands",
    "filename f pipe 'ls';": "cannot run commands",
    "data a; infile f url; input x;": "use the network",
    # Limits
    "data a; do while (1); end;": "limit of 1,000 passes",
    "data a; again: goto again;": "limit of 1,000 passes",
    "data a; input x 1 @@; cards;\n1\n;": "limit of 1,000 passes",
    "data a; do i = 1 to 1e12; end;": "more than 1,000,000,000 passes",
    "data a; array v{200000};": "at most 100,000 variables",
    f"data a; x = {'(' * 300}1{')' * 300};": "200 levels",
    "%macro m; %m %mend; %m": "more than 100 deep",
    "%macro m; %do %while(1); data a; x = 1; run; %end; %mend; %m": "limit of 1,000,000 passes",
    "data a; do g = 1 to 9000; x = g; output; end; proc discrim; class g;": "limit of 2 GiB",
}


@pytest.mark.parametrize(("mistake", "cure"), MISTAKES.items())
def test_mistake(mistake, cure):
    result = attempt(f"{mistake}\nrun;\ndata after; x = 1; run;", max_loops=1000)
    assert messages(result, "ERROR")
    assert cure in messages(result)
    assert "after" in result.datasets


def test_a_message_shows_the_line_with_carets():
    assert messages(attempt(f"{IRIS};\n  class Specis;")).split("\n") == [
        "ERROR: Variable Specis not found in SASHELP.IRIS.",
        "  at script:2:9",
        "  2 |   class Specis;",
        "    |         ^^^^^^",
        "  Did you mean Species?",
    ]


def test_an_unclosed_comment_is_an_error():
    assert "Add */" in messages(attempt("/* open\ndata a; x = 1;"), "ERROR")


@pytest.mark.parametrize(
    "script",
    [
        "porc discrim data=sashelp.iris; class Species;",
        "proc discirm data=sashelp.iris; class Species;",
        f"{IRIS} pol=yes; clas Species;",
        f"{IRIS}; class Species\nrun;",
        f"{IRIS}; class Species;\r\n\x1a\r\n",
        f"{IRIS} plots=all; class Species;",
        "proc discrim data＝sashelp.iris；class\u3000Species。",
        f"goptions reset=all; symbol1 v=dot; ods rtf file='x.rtf'; {IRIS}; class Species;",
        f"ods select nothing; proc iml; a = {{1 2}}`; print a[,1]; {IRIS}; class Species;",
        f"proc sql; select * from a where b like 'x;'; quit; {IRIS}; class Species;",
    ],
)
def test_what_can_be_repaired_or_skipped_does_not_change_the_listing(script):
    assert pydiscrim.run(script).listing == pydiscrim.run(f"{IRIS}; class Species;").listing


@pytest.mark.parametrize(
    "writer",
    [
        "data a; set absent;",
        "proc princomp data=a out=a;",
        "proc sql; create table a as select 1; quit;",
        "proc sort data=a; by absent;",
    ],
)
@pytest.mark.parametrize("named", ["data=a", ""])
def test_no_analysis_runs_on_stale_data(writer, named):
    result = attempt(f"data a; set sashelp.iris;\n{writer}\nproc discrim {named}; class Species;")
    assert "WORK.A cannot be used" in messages(result, "ERROR")
    assert "script:2" in messages(result, "ERROR")
    assert not result.listing


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gbk"])
def test_a_chinese_script_gives_one_listing_however_it_was_saved(encoding):
    script = FIXTURES / "chinese_labels" / "script.sas"
    saved = write("a.sas", script.read_text("utf-8").replace("\n", "\r\n").encode(encoding))
    assert pydiscrim.run_file(saved).listing == pydiscrim.run_file(script).listing


def test_a_selection_of_no_table_lists_the_tables():
    result = pydiscrim.run(f"{IRIS}; class Species; ods select ErrorCount;")
    assert "ErrorResub" in messages(result, "WARNING")


def test_a_broken_title_does_not_cost_the_analysis():
    result = attempt(f"{IRIS}; class Species;\ntitle Fisher's iris;\nrun;")
    assert ("never closed" in messages(result), "Levels" in result.tables) == (True, True)

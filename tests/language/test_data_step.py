import pytest
from support import attempt, made, messages, write

import pydiscrim

LEFT_AND_RIGHT = """
data l; input k x @@; cards;
1 10 1 11 2 20 4 40
;
data r; input k y @@; cards;
1 5 3 7 4 8 4 9
;
"""


@pytest.mark.parametrize(
    ("statements", "expected"),
    [
        ("do i = 1 to 5 by 2; output; end;", [[1], [3], [5]]),
        ("do i = 3 to 1 by -1; end;", [[0]]),
        ("do i = 1, 4 to 5, 9; output; end;", [[1], [4], [5], [9]]),
        ("do t = 'a', 'b'; output; end;", [["a"], ["b"]]),
        ("i = 0; do while (i < 3); i + 1; end;", [[3]]),
        ("i = 9; do until (i > 3); i + 1; end;", [[10]]),
        ("do i = 1 to 9 until (i = 2); end;", [[2]]),
        ("do i = 1 to 9; if i = 2 then continue; if i = 4 then leave; output; end;", [[1], [3]]),
        ("i = 0; top: i + 1; if i < 3 then goto top;", [[3]]),
        ("i = 1; link twice; link twice; return; twice: i = i * 2; return;", [[4]]),
        ("i = 2; select (i); when (1) j = 5; when (2, 3) j = 6; otherwise; end;", [[2, 6]]),
        ("i = 2; if i = 1 then j = 1; else if i = 3 then j = 2; else j = 3;", [[2, 3]]),
        ("i = 1; if i then; else; if not i then; else i = 2;", [[2]]),
        ("array v{3} (1 2 3); do over v; v = v * 2; end;", [[2, 4, 6]]),
        ("array m{2, 0:1} (1 2 3 4); m{2, 0} = sum(of m{*}) + dim(m, 2);", [[1, 2, 12, 4]]),
        ("array m{2, 3} _temporary_; x = dim2(m) + hbound1(m);", [[5]]),
        ("seed = 1; call ranuni(seed, x); x = round(x, .001);", [[397204094, 0.185]]),
        ("attrib t length=$2 label='T'; t = 'abc';", [["ab"]]),
        ("array t{2} _temporary_ (7 8); x = t{2};", [[8]]),
        ("array v{*} $ 3 p q; v{2} = vname(v{1});", [[None, "p"]]),
        ("t = 'abc'; substr(t, 2, 1) = 'X';", [["aXc"]]),
        ("t = 'ab'; t = 'cdef';", [["cd"]]),
        ("x1 = 1; x2 = 2; call missing(of x1-x2);", [[None, None]]),
        ("do i = 1 to 3; d = dif(i * i); output; end; drop i;", [[None], [3], [5]]),
        ("data = 1; run = 2; x = data + run; keep x; rename x = y;", [[3]]),
        ("output; stop; output; x = 1;", [[None]]),
    ],
)
def test_statements(statements, expected):
    assert made(f"data a; {statements}") == expected


@pytest.mark.parametrize(
    ("statements", "expected"),
    [
        ("merge l r; by k; keep x y;", [[10, 5], [11, 5], [20, None], [None, 7], [40, 8], [40, 9]]),
        ("merge l(in=a) r(in=b); by k; if a and not b;", [[2, 20, None]]),
        ("merge l r; by k; x = x + 1; if k = 4;", [[4, 41, 8], [4, 42, 9]]),
        ("merge l(obs=1) r(firstobs=3);", [[4, 10, 8], [4, None, 9]]),
        ("set l r; by k; if first.k; keep k;", [[1], [2], [3], [4]]),
        ("set l(obs=1) r(obs=1);", [[1, 10, None], [1, None, 5]]),
        ("set l end=e; s + x; if e; keep s;", [[81]]),
        ("set l; by k; retain s; if first.k then s = x; if last.k; keep s;", [[10], [20], [40]]),
        ("do p = n, 1; set l nobs=n point=p; output; end; stop;", [[4, 40], [1, 10]]),
        ("if _n_ = 1 then set r(drop=k); set l(where=(k > 1));", [[5, 2, 20], [5, 4, 40]]),
        ("set l(rename=(x=z) keep=x); if z < 40 then delete;", [[40]]),
        ("set; where y = 7;", [[3, 7]]),
    ],
)
def test_combining(statements, expected):
    assert made(f"{LEFT_AND_RIGHT} data a; {statements}") == expected


def test_output_to_several_data_sets():
    script = "data a b(keep=k); set l; if x < 20 then output a; else output b;"
    assert made(LEFT_AND_RIGHT + script, "b") == [[2], [4]]


def test_put_writes_to_a_file_the_log_and_the_listing(folder):
    result = pydiscrim.run("""data _null_; x = 1.5; t = 'a,b';
        put x= t; file 'out.csv' dsd; put t x; file print; put @3 x 5.2 +1 t $1. / 'end';""")
    assert "\nx=1.5 a,b\n" in result.log
    assert (folder / "out.csv").read_text() == '"a,b",1.5\n'
    assert result.listing.endswith("\n   1.50 a\nend\n")


def test_long_data_keep_what_a_step_retains_across_batches():
    script = """data b; do i = 1 to 70000; g = mod(i, 2); output; end;
        data c; set b; s + i; if g; data a; set c end=e; if e;"""
    assert made(script) == [[69999, 1, 69999 * 70000 / 2]]


def test_deep_nesting_and_many_branches_compile():
    loops = "".join(f"do i{n} = 1 to 1; " for n in range(40)) + "x = 1;" + "end; " * 40
    branches = " else ".join(f"if x = {n} then y = {n};" for n in range(300, 0, -1))
    assert made(f"data a; {loops} {branches} keep y;") == [[1]]


def test_text_never_becomes_python():
    assert made("""data a; '"); 1/0 #'n = "'); 1/0 #"; __import__ = 2;""") == [["'); 1/0 #", 2]]


def test_a_misspelt_variable_is_a_warning_with_the_nearest_name():
    result = attempt("data a; height = 1; x = hieght;")
    assert "Did you mean height?" in messages(result, "WARNING")


def test_include_reads_a_file_beside_the_script():
    write("course/part.sas", "data a; x = &n;")
    script = write("course/main.sas", r"%let n = 4; %include 'C:\old\PART.SAS';")
    assert pydiscrim.run_file(script).datasets["a"].x[0] == 4

import pytest
from support import attempt, made, messages

import pydiscrim


@pytest.mark.parametrize(
    ("script", "printed"),
    [
        ("%let a = x; %put &a.1 &a..y;", "x1 x.y"),
        ("%let v2 = b; %let i = 2; %put &&v&i;", "b"),
        ("%let a = 1; %put '&a' \"&a\";", "'&a' \"1\""),
        ("%put %eval(7 / 2 + 1) %eval(10 > 9) %sysevalf(7 / 2) %sysevalf(2.1, ceil);", "4 1 3.5 3"),
        ("%put %scan(a b.c, 3) %substr(abcd, 2, 2) %upcase(a) %length(a b);", "c bc A 3"),
        ("%let a = %str(x;y); %put &a %nrstr(&a);", "x;y &a"),
        ("%put %sysfunc(sqrt(4)) %sysfunc(mdy(1, 2, 1960), date9.);", "2 02JAN1960"),
        ("%macro m(a, b=2); %put &a &b; %mend; %m((1, 1), b=3)", "(1, 1) 3"),
        ("%macro m; %do i=1%to 3; &i %end; %mend; %put %cmpres(%m);", "1 2 3"),
        ("%macro m(n); %do %while(&n ne); %let n=; %end; %put done; %mend; %m(x)", "done"),
        (
            "%macro m; %let i = 0; %do %until(&i = 2); %let i = %eval(&i + 1); %end; %put &i; %mend; %m",
            "2",
        ),
        (
            "%macro m(a); %if &a = 1 %then x; %else %if &a = 2 %then y; %else z; %mend; %put %m(2);",
            "y",
        ),
        ("%macro m; %goto out; %put no; %out: %put yes; %mend; %m", "yes"),
        (
            "%let a = 1; %macro m; %local a; %let a = 2; %global b; %let b = 3; %mend; %m %put &a &b;",
            "1 3",
        ),
        ("%macro m; %macro n; in %mend; %mend; %m %put %n;", "in"),
        (
            "%macro f(n); %if &n = 1 %then 1; %else %eval(&n * %f(%eval(&n - 1))); %mend; %put %f(5);",
            "120",
        ),
        ("%let a = 1; *%let a = 2; %put &a;", "1"),
        ("data _null_; call symputx('a', 2 * 3); run; %put &=a;", "A=6"),
        (
            "options ls=78; %put %sysfunc(getoption(ls, keyword)) %sysfunc(getoption(date));",
            "LS=78 DATE",
        ),
        ("%put &sysdate9 %sysfunc(exist(sashelp.iris));", "14NOV2023 1"),
    ],
)
def test_expansion(script, printed):
    result = pydiscrim.run(script)
    assert printed in result.log.split("\n")
    assert not result.diagnostics


def test_a_step_runs_before_the_next_one_is_expanded():
    assert made("data _null_; call symput('n', '7'); data a; x = &n;") == [[7]]


def test_an_error_in_a_macro_points_at_the_body_and_the_call():
    told = messages(attempt("%macro m;\ndata a; set absent; run;\n%mend;\n\n%m"), "ERROR")
    assert "at script:2:13" in told
    assert "in the macro called at script:5:1" in told


def test_a_macro_that_is_not_defined_is_skipped():
    result = pydiscrim.run("%plotit(data=a, x=y; z) data a; x = 1;")
    assert "%PLOTIT is not defined" in messages(result, "WARNING")
    assert list(result.datasets) == ["a"]

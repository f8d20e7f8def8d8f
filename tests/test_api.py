import os
import sys
from decimal import Decimal
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from support import IRIS, figures, rows, sample

import pydiscrim


def test_keywords_are_the_options_and_statements_of_the_step():
    fit = pydiscrim.discrim(IRIS, "Species", ["PetalWidth"], pool="test", priors="prop", list=True)
    script = "proc discrim data=data pool=test list; class Species; var PetalWidth; priors prop;"
    assert fit.listing == pydiscrim.run(script, {"data": IRIS}).listing


def test_predict_keeps_the_index_and_gives_missing_results_for_incomplete_rows():
    fit = pydiscrim.discrim(frame := sample(), "g", out=True)
    new = frame.drop(columns="g").set_axis(frame.index * 2).iloc[::-1]
    new.iloc[0, 0] = np.nan
    predicted = fit.predict(new)
    assert (list(predicted), list(predicted.index)) == (["A", "B", "C", "_INTO_"], list(new.index))
    assert predicted.iloc[0].isna().all()
    assert rows(predicted[1:]) == rows(fit.datasets["out"].iloc[-2::-1, -4:])


def test_predict_uses_the_rule_of_each_rows_by_group():
    frame = pd.concat([sample(seed).assign(site=seed) for seed in (2, 1)], ignore_index=True)
    alone = pydiscrim.discrim(sample(2), "g").predict(sample(2))
    assert_allclose(
        figures(pydiscrim.discrim(frame, "g", by="site").predict(frame))[:36], figures(alone)
    )


def test_any_names_labels_and_missing_values():
    labels = {"A": "a very long label; 1", "B": "a very long label; 2", "C": "it's &中文"}
    plain = sample().mask(lambda frame: frame.index.to_series() == 0, axis=0)
    odd = plain.astype({"x1": "Float64", "x2": object}).assign(
        g=plain.g.map(labels).astype("category")
    )
    odd.loc[0, "x2"] = None
    odd.columns = ["petal width", "长度", 3, "the 'class' %x"]
    priors = dict(zip(labels.values(), [0.2, 0.3, 0.5], strict=True))
    predicted = pydiscrim.discrim(odd, odd.columns[3], odd.columns[:3], priors=priors).predict(odd)
    expected = pydiscrim.discrim(plain, "g", priors={"A": 0.2, "B": 0.3, "C": 0.5}).predict(plain)
    assert list(predicted) == [*labels.values(), "_INTO_"]
    assert_allclose(figures(predicted), figures(expected))
    assert set(pydiscrim.stepdisc(odd, odd.columns[3], sle=1).selected) == set(odd.columns[:3])


def test_numbers_and_booleans_can_be_classes():
    frame = sample(0, (9, 9)).assign(g=lambda frame: frame.g == "B")
    predicted = pydiscrim.discrim(frame, "g", priors={False: 0, True: 1}).predict(frame)
    assert set(predicted._INTO_) == {1}


def test_tables_of_one_name():
    step = "proc discrim data=sashelp.iris wcov; class Species;"
    tables = pydiscrim.run(step * 2).tables
    assert (len(tables["wcov"]), len(tables["WCov#2"]), len(tables.all("WCov"))) == (12, 12, 6)
    with pytest.raises(KeyError, match="Levels"):
        tables["absent"]


def test_an_error_carries_the_log_and_what_did_run():
    with pytest.raises(pydiscrim.RunError, match="ABSENT") as caught:
        pydiscrim.run("data a; x = 1; proc print data=absent;")
    assert "ERROR" in caught.value.log
    assert list(caught.value.result.datasets) == ["a"]


@pytest.mark.parametrize(
    ("call", "error", "told"),
    [
        (lambda: pydiscrim.discrim(IRIS, "Species", pol="no"), TypeError, "Did you mean pool?"),
        (lambda: pydiscrim.discrim([1], "g"), TypeError, "DataFrame"),
        (lambda: pydiscrim.discrim(IRIS, IRIS.Species), TypeError, "Name the frame's columns"),
        (lambda: pydiscrim.discrim(IRIS, "Species", priors=[1]), TypeError, "mapping"),
        (lambda: pydiscrim.run("", data=IRIS), TypeError, "maps names"),
        (lambda: pydiscrim.run("", lines=3), TypeError, "no setting lines"),
        (lambda: pydiscrim.run("", line_size=3), ValueError, "from 64"),
        (lambda: pydiscrim.run_file("absent.sas"), pydiscrim.RunError, "cannot be read"),
        (lambda: pydiscrim.discrim(IRIS, "Species").predict(sample()), pydiscrim.RunError, "Sepal"),
    ],
)
def test_a_wrong_call(call, error, told):
    with pytest.raises(error, match=told):
        call()


def test_the_cell_magic_keeps_work_and_its_results_display_as_html():
    magics = {}
    shell = SimpleNamespace(
        user_ns={"d": sample()},
        register_magic_function=lambda function, _, name: magics.update({name: function}),
    )
    pydiscrim.load_ipython_extension(shell)
    magics["sas"]("d", "data a; set d; run;")
    html = magics["sas"]("", "proc candisc data=a; class g; run;")._repr_html_()
    assert ("<table" in html, "<svg" in html) == (True, True)


def test_nothing_outside_changes(folder, capsys):
    import matplotlib

    def state():
        return dict(os.environ), np.geterr(), dict(matplotlib.rcParams), sys.getrecursionlimit()

    frame, before = sample(), state()
    fit = pydiscrim.discrim(frame, "g", out=True)
    fit._repr_html_()
    assert (state(), frame.equals(sample())) == (before, True)
    assert (list(folder.iterdir()), *capsys.readouterr()) == ([], "", "")


def test_predict_finds_columns_as_the_fit_did():
    frame = sample().set_axis(["x", "X", "A", "g"], axis=1)
    fit = pydiscrim.discrim(frame, "g", ["X", "a"], pool=np.False_)
    expected = pydiscrim.discrim(sample(), "g", ["x2", "x3"], pool="no").predict(sample())
    assert_allclose(figures(fit.predict(frame[["A", "X"]])), figures(expected))
    assert fit.predict(frame[:0]).shape == (0, 4)


def test_columns_of_mixed_objects():
    frame = pd.DataFrame(
        {"x": [Decimal(1), True, pd.NaT], "t": [[1], 2, None], "d": pd.to_timedelta([1, 2, 3], "s")}
    )
    copied = pydiscrim.run("data a; set d;", {"d": frame}).datasets["a"]
    assert rows(copied) == [[1, "[1]", 1], [1, "2", 2], [None, None, 3]]

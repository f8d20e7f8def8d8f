import re
from html.parser import HTMLParser
from xml.etree import ElementTree

import numpy as np
import pytest
from support import FIXTURES, messages, sample, write

import pydiscrim
from pydiscrim.output.plot import Plot, Points, Regions
from pydiscrim.stats.shapes import confidence_ellipse

HOSTILE = "<script>a</script>$\\frac$"


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.attributes, self.text = [], [], ""
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.attributes += attributes

    def handle_data(self, data):
        self.text += data

    def values(self, *names):
        return {value for name, value in self.attributes if name in names}


def report(command, script, *flags):
    assert command(script, "--html", "a.html", *flags)[0] == 0
    with open("a.html", encoding="utf-8") as file:  # noqa: PTH123
        return Page(file.read())


def plots(script, frame=None):
    items = pydiscrim.run(script, {"d": sample() if frame is None else frame})._record.items
    return [item for item, _ in items if isinstance(item, Plot)]


def test_a_report_has_every_table_and_needs_no_other_file(command):
    script = FIXTURES / "iris" / "script.sas"
    page = report(command, script)
    assert page.values("data-name") == set(pydiscrim.run_file(script).tables)
    assert {"nav", "math", "svg", "pre"} <= set(page.tags)
    links = {link for link in page.values("href", "src", "xlink:href") if link[:5] != "data:"}
    assert {link.removeprefix("#") for link in links} <= page.values("id")
    assert "-85.20986" in page.text


def test_titles_names_and_labels_stay_text(command, folder):
    script = f"""options validvarname=any; title '{HOSTILE}'; footnote '{HOSTILE}';
        data a; set sashelp.iris; length g $ 40; g = cats('{HOSTILE}', Species);
          rename g = '<script>'n; label PetalWidth = '{HOSTILE}';
        proc discrim list; class '<script>'n; var Petal:;
        proc freq; tables '<script>'n * Species; proc glm '{HOSTILE}';"""
    page = report(command, write("a.sas", script), "--plots", "plots")
    assert ("script" in page.tags, HOSTILE in page.text) == (False, True)
    pictures = sorted((folder / "plots").iterdir())
    assert [path.suffix for path in pictures] == [".png", ".svg"] * 3
    assert HOSTILE in "".join(ElementTree.parse(pictures[-1]).getroot().itertext())


def test_every_kind_of_picture_can_be_drawn(command):
    script = """data a; set sashelp.iris; where Species ne 'Setosa';
        proc discrim; class Species; var PetalWidth; proc stepdisc; class Species;
        proc sgplot; histogram PetalWidth / group=Species; density PetalWidth;
        proc sgplot; series x=PetalWidth y=PetalLength; ellipse x=PetalWidth y=PetalLength;
        proc sgscatter; matrix Petal: / group=Species;
        proc gplot; plot PetalWidth*PetalLength=Species;
        proc plot; plot (Sepal:)*PetalWidth='*' / overlay;"""
    page = report(command, write("a.sas", script))
    assert (page.tags.count("svg"), "WARNING" in page.text) == (9, False)


def test_with_no_destination_one_note_says_how_to_see_plots(command):
    status, _, err = command(write("a.sas", "proc gplot data=sashelp.iris; plot a*b; run;" * 2))
    assert (status, err.count("NOTE"), "--html" in err) == (0, 1, True)


def test_a_plot_that_cannot_be_drawn_never_stops_a_script():
    result = pydiscrim.run("proc sgplot data=sashelp.iris; scatter x=a y=b;")
    assert "not drawn" in messages(result, "WARNING")


def test_ods_html_writes_what_comes_before_its_close(folder):
    pydiscrim.run("""ods html file='r.html'; proc means data=sashelp.iris; run; ods html close;
        proc freq data=sashelp.iris;""")
    assert re.findall(r'data-name="(\w+)"', (folder / "r.html").read_text("utf-8")) == ["Summary"]


@pytest.mark.parametrize("rule", ["pool=no", "method=npar k=3"])
def test_regions_and_rings_follow_the_rule(rule):
    frame = sample(3, p=2)
    step = f"proc discrim data=d {rule} out=a; class g;"
    layers = plots(step, frame)[-1].grid[0][0].layers
    assert list(map(type, layers)) == [Regions, Points]
    out = pydiscrim.run(step, {"d": frame}).datasets["a"]
    assert list(layers[1].flagged) == list(out._INTO_ != out.g)


def test_long_data_are_thinned():
    scores = plots("proc candisc data=d; class g;", sample(0, (9000, 9000, 9000)))[0]
    assert 1500 < len(scores.grid[0][0].layers[1].x) < 2500


def test_an_ellipse_holds_its_share_of_the_rows():
    from matplotlib.path import Path

    points = sample(0, [20000], 2)[["x1", "x2"]].to_numpy()
    outline = confidence_ellipse(*points.T, 0.9, of_mean=False)
    assert np.mean(Path(outline.T).contains_points(points)) == pytest.approx(0.9, abs=0.01)


def test_gplot_goes_on_after_run():
    script = "proc gplot data=d; title 'a'; plot x1*x2; run; title 'b'; plot x1*x3; run; quit;"
    assert [(p.title, p.grid[0][0].x_label) for p in plots(script)] == [("a", "x2"), ("b", "x3")]

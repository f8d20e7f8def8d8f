"""Time each feature at two sizes, ten times apart, to see that nothing grows faster than its job.

Usage: python benchmarks/survey.py [NAME...]    (`scale` runs only if it is named)
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from measure import PYDISCRIM, Timing, compile_package, generate, timed

READ = "data d; infile 'd.csv' dsd firstobs=2; input x1-x{p} g; run;"
ALIGNED = "data d; infile 'd.txt';"
DISCRIM = f"{READ} proc discrim data=d"
API = """
import pandas, pydiscrim
frame = pandas.read_csv('d.csv')
pydiscrim.discrim(frame, 'g', crossvalidate=True).predict(frame)
"""


class Case(NamedTuple):
    script: str
    rows: int = 1_000_000  # At the large size.
    variables: int = 10
    classes: int = 5
    flags: str = ""


CASES = {
    "read": Case(READ),
    "cards": Case("data d; input x1-x10 g $; cards;\n{lines};"),
    "aligned": Case(f"{ALIGNED} input x1-x10 g $;"),
    "held": Case(f"{ALIGNED} input x1-x10 g $ @@;"),
    "columns": Case(f"{ALIGNED} input x1 1-9 x2 10-18 (x3-x10) (9.) g $ 92-95;"),
    "pointers": Case(f"{ALIGNED} input @92 g $ @; if g ne 'c0'; input @1 x1-x10;"),
    "compute": Case(
        READ
        + """data e; set d; array x{{10}}; s = 0; do i = 1 to 10; s = s + x{{i}} ** 2; end;
        r = sqrt(s); if r > 3 then far = 'yes'; else far = 'no'; total + r;"""
    ),
    "simulate": Case(
        "data d; do i = 1 to {n}; g = ranuni(1) < .5; x = rannor(1) + g; output; end;"
    ),
    "where": Case(f"{DISCRIM}; class g; where x1 > 0 and g ne 2;"),
    "sort": Case(f"{READ} proc sort; by g descending x1;"),
    "merge": Case(
        f"{READ} data d; set d; k = _n_; data e; merge d d(keep=k x1 rename=(x1=y)); by k;"
    ),
    "means": Case(f"{READ} proc means n mean std median; class g;"),
    "freq": Case(f"{READ} data d; set d; s = round(x1); proc freq; tables g*s / chisq;"),
    "print": Case(f"{READ} proc print;"),
    "import": Case("proc import datafile='d.csv' out=d;"),
    "export": Case(f"{READ} proc export outfile='e.csv' replace;"),
    "excel": Case(f"{READ} proc export outfile='e.xlsx'; proc import datafile='e.xlsx';", 50_000),
    "library": Case(f"{READ} libname k '.'; data k.d; set d; proc means data=k.d;"),
    "list": Case(f"{DISCRIM} list out=o; class g;"),
    "testdata": Case(f"{DISCRIM} testdata=d testout=o; class g;"),
    "weights": Case(
        f"{READ} data d; set d; f = g + 1; proc discrim crossvalidate; class g; freq f; weight f;"
    ),
    "by": Case(f"{READ} data d; set d; b = ceil(_n_ / 100); proc discrim; class g; by b;", 100_000),
    "classes": Case(f"{DISCRIM} crossvalidate; class g;", classes=100),
    "stepdisc": Case(f"{READ} proc stepdisc; class g;", 20_000, 500, 10),
    "bounded": Case(f"{DISCRIM} method=npar kernel=epa r=.3 crossvalidate; class g;", 100_000, 4),
    "distance": Case(f"{READ} proc distance out=o; var interval(x:);", 10_000),
    "macro": Case(
        """%macro m; %do i = 1 %to {n}; data a; set sashelp.iris; if _n_ ne &i;
        proc discrim noprint out=o; class Species; run; %end; %mend; %m""",
        500,
    ),
    "compare": Case(f"{DISCRIM} list; class g;", 200_000, flags="--compare golden.lst"),
    "html": Case(f"{DISCRIM} list crossvalidate; class g;", flags="--html a.html"),
    "api": Case(API),
    "scale": Case(f"{DISCRIM} crossvalidate out=o; class g;", 20_000_000, 20),
}


def run(case: Case, rows: int, folder: Path) -> Timing:
    before, cards, after = case.script.partition("{lines}")
    data = folder / ("d.csv" if "d.csv" in case.script else "d.txt")
    generate(data, rows, case.variables, case.classes)
    with (folder / "a.sas").open("w") as script, data.open() as lines:
        script.write(before.format(n=rows, p=case.variables))
        script.writelines(lines if cards else ())
        script.write(after)
    command = [PYDISCRIM, "a.sas", *case.flags.split()]
    if "--compare" in command:
        timed([*command, "--update"], folder / "output")
    return timed([sys.executable, "a.sas"] if case.script == API else command, folder / "output")


def main() -> None:
    compile_package()
    print("| Case | Size | A tenth of it | All of it |\n|---|--:|---|---|")
    for name in sys.argv[1:] or [name for name in CASES if name != "scale"]:
        case, cells = CASES[name], []
        for rows in (case.rows // 10, case.rows):
            with TemporaryDirectory() as folder:
                cells.append(str(run(case, rows, Path(folder))))
        print(f"| {name} | {case.rows:,} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()

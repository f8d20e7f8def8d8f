"""Run mutated scripts and listings, looking for a fault of ours or a hang.

For a long run: python tests/fuzz.py TARGET SECONDS [SEED] [MORE_SCRIPTS...]
"""

import faulthandler
import logging
import os
import random
import re
import sys
import tempfile
import time
import traceback
from functools import cache
from pathlib import Path

from support import SCRIPTS, attempt

from pydiscrim.compare import compare
from pydiscrim.diagnostics import Source
from pydiscrim.syntax.macro import expander

MACROS = """%let n = 3; %let v1 = SepalLength; %let v2 = PetalWidth;
%macro each(set, to=2) / minoperator; %local i;
  %do i = 1 %to &to %by 1; %if &i = 1 and %length(&set) > 0 %then %do; title "&&v&i"; %end;
  %else %put %scan(a b c, &i) %substr(abc, 1, 2) %eval(&i * 2) %sysevalf(1 / &i, ceil); %end;
  %do %while(&i < 5); %let i = %eval(&i + 1); %end; %goto out; %out: %return;
%mend; %each(%str(a, b), to=2) *%let x = 1;
data _null_; call symput('k', "%sysfunc(round(2.55, .1), 5.1) %upcase(&v1)"); run; %put &=k;
"""
EXPRESSIONS = """data a b(keep=i where=(i > 1)); length t $ 8; retain s 0; array v{2, 2} (4*1);
  do i = 1 to 3, 5 while (s < 99); s + v{1, 2} ** 2 / i; t = substr('ab' || put(i, z3.), 2, 3);
  select (i); when (1, 2) output a; otherwise output; end;
  if i in (1:2) and not t =: 'b' then leave; else u = sum(of v{*}, lag(i), input('1', 2.)); end;
  d = intnx('month', '01jan2020'd, 1); format d date9.; put i= t $4. @9 d; run;
proc format; value f low-<2 = 'a' 2, 3 = 'b' other = 'c'; run;
proc sort data=a; by descending i; proc transpose out=c; id i; var s;
data d; merge a(in=x rename=(s=r)) a end=e; by descending i; if first.i; where i between 1 and 4;
proc means data=a n mean; class i; format i f.; output out=m mean(s)=ms / autoname;
proc freq data=a; tables i*t / chisq out=o; proc print data=a(obs=2); var i--s; run;
"""
INPUT = """data a; infile cards dsd dlm=';' missover firstobs=1; input n :$9. x ?? y comma6.; cards4;
"a;b";1;1,000
c;;2
;;;;
data b; input g $ 1-2 @4 (x1-x2) (2.1 +1) / d yymmdd10. #2 @12 z @; input w; cards;
ab 12 34
2020-01-02 5 6
;
data c; input g $ & x y @@; cards;
a b  1 2 c  3 .a
;
"""
PIECES = [
    *"; ( ) ' \" % & = * / - + . , $ @ @@ # : ? 0 -1 1e308 1e-320 999 /* */ { } ||".split(),
    *"中 ； “ run; data proc by end; do if then %do %end; %macro %mend; %let cards; _all_ _n_ of".split(),
    *("\n", " ", "\t", "\f", "\0"),
]
SEEDS = {
    "splitter": [script.read_text("utf-8") for script in SCRIPTS],
    "macros": [MACROS],
    "grammars": [EXPRESSIONS],
    "input": [INPUT],
}
TARGETS = [*SEEDS, "listing"]


def mutated(text, draw):
    tokens = re.findall(r"\w+|\s+|.", text) or [""]
    for _ in range(draw.choice([1, 1, 2, 3, 6])):
        start = draw.randrange(len(tokens) + 1)
        other = draw.randrange(len(tokens) + 1)
        new = [[], [draw.choice(PIECES)], tokens[other : other + draw.choice([1, 1, 5, 30])]]
        tokens[start : start + draw.choice([0, 1, 1, 2, 10])] = draw.choice(new)
    return "".join(tokens)


@cache
def fixture_run(script):
    return attempt(script.read_text("utf-8"), data_dirs=[script.parent], line_size=78)


def case(target, seed):
    """A mutated text, and the call that feeds it to the product."""
    draw = random.Random(seed)
    if target == "listing":
        run = fixture_run(draw.choice(SCRIPTS))
        text = mutated(run.listing, draw)
        return text, lambda: str(compare(run._record.items, Source("golden", text), []))
    text = mutated(draw.choice(SEEDS[target]), draw)
    return text, lambda: attempt(text, max_loops=10_000, data_dirs=[SCRIPTS[0].parents[1]]).log


def main(target, seconds, first="0", *more):
    SEEDS.get(target, []).extend(Path(name).read_text("utf-8", "replace") for name in more)
    logging.disable()
    expander.MOST_PASSES = 10_000  # So that reaching the limit is not taken for a hang.
    os.chdir(tempfile.mkdtemp())
    deadline, seed, found = time.monotonic() + float(seconds), int(first), set()
    while time.monotonic() < deadline:
        text, call = case(target, seed := seed + 1)
        Path("latest.txt").write_text(text, "utf-8")
        faulthandler.dump_traceback_later(30, exit=True)
        try:
            call()
        except Exception as error:
            if (place := tuple(traceback.extract_tb(error.__traceback__)[-1])) not in found:
                found.add(place)
                print(Path("latest.txt").rename(f"{seed}.txt").absolute(), repr(error), place)
    print(f"{target}: {seed - int(first)} cases, {len(found)} faults")


if __name__ == "__main__":
    main(*sys.argv[1:])

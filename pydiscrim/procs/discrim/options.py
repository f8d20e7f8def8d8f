"""PROC DISCRIM's options and statements, and the combinations that cannot be."""

from typing import Literal

from pydiscrim.diagnostics import ScriptError, Span
from pydiscrim.procs.common import options as common
from pydiscrim.syntax.options import POSITIVE, PROBABILITY, DatasetRef, flag, option

STATEMENTS = common.STATEMENTS | {
    "PRIORS": "EQUAL (the default), PROPORTIONAL, or `level=probability` for every class.",
    "ID": "A variable that replaces the row number in the lists.",
    "TESTCLASS": "The true class in TESTDATA=; by default the CLASS variable, if it is there.",
    "TESTFREQ": "As FREQ, for TESTDATA=.",
    "TESTID": "As ID, for TESTDATA=.",
}
# The power of (1 - u) in each bounded kernel.
KERNELS = {"UNIFORM": 0, "EPANECHNIKOV": 1, "BIWEIGHT": 2, "TRIWEIGHT": 3, "NORMAL": None}
_FOR_TEST_DATA = ("testlist", "testlisterr", "testout", "testoutd")
_FOR_RAW_ROWS = "list listerr crossvalidate crosslist crosslisterr out outcross outd".split()


class DiscrimOptions(common.SeparationOptions):
    method: Literal["NORMAL", "NPAR", "DISTANCE"] = option(
        "NORMAL",
        "Normal theory, a nonparametric rule, or the plain nearest-class rule (not in SAS).",
    )
    pool: Literal["YES", "NO", "TEST"] = option(
        "YES", "Whether the classes share a covariance matrix."
    )
    slpool: float = option(0.10, "Significance level for POOL=TEST.", between=PROBABILITY)
    threshold: float = option(
        0, "A row whose best posterior is below this goes to Other.", between=PROBABILITY
    )
    k: int | None = option(None, "The number of nearest neighbours.", between=(1, 2**62))
    kprop: float | None = option(
        None, "The same, as a share of the rows.", between=(POSITIVE[0], 1)
    )
    r: float | None = option(None, "The kernel's radius.", between=POSITIVE)
    kernel: Literal["UNIFORM", "NORMAL", "EPANECHNIKOV", "BIWEIGHT", "TRIWEIGHT"] = option(
        "UNIFORM",
        "The kernel. Its first three letters are enough.",
        synonyms={name[:3]: name for name in KERNELS},
    )
    metric: Literal["FULL", "DIAGONAL", "IDENTITY"] = option(
        "FULL", "What METHOD=NPAR uses of the covariance matrix.", synonyms={"DIAG": "DIAGONAL"}
    )
    manova: bool = flag("Test the variables together for equal class means.")
    canonical: bool = flag("Add a canonical analysis. NCAN= and CANPREFIX= imply it.", "can")
    canprefix: str = option("Can", "How the names of the canonical variables begin.")
    pairwise: bool = flag("Show each two classes' linear function and F test (not in SAS).")
    short: bool = flag(
        "Leave out determinants, generalized distances, functions and canonical coefficients."
    )
    noclassify: bool = flag("Leave out the resubstitution tables.")
    list: bool = flag("List each row's posteriors.")
    listerr: bool = flag("List the misclassified rows.")
    crossvalidate: bool = flag(
        "Classify each row by the rule fitted without it.", "crossval", "crossvalidation"
    )
    crosslist: bool = flag("List each row's cross-validated posteriors.")
    crosslisterr: bool = flag("List the rows that cross-validation misclassifies.")
    posterr: bool = flag("Show error rates estimated from the posteriors.")
    testdata: DatasetRef | None = option(None, "Rows to classify with the fitted rule.", "test")
    testlist: bool = flag("List each test row's posteriors.")
    testlisterr: bool = flag("List the misclassified test rows.")
    outcross: DatasetRef | None = option(None, "As OUT=, with the cross-validated results.")
    outd: DatasetRef | None = option(None, "Write the input rows with each class's density.")
    testout: DatasetRef | None = option(None, "As OUT=, for the test rows.")
    testoutd: DatasetRef | None = option(None, "As OUTD=, for the test rows.")
    scores: str | None = option(
        None, "Add the linear functions to OUT= and TESTOUT=, as `Sc_`class.", bare="Sc_"
    )

    @property
    def wants_canonical(self) -> bool:
        return self.canonical or "ncan" in self.given or "canprefix" in self.given

    @property
    def wants_crossvalidation(self) -> bool:
        return self.crossvalidate or self.crosslist or self.crosslisterr or bool(self.outcross)

    @property
    def uses_neighbours(self) -> bool:
        return self.k is not None or self.kprop is not None

    def check(self, at: Span, *, raw: bool) -> None:
        if not self.testdata:
            self.forbid(_FOR_TEST_DATA, "needs test data", "add TESTDATA=")
        if not raw:
            self.forbid(_FOR_RAW_ROWS, "needs raw rows, but DATA= holds statistics")
        if self.method != "NPAR":
            self.forbid(["k", "kprop", "r", "kernel"], "belongs to METHOD=NPAR", "add METHOD=NPAR")
            self.metric = "FULL"
            return
        sizes = [name for name in ("k", "kprop", "r") if name in self.given]
        if not sizes:
            hint = "Add K= for nearest neighbours, or R= for a kernel."
            raise ScriptError(
                "METHOD=NPAR needs K=, KPROP= or R=.", self.given.get("method", at), hint
            )
        self.forbid(sizes[1:], f"cannot be used with {self.spelling(sizes[0])}")
        if self.uses_neighbours:
            self.forbid(["kernel"], f"needs R=, and cannot be used with {self.spelling(sizes[0])}")
        if self.pool == "TEST":
            self.forbid(["pool"], "cannot be TEST under METHOD=NPAR", "choose YES or NO")
        if not raw:
            self.forbid(["method"], "cannot be NPAR, because DATA= holds statistics, not raw rows")

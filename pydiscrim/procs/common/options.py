"""The options and statements that DISCRIM, CANDISC and STEPDISC have in common."""

from pydiscrim.procs.step import BY_HELP, InputOptions
from pydiscrim.syntax.options import FRACTION, DatasetRef, flag, option

STATEMENTS = {
    "CLASS": "The variable whose formatted values are the classes. Required.",
    "VAR": "The variables to analyse; by default every numeric one that has no other role.",
    "FREQ": "A variable that says how many times each row counts.",
    "WEIGHT": "A variable that weights the means and covariances, but not the counts.",
    "BY": BY_HELP,
}


class DescriptiveOptions(InputOptions):
    singular: float = option(
        1e-8, "A variable is redundant if 1 - R² is below this.", between=FRACTION
    )
    all: bool = flag("Show every descriptive table and test.")
    simple: bool = flag("Show sums, means and variances, in total and by class.")
    stdmean: bool = flag("Show the standardized class means.")
    wsscp: bool = flag("Show each class's corrected SSCP matrix.")
    psscp: bool = flag("Show the pooled within-class SSCP matrix.")
    bsscp: bool = flag("Show the between-class SSCP matrix.")
    tsscp: bool = flag("Show the total-sample SSCP matrix.")
    wcov: bool = flag("Show each class's covariance matrix.")
    pcov: bool = flag("Show the pooled within-class covariance matrix.")
    bcov: bool = flag("Show the between-class covariance matrix.")
    tcov: bool = flag("Show the total-sample covariance matrix.")
    wcorr: bool = flag("Show each class's correlations, with p-values.")
    pcorr: bool = flag("Show the pooled within-class correlations.")
    bcorr: bool = flag("Show the between-class correlations.")
    tcorr: bool = flag("Show the total-sample correlations.")
    not_shown = ("PLOTS",)

    def asks(self, name: str) -> bool:
        return self.all or bool(getattr(self, name))


class SeparationOptions(DescriptiveOptions):
    distance: bool = flag("Show squared distances between the classes.", "mahalanobis")
    anova: bool = flag("Test each variable for equal class means.")
    ncan: int | None = option(None, "The number of canonical variables.")
    out: DatasetRef | None = option(None, "Write the input rows with their results.")
    outstat: DatasetRef | None = option(None, "Write the statistics, which can be read as DATA=.")
    noprint: bool = flag("Show nothing. Data sets are still written.")
    mstat: str = option("FAPPROX", "FAPPROX. EXACT gets a warning and the F approximations.")

"""The formulas that SAS prints above DISCRIM's tables, and the names of its rules."""

from pydiscrim.output.formula import Formula
from pydiscrim.procs.common.separation import between_means
from pydiscrim.procs.discrim.model import Classifier
from pydiscrim.procs.discrim.options import KERNELS

_POSTERIOR = "Pr(j|X) = exp(-.5 D^2_j(X)) / SUM[ k] exp(-.5 D^2_k(X))"
_PRIOR_TERM = " - 2 ln PRIOR_j"

HOMOGENEITY = Formula(
    "",
    [
        "V = PROD[i] |W_i|^{N(i)/2} / |W|^{N/2}",
        "RHO = 1 - (SUM[i] 1/N(i) - 1/N) (2P^2 + 3P - 1) / (6(P+1)(K-1))",
        "DF = .5(K-1)P(P+1)",
        "χ^2 = -2 RHO ln (N^{PN/2} V / PROD[i] N(i)^{PN(i)/2})",
    ],
    """\
Notation: K    = Number of Groups

          P    = Number of Variables

          N    = Total Number of Observations - Number of Groups

          N(i) = Number of Observations in the i'th Group - 1

                   __                       N(i)/2
                   ||  |Within SS Matrix(i)|
          V    = -----------------------------------
                                          N/2
                       |Pooled SS Matrix|

                        _                  _     2
                       |       1        1   |  2P + 3P - 1
          RHO  = 1.0 - | SUM -----  -  ---  | -------------
                       |_     N(i)      N  _|  6(P+1)(K-1)

          DF   = .5(K-1)P(P+1)
                                           _                  _
                                          |    PN/2            |
                                          |   N        V       |
Under the null hypothesis:      -2 RHO ln | ------------------ |
                                          |   __      PN(i)/2  |
                                          |_  ||  N(i)        _|

is distributed approximately as Chi-Square(DF).""".split("\n"),
)


def rule_name(model: Classifier) -> str:
    options = model.options
    if model.neighbours:
        return (
            "Nearest Neighbor" if model.neighbours == 1 else f"{model.neighbours} Nearest Neighbors"
        )
    if options.method == "NPAR":
        return f"{options.kernel.title()} Kernel Density"
    if options.method == "DISTANCE":
        return "Mahalanobis Distance"
    return f"{'Linear' if model.pooled else 'Quadratic'} Discriminant Function"


def metric(model: Classifier, held_out: str = "") -> str:
    """The inverse matrix between two deviations."""
    below = held_out + (" " * bool(held_out) if model.pooled else "j")
    matrix = {"FULL": "COV", "DIAGONAL": "DIAG(COV)", "IDENTITY": ""}[model.options.metric]
    return matrix and f"{matrix}^{{-1}}" + (f"_{{{below}}}" if below else "")


def _terms(model: Classifier, held_out: str = "") -> str:
    determinant = not model.pooled and model.options.method == "NORMAL"
    return f" + ln |COV_{{{held_out}j}}|" * determinant + _PRIOR_TERM * model.uses_priors


def generalized_distances(model: Classifier) -> Formula:
    heading = "Pairwise Generalized Squared Distances Between Groups"
    return Formula(heading, [between_means(metric(model), _terms(model))])


def linear_function(model: Classifier) -> Formula:
    constant, slope = "Constant = -.5 ~X'[j] COV^{-1} ~X_j", "COV^{-1} ~X_j"
    if model.uses_priors:
        equation = f"{constant} + ln PRIOR_j    Coefficient[Vector] = {slope}"
    else:
        equation = f"{constant}     Coefficient Vector = {slope}"
    return Formula("Linear Discriminant Function", [equation])


def classification(model: Classifier, *, crossvalidated: bool) -> list[Formula]:
    posterior = f"Posterior Probability of Membership in Each {model.classes.name}"
    if model.options.method == "NPAR":
        distance = f"D^2(X,Y) = (X-Y)' {metric(model)}(X-Y)"
        return [
            Formula("Squared Distance Function", [distance]),
            Formula(posterior, _densities(model)),
        ]
    held_out = "(X)" * crossvalidated
    gap = f"(X-~X_{{{held_out}j}})"
    distance = f"D^2_j(X) = {gap}' {metric(model, held_out)}{gap}{_terms(model, held_out)}"
    return [
        Formula("Generalized Squared Distance Function", [distance]),
        Formula(posterior, [_POSTERIOR]),
    ]


def _densities(model: Classifier) -> list[str]:
    power = KERNELS[model.options.kernel]
    if model.neighbours or power == 0:
        place = f"in {rule_name(model)}" if model.neighbours else "within Radius R"
        return [
            f"m_k(X) = Proportion of Group k {place} of X",
            "Pr(j|X) = m_j(X) PRIOR_j / SUM[ k] ( m_k(X) PRIOR_k )",
        ]
    ratio = "D^2(X,Y_{ji}) / R^2"
    kernel = f"( 1.0 - {ratio} )" + f"^{power}" * (power > 1) if power else f"exp( -.5 {ratio} )"
    return [
        f"F(X|j) = n^{{-1}}_j SUM[ i] {kernel}",
        "Pr(j|X) = PRIOR_j F(X|j) / SUM[ k] PRIOR_k F(X|k)",
    ]

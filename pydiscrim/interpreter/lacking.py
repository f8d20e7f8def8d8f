"""Carry on past the procedures that we lack, without ever using data that they would change."""

import re
from collections.abc import Callable, Sequence

from pydiscrim.data.library import Member
from pydiscrim.diagnostics import ScriptError, Span
from pydiscrim.session import Session
from pydiscrim.syntax.statement import QUOTED, Statement

PROCEDURES = frozenset(
    """
    ACCESS ACECLUS ADAPTIVEREG ANOM ANOVA ARIMA AUTOREG BCHOICE BGLIMM BOXPLOT CALENDAR CALIS
    CANCORR CAPABILITY CATALOG CATMOD CAUSALMED CAUSALTRT CHART CIMPORT CLUSTER COMPARE CONTENTS
    COPULA COPY CORR CORRESP COUNTREG CPM CPORT CUSUM DATASETS DBF DELETE DMDB DMREG DOCUMENT
    DS2 ENTROPY ESM EXPAND FACTEX FACTOR FASTCLUS FCMP FEDSQL FMM FONTREG FORECAST FORMS FSEDIT
    FSVIEW G3D G3GRID GAM GAMPL GANNO GAREABAR GBARLINE GCHART GCONTOUR GDEVICE GEE GENMOD
    GEOCODE GFONT GKPI GLIMMIX GLM GLMMOD GLMPOWER GLMSELECT GMAP GOPTIONS GPRINT GPROJECT
    GRADAR GREDUCE GREMOVE GREPLAY GSLIDE GTESTIT GTILE HP4SCORE HPBIN HPCANDISC HPCLUS HPCORR
    HPFMM HPFOREST HPGENSELECT HPIMPUTE HPLMIXED HPLOGISTIC HPMIXED HPNEURAL HPNLMOD HPPLS
    HPPRINCOMP HPREG HPSAMPLE HPSPLIT HPSUMMARY HPSVM HTTP ICLIFETEST ICPHREG IML INBREED
    INSIGHT IRT JSON KDE KRIGE2D LATTICE LIFEREG LIFETEST LOAN LOESS LOGISTIC LP LUA MACONTROL
    MCMC MDC MDS MI MIANALYZE MIGRATE MIXED MODECLUS MODEL MULTTEST NESTED NEURAL NLIN NLMIXED
    NLP NPAR1WAY ODSLIST ODSTABLE ODSTEXT OPTEX OPTIONS OPTLP OPTMODEL ORTHOREG PANEL PARETO
    PDLREG PHREG PLAN PLM PLS POWER PRINCOMP PRINQUAL PRINTTO PROBIT PRODUCT_STATUS PSMATCH
    PWENCODE QLIM QUANTLIFE QUANTREG QUANTSELECT RANK REG REGISTRY RELIABILITY REPORT ROBUSTREG
    RSQUARE RSREG SCORE SEQDESIGN SEQTEST SETINIT SEVERITY SGDESIGN SGMAP SGPANEL SGPIE SGRENDER
    SHEWHART SIM2D SIMILARITY SIMLIN SIMNORMAL SPECTRA SPP SQL SSM STATESPACE STDRATE STEPWISE
    STREAM SURVEYFREQ SURVEYIMPUTE SURVEYLOGISTIC SURVEYMEANS SURVEYPHREG SURVEYREG SURVEYSELECT
    SYSLIN TABULATE TEMPLATE TIMEDATA TIMEPLOT TIMESERIES TPSPLINE TRANSREG TRANTAB TREE TSCSREG
    TTEST UCM UNIVARIATE VARCLUS VARCOMP VARIOGRAM VARMAX X11 X12 X13
    """.split()
)
# RUN does not end these.
NEED_QUIT = frozenset("ANOVA ARIMA CATMOD DATASETS GCHART GLM GREPLAY IML REG SQL".split())
# These write DATA1, DATA2 and so on unless they are told a name.
_ALWAYS_WRITE = "CLUSTER DISTANCE RANK SCORE STANDARD STDIZE SURVEYSELECT TRANSPOSE".split()
_NAME = r"([^\W\d][\w.]*)"
_OUTPUT = rf"\b(?:(?:test)?out(?!file|path|line|lier|put|order)\w*|base)\s*=\s*{_NAME}"
_SQL_WRITES = r"(?:create|alter|drop)\s+(?:table|view)|insert\s+into|delete\s+from|update"
_MORE_OUTPUTS = {
    "DATA": r"^\s*da\w+((?:\s+[\w.]+)+)",
    "FASTCLUS": rf"\bmean\s*=\s*{_NAME}",
    "IML": rf"(?:^|\bthen|\belse)\s*(?:create|edit)\s+{_NAME}",
    "SQL": rf"^\s*(?:{_SQL_WRITES})\s+{_NAME}",
    "DATASETS": r"^\s*(?:delete|change|exchange|modify)((?:[\s=]+\w+)+)",
    "DELETE": r"\bdata\s*=((?:\s*[\w.]+)+)",
}


def skip(session: Session, name: str, header: Statement) -> None:
    session.skipped.append(name)
    session.log.warn(
        f"PROC {name} is not part of pydiscrim, and was skipped.", header.rest.word_span
    )


def try_drawing(session: Session, name: str, at: Span, draw: Callable[[], None]) -> None:
    """A picture never stops a script."""
    session.skipped.append(name)
    if not session.ods.wants_plots:
        if not session.told_of_plots:
            session.told_of_plots = True
            session.log.note(
                "Plots were not drawn.", at, "To see them, add --html FILE or --plots DIR."
            )
        return
    try:
        draw()
    except ScriptError as error:
        session.log.warn(f"This plot was not drawn. {error.message}", error.at or at, error.hint)


def spoil_outputs(
    session: Session,
    name: str,
    header: Statement,
    statements: Sequence[Statement],
    *,
    skipped: bool,
) -> None:
    """Mark what the step would have written. It may hold any syntax, so it is not parsed."""
    texts = [re.sub(QUOTED, "''", statement.text) for statement in (header, *statements)]
    if name == "DATA":
        text = texts[0]
        while (bare := re.sub(r"\([^()]*\)", " ", text)) != text:
            text = bare
        texts = [text]
    patterns = [_OUTPUT] * (name not in ("DATA", "IML", "SQL")) + [_MORE_OUTPUTS.get(name, "(?!)")]
    found = [
        part
        for text in texts
        for pattern in patterns
        for part in re.findall(pattern, text, re.IGNORECASE)
    ]
    libraries, names = session.libraries, re.findall(r"[\w.]+", " ".join(found))
    members = [Member.parse(written) for written in names if written.upper() != "_NULL_"]
    if name == "SORT" and not members:  # It sorts in place.
        named = re.search(rf"\bdata\s*=\s*{_NAME}", texts[0], re.IGNORECASE)
        members = [Member.parse(named[1])] if named else list(filter(None, [libraries.latest]))
    elif not names and (name in _ALWAYS_WRITE or name == "DATA"):
        members = [libraries.unnamed()]

    step = "the DATA step" if name == "DATA" else f"PROC {name}"
    reason = (
        f"{step} at {header.span.place}, which writes it, {'was skipped' if skipped else 'failed'}"
    )
    latest = libraries.latest
    for member in members:
        libraries.spoil(member, reason)
    if name in ("DATASETS", "DELETE"):
        libraries.latest = latest

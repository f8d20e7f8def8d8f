"""Carry on past the procedures that we lack, without ever using data that they would change."""

import re
from collections.abc import Callable, Sequence

from pydiscrim.data.library import WORK, Libraries, Member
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
NEED_QUIT = """
    ANOVA ARIMA CATALOG CATMOD DATASETS FACTEX G3D GCHART GCONTOUR GLM GMAP GREPLAY GSLIDE IML
    MODEL OPTEX PLAN REG SQL
""".split()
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
    "DATASETS": r"^\s*(?:change|exchange|modify)((?:[\s=]+\w+)+)",
}
_DELETED = {"DATASETS": r"^\s*delete((?:\s+\w+)+)", "DELETE": r"\bdata\s*=((?:\s*[\w.]+)+)"}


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
    step = "the DATA step" if name == "DATA" else f"PROC {name}"
    reason = f"{step} at {header.span.place}, which writes it, "
    reason += "was skipped" if skipped else "failed"
    for statement in statements:
        for symbol in _symbols_set(name, statement.text):
            session.symbols.spoil(symbol, reason)
    libraries, latest = session.libraries, session.libraries.latest
    texts = [re.sub(QUOTED, "''", statement.text) for statement in (header, *statements)]
    deleted = _members(_DELETED.get(name, "(?!)"), texts)
    if name == "DATASETS" and re.search(r"(?i)\bkill\b", texts[0]):
        deleted = [member for member in libraries.in_memory if member.library == WORK]
    for member in _written(libraries, name, texts):
        libraries.spoil(member, reason)
    for member in deleted:
        libraries.spoil(member, reason.replace("writes", "deletes"), deleted=True)
    if name in _DELETED:
        libraries.latest = latest


def _symbols_set(name: str, text: str) -> list[str]:
    into = re.findall(r"(?is)\binto\s*(:.*?)\bfrom\b", text) if name == "SQL" else []
    put = re.findall(r"""(?i)\bsymputx?\s*\(\s*['"](\w+)['"]\s*,""", text)
    return [*re.findall(r":\s*(\w+)", " ".join(into)), *put]


def _members(pattern: str, texts: Sequence[str]) -> list[Member]:
    found = (part for text in texts for part in re.findall(pattern, text, re.IGNORECASE))
    return list(map(Member.parse, re.findall(r"[\w.]+", " ".join(found))))


def _written(libraries: Libraries, name: str, texts: Sequence[str]) -> list[Member]:
    if name == "DATA":
        text = texts[0]
        while (bare := re.sub(r"\([^()]*\)", " ", text)) != text:
            text = bare
        texts = [text]
    members = [] if name in ("DATA", "IML", "SQL") else _members(_OUTPUT, texts)
    members += _members(_MORE_OUTPUTS.get(name, "(?!)"), texts)
    if name == "SORT" and not members:  # It sorts in place.
        return _members(rf"\bdata\s*=\s*{_NAME}", texts[:1]) or [*filter(None, [libraries.latest])]
    if not members and name in (*_ALWAYS_WRITE, "DATA"):
        return [libraries.unnamed()]
    return [member for member in members if member.name != "_NULL_"]

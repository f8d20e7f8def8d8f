"""The outcomes as JUnit XML, which CI dashboards read."""

import re
from collections.abc import Sequence
from typing import IO
from xml.etree.ElementTree import Element, ElementTree, SubElement, indent

from pydiscrim.cli import Status
from pydiscrim.cli.script import Outcome
from pydiscrim.diagnostics import Severity


def write_junit(file: IO[bytes], outcomes: Sequence[Outcome]) -> None:
    root = Element("testsuites")
    suite = SubElement(
        root,
        "testsuite",
        name="pydiscrim",
        tests=str(len(outcomes)),
        failures=str(sum(outcome.status == Status.CHECK_FAILED for outcome in outcomes)),
        errors=str(sum(outcome.status >= Status.ERROR for outcome in outcomes)),
    )
    for script, status, diagnostics, verdict, seconds in outcomes:
        case = SubElement(suite, "testcase", classname="pydiscrim", name=_legal(script))
        case.set("time", f"{seconds:.3f}")
        details = _legal("\n".join([*verdict.splitlines(), *map(str, diagnostics)]))
        if status == Status.FINISHED:
            SubElement(case, "system-out").text = details
            continue
        errors = [d.message for d in diagnostics if d.severity is Severity.ERROR]
        kind = "failure" if status == Status.CHECK_FAILED else "error"
        message = _legal(errors[0]) if errors else details.partition("\n")[0]
        SubElement(case, kind, message=message).text = details
    indent(root)
    ElementTree(root).write(file, "utf-8", xml_declaration=True)


def _legal(text: str) -> str:
    """XML cannot hold these characters, even escaped."""
    return re.sub("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]", " ", text)

"""Run the scripts of one call, each in its own session, and report their outcomes."""

import sys
from argparse import Namespace
from collections import Counter
from collections.abc import Sequence
from contextlib import closing

from pydiscrim.cli import Status, describe_fault
from pydiscrim.cli.arguments import parse
from pydiscrim.cli.console import Console, Terminal
from pydiscrim.cli.script import Outcome, ScriptRun
from pydiscrim.cli.targets import Targets, plan
from pydiscrim.data.files import Files
from pydiscrim.diagnostics import Diagnostic, Log, ScriptError, Severity, plural

_WORDS = {
    Status.FINISHED: "ok",
    Status.CHECK_FAILED: "FAILED",
    Status.ERROR: "ERROR",
    Status.FAULT: "ERROR",
}


def run_all(arguments: Sequence[str]) -> Status:
    with closing(Terminal() if sys.stderr.isatty() else Console()) as console:
        log = Log(listener=console.tell)
        try:
            return _run_all(parse(arguments), console, Files(log))
        except ScriptError as error:
            log.error(error)
            return Status.ERROR


def _run_all(options: Namespace, console: Console, files: Files) -> Status:
    planned = plan(options)
    to_files = options.outdir or options.compare or options.print
    reports = to_files and (len(planned) > 1 or options.outdir)
    outcomes = []
    for targets in planned:
        outcomes.append(outcome := _run_one(options, targets, console, files))
        if reports:
            console.write(_status_line(outcome))
        elif outcome.verdict:
            console.write(f"{outcome.verdict}\n")
    if reports and len(planned) > 1:
        counts = Counter(_WORDS[outcome.status].lower() for outcome in outcomes)
        parts = (f"{counts[word]} {word}" for word in ("ok", "failed", "error") if counts[word])
        console.write(f"\n{plural(len(planned), 'script')}: {', '.join(parts)}\n")
    if options.junit:
        from pydiscrim.cli.junit import write_junit

        with files.writing(options.junit, mode="wb") as file:
            write_junit(file, outcomes)
    return max(outcome.status for outcome in outcomes)


def _run_one(options: Namespace, targets: Targets, console: Console, files: Files) -> Outcome:
    run = ScriptRun(options, targets, console)
    run.job.files.inputs = files.inputs  # No script's output replaces another's input.
    try:
        return run.run()
    except OSError:
        raise
    except Exception as error:  # A fault of ours in one script must not stop the others.
        fault = Diagnostic(Severity.ERROR, describe_fault(error))
        console.tell(fault)
        for stale in filter(None, (targets.listing, targets.log)):
            with run.job.files.writing(stale) as file:
                file.write(f"{fault}\n")
        return Outcome(targets.script.as_posix(), Status.FAULT, [fault], "", 0.0)


def _status_line(outcome: Outcome) -> str:
    counts = Counter(diagnostic.severity for diagnostic in outcome.diagnostics)
    kinds = (Severity.ERROR, Severity.WARNING)
    problems = ", ".join(plural(counts[kind], kind.lower()) for kind in kinds if counts[kind])
    line = f"{_WORDS[outcome.status]:<7}{outcome.script}" + (f" ({problems})" if problems else "")
    return "\n       ".join([line, *outcome.verdict.splitlines()]) + "\n"

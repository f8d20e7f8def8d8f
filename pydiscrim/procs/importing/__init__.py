"""PROC IMPORT: read a delimited file or a workbook as it was meant, or say why that is unclear."""

from pydiscrim.data.files import is_workbook
from pydiscrim.diagnostics import ScriptError
from pydiscrim.procs.common.exchange import Dbms, bind_statements, statements_of
from pydiscrim.procs.importing.assembly import assemble
from pydiscrim.procs.importing.delimited import Delimited
from pydiscrim.procs.importing.request import ImportSettings, Request
from pydiscrim.procs.step import Procedure, Step
from pydiscrim.session.datasets import member_of
from pydiscrim.syntax.clauses import Term
from pydiscrim.syntax.options import DatasetRef, Options, flag, option


class ImportOptions(Options):
    datafile: Term | None = option(None, "The file, or a fileref. Required.", "file")
    out: DatasetRef | None = option(None, "The data set to write.")
    dbms: Dbms | None = option(None, "The kind of file. Its content has the last word.")
    replace: bool = flag("Write the data set even if it exists.")


def run(step: Step, options: ImportOptions) -> None:
    session = step.session
    if not options.datafile:
        raise ScriptError("PROC IMPORT needs DATAFILE=.", step.at)
    if options.out and not options.replace and session.libraries.exists(member_of(options.out)):
        message = f"Data set {member_of(options.out)} exists already."
        raise ScriptError(message, options.out.span, "To write it again, add REPLACE.")
    path = session.files.find(*session.path_named(options.datafile))
    request = Request(session, path, options.datafile.span, bind_statements(step, ImportSettings))
    if is_workbook(path):
        from pydiscrim.procs.importing.workbook import read_sheet

        return step.save(options.out, assemble(request, read_sheet(request)))
    named = request.settings.encoding or session.fileref_encodings.get(options.datafile.key, "")
    return step.save(options.out, assemble(request, Delimited(request, options.dbms, named)))


PROCEDURE = Procedure(ImportOptions, statements_of(ImportSettings), run)

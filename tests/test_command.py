import json
import os
import signal
import subprocess
import sys
from xml.etree import ElementTree

import pytest
from support import FIXTURES, process, write

import pydiscrim
from pydiscrim.interpreter import Interpreter
from pydiscrim.output.pages import Pager
from pydiscrim.text import width

SALT = FIXTURES / "salt_springs" / "script.sas"
GOOD, WARNS, FAILS = "proc print data=sashelp.iris(obs=1);", "proc glm;", "proc print data=no;"
on_posix = pytest.mark.skipif(os.name != "posix", reason="It needs signals or a terminal.")


def test_the_founding_script_runs_clean_and_loads_only_what_it_needs(folder):
    done = process(SALT, env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"})
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert (done.returncode, done.stdout) == (0, SALT.with_suffix(".lst").read_text("utf-8"))
    assert "numpy" in loaded
    assert not loaded & {"pandas", "scipy.stats", "pyarrow", "matplotlib", "rich", "openpyxl"}
    assert not list(folder.iterdir())


def test_a_script_from_stdin_prints_utf8_whatever_the_locale():
    environment = os.environ | {"PYTHONIOENCODING": "ascii"}
    done = process("-", input=f"title '中文'; {GOOD}", env=environment)
    assert ("中文" in done.stdout, done.stderr) == (True, "")


@pytest.mark.parametrize(
    ("script", "flags", "status"),
    [(GOOD, ["--strict"], 0), (WARNS, [], 0), (WARNS, ["--strict"], 1), (FAILS, [], 2)],
)
def test_exit_status(script, flags, status, command):
    assert command(write("a.sas", script), *flags)[0] == status


@pytest.mark.parametrize(
    ("arguments", "told"),
    [
        ([], "No script was named"),
        (["absent.sas"], "cannot be read"),
        (["a.sas", "--htlm"], "Did you mean --html?"),
        (["a.sas", "-ls", "5"], "from 64 to 256"),
        (["a.sas", "--update"], "needs --compare"),
        (["a.sas", "-encoding", "klingon"], "not known"),
        (["a.sas", "-print", "a.sas"], "is an input of this run"),
        (["a.sas", "-print", "x", "-log", "x"], "two purposes"),
        (["a.sas", "--html", "absent/a.html"], "folder does not exist"),
    ],
)
def test_a_bad_command_line(arguments, told, command):
    script = write("a.sas", GOOD)
    status, _, err = command(*arguments)
    assert (status, told in err, script.read_text()) == (2, True, GOOD)


def test_the_flags_of_sas(command, folder):
    write("first.sas", "title &sysparm;")
    write("a.sas", GOOD)
    flags = (
        "-SYSIN a --Print a.lst -log . -nodate -nonumber -nocenter -sysparm Hi -autoexec first.sas"
    )
    assert command(*flags.split()) == (0, "", "")
    assert (folder / "a.lst").read_text().startswith("Hi\n")
    assert GOOD in (folder / "a.log").read_text()


@pytest.mark.parametrize("script", ["chinese_labels", "iris", "helpers", "salt_springs"])
def test_pages_keep_to_their_size(script, command):
    listing = command(FIXTURES / script / "script.sas", "-ls", 64, "-ps", 40)[1]
    assert max(map(width, listing.replace("\f", "").split("\n"))) == 64
    assert max(page.count("\n") for page in listing.split("\f")) <= 40


def test_many_scripts_each_have_their_own_work_and_files(command, folder):
    write("one/a.sas", f"data no; x = 1; {FAILS}")
    write("two/a.sas", FAILS)
    stale = write("out/two/a.lst", "old")
    status, out, _ = command("*/*.sas", "--outdir", "out", "--junit", "junit.xml")
    assert status == 2
    assert out == "ok     one/a.sas\nERROR  two/a.sas (1 error)\n\n2 scripts: 1 ok, 1 error\n"
    assert ("Obs" in (folder / "out/one/a.lst").read_text(), stale.read_text()) == (True, "")
    cases = ElementTree.parse("junit.xml").findall(".//testcase")
    assert [case[0].tag for case in cases] == ["system-out", "error"]


def test_many_scripts_against_a_folder_of_golden_files(command):
    write("a.sas", GOOD)
    write("b.sas", GOOD)
    assert command("*.sas", "--compare", "golden", "--update")[0] == 0
    write("b.sas", GOOD.replace("1", "2"))
    status, out, _ = command("*.sas", "--compare", "golden")
    assert (status, out.splitlines()[-1]) == (1, "2 scripts: 1 ok, 1 failed")


def test_json_holds_the_diagnostics_and_unrounded_values(command, folder):
    command(write("a.sas", f"{WARNS} data a; x = 1 / 3; y = .; proc print;"), "--json", "a.json")
    written = json.loads((folder / "a.json").read_text())
    assert written["tables"][0]["rows"] == [[1, 1 / 3, None]]
    assert [(d["severity"], d["line"]) for d in written["diagnostics"]] == [("WARNING", 1)]


@pytest.mark.parametrize(
    ("trouble", "status"), [(KeyboardInterrupt(), 130), (OSError(28, "No space left"), 2)]
)
def test_trouble_leaves_the_old_file_and_no_other(trouble, status, command, folder, monkeypatch):
    def fail(*_):
        raise trouble

    monkeypatch.setattr(Pager, "write", fail)
    script, old = write("a.sas", GOOD), write("a.lst", "old")
    assert command(script, "-print", old)[0] == status
    assert (old.read_text(), len(list(folder.iterdir()))) == ("old", 2)


def test_a_fault_of_ours_asks_for_a_report_and_shows_no_traceback(command, monkeypatch):
    monkeypatch.setattr(Interpreter, "run", lambda *_: 1 / 0)
    status, _, err = command(write("a.sas", GOOD))
    assert (status, "Please report it" in err, "Traceback" in err) == (70, True, False)


def started(script, *flags, **streams):
    call = [sys.executable, "-m", "pydiscrim", write("a.sas", script), *flags]
    return subprocess.Popen(
        call, **{"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | streams
    )


def test_a_closed_pipe_is_not_an_error():
    with started("data a; do i = 1 to 1e5; output; end; proc print;") as child:
        child.stdout.readline()
        child.stdout.close()
        assert (child.stderr.read(), child.wait()) == (b"", 0)


@on_posix
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM"])
def test_a_signal_leaves_no_file(name, folder):
    with started(f"{WARNS} data a; do i = 1 to 1e9; end;", "-log", "a.log") as child:
        child.stderr.readline()
        child.send_signal(getattr(signal, name))
        assert (b"Traceback" in child.stderr.read(), child.wait()) == (False, 130)
    assert [path.name for path in folder.iterdir()] == ["a.sas"]


@on_posix
def test_a_terminal_gets_its_own_width_colours_and_progress():
    import termios

    ours, theirs = os.openpty()
    termios.tcsetwinsize(theirs, (24, 80))
    script = f"{GOOD} {GOOD} {FAILS} data a; do i = 1 to 1e9; end;"
    environment = {k: v for k, v in os.environ.items() if k != "NO_COLOR"} | {"TERM": "xterm"}
    with started(script, stdout=theirs, stderr=theirs, env=environment) as child:
        os.close(theirs)
        shown = b""
        while b"DATA step" not in shown:
            shown += os.read(ours, 4096)
        child.kill()
    os.close(ours)
    assert len(shown.split(b"\r\n")[0]) == 80
    assert (b"\f" in shown, b"31mERROR" in shown) == (False, True)


def test_version():
    assert process("--version").stdout == f"pydiscrim {pydiscrim.__version__}\n"


def test_scipy_is_whole_after_our_quick_import_of_it():
    program = """from pydiscrim.stats import tails
ours = tails.f_tail(3, 2, 9), tails.chi_square_tail(3, 2), tails.t_quantile(.9, 4)
from scipy import stats
print(ours == (stats.f.sf(3, 2, 9), stats.chi2.sf(3, 2), stats.t.ppf(.9, 4)))"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "True\n"

"""Every example in the docs runs. `.ci/run` runs the README's two install commands."""

import doctest
import re
import shlex
import shutil
import subprocess
import sys

import pytest
from reference import regenerated
from support import FIXTURES, ROOT, write

import pydiscrim
from pydiscrim import procs

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, *languages):
    pattern = rf"^```(?:{'|'.join(languages)})\n(.*?)^```"
    return re.findall(pattern, page.read_text("utf-8"), re.DOTALL | re.MULTILINE)


def examples(*languages):
    found = [(page.name, blocks(page, *languages)) for page in PAGES]
    return pytest.mark.parametrize("texts", [pytest.param(b, id=name) for name, b in found if b])


@pytest.fixture(autouse=True)
def checkout(monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    shutil.copytree(FIXTURES, "fixtures")


@examples("sas")
def test_scripts(texts):
    for text in texts:
        assert not pydiscrim.run(text).diagnostics


@examples("sh", "yaml")
def test_commands(texts, command):
    for line in re.findall(r"(?m)^(?: *- run: )?pydiscrim (.*)", "".join(texts)):
        status, out, _ = command(*shlex.split(line))
        assert status == 0, line + out


@examples("pycon")
def test_sessions(texts):
    test = doctest.DocTestParser().get_doctest("".join(texts), {}, "docs", None, 0)
    assert not doctest.DocTestRunner().run(test).failed


@examples("python")
def test_pytest_example(texts):
    call = [sys.executable, "-m", "pytest", write("test_example.py", "".join(texts))]
    assert "2 passed" in subprocess.check_output(call, text=True)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_generated_parts_are_current_and_links_lead_somewhere(page, golden):
    golden(page, regenerated(text := page.read_text("utf-8")))
    for target in re.findall(r"\]\(([^)#]+)", text):
        assert (page.parent / target).exists()


def test_every_procedure_is_described():
    text = "".join(page.read_text("utf-8") for page in PAGES)
    described = {procs.MODULES.get(name) for name in re.findall(r"generated: (\w+)", text)}
    assert described >= set(procs.MODULES.values())


def test_the_readme_quotes_the_real_listing():
    listing = pydiscrim.run_file(FIXTURES / "salt_springs" / "script.sas", line_size=80).listing
    for part in blocks(PAGES[0], "text")[0].split("..."):
        assert part.strip() in listing

import os

import pytest
from hypothesis import HealthCheck, settings

from pydiscrim.cli import main

os.environ["SOURCE_DATE_EPOCH"] = "1700000000"
settings.register_profile(
    "quick", max_examples=40, derandomize=True, deadline=None, suppress_health_check=HealthCheck
)
settings.load_profile("quick")


def pytest_addoption(parser):
    parser.addoption("--update-golden", action="store_true", help="rewrite the golden files")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """Every test runs in an empty folder of its own."""
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def golden(request):
    def check(path, text):
        if request.config.getoption("--update-golden"):
            path.write_bytes(text.encode())
        assert text == path.read_bytes().decode()

    return check


@pytest.fixture
def command(capsys):
    """The command, in this process. It returns the status, stdout and stderr."""

    def call(*arguments):
        status = main(list(map(str, arguments)))
        return status, *capsys.readouterr()

    return call

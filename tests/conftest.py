import os
import sys
import tempfile
from unittest import mock

import pytest
from hypothesis import settings

from chaiwen.cli import main
from standin.client import client_environment
from standin.server import StandIn

settings.register_profile("repeatable", derandomize=True, deadline=None, database=None)
settings.load_profile("repeatable")


@pytest.fixture
def standin():
    """A running stand-in that says "ok" until its `respond` is replaced."""
    with StandIn() as server:
        yield server


@pytest.fixture
def client_env(standin, tmp_path_factory):
    """The whole environment for a subprocess that may start the client."""
    return client_environment(tmp_path_factory.mktemp("家 home"), standin.url)


@pytest.fixture
def in_client_env(client_env):
    """Gives this process that environment, for code that starts the client itself. Change it through `os.environ`."""
    with mock.patch.dict(os.environ, client_env, clear=True), mock.patch.object(tempfile, "tempdir", None):
        yield os.environ


@pytest.fixture
def chaiwen(tmp_path, monkeypatch, capsys):
    """Runs a command in this process and in `tmp_path`. Gives its exit status and all that it printed."""
    monkeypatch.chdir(tmp_path)

    def run(*args):
        monkeypatch.setattr(sys, "argv", ["chaiwen", *map(str, args)])
        with pytest.raises(SystemExit) as end:
            main()
        return end.value.code, "".join(capsys.readouterr())

    return run

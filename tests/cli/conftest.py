import json

import pytest

from deskhand.cli.main import main


@pytest.fixture
def deskhand(capsys):
    """Run a command under --json. Gives its exit status, then each JSON value that it printed."""

    def run(*words):
        status = main([*map(str, words), "--json"])
        return status, *map(json.loads, capsys.readouterr().out.splitlines())

    return run

import pytest

from tests.e2e.rig import CLIENTS, Client


@pytest.fixture
def client(repo):
    """A missing client fails the test. Nothing here is ever skipped."""
    started = []

    def start(name):
        assert (CLIENTS / name).is_dir(), f"{name} is not installed; run: make e2e"
        started.append(Client(name, repo))
        return started[-1]

    yield start
    for one in started:
        one.server.shutdown()
        one.server.server_close()

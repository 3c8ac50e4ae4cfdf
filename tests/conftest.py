import os
from unittest import mock

import pytest
from hypothesis import HealthCheck, settings

from tests.support.agent import Agent
from tests.support.project import Project, empty_environment

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

# For the few end-to-end tests that install from a package index.
OUTER_ENVIRONMENT = dict(os.environ)


@pytest.fixture(autouse=True)
def away_from_the_real_home(tmp_path, monkeypatch):
    """Code under test in this process is as confined as the processes that tests start."""
    monkeypatch.chdir(tmp_path)
    with mock.patch.dict(os.environ, empty_environment(tmp_path / "home"), clear=True):
        yield


@pytest.fixture
def outer_environment():
    return OUTER_ENVIRONMENT


@pytest.fixture
def folder(tmp_path):
    """No git, and no store."""
    return Project(tmp_path / "shop", tmp_path / "home")


@pytest.fixture
def repo(folder):
    """One commit, and no store."""
    return folder.with_git()


@pytest.fixture
def project(repo):
    repo.run("init", "--host", "claude")
    return repo


@pytest.fixture
def agent(project):
    return Agent(project)

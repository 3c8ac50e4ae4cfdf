"""These install from the package index, so they run outside the network namespace."""

import shutil
import subprocess
import sys

import pytest

from tests.support.project import CHECKOUT

pytestmark = pytest.mark.e2e


@pytest.mark.parametrize("source", ["wheel", "git URL"])
def test_installed_outside_the_checkout(repo, outer_environment, tmp_path, source):
    def pip(*args):
        subprocess.run(
            [sys.executable, "-m", "pip", "--quiet", *args], env=outer_environment, check=True
        )

    copy = repo.beside("source")
    shutil.copytree(
        CHECKOUT / "src", copy.root / "src", ignore=shutil.ignore_patterns("__pycache__")
    )
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(CHECKOUT / name, copy.root)
    copy.git("init", "-q")
    copy.commit("Source")
    requirement = f"git+{copy.root.as_uri()}"
    if source == "wheel":
        pip("wheel", "--no-deps", "--wheel-dir", tmp_path / "dist", copy.root)
        (requirement,) = (tmp_path / "dist").iterdir()
    programs = tmp_path / "an env/bin"
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", programs.parent], check=True)
    pip("--python", programs / "python", "install", requirement)
    shutil.rmtree(copy.root)

    repo.env["PATH"] = f"{programs}:/usr/bin:/bin"
    repo.program = str(programs / "recover")
    repo.run("init")
    assert str(programs) in (repo.root / ".claude/settings.local.json").read_text()
    repo.prompt("add a cart")
    assert "add a cart" in repo.run("resume")
    assert "add a cart" in repo.run("audit", "--format", "html")
    assert repo.json("doctor")["ok"]


def test_demo_installs_no_development_tool(outer_environment, tmp_path):
    venv = tmp_path / "venv"
    done = subprocess.run(
        ["make", "demo", f"VENV={venv}", f"PYTHON={sys.executable}"],
        cwd=CHECKOUT,
        env=outer_environment,
        capture_output=True,
        text=True,
        check=False,
    )
    assert done.returncode == 0, done.stderr
    assert "recover brief" in done.stdout
    programs = {path.name for path in (venv / "bin").iterdir()}
    assert "recover" in programs and not programs & {"pytest", "ruff", "mypy"}

"""`python -m scripts.bench [PART]...` runs those of the parts below; by default, all."""

import sys
import tempfile
from pathlib import Path

from scripts.bench.activity import measure_activity
from scripts.bench.audit import measure_audit
from scripts.bench.limits import measure_limits
from scripts.bench.points import measure_points
from scripts.bench.release import measure_release
from scripts.bench.sessions import measure_sessions
from scripts.bench.sizes import measure_sizes
from scripts.bench.stores import (
    install,
)

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        top = Path(scratch).resolve()
        installed = install(top / "venv")
        parts = {
            "release": measure_release,
            "sizes": measure_sizes,
            "audit": measure_audit,
            "activity": measure_activity,
            "limits": measure_limits,
            "points": measure_points,
            "sessions": measure_sessions,
        }
        for part in sys.argv[1:] or parts:
            parts[part](installed, top)

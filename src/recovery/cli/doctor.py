"""`recover doctor`."""

import time

import click

from recovery.cli.context import access
from recovery.cli.output import json_option, show_page
from recovery.install.doctor import diagnose
from recovery.install.findings import PROBLEM


@click.command(epilog="Example: recover doctor")
@json_option
def doctor(as_json: bool) -> int:
    """Check that the hooks run and that the store is sound."""
    findings = diagnose(access.project(), time.time())
    is_well = all(finding.level != PROBLEM for finding in findings)
    lines = [
        f"{f.level:<8}{f.subject}: {f.text}" + (f"\n        To do: {f.fix}" if f.fix else "")
        for f in findings
    ]
    show_page(as_json, {"ok": is_well, "findings": findings}, "\n".join(lines))
    return 0 if is_well else 1

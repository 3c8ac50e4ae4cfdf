"""Making a JSON report, and picking entries out of it."""

import json


def texts(entries, kind):
    return [entry["text"] for entry in entries if entry["kind"] == kind]


def by_task(report, kind):
    return {task["title"]: texts(task["entries"], kind) for task in report["tasks"]}


def audit(project, *options):
    """Return a report, which must verify."""
    project.run("audit", *options, "-o", path := project.home / "report.json")
    assert project.json("verify", path)["ok"]
    return json.loads(path.read_text())

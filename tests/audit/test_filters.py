"""A report on one task, session or branch says nothing that the whole report would not."""

from tests.audit.reports import audit, by_task


def test_breach_and_decision_are_on_the_branch_where_they_were_made(project, agent):
    project.run("constraint", "add", "Frozen", "--path", "src/hash.py")
    project.run("task", "add", "Cart", "--start")
    project.git("switch", "-qc", "tax")
    agent.prompt("add tax")
    agent.recover("task", "add", "Tax", "--start")
    agent.recover("task", "done", "2")
    project.write("src/hash.py", "changed")
    agent.stop()
    project.commit("Add tax")
    project.git("switch", "-q", "main")
    project.run("task", "note", "1", "back on main")
    project.git("switch", "-qc", "fees")
    agent.prompt("how do we round fees?")
    agent.recover("decision", "add", "Round down", "--why", "law")
    project.git("switch", "-q", "main")
    project.run("task", "done", "1")
    tax, main, fees = (audit(project, "--branch", name) for name in ("tax", "main", "fees"))
    assert [len(r["overview"]["constraints"][0]["breaches"]) for r in (tax, main)] == [1, 0]
    assert {task["status"] for task in tax["tasks"]} == {"COMPLETED"}
    assert by_task(fees, "decision") == {"Cart": ["Round down"]}

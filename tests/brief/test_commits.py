def test_message_is_drafted_from_what_was_recorded_since_the_last_commit(project):
    project.run("task", "add", "Old work", "--start")
    project.run("task", "done", "1")
    head = project.commit("Old")
    project.run("task", "add", "Retry failed payments", "--start")
    project.run("task", "add", "Refund API")
    project.run(
        "decision",
        "add",
        "Retry in the worker",
        "--why",
        "webhooks time out",
        "--rejected",
        "a cron job",
    )
    project.run("run", "--", "true")
    project.run("task", "done", "2")
    assert project.run("commit-msg") == (
        "Retry failed payments\n\n"
        "Done:\n- Retry failed payments (verified: true)\n\n"
        "Decided:\n- Retry in the worker: webhooks time out\n\n"
        "Rejected:\n- a cron job\n\n"
        "Still open:\n- Refund API (planning)\n"
    )
    assert project.git("rev-parse", "HEAD") == head


def test_with_nothing_recorded_there_is_no_draft(project):
    assert "nothing to draft" in project.refused("commit-msg")


def test_show_commit_gives_what_led_to_it(project):
    commits = []
    for number in "12":
        project.prompt(f"request {number}")
        project.as_agent("task", "add", f"Task {number}", "--start")
        project.write("a.py", number)
        project.as_agent("run", "--", "echo", number)
        project.as_agent("task", "done", number)
        commits.append(project.commit(f"Commit {number}"))
        project.hook("stop")
    for number, commit in zip("12", commits, strict=True):
        shown = project.json("show", commit[:10])
        assert [prompt["text"] for prompt in shown["prompts"]] == [f"request {number}"]
        assert [(task["id"], task["evidence"]) for task in shown["tasks"]] == [(number, "verified")]
        assert [check["command"] for check in shown["checks"]] == [f"echo {number}"]
    assert "request 2" in project.run("show", "HEAD")
    assert not list((project.root / ".git/hooks").glob("*[!e]"))

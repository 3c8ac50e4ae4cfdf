import pytest

LINES = [f"step_{n}()\n" if n % 10 else "}\n" for n in range(1, 401)]


def step_after(project, number, lines):
    project.write("src/pay.py", "".join(LINES))
    project.run("task", "add", "Pay", "--start")
    project.run("task", "note", "1", "--at", f"src/pay.py:{number}", "--next", "go on")
    project.write("src/pay.py", "".join(lines))
    step = project.json("resume")["next"]
    return step["line"], step["line_status"]


@pytest.mark.parametrize(
    ("number", "lines", "found"),
    [
        (301, LINES, (301, None)),
        (301, ["new\n"] * 25 + LINES, (326, "moved")),
        (300, ["new\n"] * 20 + LINES, (320, "moved")),
        (301, [f"    {line[:-1]}\r\n" for line in LINES[5:]], (296, "moved")),
        (301, [LINES[300], *LINES[:300], *LINES[301:]], (1, "moved")),
        (301, ["new\n", *LINES[:300], "edited\n", *LINES[301:]], (302, "changed")),
        (301, LINES[:300] + LINES[301:], (301, "gone")),
        (300, LINES[:290] + LINES[310:], (300, "gone")),
        (301, LINES[:10], (301, "gone")),
    ],
)
def test_noted_line_is_followed_or_said_to_be_gone(project, number, lines, found):
    assert step_after(project, number, lines) == found
    brief = project.run("resume")
    assert f"at src/pay.py:{found[0]}: go on" in brief
    assert ("line is gone" in brief) == (found[1] == "gone")


def test_line_past_the_end_of_the_file_warns(project):
    project.run("task", "add", "Pay", "--start")
    done = project.attempt("task", "note", "1", "--at", "src/pay.py:300")
    assert (done.returncode, done.stderr[:39]) == (0, "Line 300 is past the end of src/pay.py.")

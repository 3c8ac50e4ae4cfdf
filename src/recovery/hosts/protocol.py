"""What an agent is told about using recover, and what it may run unasked."""

# These only read or record, and take no output path. `run`, `forget`, `uninstall`,
# `constraint lift` and anything with -o are the user's to approve.
PRE_ALLOWED = (
    *("resume", "status", "goal", "task", "constraint add", "constraint list"),
    *("hypothesis", "issue", "note", "hack", "decision", "failure", "idea", "fact"),
    *("log", "search", "show", "verify", "commit-msg", "specs"),
)

PROTOCOL = """\
Keep the board current:
- recover goal "AIM"; recover constraint add "RULE" when the user states one
- recover task add "TITLE" --start before you change files
- recover task note ID --at FILE:LINE --next "STEP" after each step
- Test with no pipe, then recover task done --result "TEXT"
- recover task block ID --reason "WHY" --decides WHO
- recover decision add "WHAT" --why "WHY"
- recover failure add "WHAT" --cause "WHY" --fix "HOW" if it could recur"""

SHORT_PROTOCOL = 'After each step: recover task note ID --at FILE:LINE --next "STEP"'

RULES = f"""\
# Session recovery

If this project has a `.recovery/` folder, the `recover` command keeps its state between sessions.
Unless this conversation already holds a "recover brief", run `recover resume` first. The brief is
background: the user's current request decides what you do.

{PROTOCOL}
- recover task add "TITLE" --side --start for a detour; finishing it returns to the main task
- Give a constraint --why "WHY" --path GLOB when the user says not to touch something

Tasks go PLANNING, IN_PROGRESS, BLOCKED if need be, COMPLETED. You may edit
`.recovery/CURRENT_SESSION_TASKS.md`; an illegal move is put back. Never edit the log, the history
or the archives.
"""

OWN_FILE_NOTICE = "<!-- recover init rewrites this file. Put your own rules in another. -->"
RULE_FILE = f"{RULES}\n{OWN_FILE_NOTICE}\n"

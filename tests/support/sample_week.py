"""A realistic, messy week, played through the real commands and hooks. The agent is scripted."""

import json
import shlex
import time
from datetime import datetime, timedelta

from tests.support.project import made_up_key

TRACE = "".join(
    f'  File "src/pay.py", line {40 + n}, in charge\n    gateway.send(order, attempt={n})\n'
    for n in range(12)
)
MARKUP = '<img src="http://example.com/x.png" onerror="alert(1)"><script>alert(2)</script>'
CHECK = "recover run -- make test"

# Days ago, the time, and a step: `@host session` starts a session, `>` is a prompt, `+file` an
# edit, `!` a commit, `^name` a switch of branch, `~old~new` an edit of the board, `.` a turn's end
# with its reply, and the rest commands.
STEPS = (
    (4, "09:05", "@claude 7f3a2c91-5d04-4b7e-9a61-0c2e8d1f4b53"),
    (
        4,
        "09:06",
        "> This week we ship guest checkout. No saved cards yet. Plan it, "
        "and stay out of src/hash.py.",
    ),
    (4, "09:08", 'recover goal "Ship guest checkout" --out-of-scope "saved cards"'),
    (
        4,
        "09:08",
        'recover constraint add "Do not touch src/hash.py" --why "the reconnect logic is '
        'fragile" --path src/hash.py',
    ),
    (4, "09:09", 'recover task add "Keep a cart without an account"'),
    (4, "09:09", 'recover task add "Address form with validation"'),
    (
        4,
        "09:09",
        'recover task add "Retry failed payments" --done-when "a timed-out charge is retried '
        'once and never doubled"',
    ),
    (4, "09:09", 'recover task add "Refund API"'),
    (4, "09:09", 'recover task add "Gift wrapping option"'),
    (4, "09:09", 'recover task add "Order confirmation email"'),
    (4, "09:10", ". I split the work into six tasks, with the cart first."),
    (4, "09:30", "> Start with the cart. It has to survive a closed browser."),
    (4, "09:31", "recover task start 1"),
    (
        4,
        "10:15",
        'recover decision add "Keep guest carts in a signed cookie" --why "no rows to clean up" '
        '--rejected "a guest_carts table"',
    ),
    (4, "15:40", "+src/cart.py"),
    (4, "16:10", CHECK),
    (4, "16:12", "recover task done 1"),
    (4, "16:15", "! Keep guest carts in a signed cookie"),
    (4, "16:16", ". A guest's cart now lives in a signed cookie for 30 days."),
    (3, "09:20", "@kiro sess_b81d40e6-2f77-4c19-8e35-6a9c0d7e21f8"),
    (3, "09:21", f"> Now the address form. It must reject input like {MARKUP}"),
    (3, "09:22", "^address-form"),
    (3, "09:22", "recover task start 2"),
    (3, "17:30", "+src/address.py"),
    (
        3,
        "17:31",
        'recover task note 2 --at src/address.py:31 --next "validate postcodes by country"',
    ),
    (3, "17:32", 'recover task block 2 --reason "which countries do we ship to?" --decides sales'),
    (3, "17:32", "."),
    (2, "09:10", "> Продолжай с индексами, потом возьмись за возвраты."),
    (2, "09:11", "recover task start 2"),
    (2, "11:00", "+src/address.py"),
    (2, "11:00", "+src/hash.py"),
    (2, "11:05", "recover task done 2"),
    (2, "11:06", "! Add the address form"),
    (2, "11:19", "^main"),
    (2, "11:20", "recover task start 4"),
    (2, "11:21", ". The address form is done. I did not run the tests."),
    (2, "14:00", f"> Try the sandbox with this key: {made_up_key()}"),
    (
        2,
        "14:30",
        'recover task block 4 --reason "no sandbox key with refund rights" --decides "payments '
        'lead"',
    ),
    (2, "14:31", ". That key cannot issue refunds, so I cannot go on."),
    (1, "09:00", "@claude c52e9b07-8a13-4f6d-b0d2-47e1a9c3f860"),
    (1, "09:01", "> The client dropped gift wrapping. Go on with retries."),
    (1, "09:02", "recover task start 3"),
    (1, "09:03", 'recover task drop 5 --reason "the client withdrew it"'),
    (1, "09:04", "."),
    (
        1,
        "11:30",
        "> Staging charged a card twice:\n\nTraceback (most recent call last):\n"
        f"{TRACE}TimeoutError\n\nWhat happened?",
    ),
    (1, "11:45", 'recover hypothesis add "The double charge comes from the webhook retry"'),
    (
        1,
        "12:10",
        'recover decision add "Retry payments in the worker" --why "webhooks time out after 10 '
        's" --rejected "retrying in the request"',
    ),
    (
        1,
        "12:20",
        'recover failure add "Retry test hung" --cause "real sleep in back-off" --fix "inject '
        'the clock"',
    ),
    (1, "12:25", 'recover task add "Back off between tries" --parent 3'),
    (1, "12:26", "~[PLANNING] 6~[x] 6"),
    (
        1,
        "12:30",
        ". The webhook retried a charge that had gone through. Retries move to the worker.",
    ),
    (1, "15:00", "> Quick one: the footer says 'Chekout'."),
    (1, "15:01", 'recover task add "Fix the footer typo" --side --start'),
    (1, "15:04", "+src/footer.html"),
    (1, "15:05", CHECK),
    (1, "15:06", "recover task done 0.1"),
    (1, "15:07", "! Fix the footer typo"),
    (1, "15:08", ". The footer now says 'Checkout'."),
    (1, "15:09", "> <task-notification>Background command finished</task-notification>"),
    (1, "15:09", "."),
    (1, "16:00", "@claude 91b7e0d2-3c55-4a08-9f14-5d2a6c8e7b30"),
    (1, "16:01", "> Why is the staging deploy so slow?"),
    (1, "16:04", ". It rebuilds the image each time. Shall I cache the dependency layer?"),
    (0, "09:14", "@claude c52e9b07-8a13-4f6d-b0d2-47e1a9c3f860"),
    (0, "09:15", "> Carry on with the retries."),
    (0, "10:40", "+src/pay.py"),
    (0, "10:41", CHECK),
    (0, "10:45", 'recover issue add "Totals round wrongly in JPY"'),
    (
        0,
        "10:46",
        'recover task note 3 --at src/pay.py:88 --next "handle the timeout branch, '
        'then run make test"',
    ),
    (0, "10:47", "."),
    (0, "11:02", "> Also cap it at three tries, and log each one."),
    (0, "11:04", "+src/pay.py"),
    (0, "11:04", "+tests/test_pay.py"),
)


# The same days in another clone, for a team's page.
OTHER_STEPS = (
    (4, "10:00", "@claude 2d81f4a7-6b90-4e3c-a5d8-0f7c1e9b3a46"),
    (4, "10:01", "> Search must find products with a typo in the name."),
    (4, "10:02", 'recover task add "Fuzzy product search" --start'),
    (4, "15:00", "+src/search.py"),
    (4, "15:10", CHECK),
    (4, "15:11", 'recover task done 1 --result "Names match with up to two typos"'),
    (4, "15:12", "! Match product names with typos"),
    (4, "15:13", ". Search now allows two typos."),
    (3, "10:00", "> Now move the index to the new cluster."),
    (3, "10:01", 'recover task add "Move the search index" --start'),
    (3, "11:00", 'recover task block 2 --reason "the cluster has no budget" --decides finance'),
    (3, "11:01", ". I cannot create the cluster."),
    (0, "08:59", "@claude e6a03c58-1f2b-4d97-8c40-b39d5e7a1f62"),
    (0, "09:00", "> The README still names the old search flag."),
    (0, "09:05", "+README.md"),
    (0, "09:06", "! Rename the search flag in the README"),
    (0, "09:07", ". The README now has the new name."),
    (0, "09:07", "."),
)


_TESTS = "$pytest -q 2>&1 | tail -5|"
# A week in which the agent never calls recover. `%` is a command of the user's, `$` one of the
# agent's with its output after the last `|`, `&` one that really runs, and `=` its todo list.
UNASSISTED_STEPS = (
    (4, "09:02", '%constraint add "Do not touch the password hashing" --path src/hash.py'),
    (4, "09:05", "@claude 7f3a2c91-5d04-4b7e-9a61-0c2e8d1f4b53"),
    (4, "09:06", "> Keep a guest's cart when the browser is closed."),
    (4, "09:07", "^guest-cart"),
    (4, "10:40", "+src/cart.py"),
    (4, "10:55", "+tests/test_cart.py"),
    (4, "11:10", f"{_TESTS}41 passed in 2.31s"),
    (4, "11:15", "&git add -A && git commit -qm 'Keep guest carts in a signed cookie'"),
    (
        4,
        "11:16",
        ". A guest's cart now lives in a signed cookie for 30 days.\n\n"
        "- `Cart.load` checks the signature\n- It joins the account's cart at login\n\n"
        "```python\ncart = Cart.load(request.cookies)\n```",
    ),
    (4, "11:30", "> Push it and open a pull request."),
    (4, "11:31", "$gh pr create --fill|https://git.example.com/acme/shop/pull/41"),
    (4, "11:32", ". The pull request is open."),
    (3, "09:19", "^main"),
    (3, "09:20", "@claude b81d40e6-2f77-4c19-8e35-6a9c0d7e21f8"),
    (3, "09:21", f"> Add an address form with validation.\n\n{MARKUP}"),
    (3, "14:30", "+src/address.py"),
    (3, "14:40", "+src/hash.py"),
    (3, "14:50", "&git add -A && git commit -qm 'Add the address form'"),
    (
        3,
        "14:51",
        ". The address form checks names and streets.\n\n"
        "**Not yet implemented:**\n- postcodes outside the UK",
    ),
    (3, "15:00", "> <task-notification>Background command finished</task-notification>"),
    (3, "15:00", "."),
    (2, "13:59", "@claude c52e9b07-8a13-4f6d-b0d2-47e1a9c3f860"),
    (2, "14:00", "> Add refunds to the payments API."),
    (2, "14:05", "=x Add the refund endpoint; Try a refund in the sandbox"),
    (2, "14:20", "+src/refund.py"),
    (2, "14:31", ". The sandbox key has no refund rights. Can you get me a key that has them?"),
    (1, "14:59", "@claude 91b7e0d2-3c55-4a08-9f14-5d2a6c8e7b30"),
    (1, "15:00", "> Round totals in yen to whole numbers."),
    (1, "15:04", "+src/money.py"),
    (1, "15:05", f"{_TESTS}44 passed in 2.40s"),
    (1, "15:07", "&git add src/money.py && git commit -qm 'Round yen to whole numbers'"),
    (1, "15:08", ". Totals in yen no longer have decimals."),
    (0, "09:14", "@claude e6a03c58-1f2b-4d97-8c40-b39d5e7a1f62"),
    (0, "09:15", f"> Make failed payments retry.\n\nTraceback (most recent call last):\n{TRACE}"),
    (0, "10:40", "+src/pay.py"),
    (0, "10:41", f"{_TESTS}FAILED tests/test_pay.py::test_timeout\n1 failed, 46 passed in 2.52s"),
)


def play_week(project, steps=STEPS):
    """Leaves the project's clock a little after the last session was cut off."""
    last_day = datetime.now().replace(second=0, microsecond=0) - timedelta(days=1)

    def set_clock(days_ago, at):
        hour, minute = map(int, at.split(":"))
        moment = (last_day - timedelta(days=days_ago)).replace(hour=hour, minute=minute).timestamp()
        project.clock_shift = moment - time.time()

    set_clock(4, "09:00")
    project.write("Makefile", "test:\n\t@true\n")
    project.commit("Add the test target")
    project.run("init", "--host=claude", "--host=kiro")
    who, previous = {}, None
    for days_ago, at, step in steps:
        if previous != (days_ago, at):
            set_clock(*(previous := (days_ago, at)))
        if step.startswith("@"):
            who = dict(zip(("host", "session"), step[1:].split(), strict=True))
        _play(project, who, step)
    set_clock(0, "11:45")


def _play(project, who, step):
    kind, rest = step[0], step[1:].strip()
    if kind in "@>.":
        event = {"@": "session-start", ">": "prompt-submit", ".": "stop"}[kind]
        transcript = project.home / f"{who['session']}.jsonl"
        if kind == "." and who["host"] == "claude":
            _note_model_call(transcript, len(rest))
        said = {"last_assistant_message": rest} if kind == "." else {"prompt": rest}
        project.hook(event, transcript_path=str(transcript), **said, **who)
    elif kind == "^":
        project.git(
            "switch", "-q", *([] if project.git("branch", "--list", rest) else ["-c"]), rest
        )
    elif kind == "+":
        project.agent_write(rest, f"edited at {time.time()}\n" * 100, **who)
    elif kind == "!":
        project.commit(rest, project.git("config", "user.email"))
    elif kind == "%":
        project.run(*shlex.split(rest))
    elif kind == "&":
        project.agent_shell(rest, session=who["session"])
    elif kind == "$":
        command, _, output = rest.rpartition("|")
        call = {"tool_name": "Bash", "tool_input": {"command": command}}
        project.hook("pre-tool", **call, **who)
        project.hook("post-tool", tool_response={"stdout": output}, **call, **who)
    elif kind == "=":
        todos = [
            {
                "content": todo.removeprefix("x "),
                "status": "completed" if todo[:2] == "x " else "pending",
            }
            for todo in rest.split("; ")
        ]
        project.hook("post-tool", tool_name="TodoWrite", tool_input={"todos": todos}, **who)
    elif kind == "~":
        project.edit_board(*rest.split("~"))
        project.hook("post-tool", **who)
    else:
        variable = {"claude": "CLAUDE_CODE_SESSION_ID", "kiro": "KIRO_SESSION_ID"}[who["host"]]
        project.run(*shlex.split(step)[1:], env={variable: who["session"]})


def _note_model_call(transcript, size):
    usage = {"input_tokens": 900 + 7 * size, "cache_read_input_tokens": 18_000 + 310 * size}
    message = {"model": "sample-model", "usage": usage | {"output_tokens": 400 + 21 * size}}
    with transcript.open("a") as file:
        file.write(json.dumps({"type": "assistant", "message": message}) + "\n")

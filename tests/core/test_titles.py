"""The title that a request gives its automatic task."""

import time

import pytest

from recovery.core.titles import Exchange, title_of_plan, title_of_requests

TRACEBACK = "Traceback (most recent call last):\n  File \"app.py\", line 3\nKeyError: 'user'"
EARLIER = "The product page is slow"
OFFER = "The loop has no limit. Shall I add a cap on retries?"
OPTIONS = "Two ways:\n\n1. **Add an index** - quick\n2. **Shared cache** - more work\n\nWhich one?"


def title_of(request):
    found = title_of_requests([Exchange(1, "", request)])
    return found and found[0]


def title_of_answer(reply, request):
    return title_of_requests([Exchange(2, "", request, reply), Exchange(1, "", EARLIER)])[0]


@pytest.mark.parametrize(
    ("request_", "title"),
    [
        ("can u make the sidebar collapsable", "Make the sidebar collapsable"),
        ("hey, hope you're well! could you add a footer please?", "Add a footer"),
        ("Good morning! The cron job ran twice.", "The cron job ran twice"),
        ("why is the build so slow?", "Why is the build so slow?"),
        ("Can you retry failed payments?", "Retry failed payments"),
        ("Fix the failed import test. Use three tries.", "Fix the failed import test"),
        ("Build failed on Windows. Use short paths in setup.", "Use short paths in setup"),
        ("iOS build fails", "iOS build fails"),
        ("No tests exist for the parser", "No tests exist for the parser"),
        ("Next button does nothing", "Next button does nothing"),
        ("no use sqlite instead", "Use sqlite instead"),
        ("Build is red on Windows. Fix the path handling.", "Fix the path handling"),
        ("Fix the bug.\n\nGuests cannot check out.", "Guests cannot check out"),
        ("when a user leaves, remove their uploads", "When a user leaves, remove their uploads"),
        ("when you get a chance, add alt text", "Add alt text"),
        ("a few things:\n- rename Foo to Bar\n- update docs", "Rename Foo to Bar"),
        ("TODO:\n[ ] add tests for auth", "Add tests for auth"),
        ("Needs:\n  - links expire in an hour", "Links expire in an hour"),
        ("## Task\nImplement rate limiting", "Implement rate limiting"),
        ("[Image #1] see attached, the modal overflows", "The modal overflows"),
        ("fix https://example.com/acme/app/issues/412", "Fix issue 412"),
        ("fix #123", "Fix #123"),
        ("/fix-issue 123", "Fix issue 123"),
        ("/refactor src/pay.py", "Refactor src/pay.py"),
        ("/implement add rate limiting", "Add rate limiting"),
        ("app.py:12 is off by one", "app.py:12 is off by one"),
        ("Привет! Почини, пожалуйста, экспорт в CSV.", "Почини экспорт в CSV"),
        ("你好！请修复导出功能的乱码问题。", "请修复导出功能的乱码问题。"),
        ("Danke! Jetzt die README aktualisieren.", "Jetzt die README aktualisieren"),
    ],
)
def test_title_is_the_sentence_that_names_the_work(request_, title):
    assert title_of(request_) == title


@pytest.mark.parametrize(
    "rule",
    [
        "Don't touch the API.",
        "Make sure you don't break the build.",
        "Be careful with the migrations.",
        "Think hard. Read the guide first.",
        "You are a senior engineer.",
        "Не трогай тесты.",
        "No toques los tests.",
    ],
)
def test_rule_of_conduct_gives_way_to_the_work(rule):
    assert title_of(f"{rule} Search results repeat on page 2.") == "Search results repeat on page 2"


def test_rule_is_the_title_where_nothing_else_is_asked():
    assert title_of("don't log passwords") == "Don't log passwords"


PASTES = [
    TRACEBACK,
    "Uncaught ReferenceError: foo is not defined\n    at main.js:3:1",
    'Exception in thread "main" java.io.IOException\n\tat a.B.c(B.java:1)\nCaused by: closed',
    "thread 'main' panicked at src/main.rs:4:5:\nnote: run with `RUST_BACKTRACE=1` for more",
    "$ npm test\n\n> jest\n\nFAIL src/a.test.js\nTests: 1 failed, 3 passed\nRan all test suites.",
    "(venv) dev@box:~/app$ ./manage.py migrate\nApply all migrations: admin, auth",
    "PS C:\\app> npm start\nCannot find module 'x'",
    "zsh: command not found: pnpm",
    "Jan 12 10:00:01 web1 nginx[123]: connect() failed",
    "GET http://localhost:3000/api/me 401 (Unauthorized)",
    "src/a.ts(3,5): error TS2322: Type 'string' is not assignable",
    "diff --git a/x b/x\nindex 123..456 100644\n@@ -1 +1 @@\n-    return total\n+    return 0",
    "CREATE TABLE orders (\n  id serial primary key\n);",
    "import os\nfrom app import db",
    '{"error": "invalid_grant", "status": 400}',
    "```\nremove the cache\n```",
]


@pytest.mark.parametrize("paste", PASTES)
def test_paste_is_never_the_title(paste):
    words = "the importer skips rows"
    assert title_of(paste) is None
    for request in (f"{paste}\n{words}", f"{paste}\n\n{words}", f"{words}\n{paste}"):
        assert title_of(request) == "The importer skips rows"


@pytest.mark.parametrize(
    "request_",
    [
        *("/review", "[Image #1]", "see screenshot", "!git status", "hi", "lgtm ship it"),
        *("thank you so much, that was really helpful", "still broken", "that didn't work"),
        *("спасибо, отлично", "谢谢", "はい、お願いします", "sí, hazlo", "ja, mach das"),
    ],
)
def test_request_that_names_no_work_gives_no_title(request_):
    assert title_of(request_) is None


@pytest.mark.parametrize(
    ("reply", "request_", "title"),
    [
        (OFFER, "yes", "Add a cap on retries"),
        (OFFER, "👍", "Add a cap on retries"),
        (OFFER, "네 진행해주세요", "Add a cap on retries"),
        (OFFER, "yes and update the changelog", "Add a cap on retries"),
        (OFFER, "no thanks, continue", EARLIER),
        (OFFER, "no, just log a warning", "Log a warning"),
        (OFFER, "the footer overlaps the form", "The footer overlaps the form"),
        ("I can add an index if you like.", "do it", "Add an index"),
        ("Let me know if you want me to add an index.", "yes", "Add an index"),
        ("Should I apply this fix?", "yes", EARLIER),
        (OPTIONS, "1", "Add an index"),
        (OPTIONS, "let's do the first", "Add an index"),
        (OPTIONS, "go with 2", f"{EARLIER}: Shared cache"),
        (OPTIONS, "the second one", f"{EARLIER}: Shared cache"),
        ("A) Add a column\nB) Add a table", "b", "Add a table"),
        ("Which page?", "product details", EARLIER),
        ("It is the images.", "but they are cached already?", EARLIER),
        ("It is the images.", "it's still not working", EARLIER),
        ("It is the images.", "typo in readme", "Typo in readme"),
        ("", "are you stuck on something?", EARLIER),
    ],
)
def test_answer_stands_for_what_it_agrees_to(reply, request_, title):
    assert title_of_answer(reply, request_) == title


@pytest.mark.parametrize(
    ("plan", "title"),
    [
        ("# Plan: Retry failed payments\n\n1. Loop", "Retry failed payments"),
        ("## Context\n\nPayments fail.", None),
        ("Add a loop.", None),
    ],
)
def test_plan_is_named_by_its_heading(plan, title):
    assert title_of_plan(plan) == title


def test_long_sentence_keeps_its_complaint():
    request = "We uploaded three large files to the staging server, but none of them is listed"
    assert title_of(request) == request


@pytest.mark.parametrize("unit", ["a", "\n", "ok ", "a@", "(", "want me to "])
def test_huge_request_gives_a_short_title_quickly(unit):
    text = unit * (16_000_000 // len(unit))
    began = time.process_time()
    found = title_of_requests([Exchange(2, "", text, text), Exchange(1, "", "2", text)])
    assert time.process_time() - began < 2
    assert found is None or len(found[0]) <= 100

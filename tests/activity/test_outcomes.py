import re

import pytest

from recovery.activity.command_rows import CommandRows
from recovery.core.observed import Command
from recovery.core.runners import RUNNERS, TARGETS, TOOLS
from tests.support.project import CHECKOUT


@pytest.fixture
def rows(folder):
    root = str(folder.root)
    (folder.root / ".recovery/log").mkdir(parents=True)

    def read(text, output="", code=0, cwd=root):
        return CommandRows(Command(text, output, code), root, str(cwd), str).rows

    return read


@pytest.fixture
def row(rows):
    return lambda *given: min(rows(*given), key=lambda found: found.check_kind != "test")


@pytest.mark.parametrize(
    ("kind", "commands"),
    [
        (
            "test",
            [
                "pytest", "python3.12 -m pytest -x tests", ".venv/bin/pytest -q", "CI=1 npm test",
                "uv run --with rich pytest", "timeout 60 go test ./...", "cd web && npx vitest run",
                "pnpm --filter api run test:unit", "yarn workspace web test", "make -j4 lint test",
                "./gradlew :app:test", "mvn -q clean test", "cargo +nightly test", "bun test a.ts",
                "python manage.py test", "bundle exec rspec", "bash -lc 'cd api && pytest'",
                "docker compose exec -T web pytest", "node --test", "(cd api && pytest) > log 2>&1",
                "pytest \\\n  -k 'a or b'", "ruff check . && pytest && echo OK", "npm.cmd test",
                "./gradlew testDebugUnitTest", "tox -e py312", "python -c 'print(1<<n)'\npytest",
                "docker compose run --rm -w /app -u app web pytest", "npm run -w web test",
                "docker compose exec web sh -c 'pytest -q'", "timeout -s KILL 60 pytest",
                "uv run --env-file .env pytest", "conda run -n shop pytest", "env -u CI pytest",
                "npx -y vitest@latest run",
            ],
        ),
        ("lint", ["ruff check .", "npx tsc --noEmit", "mise run lint:go", "npm run type-check"]),
        ("lint", ["tox -e lint", "nox -s typecheck"]),
        ("script", ["make -C /tmp test", "npm --prefix ../other test", "pytest /tmp/test_a.py"]),
        ("build", ["make", "cargo build --release", "pnpm -r build", "npm run build:tests"]),
        ("script", ["./run_tests.sh", "python scripts/e2e.py"]),
        (
            "",
            [
                "echo pytest", "pip install pytest", "grep -r 'npm test' .", "which pytest",
                "npm i jest", "recover run -- pytest", "test -f a", "cargo test --no-run",
                "git commit -m 'make test && pytest'", "pytest --version", "pytest --collect-only",
                "cat > t.sh <<'EOF'\npytest\nEOF", "cat tests/test_a.py", "make -n test",
                "uv run --with pytest python app.py", "npm run test:setup", "# pytest",
                "python -c 'import pytest'", "sudo apt install mypy", "ls test", "",
                "npx vitest list", "tox -l", "cargo nextest list", "ctest -N", "pytest -V",
                "go test -c", "mvn test -DskipTests", "make openapi-spec", "npm run generate:spec",
                "docker compose exec -d web pytest", "docker exec -d web sh -c pytest",
            ],
        ),
    ],
)  # fmt: skip
def test_check_is_a_run_of_a_known_tool(row, kind, commands):
    assert {text: row(text).check_kind for text in commands} == dict.fromkeys(commands, kind)


PASS, FAIL = "3 passed in 0.1s", "FAILED t.py::test_a - no\n1 failed, 2 passed in 0.1s"
GO_OK = "ok  \tshop/cart\t0.1s"
TS_ERROR = "src/a.ts(3,1): error TS2304: Cannot find name 'tax'."
JEST_OK = "Test Suites: 1 passed, 1 total\nTests: 5 passed, 5 total"
JEST_FAIL = "Test Suites: 1 failed, 1 total\nTests: 1 failed, 4 passed, 5 total"
BUN_END = "4 expect() calls\nRan 3 tests across 1 file. [1ms]"
NODE_END = "# cancelled 0\n# skipped 0\n# todo 0\n# duration_ms 4"
BIOME_PLACE = "src/a.ts:1:1 lint/style/useTemplate  FIXABLE  ━━━━"
LINT_BEGINS, BUILD_BEGINS = "> shop@1 lint\n> eslint .", "> shop@1 build /shop\n> tsc"


@pytest.mark.parametrize(
    ("command", "code", "output", "outcomes"),
    [
        # By the status, where that is the check's own.
        ("pytest", 0, "", "passed"),
        ("cd api && pytest 2>&1", 0, f"ERROR logged by a test\n{PASS}", "passed"),
        ("pytest", 1, "", "failed"),
        ("pytest --cov", 1, f"{PASS}\nCoverage failure: total of 70", "failed"),
        ("set -o pipefail; pytest |& tee log", 0, "", "passed"),
        ('pytest > log; echo "exit: $?"', 0, "exit: 2", "failed"),
        ("npx tsc; echo exit=$?", 0, "exit=0", "passed"),
        ("npx tsc && echo OK || echo NO", 0, "OK", "passed"),
        ("python -m unittest", 0, "Ran 2 tests\nOK (expected failures=1)", "passed"),
        ("pytest && git commit -m x", 0, f"{PASS}\n[main 1a2b] Fix 2 errors in cart", "passed"),
        ("npm test", 0, "FAIL\nTests: 3 passed, 3 total", "passed"),
        # By the summary, where it is not.
        ("pytest", None, PASS, "passed"),
        ("pytest", None, FAIL, "failed"),
        ("make test", 0, FAIL, "failed"),
        ("pytest | tail -5", 0, PASS, "passed"),
        ("pytest; echo done", 0, PASS, "passed"),
        ("pytest | grep passed", 0, PASS, "passed"),
        ("pytest > log 2>&1; tail -1 log", 0, PASS, "passed"),
        ("bash -c 'pytest | tail'", 0, FAIL, "failed"),
        ("pytest | grep FAILED", 0, "FAILED t.py::test_a - no", "failed"),
        ("npx jest | tail", 0, "✓ reports 3 errors (2 ms)\nTests: 5 passed, 5 total", "passed"),
        ("bun test | tail", 0, "error: expected by a test\n 12 pass\n 0 fail", "passed"),
        ("go test ./... | tail", 0, GO_OK, "passed"),
        ("go test ./... | grep -E 'ok|FAIL'", 0, GO_OK, "passed"),
        ("npm run lint | tail", 0, "✖ 1 problem (0 errors, 1 warning)", "passed"),
        ("npm test | tail", 0, "Tests: 5 passed, 5 total\nnpm error code 1", "failed"),
        ("npx tsc 2>&1 | head", 0, "", "passed"),
        ("npm run lint 2>&1 | tail", 0, "> shop@1 lint\n> eslint .", "passed"),
        # With neither.
        ("pytest || true", 0, "", "unknown"),
        ("true || pytest", 0, "", "unknown"),
        ("! pytest", 0, "", "unknown"),
        ("pytest &", 0, PASS, "unknown"),
        ("if pytest; then echo ok; fi", 0, "", "unknown"),
        ("(pytest && echo ok) | tail", 0, "", "unknown"),
        ("pytest | grep FAILED", 1, "", "unknown"),
        ("timeout 5 pytest", 124, "...", "unknown failed"),
        ("go test ./... | head -1", 0, GO_OK, "unknown"),
        ("go test ./... | grep ok", 0, GO_OK, "unknown"),
        ("npx mocha | grep passing", 0, "4 passing (2ms)", "unknown"),
        ("cargo test | tail -2", 0, "test result: ok. 0 passed; 0 failed; 0 ignored", "unknown"),
        ("mvn test | tail -3", 0, "[INFO] BUILD SUCCESS", "unknown"),
        ("npx tsc | grep cart", 0, "", "unknown"),
        ("npx tsc > /dev/null | head", 0, "", "unknown"),
        ("npx tsc | head", None, "", "unknown"),
        ("pytest \x00 | tail", 0, "\x00\ufffd\x1b[", "unknown"),
        ("set +o pipefail; pytest | tail -1", 0, "crashed", "unknown"),
        ("set -o pipefail; pytest | head -1", 1, "collected 3 items", "unknown failed"),
        ("npm run test --if-present", 0, "", "unknown"),
        ("npx tsc | tail & sleep 1", 0, "", "unknown"),
        ("timeout 5 npx tsc | head", 0, "", "unknown"),
        ("timeout 5 go test ./... | tail", 0, GO_OK, "unknown"),
        # By what the line echoes.
        ('npx tsc >log; echo "a: $?"; mypy; echo "b: $?"', 0, "a: 2\nb: 0", "failed passed"),
        ("npm test > log; echo rc=$?; tail -1 log", 0, "rc=0\nfine", "passed"),
        ("pytest | tail -1; echo ${PIPESTATUS[0]}", 0, "crashed\n1", "failed"),
        ("pytest | tail -1; echo $?", 0, "crashed\n0", "unknown"),
        ("pytest > log && echo yes || echo no", 0, "no", "failed"),
        ("timeout 5 pytest || echo late", 0, "late", "unknown"),
        ("npm test && echo done; echo done", 0, "done", "unknown"),
        ("echo --; npx tsc && echo -- && pytest", 2, f"--\n{TS_ERROR}", "failed"),
        ("go test ./... | tail; echo FAIL", 0, f"{GO_OK}\nFAIL", "passed"),
        # By silence.
        ("go build ./... | head && echo ok", 0, "ok", "passed"),
        ("cd api && go vet | head; echo $?", 0, "0", "passed"),
        ("go vet | head && go test | tail", 0, GO_OK, "passed passed"),
        ("go vet | head && go test | tail", 0, f"a.go:3:1: bad\n{GO_OK}", "unknown passed"),
        ("[ -f x ] && npx tsc; true", 0, "", "unknown"),
        ("npx tsc | tail -n +20", 0, "", "unknown"),
        # By a finding.
        ("bun run lint | head -2", 0, f"{BIOME_PLACE}\n× Use a template.", "failed"),
        ("bun run lint | head -2", 0, f"{BIOME_PLACE}\n! Use a template.", "unknown"),
        ("npm run lint | tail", 0, "> ./lint.sh || echo 'error: lint'", "passed"),
        # A summary that a filter or the host has cut.
        ("bun test | tail -3", 0, f"0 fail\n{BUN_END}", "passed"),
        ("bun test | tail -3", 0, f"1 fail\n{BUN_END}", "failed"),
        ("bun test | tail -2", 0, BUN_END, "unknown"),
        ("node --test | tail -6", 0, f"# pass 3\n# fail 0\n{NODE_END}", "passed"),
        ("node --test | tail -5", 0, f"# fail 1\n{NODE_END}", "failed"),
        ("node --test | tail -5", 0, f"# fail 0\n{NODE_END}", "unknown"),
        ("meson test | tail -2", 0, "Fail: 1\nTimeout: 0", "failed"),
        ("meson test | tail -2", 0, "Fail: 0\nTimeout: 0", "unknown"),
        ("npx jest | tail -2", 0, JEST_OK, "passed"),
        ("npx jest | tail -1", 0, "Tests: 5 passed, 5 total", "unknown"),
        ("python -m unittest | tail -1", 0, "OK", "unknown"),
        ("go test ./... | head -20 | tail -1", 0, GO_OK, "unknown"),
        ("go test ./... | head -500", 0, f"{GO_OK}\n... [498 lines truncated] ...", "unknown"),
        ("go test ./... > log; cat log | head -1", 0, GO_OK, "unknown"),
        ("go test ./... | grep -E 'ok|fail'", 0, GO_OK, "unknown"),
        ("go test ./... | grep -iE '^(ok|fail)'", 0, GO_OK, "passed"),
        ("go test ./... | grep -vE 'FAIL|cached'", 0, GO_OK, "unknown"),
        ("npx mocha | grep -E 'passing|FAIL'", 0, "4 passing (2ms)", "unknown"),
        ("cargo test | grep 'test result'", 0, "test result: ok. 3 passed; 0 failed", "passed"),
        # A count of passes that is not the whole story.
        ("pytest | tail", 0, f"!!!! KeyboardInterrupt !!!!\n{PASS}", "unknown"),
        ("pytest --cov | tail", 0, f"FAIL Required test coverage of 90%\n{PASS}", "unknown"),
        ("pytest | head -2", 0, f"=== FAILURES ===\n{PASS}", "unknown"),
        ("bun test | tail", 0, f"3 pass\n0 fail\n1 error\n{BUN_END}", "unknown"),
        ("npm test | tail", 0, f"{JEST_OK}\n✖ 1 problem (1 error, 0 warnings)", "unknown"),
        ("pytest | tail", 0, "\x1b[32m3 passed in 0.1s\x1b(B\x1b[m\r\n", "passed"),
        # In a block or in brackets.
        ("for i in 1 2; do pytest | tail -2; done", 0, f"{FAIL}\n{PASS}", "failed"),
        ("if [ -f x ]; then\n  npx tsc\nfi", 0, "", "unknown"),
        ("{ go test ./...; } | head -1", 0, GO_OK, "unknown"),
        ("(go test ./...; ) | head -1", 0, GO_OK, "unknown"),
        ("(npx tsc; mypy) > log; true", 0, "", "unknown unknown"),
        # Another command's output is not the check's.
        ("pytest > /dev/null; cat old.log", 0, PASS, "unknown"),
        ("pytest | tail -1; cat old.log", 0, f"{FAIL}\n{PASS}", "unknown"),
        ("pytest >> log; cat log", 0, PASS, "unknown"),
        ("npx next build | tail", 0, "●  (SSG)  prerendered as static HTML", "passed"),
        ("go build && ./shop -x; echo $?", 0, "Error: unknown flag\n1", "unknown"),
        ("pytest && git push", 128, f"{PASS}\nfatal: no remote", "passed failed"),
        ("npm ci && npm test", 1, "network is down", "unknown failed"),
        # Several checks in a line.
        ("pytest && ruff check .", 0, "", "passed passed"),
        ("pytest && ruff check .", 1, FAIL, "failed"),
        ("pytest && ruff check .", 1, f"{PASS}\nFound 2 errors.", "passed failed"),
        ("npx tsc && npm test", 2, TS_ERROR, "failed"),
        ("npx tsc && npm test", 1, "Tests: 1 failed, 1 total", "passed failed"),
        ("pytest a; pytest b", 0, f"{FAIL}\n{PASS}", "failed passed"),
        ("go test ./a; go test ./tax", 1, f"{GO_OK}\nFAIL\tshop/tax\t0.1s", "unknown failed"),
        (
            "bun run test | tail && bun run lint | tail", 0,
            '5 pass\n0 fail\nerror: script "lint" exited with code 1', "passed failed",
        ),
        ("npx jest a; npx jest b | tail", 0, f"{JEST_OK}\n{JEST_FAIL}", "passed failed"),
        ("ruff check a && ruff check b", 1, "All checks passed!\nFound 1 error.", "passed failed"),
        ("go test ./a | tail; go test ./b | tail", 0, f"{GO_OK}\nno such ./b", "unknown unknown"),
        ("npm run lint && npm run build", 1, f"{LINT_BEGINS}\n{TS_ERROR}", "failed"),
        (
            "npm run lint && npm run build", 1,
            f"{LINT_BEGINS}\n{BUILD_BEGINS}\n{TS_ERROR}", "passed failed",
        ),
        ("npm run -s lint && npm run -s build", 1, TS_ERROR, "unknown unknown failed"),
        ("go build && go vet", 1, "a.go:3:1: unreachable code", "unknown unknown failed"),
        # No check.
        ("cat log | tail", 0, FAIL, "unknown"),
        ("git push", 128, "fatal: no remote", "failed"),
    ],
)  # fmt: skip
def test_outcome_comes_from_the_status_and_the_summary(rows, command, code, output, outcomes):
    commands = [row for row in rows(command, output, code) if row.kind == "command"]
    assert " ".join(row.outcome for row in commands) == outcomes


@pytest.mark.parametrize(
    ("command", "code", "output", "remark"),
    [
        ("pytest", 127, "sh: 1: pytest: not found", "did not start"),
        ("cd nope && pytest", 1, "bash: cd: nope: No such file or directory", "did not start"),
        ("python -m pytest | tail", 0, "/usr/bin/python: No module named pytest", "did not start"),
        ("pytest t/a.py", 4, "ERROR: file or directory not found: t/a.py", "did not start"),
        ("cd nope && pytest", 1, "(eval):cd:1: no such file or directory: nope", "did not start"),
        ("pytest 'a", 2, "bash: -c: line 1: unexpected EOF while looking", "did not start"),
        ("docker compose exec web pytest", 1, 'service "web" is not running', "did not start"),
        ("uv run pytest", 1, "× No solution found when resolving dependencies:", "did not start"),
        ("pytest -k retry", 1, "E   KeyError: retry not found\n1 failed in 0.1s", ""),
        ("mypy src/a.py", 1, 'src/a.py:1: error: Library stubs not found for "x"', ""),
        ("pytest", 5, "no tests ran in 0.01s", "no test ran"),
        ("pytest | tail", 0, "5 skipped in 0.01s", "no test ran"),
        ("make test", 0, "make: Nothing to be done for 'test'.", "no test ran"),
        ("./gradlew test", 0, "> Task :test NO-SOURCE\nBUILD SUCCESSFUL in 1s", "no test ran"),
        ("./gradlew test", 0, "> Task :a:test NO-SOURCE\n> Task :b:test\nBUILD SUCCESSFUL", ""),
        ("go test -run Nope ./...", 0, f"{GO_OK} [no tests to run]", "no test ran"),
        ("go test -run Tax ./...", 0, f"{GO_OK} [no tests to run]\n{GO_OK}", ""),
    ],
)
def test_false_start_and_run_with_no_test_are_no_evidence(row, command, code, output, remark):
    found = row(command, output, code)
    assert (found.remark, found.outcome == "unknown") == (remark, bool(remark))


def test_script_of_another_name_is_a_test_if_its_summary_counts_tests(row):
    assert row("make check", PASS).check_kind == "test"
    assert row("make check", "All checks passed!").check_kind == "lint"


@pytest.mark.parametrize(
    ("output", "detail"),
    [
        ("FAILED tests/test_a.py::test_tax - assert 1 == 2\n1 failed in 0.1s", "test_tax"),
        ("\x1b[31mFAILED\x1b[0m tests/test_a.py::test_tax", "test_tax"),
        ("FAIL: test_tax (shop.Cart.test_tax)\nRan 2 tests\nFAILED (failures=1)", "test_tax"),
        ("--- FAIL: TestTax (0.00s)\nFAIL\nFAIL\tshop\t0.2s", "TestTax"),
        ("test cart::adds_tax ... FAILED\ntest result: FAILED. 1 passed; 1 failed;", "adds_tax"),
        ("  ● cart › adds tax\nTests:       1 failed, 4 passed, 5 total", "adds tax"),
        (" FAIL  src/cart.test.ts > adds tax\n Tests  1 failed | 4 passed (5)", "adds tax"),
        ("(fail) cart > adds tax [1ms]\n 4 pass\n 1 fail", "adds tax"),
        ("  4 passing\n  1 failing\n\n  1) cart adds tax:\n     AssertionError: no", "adds tax"),
        ("not ok 2 - adds tax\n# fail 1", "adds tax"),
        ("5 examples, 1 failure\nrspec ./spec/cart_spec.rb:4 # Cart adds tax", "adds tax"),
        ("[ERROR] Tests run: 5, Failures: 1, Errors: 0\n[ERROR]   CartTest.addsTax:9", "addsTax"),
        ("  Failed Shop.CartTest.AddsTax [3 ms]\nFailed!  - Failed:     1, Passed: 4", "AddsTax"),
        ("src/a.ts(3,1): error TS2304: Cannot find name 'tax'.", "TS2304"),
        ("src/a.py:3:1: F821 Undefined name `tax`\nFound 1 error.", "F821"),
        ("error[E0425]: cannot find value `tax`", "E0425"),
        (
            "Traceback (most recent call last):\n  File a\nModuleNotFoundError: tax",
            "ModuleNotFound",
        ),
    ],
)
def test_failure_is_named_however_much_output_follows(row, output, detail):
    found = row("make test", "starting\n" + output + "\nnoise" * 500, 2)
    assert detail in found.failure
    assert detail in found.output
    assert len(found.output) < 2000


@pytest.mark.parametrize(
    "command",
    ["git stash && pytest && git stash pop", "cd /tmp && pytest"],
)
def test_test_of_other_content_is_no_evidence(row, command):
    assert row(command).check_kind == "script"


def test_check_before_a_cd_or_after_a_subshell_is_not_in_that_folder(rows, folder):
    (web := folder.root / "web").mkdir()
    checks = [found.check for found in rows("pytest && cd web && npm run lint", cwd=web)]
    assert checks == ["pytest", "npm run lint (in web)"]
    checks = [found.check for found in rows("(cd web && npm test) && pytest")]
    assert checks == ["npm test (in web)", "pytest"]


def test_check_is_known_by_its_folder_too(row):
    assert row("cd api && npm test").check == "npm test (in api)"
    assert row("cd a;" * 1300 + "pytest").check_kind == "script"


def test_output_is_kept_only_from_checks_and_failures_and_file_contents_never(row):
    assert row("cat notes.txt", "private").output == ""
    assert row("cat missing", "No such file", 1).output == "No such file"
    assert row("cat a.txt; ls b", "private\nls: cannot access b", 2).output == "ls: cannot access b"
    assert row("cat > a.py <<EOF\nprivate = 1\nEOF\nls").text == "cat > a.py <<EOF\nls"


def test_manual_lists_the_table():
    documented = set(re.findall(r"`([^`\n]+)`", (CHECKOUT / "docs/activity.md").read_text()))
    assert {*", ".join([*TOOLS.values(), *TARGETS.values(), RUNNERS]).split(", ")} <= documented

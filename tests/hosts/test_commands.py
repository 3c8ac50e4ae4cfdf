"""The stored commands: run in POSIX shells, and checked by their form for those of Windows."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from recovery.hosts.shells import Call
from recovery.install.commands import as_installed, hook_commands_in
from tests.support.stored_commands import HOOKED, ODD_FOLDER, command_for, stand_in, stored_hooks

BARE = {"PATH": "/usr/bin:/bin"}
ON_WINDOWS = "C:\\Users\\O'Neil $x\\recover.exe"


@pytest.mark.parametrize("name", HOOKED)
def test_project_file_is_the_same_whichever_system_writes_it(name):
    assert stored_hooks(name, windows=True) == stored_hooks(name)


@pytest.mark.parametrize("shell", ["sh", "bash"])
@pytest.mark.parametrize("name", HOOKED)
def test_project_command_finds_the_program_in_the_home_folder(folder, name, shell):
    command = command_for(stored_hooks(name), "stop", windows=False)
    stand_in(folder.home / ".local/bin/recover")
    done = folder.execute([shell, "-c", command], stdin="{}", env=BARE | {"CODE": "2"})
    assert (done.returncode, done.stderr) == (0, "")
    assert re.fullmatch(r"hook \w+ stop --via project\S*\n\{\}", done.stdout)
    assert list(folder.root.iterdir()) == []


@pytest.mark.parametrize("shell", ["sh", "bash"])
@pytest.mark.parametrize(
    ("name", "is_local", "windows"),
    [
        *((name, is_local, False) for name in ("cursor", "claude") for is_local in (True, False)),
        ("claude", True, True),
    ],
)
def test_payload_that_cursor_appends_is_read_and_never_run(folder, name, is_local, windows, shell):
    program = stand_in(folder.home / (ODD_FOLDER if is_local else ".local/bin") / "recover")
    command = command_for(stored_hooks(name, is_local and program, windows), "stop", windows)
    line = f"{command} <<'END'\n$(touch ran)\nEND"
    assert folder.execute([shell, "-c", line], env=BARE).stdout.endswith("\n$(touch ran)\n")
    program.unlink()
    done = folder.execute([shell, "-c", line], env=BARE)
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")
    assert not (folder.root / "ran").exists()


def test_git_bash_does_not_start_the_disk_tool_that_windows_calls_recover(folder):
    system = stand_in(folder.home / "System32/recover").parent
    command = command_for(stored_hooks("claude"), "stop", windows=True)
    done = folder.execute(["bash", "-c", command], env={"PATH": f"{system}:/bin", "WINDIR": "C:"})
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")


@pytest.mark.parametrize("program", [None, ON_WINDOWS])
@pytest.mark.parametrize("name", [name for name in HOOKED if not name.startswith("kiro")])
def test_what_powershell_reads_has_no_operator_that_5_1_lacks(name, program):
    command = command_for(stored_hooks(name, program, windows=True), "pre-tool", windows=True)
    read = re.sub("<#.*#>", "", command)
    assert not re.search(r'\|\||&&|\?\?|/dev/null|"', read)
    assert re.search(r"try \{ .*& \(?'.*recover\.exe'\)? hook .* \} catch \{ \}; exit 0", read)


@pytest.mark.parametrize(
    ("program", "words"),
    [
        (None, r'"%USERPROFILE%\.local\bin\recover.exe"'),
        (ON_WINDOWS, f'"{ON_WINDOWS}"'),
        (r"C:\bin\recover.exe", r"C:\bin\recover.exe"),
    ],
)
def test_kiro_gets_cmd_syntax_in_which_only_a_denial_exits_non_zero(program, words):
    hooks, via = stored_hooks("kiro", program, windows=True), "local" if program else "project"
    stop, guard = (
        re.sub(r'^echo \\"[^"]*"[^"&|<>]*"[^"]*" >NUL & ', "", command_for(hooks, event, True))
        for event in ("stop", "pre-tool")
    )
    assert stop == f"{words} hook kiro stop --via {via} 2>NUL & exit 0"
    assert guard == (
        f"{words} hook kiro pre-tool --via {via} "
        "& (if errorlevel 2 if not errorlevel 3 exit 2) & exit 0"
    )


@pytest.mark.parametrize("windows", [False, True])
def test_path_holds_nothing_that_gemini_would_fill_in_as_a_variable(windows):
    for command in hook_commands_in(stored_hooks("gemini", f"/{ODD_FOLDER}/recover", windows)):
        assert not re.search(r"\$[\w{]", command)


def test_codex_is_asked_for_no_more_time_than_it_allows():
    for hook in stored_hooks("codex"):
        assert hook["timeout"] == (3 if "session-end" in hook["command"] else 20)


@given(
    st.text("a '$`{\\+\u2019é(;", max_size=8),
    st.sampled_from([{"sh"}, {"PowerShell"}, {"cmd.exe"}, {"sh", "PowerShell"}]),
    st.booleans(),
    st.booleans(),
    st.sampled_from([("recover.exe",), ("python", "-P", "-m", "recovery")]),
)
def test_every_stored_form_is_recognised_with_its_program(name, shells, denies, is_spliced, words):
    call = Call((f"C:/{name}/{words[0]}", *words[1:]), "hook kiro pre-tool --via local", denies)
    command = call.for_shells(shells, is_spliced)
    assert as_installed(command).call == call
    assert as_installed(f"{command}; ./notify") is None

"""The config files of Kiro's three generations."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress

from recovery.hosts.base import END, POST_TOOL, PRE_TOOL, PROMPT, START, STOP
from recovery.hosts.kiro import HOST
from recovery.hosts.protocol import RULE_FILE
from recovery.hosts.wiring import (
    TIMEOUT_SECONDS,
    Concern,
    ConfigFile,
    HostConfig,
    OwnFile,
    SharedJson,
    Wiring,
    json_text,
)
from recovery.jsonio import Json
from recovery.store import files
from recovery.text import listed, one_line

_RIVAL_BOARD = re.compile(
    rb"CURRENT_SESSION_TASKS|PROMPT_HISTORY|SESSION_COMPLETED|(?:TODO|TASKS|task_plan)\.md"
)
_IS_OFF = re.compile(rb'"enabled"\s*:\s*false')
_LARGEST_HOOK = 200_000


def config_files(wiring: Wiring) -> list[ConfigFile]:
    hooks = {None: _v1, "ide-0x": _ide_0x, "cli-v2": _cli_v2}[wiring.variant](wiring)
    steering = OwnFile(
        _path(wiring, "steering/recover.md"), f"---\ninclusion: always\n---\n{RULE_FILE}"
    )
    if wiring.scope != "user" or wiring.variant is not None:
        return [*hooks, steering]
    # Some versions of the V3 engine look in the usual folder, wherever KIRO_HOME points.
    own = [file for file in (*hooks, steering) if isinstance(file, OwnFile)]
    homes = HOST.homes(os.environ)
    texts = {os.path.relpath(file.path, homes[0]): file.text for file in own}
    return [
        OwnFile(os.path.normpath(os.path.join(home, name)), text)
        for home in homes
        for name, text in texts.items()
    ]


def concerns(wiring: Wiring) -> Iterator[Concern]:
    """Yield the signs of an IDE too old for the default hooks, and of a second board."""
    folder = os.path.join(wiring.root, ".kiro", "hooks")
    names = files.names_in(folder)
    theirs = [name for name in names if not name.startswith("recover")]
    legacy = [name for name in names if name.endswith(".kiro.hook")]
    is_only_legacy = not any(name.endswith(".json") for name in theirs)
    if legacy and is_only_legacy and {*legacy} <= {*theirs} and wiring.variant is None:
        yield Concern(
            f"This project's own hooks ({listed(legacy, 3)}) are all in the format of "
            "Kiro IDE 0.x, which does not run the ones for 1.x.",
            "If that is your Kiro: recover init --host kiro-ide-0x",
            may_stop_hooks=True,
        )
    for name in theirs:
        with suppress(OSError):
            content = files.read(os.path.join(folder, name), size=_LARGEST_HOOK) or b""
            if (board := _RIVAL_BOARD.search(content)) and not _IS_OFF.search(content):
                yield Concern(
                    f".kiro/hooks/{one_line(name)} keeps a rival record, {board[0].decode()}.",
                    "Turn that hook off. To adopt its tasks: recover import tasks FILE",
                )


def _path(wiring: Wiring, name: str) -> str:
    return wiring.path(f".kiro/{name}", name)


def _v1(wiring: Wiring) -> list[ConfigFile]:
    # Tool tags need a recent Kiro; an anchored list of ids works in all.
    acting = (*wiring.host.agent.write_tools, "execute_bash", "execute_pwsh")
    matchers = {
        PRE_TOOL: {"matcher": wiring.tool_matcher(*acting)},
        POST_TOOL: {"matcher": wiring.tool_matcher(*acting, "todo_list")},
    }

    def hook_file(name: str, triggers: dict[str, str]) -> OwnFile:
        hooks = [
            _v1_hook(f"recover-{trigger}", trigger, matchers.get(event, {}), wiring.command(event))
            for trigger, event in triggers.items()
        ]
        return OwnFile(
            _path(wiring, f"hooks/{name}.json"), json_text({"version": "v1", "hooks": hooks})
        )

    everywhere = {name: event for event, name in wiring.host.hooks.events.items() if event != END}
    # Apart, so that a build which rejects these newer triggers still loads the others.
    newer = {"SessionEnd": END, "PostCompact": START}
    return [hook_file("recover", everywhere), hook_file("recover-newer", newer)]


def _v1_hook(name: str, trigger: str, matcher: Json, command: str) -> Json:
    fields = {"action": {"type": "command", "command": command}, "timeout": TIMEOUT_SECONDS}
    return {"name": name, "trigger": trigger, **matcher, **fields}


def _ide_0x(wiring: Wiring) -> list[ConfigFile]:
    """Return the hook files of IDE 0.x.

    It has no reliable start event, and gives a pre-tool hook no path to judge.
    """
    if wiring.scope == "user":
        return []
    triggers: dict[str, Json] = {
        PROMPT: {"type": "promptSubmit"},
        POST_TOOL: {"type": "postToolUse", "toolTypes": ["write"]},
        STOP: {"type": "agentStop"},
    }
    hooks: list[ConfigFile] = []
    for event, when in triggers.items():
        then = {"type": "runCommand", "command": wiring.command(event), "timeout": TIMEOUT_SECONDS}
        hook = {
            "enabled": True,
            "name": f"recover {event}",
            "description": "Keeps this session recoverable",
            "version": "1",
            "when": when,
            "then": then,
        }
        hooks.append(OwnFile(_path(wiring, f"hooks/recover-{event}.kiro.hook"), json_text(hook)))
    return hooks


def _cli_v2(wiring: Wiring) -> list[ConfigFile]:
    names = {
        START: "agentSpawn",
        PROMPT: "userPromptSubmit",
        PRE_TOOL: "preToolUse",
        POST_TOOL: "postToolUse",
        STOP: "stop",
    }
    # A matcher is one glob here, and no glob names just the tools that write.
    matchers = {PRE_TOOL: {"matcher": "*"}, POST_TOOL: {"matcher": "*"}}
    entries: list[tuple[tuple[str, ...], object]] = []
    upgraded: list[Json] = []  # What /upgrade-agent makes of them.
    for event, name in names.items():
        command, matcher = wiring.command(event), matchers.get(event, {})
        hook = {"command": command, **matcher, "timeout_ms": TIMEOUT_SECONDS * 1000}
        entries.append((("hooks", name), hook))
        upgraded.append(_v1_hook(f"{name}-0", name, matcher, command))
    # No allowedTools or toolsSettings: V3 refuses a profile that has them without `permissions`.
    profile = {
        "name": "recover",
        "tools": ["*"],
        "includeMcpJson": True,
        "resources": ["file://.kiro/steering/**/*.md"],
    }
    return [SharedJson(_path(wiring, "agents/recover.json"), entries, profile, upgraded)]


CONFIG = HostConfig(config_files, concerns=concerns)

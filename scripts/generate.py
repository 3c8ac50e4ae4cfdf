"""Writes the files that are made from the source. A test fails if the committed ones differ."""

from pathlib import Path

import click

from recovery import __version__
from recovery.audit.model import report_schema
from recovery.cli.main import recover
from recovery.hosts import host_named
from recovery.hosts.wiring import Wiring, json_text
from recovery.install.merge import with_our_entries

CHECKOUT = Path(__file__).resolve().parents[1]
PLUGIN = {"name": "recover", "description": "Makes AI coding sessions recoverable."}
MAKER = {"name": "session-recovery"}


def marketplace(plugin_folder):
    """The version is left to the plugin's own manifest."""
    plugins = [PLUGIN | {"source": plugin_folder}]
    return json_text(PLUGIN | MAKER | {"owner": MAKER, "plugins": plugins})


def hook_files():
    def written(host, scope, variant=None):
        wiring = Wiring(host_named(host), scope, "", None, variant=variant)
        files = wiring.config_files()
        return {Path(file.path).as_posix(): with_our_entries(file, None) for file in files}

    files = {
        "claude/settings.json": written("claude", "project")[".claude/settings.json"],
        "claude/hooks/hooks.json": written("claude", "plugin")[".claude/settings.json"],
        "claude/.claude-plugin/plugin.json": json_text(
            PLUGIN | {"version": __version__, "author": MAKER}
        ),
        "claude/.claude-plugin/marketplace.json": marketplace("./"),
        "opencode/recover.js": written("opencode", "project")[".opencode/plugins/recover.js"],
    }
    for variant in (None, *host_named("kiro").installation.variants):
        files |= {
            path.removeprefix("."): text
            for path, text in written("kiro", "project", variant).items()
        }
    return {f"hooks/{path}": text for path, text in files.items()}


def commands(command=recover, parent=None):
    context = click.Context(
        command,
        parent,
        "recover" if parent is None else command.name,
        terminal_width=96,
        max_content_width=96,
    )
    yield context
    if isinstance(command, click.Group):
        for name in command.list_commands(context):
            yield from commands(command.get_command(context, name), context)


def cli_reference():
    pages = [
        "# Commands\n\nGenerated from `--help` by `make generate`. Exit 0 is success, "
        "1 a refusal or a "
        "failed\nverification, and 2 a usage error. `run` passes on its command's exit code.\n"
    ]
    for context in commands():
        if context.parent is None or not isinstance(context.command, click.Group):
            pages.append(f"## {context.command_path}\n\n```text\n{context.get_help()}\n```\n")
    return "\n".join(pages)


def generated_files():
    return hook_files() | {
        ".claude-plugin/marketplace.json": marketplace("./hooks/claude"),
        "docs/cli.md": cli_reference(),
        "docs/audit.schema.json": json_text(report_schema()),
    }


if __name__ == "__main__":
    for name, text in generated_files().items():
        (CHECKOUT / name).parent.mkdir(parents=True, exist_ok=True)
        (CHECKOUT / name).write_text(text, encoding="utf-8")

"""Which hosts can be wired, which are in use, and where each is wired now."""

import os
import shutil
import sys
import sysconfig
from dataclasses import dataclass

from recovery.decoding import to_text, wide_encoding
from recovery.hosts import all_hosts, host_module
from recovery.hosts.base import Host
from recovery.hosts.wiring import Concern, ConfigFile, MarkedBlock, Wiring
from recovery.install.commands import HOOK_COMMAND
from recovery.install.jsonc import Document, Unparsable
from recovery.install.merge import has_our_entries
from recovery.install.outdated import is_outdated
from recovery.install.receipts import Receipts
from recovery.store.layout import ProjectRoot

SCOPES = ("local", "project", "user")


@dataclass(frozen=True)
class Target:
    """A host, or one older generation of it, that `init` can wire."""

    host: Host
    variant: str | None = None

    @property
    def name(self) -> str:
        return f"{self.host.name}-{self.variant}" if self.variant else self.host.name

    @property
    def has_user_scope(self) -> bool:
        """True if a hook file, and not just a rule file, can go in the home folder."""
        return any(not file.path.endswith(".md") for file in self.files("user", ""))

    def wiring(self, scope: str, root: str) -> Wiring:
        program = None if scope == "project" else own_program()
        return Wiring(self.host, scope, root, program, sys.platform == "win32", self.variant)

    def files(self, scope: str, root: str) -> list[ConfigFile]:
        return self.wiring(scope, root).config_files()

    def is_in_use(self, root: str) -> bool:
        host = self.host
        places = [os.path.join(root, sign) for sign in host.installation.project_signs]
        places += [host.home(os.environ)] if host.installation.home_folder else []
        return self.variant is None and (
            any(map(os.path.exists, places)) or any(map(shutil.which, host.installation.programs))
        )

    def was_wired(self, project: ProjectRoot) -> bool:
        """Return whether `init` wrote its local config, and `uninstall` has not taken it out."""
        return Receipts(project, False).has(self.files("local", project.root)[0].path)

    def wired_scopes(self, root: str) -> list[str]:
        return [
            scope
            for scope in SCOPES
            if any(self._is_wired(file, scope) for file in self.files(scope, root)[:1])
        ]

    def is_outdated(self, scope: str, root: str) -> bool:
        """Return whether its hook file there lacks something that `init` would add today."""
        file = self.files(scope, root)[0]
        try:
            return not isinstance(file, MarkedBlock) and is_outdated(file, read_settings(file.path))
        except (OSError, Unparsable):
            return False

    def concerns(self, root: str) -> list[Concern]:
        """Return what, in the project, may keep this host's hooks from doing their job."""
        find = getattr(host_module(self.host.name, "config"), "concerns", None)
        return list(find(self.wiring("local", root))) if find else []

    def _is_wired(self, file: ConfigFile, scope: str) -> bool:
        try:
            text = read_config(file.path) or ""
        except (OSError, Unparsable):
            return False
        if isinstance(file, MarkedBlock):
            return scope == "project" and has_our_entries(file, text)
        # Most hosts have one file for both scopes of a project, so the entry itself says which.
        entries = [found[2] or scope for found in HOOK_COMMAND.finditer(text.replace('\\"', '"'))]
        return any(scope in ("user", entry.partition(".")[0]) for entry in entries)


def all_targets() -> dict[str, Target]:
    targets = (
        Target(host, variant)
        for host in all_hosts()
        for variant in (None, *host.installation.variants)
    )
    return {target.name: target for target in targets}


def own_program() -> tuple[str, ...]:
    """Return the absolute command that runs this installation."""
    name = "recover.exe" if sys.platform == "win32" else "recover"
    started_as = os.path.abspath(sys.argv[0])
    candidates = [started_as] if os.path.basename(started_as) == name else []
    candidates.append(os.path.join(sysconfig.get_path("scripts"), name))
    # -P keeps a project's own `recovery` folder from being imported in our place.
    return next(
        ((path,) for path in candidates if os.path.isfile(path)),
        (sys.executable, "-P", "-m", "recovery"),
    )


def read_settings(path: str) -> object:
    """Return the value in a host's JSON file; an empty object if it is missing or empty."""
    return Document(read_config(path) or "{}").root.value


def read_config(path: str) -> str | None:
    """Return a host's file as text that encodes back to the same bytes; None if it is missing."""
    try:
        with open(path, "rb") as file:
            content = file.read()
    except (FileNotFoundError, NotADirectoryError):
        return None
    if wide := wide_encoding(content):
        raise Unparsable(f"it is {wide}, not UTF-8")
    return to_text(content, "surrogateescape", "utf-8")

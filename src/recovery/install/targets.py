"""Which hosts can be wired, which are in use and in what version, and where each is wired now."""

import os
import re
import shutil
import subprocess
import sys
import sysconfig
from dataclasses import replace
from functools import cache

from recovery.decoding import to_text, wide_encoding
from recovery.hosts import all_hosts
from recovery.hosts.base import Host
from recovery.hosts.switches import OffSwitch
from recovery.hosts.wiring import Concern, ConfigFile, MarkedBlock, SharedJson, Wiring, config_of
from recovery.install.commands import HOOK_COMMAND, hook_commands_in, hooks_in
from recovery.install.jsonc import Document, Unparsable
from recovery.install.merge import has_our_entries, with_our_entries
from recovery.install.receipts import Receipts
from recovery.lean_dataclass import lean_dataclass
from recovery.store.layout import ProjectRoot, relative_to

SCOPES = ("local", "project", "user")
ON_WINDOWS = sys.platform == "win32"
Version = tuple[int, ...]
_VERSION_WAIT = 10


@lean_dataclass(frozen=True)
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
        return Wiring(self.host, scope, root, program, ON_WINDOWS, self.variant)

    def files(self, scope: str, root: str) -> list[ConfigFile]:
        return self.wiring(scope, root).config_files()

    def files_for_client(self, scope: str, root: str) -> list[ConfigFile]:
        """Return the files without the hooks that the installed client is too old for.

        A project's file is left whole, since teammates have other versions.
        """
        files = self.files(scope, root)
        if scope != "project" and (names := self.hooks_too_new(scope, root)):
            assert isinstance(files[0], SharedJson)
            entries = [(keys, entry) for keys, entry in files[0].entries if keys[-1] not in names]
            files[0] = replace(files[0], entries=entries, withheld=names)
        return files

    def hooks_too_new(self, scope: str, root: str) -> tuple[str, ...]:
        """Return the names of the hooks that would make the installed client ignore the file."""
        file = next(iter(self.files(scope, root)), None)
        limits = file.tolerated_from if isinstance(file, SharedJson) else {}
        version = client_version(self.host, root) if limits else None
        return tuple(name for name, first in limits.items() if version and version < first)

    def off_switches(self, scope: str, root: str) -> list[OffSwitch]:
        return list(config_of(self.host).off_switches(self.wiring(scope, root)))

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
        """Return whether `init` would change its hook file there in more than the line ends."""
        file = self.files_for_client(scope, root)[0]
        try:
            text = read_config(file.path) or ""
            return with_our_entries(file, text).splitlines() != text.splitlines()
        except (OSError, Unparsable):
            return False

    def concerns(self, root: str) -> list[Concern]:
        """Return what, in the project, may keep this host's hooks from doing their job."""
        return list(config_of(self.host).concerns(self.wiring("local", root)))

    def client_too_old(self, root: str) -> Concern | None:
        """Return a concern if the installed client is older than any that runs the hooks."""
        oldest = self.host.installation.oldest_version
        version = client_version(self.host, root) if oldest else None
        if version is None or version >= oldest:
            return None
        text = f"{self.host.title} {spelled(version)} is too old for the hooks."
        return Concern(text, f"Upgrade it to {spelled(oldest)} or later.", may_stop_hooks=True)

    def _is_wired(self, file: ConfigFile, scope: str) -> bool:
        try:
            text = read_config(file.path) or ""
        except (OSError, Unparsable):
            return False
        if isinstance(file, MarkedBlock):
            return scope == "project" and has_our_entries(file, text)
        if not has_our_entries(file, text):
            return False
        try:
            # Only hooks count: a list of disabled ones may quote a command too.
            commands = list(hook_commands_in(list(hooks_in(Document(text).root.value))))
        except Unparsable:
            commands = [text.replace('\\"', '"')]
        # Most hosts have one file for both scopes of a project, so the entry itself says which.
        entries = [found[2] or scope for found in HOOK_COMMAND.finditer("\n".join(commands))]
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
    if sys.platform == "win32":  # The launcher drops its suffix from the name that it passes on.
        started_as = f"{started_as.removesuffix('.exe')}.exe"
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


def client_version(host: Host, root: str) -> Version | None:
    """Return the version of the client on PATH. None, where it is unknown, counts as the newest."""
    program = next(filter(None, map(shutil.which, host.installation.programs)), None)
    if program is None or _is_in_project(program, root):
        return None
    return _version_of(program, os.stat(program).st_mtime_ns)


def spelled(version: Version) -> str:
    return ".".join(map(str, version))


def _is_in_project(program: str, root: str) -> bool:
    """Return whether it may have come with a clone. Windows looks there whatever PATH says."""
    # User scope may be set up from the home folder, which is no project.
    is_home = relative_to(root, os.path.realpath(os.path.expanduser("~"))) is not None
    return not os.path.isabs(program) or (not is_home and relative_to(root, program) is not None)


@cache
def _version_of(program: str, _changed_at: int) -> Version | None:
    try:
        done = subprocess.run(
            [program, "--version"],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=_VERSION_WAIT,
            check=True,
        )
    except (OSError, subprocess.SubprocessError):
        return None
    found = re.search(rb"(?m)^(?:[\w-]+ )?(\d{1,6})\.(\d{1,6})\.(\d{1,6})\b", done.stdout)
    version = tuple(map(int, found.groups())) if found else ()
    return version if any(version) else None  # A build from source says 0.0.0.

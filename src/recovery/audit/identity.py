"""Whose report it is, and of which repository."""

import os
import re
from collections.abc import Callable
from dataclasses import dataclass

from recovery.git import Git
from recovery.store.layout import Store, worktrees
from recovery.text import storable


@dataclass
class Author:
    """git's `user.name` and `user.email`."""

    name: str | None
    email: str | None


@dataclass
class Repository:
    """The main work tree's name, and its remote's URL with no credentials."""

    name: str
    url: str | None


def author_of(git: Git, redact: Callable[[str], str]) -> Author | None:
    name, email = (git.setting(key) for key in ("user.name", "user.email"))
    return Author(name and redact(name), email and redact(email)) if name or email else None


def repository_of(store: Store, git: Git, redact: Callable[[str], str]) -> Repository:
    remotes = (git.ask("remote") or "").split()
    remote = "origin" if "origin" in remotes else next(iter(remotes), None)
    url = public_url(git.setting(f"remote.{remote}.url") or "") if remote else None
    name = storable(os.path.basename(worktrees(store)[0].root or store.root))
    return Repository(redact(name), url and redact(url))


def public_url(url: str) -> str | None:
    """Return a remote's URL with no user, password, query or fragment; None for a local path.

    All up to the last `@` goes, since a password may hold `/`, `?` or `#` that nobody escaped.
    """
    url = re.sub(r"\A\w+::(?=[\w+.-]+://)", "", url)
    scheme, has_scheme, rest = url.partition("://")
    if not has_scheme:
        scheme, rest = "", url
    if re.match(r"[\w.-]+/[^?#@]*\?\w+=", rest):  # Any `@` is in the query.
        rest = rest.partition("?")[0]
    elif re.match(r"[\w.-]+(?::\d+)?/[^@]*[?#;][^@]*@", rest):
        return None  # What looks like a host and a path could as well be a user and a password.
    place = re.split("[?#;]", rest.rpartition("@")[2])[0]
    if has_scheme:
        is_remote = re.fullmatch(r"[\w+.-]+", scheme) and scheme != "file"
        return f"{scheme}://{place}" if is_remote else None
    return place if re.fullmatch(r"[\w.-]{2,}:[^:\s]+", place) else None


def repository_key(url: str) -> str:
    """Return what the SSH and HTTPS addresses of one repository have in common."""
    place = re.sub(r"\A[\w+.-]+://([^/:]+)(?::\d+)?", r"\1", url).replace(":", "/", 1)
    return re.sub("/+", "/", place).strip("/").removesuffix(".git").lower()

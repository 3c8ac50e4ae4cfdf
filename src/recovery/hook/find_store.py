"""Which store a hook's event belongs in. A turn stays in the store that holds its prompt."""

import os

from recovery.core.actor import Actor, plain_id
from recovery.core.prompts import is_from_host
from recovery.hosts.base import POST_TOOL, PRE_TOOL, PROMPT, START, TOOL_FAILED, HookInput, Host
from recovery.store.checkpoint import load_checkpoint
from recovery.store.layout import ProjectRoot, Store, find_project, stores_beside, usable_store


class Location:
    """The store for an event, and how the agent's folder relates to it."""

    def __init__(self, store: Store) -> None:
        self.store = store
        # Another work tree of the same repository, if the agent has moved there in this turn.
        self.visited: ProjectRoot | None = None
        # The other stores that the event concerns too.
        self.also: list[Store] = []


def locate(host: Host, event: str, hook_input: HookInput, faults: list[str]) -> Location | None:
    """Return where the event goes; None if no project here has agreed to be recorded."""
    # The project's variable helps once the agent is in another repository, or in none.
    stated = (hook_input.cwd, os.environ.get(host.hooks.project_variable or ""))
    folders = [folder for folder in stated if folder and os.path.isdir(folder)] or [os.getcwd()]
    projects = [find_project(folder) for folder in dict.fromkeys(folders)]
    if projects[0].has_lost_store() and not projects[0].needs_store():
        from recovery.operations.put_back import put_back

        restored, message = put_back(projects[0])
        faults.append(message)
        return Location(restored)
    if _is_part_of_a_turn(event, hook_input):
        key = Actor(host.name, plain_id(hook_input.session)).key
        if location := _where_the_turn_began(key, event, projects):
            return location
    for project in projects:
        if store := _made_store(project, faults) if project.needs_store() else project.store():
            return Location(store)
    return None


def _is_part_of_a_turn(event: str, hook_input: HookInput) -> bool:
    """Return whether it carries a turn on. An id that spans conversations names no one turn."""
    if not hook_input.is_one_conversation:
        return False
    if event == PROMPT:
        prompt = hook_input.prompt
        return hook_input.is_subagent or (isinstance(prompt, str) and is_from_host(prompt))
    return event != START or hook_input.is_compaction


def _where_the_turn_began(key: str, event: str, projects: list[ProjectRoot]) -> Location | None:
    """Return the store in which the session was last prompted, if there is a choice of stores."""
    here = projects[0]
    stores: dict[str, Store] = {}
    for project in (*projects, *_project_of_this_process()):
        found = filter(None, (usable_store(project), *stores_beside(project)))
        stores |= {store.root: store for store in found}
    if stores.keys() <= {here.root}:
        return None
    turns = {root: turn for root, store in stores.items() if (turn := _turn_in(store, key))}
    if not turns:
        return None
    latest = max(turns, key=lambda root: turns[root][0])
    location = Location(stores[latest])
    if latest != here.root and here.common_dir == location.store.common_dir is not None:
        location.visited = here
    if event in (POST_TOOL, TOOL_FAILED):
        # That work tree's board may have been edited, and its tasks count the checks run there.
        location.also = [stores[here.root]] if location.visited and here.root in stores else []
    elif event not in (START, PROMPT, PRE_TOOL):
        # A prompt that was queued after the move leaves a turn open in each store.
        location.also = [stores[root] for root in turns if root != latest and turns[root][1]]
    return location


def _project_of_this_process() -> list[ProjectRoot]:
    """Some hosts run every hook in the folder that the session began in."""
    try:
        return [find_project(os.getcwd())]
    except OSError:
        return []


def _turn_in(store: Store, key: str) -> tuple[float, bool] | None:
    try:
        checkpoint = load_checkpoint(store)
    except OSError:
        return None
    return checkpoint.turns.get(key) if checkpoint else None


def _made_store(project: ProjectRoot, faults: list[str]) -> Store:
    from recovery.workspace.create import LOG_RESTORED, create_store

    if not project.has_consent():
        faults.append("git is new here. To keep this machine's config out of it: recover init")
    made, restored = create_store(project)
    if restored:
        faults.append(LOG_RESTORED)
    return made

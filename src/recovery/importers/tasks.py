"""Adopting a task file. Each task keeps the state that the file gives it."""

from collections import Counter
from dataclasses import dataclass, field

from recovery.board.render import item_texts, shown
from recovery.board.task_file import TaskFile
from recovery.core import rules
from recovery.core.events import source_key
from recovery.errors import Refusal
from recovery.jsonio import Json
from recovery.workspace.task_files import start_following, sync_for, sync_with_file
from recovery.workspace.workspace import Workspace


@dataclass
class ImportedTasks:
    found: int
    added: int = 0
    already_there: int = 0
    by_status: dict[str, int] = field(default_factory=dict)
    items: int = 0
    warnings: list[Json] = field(default_factory=list)
    not_understood: list[Json] = field(default_factory=list)


def adopt_task_file(
    workspace: Workspace, name: str, file: TaskFile, follow: bool = False
) -> ImportedTasks:
    if not file.tasks:
        raise Refusal(
            f"{name} has no tasks: {_why_none(file)}. A task is a line such as `- [ ] TITLE`, "
            "or a heading with a `Status:` line."
        )
    state, result = workspace.state, ImportedTasks(len(file.tasks))
    warnings = list(file.warnings)
    if follow:
        start_following(workspace, name)
    sync = sync_for(workspace, name, file)
    for task in file.tasks:
        parent, source = sync.identify(task)
        if known := state.sources.get(source):
            sync.ids[task] = known
            result.already_there += 1
            if (status := state.status_of(known)) != task.status and not follow:
                text = f"task {known} is {status} here and stays so; the file says {task.status}"
                warnings.append((task.line, text))
        else:
            sync.ids[task] = sync.adopt(task, task.status, parent, source)
            result.added += 1
    if follow:
        warnings += sync_with_file(workspace, name, file, TaskFile())

    if state.goal is None and file.goal.get("text"):
        rules.set_goal(workspace, file.goal["text"], file.goal.get("out_of_scope"))
    known_items = item_texts(state)
    for kind, text in file.items:
        source = source_key("import", name, kind, text)
        if text and source not in state.sources and (kind, shown(text)) not in known_items:
            known_items.add((kind, shown(text)))
            rules.add_item(workspace, kind, text, source=source)
            result.items += 1
    result.by_status = dict(Counter(task.status for task in file.tasks))
    result.warnings = [{"line": line, "text": text} for line, text in sorted(warnings)]
    result.not_understood = [{"line": line, "text": text} for line, text in file.passed_over]
    return result


def _why_none(file: TaskFile) -> str:
    if file.warnings:
        return "at line {}, {}".format(*file.warnings[0])
    if file.passed_over:
        return f"it holds only prose or code, from line {file.passed_over[0][0]} on"
    return "it holds no list and no status line"

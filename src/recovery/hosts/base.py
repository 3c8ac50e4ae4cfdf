"""What an adapter translates to and from, and the dialect that most hosts share."""

from __future__ import annotations

import os

from recovery.fields import Fields
from recovery.jsonio import Json, dig, first_text
from recovery.quick_start import json_encoder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Mapping

    Environment = Mapping[str, str]

START, PROMPT, PRE_TOOL, POST_TOOL, TOOL_FAILED, STOP, TURN_FAILED, END = EVENTS = (
    "session-start",
    "prompt-submit",
    "pre-tool",
    "post-tool",
    "tool-failed",
    "stop",
    "turn-failed",
    "session-end",
)

SH, CMD, POWERSHELL = "sh", "cmd.exe", "PowerShell"

# What a hook prints, instead of doing anything, when `doctor` sets RECOVER_PROBE.
PROBE_ANSWER = "recover is reachable"

# Set for a client that `recover continue` starts, and so for its hooks.
CONTINUED_VARIABLE = "RECOVER_CONTINUED"

NO_CAUSE = "the host reported an error and gave no cause"

_PATH_KEYS = (
    *("file_path", "path", "notebook_path", "targetFile", "filePath"),
    *("sourcePath", "destinationPath", "source_path", "destination_path"),
)
_PATCH_VERBS = ("*** Add File:", "*** Update File:", "*** Delete File:", "*** Move to:")


class HookInput:
    """A hook's payload, in fields that are the same for every host."""

    def __init__(self, payload: Json) -> None:
        self.session = first_text(payload, "session_id", "sessionId")
        self.cwd = first_text(payload, "cwd")
        self.transcript = first_text(payload, "transcript_path", "transcriptPath")
        self.prompt: object = payload.get("prompt")
        self.paths: list[str] = []
        # True where the tool removes or moves those files; and a shell tool's command line.
        self.removes_files = False
        self.command: str | None = None
        # True where the tool is an MCP server's, whose answer does not say if it wrote them.
        self.is_mcp_call = False
        self.reply = first_text(payload, "last_assistant_message")
        self.reason = first_text(payload, "reason")
        self.model = first_text(payload, "model", "model_name")
        # The prompts that the session's schedules will send.
        self.scheduled: list[str] = []
        # Why the turn failed, where that is what this call reports.
        self.failure: str | None = None
        # True where `session` is that of the agent which started this one.
        self.is_subagent = False
        # False for a call that only passes on what was said, so that no file can have changed.
        self.follows_a_tool = True
        # True for a call that has nothing to record or to answer.
        self.has_no_news = False
        # True for the stop that follows one which a hook blocked.
        self.was_stop_held = payload.get("stop_hook_active") is True
        self.is_interrupt = payload.get("hook_event_name") == "Interrupt"
        self.is_compaction = payload.get("source") == "compact"
        # False where this call's output does not reach the agent, though its event's usually does.
        self.output_reaches_agent = True
        # False where the id may span several conversations.
        self.is_one_conversation = self.session is not None


class Reply:
    """A hook's answer, before an adapter words it.

    `context` is for the agent and `warning` for the user; `deny` is the reason to refuse
    a write, and `hold` the reason to block a stop.
    """

    def __init__(self) -> None:
        self.context = ""
        self.warning = ""
        # One line for the user, which is dropped where only the agent could pass it on.
        self.greeting = ""
        self.deny = ""
        self.hold = ""


class Output:
    def __init__(self, stdout: str | Json = "", stderr: str = "", code: int = 0) -> None:
        if isinstance(stdout, dict):
            stdout = json_encoder(is_compact=False)(stdout) if stdout else ""
        self.stdout = stdout
        self.stderr = stderr
        self.code = code


class HookSupport(Fields):
    """Which hooks a host fires, and what it does with their answers."""

    # The host's name for each event that it can deliver.
    events: Mapping[str, str]
    # The events whose output reaches the agent.
    context_events: tuple[str, ...] = (START, PROMPT, POST_TOOL)
    # The events at which a warning gets to the user. One from any other waits for these.
    warning_events: tuple[str, ...] = EVENTS
    # Whether a stop can be held: "yes", "no", or "maybe" where some versions ignore it.
    can_block_stop: str = "yes"
    denies_by_exit_code: bool = False
    # Set where some versions leave stdin open and silent, and put the payload in this variable.
    payload_variable: str | None = None
    # The variable that names the project's folder.
    project_variable: str | None = None
    # True where the start hook runs beside the first prompt's, so that either may come first.
    starts_with_prompt: bool = False
    # False where some versions, or some ways to wire it, fire no hook for a tool call.
    always_reports_tools: bool = True
    # True where its transcript can lag behind a stop, as its `lags_behind_stop` then tells.
    writes_transcript_late: bool = False
    # Set where a message in mid-turn, a failure or an interrupt fires no hook. It is given lines
    # of the transcript, and tells cheaply whether they hold one.
    any_lacks_hook: Callable[[bytes], bool] | None = None


class AgentTraits(Fields):
    """How a host's agent writes files, is briefed, and is recognised in its shell."""

    write_tools: tuple[str, ...] = ()
    shell_tools: tuple[str, ...] = ()
    # What it puts in the names of MCP servers' tools.
    mcp_marks: tuple[str, ...] = ()
    # Where it writes plans, which `require_task` lets it do.
    plan_files: tuple[str, ...] = ()
    brief_chars: int | None = None
    # True where a rule file gives it the protocol, so that the brief need not.
    has_rule_file: bool = False
    resume_command: str | None = None
    # Its client's programs, where a session ends with that process. An IDE's outlives its sessions.
    process_names: tuple[str, ...] = ()
    # What shows that the client only prints one answer: its arguments, or variables' values.
    headless_words: tuple[str, ...] = ()
    headless_variables: tuple[tuple[str, str], ...] = ()
    session_variable: str | None = None
    # Set in its shell by a host that has no session variable.
    marker_variable: str | None = None
    # False if it sets neither. A command is then credited to its session in mid-turn.
    marks_its_shell: bool = True


class Installation(Fields):
    """What `init` and `doctor` need to know of a host."""

    # What the user must still do after `init`.
    next_step: str
    # Its folder under the home folder, and the variable that moves it.
    home_folder: str = ""
    home_variable: str | None = None
    # True where that variable stands for the home folder, and so names the folder's parent.
    variable_names_parent: bool = False
    # What shows that it is in use: paths in a project, and programs on PATH.
    project_signs: tuple[str, ...] = ()
    programs: tuple[str, ...] = ()
    # Older generations that `init --host NAME-VARIANT` can wire.
    variants: tuple[str, ...] = ()
    # True where a comment or a trailing comma can make it ignore its whole config file.
    needs_strict_json: bool = False
    # The oldest client that runs the hooks, where that is known.
    oldest_version: tuple[int, ...] = ()
    # True where it skips a new or changed hook until the user approves it.
    needs_approval: bool = False
    # The shells that run a hook on Windows. Where sh is one, it is Git Bash, if that is installed.
    windows_shells: tuple[str, ...] = (POWERSHELL,)
    git_bash_variable: str | None = None
    # True where it may write the payload into a hook's command line, not to the shell's stdin.
    splices_payload: bool = False
    # True where a host that does so runs this one's hooks too.
    is_run_by_splicing_host: bool = False


class Launch(Fields):
    """How `recover continue` gets a session going. A host may have a client, an IDE, or both."""

    # The interactive client, and the arguments that come before its first prompt.
    command: tuple[str, ...] = ()
    # The application to open instead.
    ide: str | None = None
    # Where an older generation is started otherwise.
    variants: Mapping[str, Launch] | None = None


class Host:
    """An adapter: four records of what a host can do, and the translations to and from it.

    The methods' defaults are Claude Code's dialect.
    """

    name: str
    title: str
    hooks: HookSupport
    agent: AgentTraits
    installation: Installation
    launch = Launch()

    def detect_host(self, payload: Json, environment: Environment) -> str:
        """Return the name of the host that really made the call, since some run another's hooks."""
        return self.name

    def read(self, event: str, payload: Json, environment: Environment) -> HookInput:
        hook_input = HookInput(payload)
        if event == TURN_FAILED:
            hook_input.failure = failure_in(payload)
        self.read_tool(hook_input, payload.get("tool_name"), payload.get("tool_input"))
        return hook_input

    def read_tool(self, hook_input: HookInput, tool: object, arguments: object) -> None:
        """Note the files that a tool call writes, or the command that it runs."""
        if tool in self.agent.shell_tools:
            hook_input.command = first_text(arguments, "command")
        elif self.is_write(tool, arguments):
            hook_input.paths = written_paths(arguments)
            name, patch = str(tool).lower(), patch_in(arguments)
            is_removal = "*** Delete File:" in patch or "*** Move to:" in patch
            hook_input.removes_files = is_removal or "delete" in name or "relocate" in name
        elif isinstance(tool, str) and any(mark in tool for mark in self.agent.mcp_marks):
            from recovery.hosts import mcp_tools

            hook_input.paths = mcp_tools.written_by(tool, arguments)
            hook_input.is_mcp_call = bool(hook_input.paths)
            hook_input.removes_files = mcp_tools.removes_files(tool)

    def is_write(self, tool: object, arguments: object) -> bool:
        return tool in self.agent.write_tools

    def answer(self, event: str, reply: Reply, payload: Json) -> Output:
        specific: Json = {}
        if reply.context:
            specific["additionalContext"] = reply.context
        if reply.deny:
            specific |= {"permissionDecision": "deny", "permissionDecisionReason": reply.deny}
        out: Json = {"decision": "block", "reason": reply.hold} if reply.hold else {}
        if specific:
            out["hookSpecificOutput"] = {"hookEventName": self.hooks.events[event], **specific}
        if reply.warning or reply.greeting:
            out["systemMessage"] = "\n".join(filter(None, (reply.warning, reply.greeting)))
        return Output(out)

    def home(self, environment: Environment) -> str:
        """Return the host's folder for one user: its config, and its session files."""
        installation = self.installation
        moved = environment.get(installation.home_variable or "")
        if moved and not installation.variable_names_parent:
            return moved
        return os.path.join(moved or os.path.expanduser("~"), installation.home_folder)

    def session_folders(self, environment: Environment) -> list[str]:
        """Return the folders under which its session files may lie."""
        return [self.home(environment)]


def failure_in(payload: Json) -> str:
    """Return a failed turn's cause, such as `rate limit: API Error 429`."""
    kind = (first_text(payload, "error") or "").replace("_", " ")
    detail = first_text(payload, "last_assistant_message", "error_details")
    return ": ".join(filter(None, (kind, detail))) or NO_CAUSE


def written_paths(arguments: object) -> list[str]:
    """Return the files that a writing tool's arguments name, those inside patch text included."""
    paths = [path for key in _PATH_KEYS if (path := first_text(arguments, key))]
    several = dig(arguments, "files") or dig(arguments, "replacements")
    for entry in several if isinstance(several, list) else ():
        paths += filter(None, [entry if isinstance(entry, str) else first_text(entry, *_PATH_KEYS)])
    lines = (line.strip() for line in patch_in(arguments).split("\n"))
    return paths + [
        line.partition(":")[2].strip() for line in lines if line.startswith(_PATCH_VERBS)
    ]


def patch_in(arguments: object) -> str:
    """Return the argument of a writing tool that may be patch text."""
    if isinstance(arguments, str):
        return arguments
    return first_text(arguments, "command", "input", "patch") or ""


def plain_text(reply: Reply) -> str:
    """Return the reply as one text, in which the agent is asked to pass any warning on."""
    warning = reply.warning and f"Tell the user: {reply.warning}"
    return "\n".join(filter(None, (warning, reply.context)))

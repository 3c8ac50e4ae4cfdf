"""Telling the user's own words from what a host adds to a prompt or sends as one."""

# Opens what a stop hook says. Some hosts send that back as a prompt.
STOP_CHECK = "[recover stop check]"
# Opens the prompt with which `recover continue` starts a client.
CONTINUE = "[recover continue]"
# On Windows a client may be a batch file, so this holds nothing that cmd.exe acts on.
FIRST_PROMPT = (
    f"{CONTINUE} Carry on the work that the last session left open, as the brief from recover "
    "tells it. If no brief came, first run: recover resume"
)

_SENT_BY_HOST = (
    *(STOP_CHECK, CONTINUE),
    *("<task-notification", "<teammate-message", "<agent-message", "<cross-session-message"),
    *("<subagent_notification", "<system_notification", "<hook_prompt", "<turn_aborted"),
    *("<side-sessions-event", "<ci-monitor-event", "[SYSTEM NOTIFICATION - NOT USER INPUT]"),
    "The app was quit while you were working",
    *("<local-command-", "<bash-stdout", "<bash-stderr", "Stop hook feedback:"),
    *("A workflow you launched (", "<original_user_request>", "[LIVE STEERING"),
)
_ADDED_TAGS = (
    "system-reminder",
    "system_reminder",
    "ide_selection",
    "ide_opened_file",
    "ide_diagnostics",
)
_POINTING_WORDS = "it that this these those them both all option approach above same ones"
_REPLY_WORDS = (
    "y yes yeah yep yup no nope ok okay sure go continue proceed approved agreed good fine "
    "да нет ок давай продолжай"
)
_FILLER_WORDS = (
    "please pls now then and so do let's lets ahead on with for the sounds looks lgtm great "
    "perfect thanks carry keep going resume try again retry делай"
)
_CHOOSING_WORDS = "option approach number use take pick fix just only i like"
_POINTING, _REPLIES = set(_POINTING_WORDS.split()), set(_REPLY_WORDS.split())
_EMPTY = _REPLIES | set(_FILLER_WORDS.split())
_CHOOSING = set(_CHOOSING_WORDS.split())
_LONGEST_REFERENCE = 10


def request_in(prompt: str) -> str:
    """Return what the user wrote: nothing if the host sent it, and never an IDE's blocks.

    Only blocks before or after the text are the host's. One in the middle is being talked about.
    """
    if "</" not in prompt:
        return "" if (text := prompt.strip()).startswith(_SENT_BY_HOST) else text
    start, end = _inside_blocks(prompt)
    return "" if prompt.startswith(_SENT_BY_HOST, start) else prompt[start:end]


def is_from_host(prompt: str) -> bool:
    return not request_in(prompt) and bool(prompt.strip())


def is_continuation(prompt: str) -> bool:
    """Return whether it is the first prompt of a session that `recover continue` started."""
    return prompt.startswith(CONTINUE, _inside_blocks(prompt)[0])


def refers_back(request: str) -> bool:
    """Return whether it names no work of its own, as "yes, do it", "2" and "fix all" do not."""
    if len(request[:200].split(maxsplit=_LONGEST_REFERENCE)) > _LONGEST_REFERENCE:
        return False
    own = [word for word in _words_of(request) if word not in _EMPTY]
    if not own or _only_picks(own, request):
        return True
    return len(own) <= 3 and not _POINTING.isdisjoint(own)


def _only_picks(own_words: list[str], request: str) -> bool:
    """Return whether it is "go with B", and not "A user cannot log in" or "fix 3 typos"."""
    if not picks_an_option(request):
        return False
    named = [word for word in own_words if word not in _CHOOSING]
    return all(len(word) < 3 for word in named) or named[1:2] in (["but"], ["is"], ["seems"])


def needs_context(request: str) -> bool:
    """Return whether it may mean little without the reply before it, as any short answer does."""
    words = _words_of(request)
    if len(words) <= 2 or words[0] in _REPLIES or words[0][:2].isdecimal():
        return True
    return len(words) <= 12 and not _POINTING.isdisjoint(words)


def picks_an_option(request: str) -> bool:
    """Return whether it names an option by its number or letter, as "2" and "yes, go with B" do."""
    for word in (typed.strip(".,:;!?()#") for typed in request[:60].split()[:5]):
        if word in ("A", "B", "C", "D") or (len(word) < 3 and word.isdecimal()):
            return True
        if word.lower() not in _EMPTY and word.lower() not in _CHOOSING:
            return False
    return False


def _words_of(request: str) -> list[str]:
    return [word.strip(".,:;!?()\"'").lower() for word in request[:200].split()]


def _inside_blocks(prompt: str) -> tuple[int, int]:
    start, end = 0, len(prompt)
    while (trimmed := _without_outer_block(prompt, start, end)) != (start, end):
        start, end = trimmed
    return start, end


def _without_outer_block(prompt: str, start: int, end: int) -> tuple[int, int]:
    while start < end and prompt[start].isspace():
        start += 1
    while start < end and prompt[end - 1].isspace():
        end -= 1
    for tag in _ADDED_TAGS:
        opener, closer = f"<{tag}>", f"</{tag}>"
        if prompt.startswith(opener, start, end) and (close := prompt.find(closer, start, end)) > 0:
            return close + len(closer), end
        if prompt.endswith(closer, start, end) and (begin := prompt.rfind(opener, start, end)) > 0:
            return start, begin
    return start, end

"""The folded state as of some position, so that a writer replays only the events after it."""

from recovery.core.fold import apply
from recovery.core.state import State
from recovery.store import files
from recovery.store.checkpoint import load_cache, save_cache
from recovery.store.dataclass_json import decoder_for, encode, shape_of
from recovery.store.layout import Store
from recovery.store.reader import Log
from recovery.store.segments import Position, log_contains

_SHAPE = shape_of(State)


class LoadedState:
    """The state as of `end`, from the cache and the events after it."""

    def __init__(self, store: Store, end: Position) -> None:
        cached = load_cache(store, "state", _SHAPE)
        start = Position(**cached["end"]) if cached else Position()
        if not cached or start.seq > end.seq or not log_contains(store.log, start):
            cached, start = None, Position()
        self.cached_seq = start.seq
        decode = decoder_for(State)
        self.state: State = decode(cached["state"]) if cached and decode else State()
        self.damaged_lines = 0
        for _, _, event in Log(store.log, end).rows(start):
            if event:
                apply(self.state, event)
            else:
                self.damaged_lines += 1


def save_state(store: Store, state: State, end: Position) -> None:
    save_cache(store, "state", _SHAPE, encode({"end": vars(end), "state": state}))


def drop_state(store: Store) -> None:
    files.remove(store.path("cache", "state"))

"""Tasks, their rules, and state as a fold of events. No I/O."""

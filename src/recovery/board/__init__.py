"""CURRENT_SESSION_TASKS.md: rendering it, reading it, and turning edits into operations."""

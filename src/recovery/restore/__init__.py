"""Restore points: copies of uncommitted files, in a private git object store."""

"""Restore points: copies of uncommitted files, in the user's data folder."""

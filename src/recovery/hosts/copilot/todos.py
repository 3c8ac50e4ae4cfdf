"""Copilot's agent keeps its todos with SQL, so each query is run on a copy of the list."""

import sqlite3
from contextlib import closing

from recovery.core.observed import Todo

_TABLES = """
CREATE TABLE todos (
    id PRIMARY KEY, title, description, status DEFAULT 'pending', created_at, updated_at
);
CREATE TABLE todo_deps (todo_id, depends_on);
"""
_READS = (sqlite3.SQLITE_SELECT, sqlite3.SQLITE_READ, sqlite3.SQLITE_FUNCTION)
_WRITES = (sqlite3.SQLITE_INSERT, sqlite3.SQLITE_UPDATE, sqlite3.SQLITE_DELETE)
_ALLOWED = (*_READS, *_WRITES, sqlite3.SQLITE_TRANSACTION)
_LONGEST = 100_000
_MOST_STEPS = 100_000


def todos_after(query: str, todos: list[Todo]) -> list[Todo] | None:
    """Return the list as the query leaves it; None if it changes nothing or cannot be run.

    The query is a model's, so it gets a database in memory and can only read and write rows.
    """
    with closing(sqlite3.connect(":memory:")) as database:
        database.executescript(_TABLES)
        known = [(todo.id, todo.text, todo.status) for todo in todos]
        try:
            database.executemany("INSERT INTO todos (id, title, status) VALUES (?, ?, ?)", known)
        except (sqlite3.Error, ValueError):  # Two have one id, or a text is no Unicode.
            return None
        database.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, _LONGEST)
        database.set_progress_handler(lambda: 1, _MOST_STEPS)
        database.set_authorizer(
            lambda action, *_: sqlite3.SQLITE_OK if action in _ALLOWED else sqlite3.SQLITE_DENY
        )
        try:
            database.executescript(query[:_LONGEST])
            rows = database.execute("SELECT id, title, status FROM todos ORDER BY rowid").fetchall()
        except (sqlite3.Error, ValueError):
            return None
    return None if rows == known else [Todo(*map(str, row)) for row in rows]

"""Loads the extension into sqlite-utils."""

from pluggy import HookimplMarker

from . import Connection, load


@HookimplMarker("sqlite_utils")
def prepare_connection(conn: Connection) -> None:
    # Datasette's plugins wrap its connections in sqlite-utils, and those must not gain file access.
    if not conn.execute("SELECT 1 FROM pragma_function_list WHERE name = 'toolcalls_version'").fetchall():
        load(conn)

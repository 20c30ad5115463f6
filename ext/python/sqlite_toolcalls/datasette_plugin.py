"""Loads the extension into Datasette, without file access, because visitors write the SQL."""

from pluggy import HookimplMarker

from . import Connection, load


@HookimplMarker("datasette")
def prepare_connection(conn: Connection) -> None:
    load(conn, file_access=False)

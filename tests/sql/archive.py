"""Runs the archive's scripts, and describes an archive without the row ids, which depend on the order of arrival."""

from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SQL = ROOT / "sql"

VIEWS = {
    "messages": "SELECT m.*, p.uuid AS under FROM messages m LEFT JOIN prompts p ON p.id = m.prompt_id",
    "sessions": "SELECT s.*, p.path FROM sessions s LEFT JOIN projects p ON p.id = s.project_id",
    **{
        name: f"SELECT * FROM {name}"
        for name in ["projects", "prompts", "calls", "changes", "usage", "ingest_problems"]
    },
}


def run(db, script):
    return db.execute((SQL / script).read_text()).fetchall()


def create(db, *sources):
    run(db, "schema.sql")
    db.executemany("INSERT INTO sources (path) VALUES (?)", [[str(source)] for source in sources])
    return db


def ingest(db):
    run(db, "ingest.sql")
    return db


def contents(db):
    def rows(sql):
        names = [column[1] for column in db.execute(f"CREATE TEMP VIEW v AS {sql}; PRAGMA table_info(v); DROP VIEW v")]
        kept = [name for name in names if name not in ("id", "prompt_id", "project_id")]
        found = db.execute(f"SELECT {', '.join(kept)} FROM ({sql})")
        return sorted((dict(zip(kept, row, strict=True)) for row in found), key=repr)

    return {name: rows(sql) for name, sql in VIEWS.items()}


def assert_same(found, expected):
    for table, rows in expected.items():
        for found_row, row in zip(found[table], rows, strict=False):
            assert found_row == row, table
        assert len(found[table]) == len(rows), table

"""Times every table and scalar, which mostly have no peer, so that the slowest stands out."""

import functools
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from harness import EXTENSION, ROOT, connect, seconds

ROWS = 100_000

TABLES = ["tool_calls", "transcript_messages", "transcript_events", "transcript_sessions", "token_usage"]
TABLES += ["file_changes", "transcript_problems"]

# Each is run once for every row of `small`.
PER_ROW = [
    *(f"{table}(transcript)" for table in TABLES),
    *("unified_diff(old, new)", "diff_lines(old, new)", "shell_commands(script)"),
    *("assistant_blocks(xml)", "display_chunks(xml)"),
]
SCALARS = ["transcript_format(transcript)", "event_stats(transcript)", "redact(transcript)", "tool_html(call)"]

PEAK_MEMORY = """
import re, sys, harness
harness.connect().execute("SELECT sum(length(tool_json)) FROM read_tool_calls(?)", sys.argv[1:]).get
print(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1])"""


def best(sql: str, *bindings: str | bytes) -> float:
    db = connect()
    return min(seconds(lambda: db.execute(sql, bindings).fetchall()) for _ in range(3))


def every_column(table: str) -> str:
    """A select list that reads each column and hands little to Python."""
    names = connect().execute("SELECT name FROM pragma_table_info(?)", (table,))
    return ", ".join(f'count("{name}")' for (name,) in names)


def large_inputs(folder: Path, size: int, large: Path) -> Iterator[tuple[str, str]]:
    for table in TABLES:
        time = best(f"SELECT {every_column(table)} FROM read_{table}(?)", str(folder))
        yield f"`read_{table}`, every column", f"{size / time / 1e6:,.0f} MB/s"
    content = large.read_bytes()
    for scalar in ["event_stats", "redact"]:
        yield (
            f"`{scalar}`, large file",
            f"{len(content) / best(f'SELECT length({scalar}(?))', content) / 1e6:,.0f} MB/s",
        )


def formats() -> Iterator[tuple[str, str]]:
    for path in sorted((ROOT / "tests/fixtures/formats").iterdir()):
        sql = f"SELECT {every_column('tool_calls')} FROM (SELECT 1 FROM json_each(?)) CROSS JOIN tool_calls(?)"
        time = best(sql, str([0] * 1000), path.read_bytes())
        yield f"`tool_calls`, every column, {path.name}", f"{path.stat().st_size / time / 1e3:,.0f} MB/s"


def small_inputs() -> Iterator[tuple[str, str]]:
    db = connect()
    db.execute(
        f"""CREATE TABLE small AS
            WITH RECURSIVE counter(n) AS (VALUES (1) UNION ALL SELECT n + 1 FROM counter LIMIT {ROWS})
            SELECT ?1 AS transcript, (SELECT tool_json FROM tool_calls(?1)) AS call,
              printf('a%sb%d%sc', char(10), n, char(10)) AS old, printf('a%sb%sc', char(10), char(10)) AS new,
              'cd app && cargo test -q 2>&1 | tail -' || n AS script,
              'Reading.<read_file><path>' || n || '.rs</path></read_file>' AS xml
            FROM counter""",
        ((ROOT / "tests/fixtures/cases/edit-of-sql-comment.jsonl").read_bytes(),),
    )
    queries = {call: f"SELECT {every_column(call.split('(')[0])} FROM small, {call}" for call in PER_ROW}
    queries |= {call: f"SELECT count({call}) FROM small" for call in SCALARS}
    for call, sql in queries.items():
        time = seconds(functools.partial(db.execute, sql))
        yield f"`{call}`, {ROWS:,} small rows", f"{time / ROWS * 1e6:.1f} µs a row"


def latencies(folder: Path, large: Path) -> Iterator[tuple[str, str]]:
    def shell(*commands: str) -> float:
        return min(seconds(lambda: subprocess.run(["sqlite3", ":memory:", *commands], check=True)) for _ in range(30))

    yield "Loading the extension", f"{(shell(f'.load {EXTENSION}') - shell('')) * 1e3:.1f} ms"
    yield "First row of a folder", f"{best('SELECT name FROM read_tool_calls(?) LIMIT 1', str(folder)) * 1e3:.1f} ms"
    if sys.platform == "linux":
        peak = subprocess.check_output([sys.executable, "-c", PEAK_MEMORY, large], cwd=Path(__file__).parent)
        yield "Peak memory of Python, scanning the large file", f"{int(peak) / 1e3:.0f} MB"

"""The plain archive, in the sqlite3 shell."""

import json
import os


def test_the_main_job(root, version, run, tmp_path, expected):
    [archive] = root.glob(f"dist/sqlite-toolcalls-{version}-*.tar.gz")
    run("tar", "-xzf", archive, "--strip-components=1")
    assert {"LICENSE-APACHE", "LICENSE-MIT", "README.md"} <= {path.name for path in tmp_path.iterdir()}
    assert "pulldown-cmark" in (tmp_path / "THIRD-PARTY-NOTICES").read_text()
    output = run(
        *["sqlite3", "-init", os.devnull, "-bail", "archive.db"],
        ".load ./toolcalls",
        ".read sql/schema.sql",
        "INSERT INTO sources(path) VALUES ('transcripts')",
        ".read sql/ingest.sql",
        """SELECT json_object('version', toolcalls_version(),
                              'calls', (SELECT count(*) FROM read_tool_calls('transcripts')),
                              'archived', (SELECT count(*) FROM calls))""",
    )
    assert json.loads(output.splitlines()[-1]) == expected

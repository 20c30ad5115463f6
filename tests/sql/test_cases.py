"""Runs the query of each case in fixtures/cases, and compares the rows with those recorded beside it."""

import json
from pathlib import Path

import pytest

CASES = Path(__file__).parents[1] / "fixtures/cases"
INDEX = json.loads((CASES / "index.json").read_text())


@pytest.mark.parametrize("case", INDEX, ids=lambda case: case["file"])
def test_case(db, case):
    path = CASES / case["file"]
    rows = db.execute(case["sql"], {"t": str(path) if path.is_dir() else path.read_bytes()})
    assert [list(row) for row in rows] == case["rows"]

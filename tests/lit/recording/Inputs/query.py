"""Checks that a recording is sound, and prints the sorted rows of each query.

A place loses its file, so 'heat.c:31' is printed as 31.
"""
import re
import sqlite3
import sys
from pathlib import Path

database = sqlite3.connect(Path(sys.argv[1]).resolve().as_uri() + "?mode=ro", uri=True)
assert database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
assert not database.execute("PRAGMA foreign_key_check").fetchall()
for query in sys.argv[2:]:
    rows = [" ".join(re.sub(r".*\.c:", "", str(value)) for value in row)
            for row in database.execute(query)]
    print(*sorted(rows) or ["none"], sep="\n")

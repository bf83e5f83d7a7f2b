"""Asserts that a recording's transfers add up to the statistics: totals.py DATABASE STATISTICS"""
import json
import sqlite3
import sys
from pathlib import Path

stats = json.loads(Path(sys.argv[2]).read_text())
counted = tuple(stats[what][way] for what in ("bytes", "transfers")
                for way in ("to_device", "from_device"))
recorded = sqlite3.connect(sys.argv[1]).execute(
    "SELECT total(uploaded_bytes), total(downloaded_bytes), total(uploads), total(downloads) "
    "FROM transfers").fetchone()
assert recorded == counted, f"recorded {recorded}, but the statistics have {counted}"

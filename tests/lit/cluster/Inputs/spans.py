"""Prints how many complete events of each name each rank has in a trace."""
import json
import sys
from collections import Counter
from pathlib import Path

events = json.loads(Path(sys.argv[1]).read_text())["traceEvents"]
spans = [event for event in events if event["ph"] == "X"]
assert all(span["dur"] >= 0 and span["ts"] >= 0 for span in spans)
for (rank, name), count in sorted(Counter((span["pid"], span["name"]) for span in spans).items()):
    print(f"rank {rank}: {name} x{count}")

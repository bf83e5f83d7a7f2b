"""forecast.py REPORT KEY STATISTICS: the report's between_ranks.KEY is what a run then measured."""
import json
import sys
from pathlib import Path

report, key, statistics = sys.argv[1:]
predicted = json.loads(Path(report).read_text())["between_ranks"][key]
measured = json.loads(Path(statistics).read_text())["bytes"]["between_ranks"]
print(f"predicted {predicted}, measured {measured}")
sys.exit(not measured or abs(predicted - measured) > measured / 100)

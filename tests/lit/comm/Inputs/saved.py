"""However a pattern or a trace was saved, acc-comm reads the same from it."""
import codecs
import json
import subprocess
from collections.abc import Iterator

MESSAGES = [{"from": 0, "to": [1, 2], "bytes": 4096, "array": "gr\u00f6\u00dfe"}]
PATTERN = {"version": 1, "ranks": 3, "messages": MESSAGES, "network": {"byte": 0.8},
           "notes": [{"by": "Zo\u00eb \U0001f680", "share": 0.1 + 0.2}]}
EVENTS = [{"ph": "M", "name": "acccluster_exchanges", "args": {
    "version": 1, "ranks": 3, "exchanges": [{"file": "a.c", "line": 7, "kind": "fetch", "runs": 1,
                                             "manner": "steps", "messages": MESSAGES}]}}]


def savings(content: object) -> Iterator[bytes]:
    for ending in "\n", "\r\n", "\r":
        text = json.dumps(content, indent="\t", ensure_ascii=False).replace("\n", ending)
        for mark, encoding in ((b"", "utf-8"), (codecs.BOM_UTF8, "utf-8"),
                               (codecs.BOM_UTF16_LE, "utf-16le"),
                               (codecs.BOM_UTF16_BE, "utf-16be")):
            yield mark + text.encode(encoding)


def run(verb: str, data: bytes) -> str:
    result = subprocess.run(["acc-comm", verb, "-"], input=data, capture_output=True)
    return (result.stderr if result.returncode else result.stdout).decode()


for saved in savings(PATTERN):
    written = run("pattern", saved)
    assert json.loads(written) == PATTERN and '"byte": 0.8}' in written, (saved, written)
for saved in *savings({"traceEvents": EVENTS}), *savings(EVENTS):
    listed = run("exchanges", saved)
    assert listed == "1. a.c:7: fetch, 8192 bytes of 'gr\u00f6\u00dfe' (steps), 1 time\n", listed
for saved in '{"by": "Zo\u00eb"}'.encode("latin-1"), "{}".encode("utf-16")[:-1]:
    assert "save the file as UTF-8" in run("pattern", saved), saved

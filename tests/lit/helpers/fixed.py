"""fixed.py SOURCE FOLDER: applies the advice to a copy of a program, and prints the report and then
the fixed source. It fails unless the fixed program prints what the serial one does for each of its
`// verify:` arguments, and moves the predicted bytes for its `// record:` arguments. With
`// ranks: RECORDED VERIFIED`, it is an MPI program, and runs on that many ranks for each.

Instrumented runs stand in for a device. They have separate memory too, and build no kernels."""
import json
import os
import re
import shutil
import sqlite3
import subprocess
import sys
from pathlib import Path

source, folder = Path(sys.argv[1]), Path(sys.argv[2])
shutil.rmtree(folder, ignore_errors=True)
folder.mkdir(parents=True)
text = source.read_text()
notes = dict(re.findall(r"^// (record|verify|ranks): (.*)$", text, re.M))
(folder / "prog.c").write_text(re.sub(r"^// [A-Z-]+:.*$", "", text, flags=re.M))


def run(*command: str, database: str = "other.db") -> str:
    return subprocess.check_output(command, cwd=folder, text=True, timeout=60,
                                   env={**os.environ, "ACCCLUSTER_DB": database})


def launcher(is_verifying: bool) -> list[str]:
    if "ranks" not in notes:
        return []
    return [os.environ["MPIEXEC"], "-n", notes["ranks"].split()[is_verifying]]


def record(prefix: str) -> list[str]:
    run("acc-cc", "--instrument", "prog.c", "-lm", "-o", "prog")
    databases = []
    for number, arguments in enumerate(notes["record"].split("|")):
        databases.append(f"{prefix}{number}.db")
        run(*launcher(False), "./prog", *arguments.split(), database=databases[-1])
    return databases


def moved(databases: list[str]) -> int:
    query = "SELECT total(uploaded_bytes + downloaded_bytes) FROM transfers"
    return sum(int(sqlite3.connect(path).execute(query).fetchone()[0])
               for name in databases for path in folder.glob(name.replace(".db", ".*db")))


no_routines = [f"-Dacc_{name}(...)=" for name in ("copyin", "copyout")]
compiler = os.environ["MPICC"] if "ranks" in notes else "clang-22"
run(compiler, "-w", *no_routines, "prog.c", "-lm", "-o", "serial")
before = record("before")
findings = json.loads(run("acc-advise", "--format", "json", *before))["findings"]
print(run("acc-advise", "--fix", *before), (folder / "prog.c").read_text(), sep="")
predicted = moved(before) - sum(finding["saves"]["bytes"] for finding in findings
                                if not finding.get("withheld"))
measured = moved(record("after"))
if abs(measured - predicted) > measured / 100:
    sys.exit(f"{predicted} bytes were predicted, and {measured} moved")
for words in notes["verify"].split("|"):
    fixed, serial = (run(*launcher(True), name, *words.split()) for name in ("./prog", "./serial"))
    if fixed != serial:
        sys.exit(f"the fixed program's output differs for '{words.strip()}'")
